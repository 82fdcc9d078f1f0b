package kit

import (
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// fillUnknowns completes a plan from the result. Terraform holds an apply to
// every value that the plan knew, so one that has moved meanwhile is left for
// the next refresh to report.
func fillUnknowns(planned, actual tftypes.Value) tftypes.Value {
	if planned.IsFullyKnown() {
		return planned
	}
	return pairwise(planned, actual, actual, fillUnknowns)
}

// AsPlanned returns an update's configuration with the plan's values for all
// that it sets. The CLI applies ignore_changes only when planning, so the
// configuration that arrives at apply may ask for what must not be done.
// Write-only values become null.
func AsPlanned(req resource.UpdateRequest) tfsdk.Config {
	return tfsdk.Config{Schema: req.Config.Schema, Raw: asPlanned(req.Config.Raw, req.Plan.Raw)}
}

func asPlanned(configured, planned tftypes.Value) tftypes.Value {
	if configured.IsNull() || !planned.IsKnown() {
		return configured
	}
	return pairwise(configured, planned, planned, asPlanned)
}

// pairwise combines the fields of two objects, or the items of two lists of one length. For other values it returns the fallback.
func pairwise(a, b, fallback tftypes.Value, combine func(a, b tftypes.Value) tftypes.Value) tftypes.Value {
	if a.IsNull() || b.IsNull() || !a.IsKnown() || !b.IsKnown() {
		return fallback
	}
	switch a.Type().(type) {
	case tftypes.Object:
		fields, second := maps.Clone(entriesOf(a)), entriesOf(b)
		for name, field := range fields {
			fields[name] = combine(field, second[name])
		}
		return tftypes.NewValue(a.Type(), fields)
	case tftypes.List:
		if items, second := slices.Clone(elementsOf(a)), elementsOf(b); len(items) == len(second) && len(items) > 0 {
			for i := range items {
				items[i] = combine(items[i], second[i])
			}
			return tftypes.NewValue(a.Type(), items)
		}
	}
	return fallback
}

// entriesOf returns the attributes of an object or the entries of a map, and none for what is null or unknown.
func entriesOf(v tftypes.Value) (entries map[string]tftypes.Value) {
	if v.IsKnown() && !v.IsNull() {
		_ = v.As(&entries)
	}
	return entries
}

// elementsOf is entriesOf for a list or a set.
func elementsOf(v tftypes.Value) (elements []tftypes.Value) {
	if v.IsKnown() && !v.IsNull() {
		_ = v.As(&elements)
	}
	return elements
}

// isEmpty is values.IsEmpty for a raw value. A map's null entries count as absent, as they did for SDKv2.
func isEmpty(v tftypes.Value) bool {
	if !v.IsKnown() || v.IsNull() {
		return v.IsNull()
	}
	switch v.Type().(type) {
	case tftypes.List, tftypes.Set:
		return len(elementsOf(v)) == 0
	case tftypes.Map:
		return !slices.ContainsFunc(slices.Collect(maps.Values(entriesOf(v))), func(entry tftypes.Value) bool { return !entry.IsNull() })
	}
	return v.Equal(tftypes.NewValue(tftypes.String, ""))
}

// KeepPriorEmptiness returns the plan with the prior value wherever it only turns null into
// "", [] or {}, or back. SDKv2 stored null for `security_group_ids = []`, and the Framework
// may not plan null for a value that is configured; see UseLegacyTypeSystem.
//
// The rest of the plan has no say in this. It is made again at apply, where an unknown
// value may turn out to be unchanged, and both plans must agree.
func KeepPriorEmptiness(prior, planned tftypes.Value) tftypes.Value {
	if isEmpty(prior) && isEmpty(planned) {
		return prior
	}
	if !planned.IsKnown() || planned.IsNull() {
		return planned
	}
	if _, isMap := planned.Type().(tftypes.Map); !isMap {
		return pairwise(prior, planned, planned, KeepPriorEmptiness)
	}
	before, entries := entriesOf(prior), maps.Clone(entriesOf(planned))
	maps.DeleteFunc(entries, func(_ string, entry tftypes.Value) bool { return entry.IsNull() })
	for key, entry := range before {
		if _, set := entries[key]; entry.IsNull() && !set {
			entries[key] = entry
		}
	}
	return tftypes.NewValue(planned.Type(), entries)
}
