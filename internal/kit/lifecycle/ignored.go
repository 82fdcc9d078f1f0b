package lifecycle

import (
	"cmp"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-cloudstack/internal/kit/raw"
)

const whyIgnored = "CloudStack reports success for a parameter that its release, the caller's role or the object does not allow."

// IgnoredOnCreate warns of an argument that a new object does not hold. detail may be empty.
func IgnoredOnCreate(argument, detail string) diag.Diagnostic {
	return diag.NewAttributeWarningDiagnostic(path.Root(argument), "The server ignored `"+argument+"`",
		"The object was created, but holds another value, which the next plan shows. "+whyIgnored+detail)
}

// IgnoredOnUpdate reports an edit that the server accepted and did not make. detail may be empty.
func IgnoredOnUpdate(argument, detail string) diag.Diagnostic {
	return diag.NewAttributeErrorDiagnostic(path.Root(argument), "The server ignored `"+argument+"`",
		"The update succeeded, but the server holds another value, and so does state. "+whyIgnored+detail)
}

// WarnUnread reports a new object that could not be checked.
func (r *Resource) WarnUnread(diags *diag.Diagnostics, err error) {
	diags.AddWarning("Cannot read back "+r.typeName(), "It was created, and the next plan shows any difference from the configuration. "+err.Error())
}

// ignoredArguments names what the plan edited and the server does not hold. A computed
// attribute, such as tags_all, is named only where no argument accounts for it.
func ignoredArguments(prior tftypes.Value, plan tfsdk.Plan, held tftypes.Value) []string {
	var arguments, computed []string
	before, planned, after := raw.Entries(prior), raw.Entries(plan.Raw), raw.Entries(held)
	for _, name := range slices.Sorted(maps.Keys(planned)) {
		if !ignored(before[name], planned[name], after[name]) {
			continue
		}
		if attribute := plan.Schema.GetAttributes()[name]; attribute != nil && !attribute.IsOptional() && !attribute.IsRequired() {
			computed = append(computed, name)
		} else {
			arguments = append(arguments, name)
		}
	}
	if len(arguments) > 0 {
		return arguments
	}
	return computed
}

// ignored looks only at the parts that were edited: the others may have been changed elsewhere meanwhile.
// A zero Value stands for one that is absent.
func ignored(prior, planned, held tftypes.Value) bool {
	if !planned.IsKnown() {
		return false
	}
	kind := cmp.Or(planned.Type(), prior.Type())
	switch kind.(type) {
	case tftypes.Object, tftypes.Map:
		before, wanted, after := raw.Entries(prior), raw.Entries(planned), raw.Entries(held)
		keys := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(wanted))
		return slices.ContainsFunc(keys, func(key string) bool { return ignored(before[key], wanted[key], after[key]) })
	case tftypes.Set:
		before, wanted, after := raw.Elements(prior), raw.Elements(planned), raw.Elements(held)
		return slices.ContainsFunc(slices.Concat(before, wanted), func(element tftypes.Value) bool {
			in := func(set []tftypes.Value) bool { return slices.ContainsFunc(set, element.Equal) }
			return !element.IsNull() && in(before) != in(wanted) && in(wanted) != in(after)
		})
	case tftypes.List:
		return ignoredInList(raw.Elements(prior), raw.Elements(planned), raw.Elements(held))
	}
	// SDKv2 took 0 for omitted, and configurations still do.
	omitted := prior.IsNull() && planned.Equal(tftypes.NewValue(tftypes.Number, 0))
	return !omitted && !samePrimitive(prior, planned) && !samePrimitive(planned, held)
}

func ignoredInList(prior, planned, held []tftypes.Value) bool {
	if len(planned) != len(held) {
		return len(prior) != len(planned)
	}
	prior = append(slices.Clone(prior), make([]tftypes.Value, len(planned))...)
	for i := range planned {
		if ignored(prior[i], planned[i], held[i]) {
			return true
		}
	}
	return false
}

func samePrimitive(a, b tftypes.Value) bool {
	return raw.IsEmpty(a) && raw.IsEmpty(b) || a.Equal(b)
}
