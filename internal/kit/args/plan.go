package args

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-cloudstack/internal/kit/raw"
)

// Change is a plan under way. Prior is null for a new object.
type Change struct {
	Config, Prior, Plan tftypes.Value
	Memory
}

// Root returns the path of an argument, or of its parent if it is nested.
func Root(argument string) path.Path {
	parent, _, _ := strings.Cut(argument, ".")
	return path.Root(parent)
}

func rawOf(value attr.Value) tftypes.Value {
	// Only a value in an invalid state fails, and a default is a constant.
	converted, _ := value.ToTerraformValue(context.Background())
	return converted
}

// same treats null, zero and empty values as equal. For an Unapplied argument, its default counts as empty too.
func (f Facts) same(a, b tftypes.Value) bool {
	unset := func(v tftypes.Value) bool {
		isDefault := f.Unapplied && f.Default != nil && f.Default.Type(context.Background()).Equal(types.StringType) && v.Equal(rawOf(f.Default))
		return raw.IsUnset(v) || v.Equal(tftypes.NewValue(tftypes.Number, 0)) || isDefault
	}
	return unset(a) && unset(b) || !a.IsNull() && !b.IsNull() && a.Equal(raw.WithNullEntriesOf(a, b))
}

// Restore takes each argument that was removed from the configuration back to its default.
// It returns those of which that would replace the object, and leaves them as they are.
func (t Table) Restore(c *Change) (stuck []string) {
	for name, value := range c.owed {
		if raw.At(c.Config, name).IsNull() && !strings.EqualFold(raw.Text(raw.At(c.Prior, name)), value) {
			c.Plan = raw.With(c.Plan, name, tftypes.NewValue(tftypes.String, value))
		}
	}
	for _, name := range c.Configured {
		facts, prior := t[name], raw.At(c.Prior, name)
		if !facts.hasDefault() || !raw.At(c.Config, name).IsNull() || prior.IsNull() {
			continue
		}
		var wanted tftypes.Value
		if facts.Default != nil {
			wanted = rawOf(facts.Default)
		} else {
			wanted = raw.At(c.Plan, facts.DefaultFrom)
		}
		switch {
		case facts.same(prior, wanted):
		case facts.Default != nil && raw.Text(prior) != "" && strings.EqualFold(raw.Text(prior), raw.Text(wanted)):
			// State keeps the user's spelling of a word.
		case facts.Edit == Replaces || facts.Irreversible:
			stuck = append(stuck, name)
		default:
			c.Plan = raw.With(c.Plan, name, wanted)
		}
	}
	return stuck
}

// RefuseRemoval is the error for a removal that would replace the object.
func RefuseRemoval(argument string) diag.Diagnostic {
	return diag.NewAttributeErrorDiagnostic(Root(argument), fmt.Sprintf("`%s` cannot be removed", argument),
		"It would go back to its default, which CloudStack can give only to a new object."+
			" Put the argument back to keep the object, or set it to its default to replace the object."+
			" If no value stands for that default, name the argument in `ignore_changes` and use -replace.")
}

// Refuse is RefuseRemoval with the way out that the argument has. One that changes in place has no value that replaces the object.
func (t Table) Refuse(argument string) diag.Diagnostic {
	if t[argument].Edit != InPlace {
		return RefuseRemoval(argument)
	}
	return diag.NewAttributeErrorDiagnostic(Root(argument), fmt.Sprintf("`%s` cannot be removed", argument),
		"CloudStack can change it, but cannot clear it. Put the argument back to keep the object, or taint the object to have it made anew.")
}

// Replacing returns the arguments whose edit replaces the object.
func (t Table) Replacing(c Change) (arguments []string) {
	if c.Prior.IsNull() {
		return nil
	}
	for _, name := range t.names() {
		facts := t[name]
		switch {
		case facts.Edit == FixedParent && !raw.At(c.Plan, name).IsKnown():
			arguments = append(arguments, name)
		case facts.Edit != Replaces || facts.WriteOnly && c.movesToWriteOnly(name):
		case c.edits(name, facts):
			arguments = append(arguments, name)
		case facts.WriteOnly && c.edits(name+VersionSuffix, Facts{Unreported: true}):
			arguments = append(arguments, name+VersionSuffix)
		}
	}
	return arguments
}

func (c Change) movesToWriteOnly(name string) bool {
	prior := raw.At(c.Prior, name)
	return !raw.IsEmpty(prior) && prior.Equal(raw.At(c.Config, name+WriteOnlySuffix))
}

// edits does not count the first value after an import of what the import could not read; see Unchecked.
func (c Change) edits(name string, facts Facts) bool {
	prior, planned := raw.At(c.Prior, name), raw.At(c.Plan, name)
	unread := facts.Unreported && c.Imported && raw.IsEmpty(prior)
	return !facts.same(prior, planned) && !unread && !c.neverApplied(name, planned)
}

// Unchecked refuses the first value of an unreported argument that comes after the import's first apply. To record
// it might make state untrue, and to replace the object might destroy one that has this very value.
func (c Change) Unchecked(name string) (diags diag.Diagnostics) {
	prior := raw.At(c.Prior, name)
	if c.Imported && !c.Trusted && !c.Prior.IsNull() && raw.IsEmpty(prior) && !(Facts{}).same(prior, raw.At(c.Plan, name)) {
		diags.AddAttributeError(Root(name), fmt.Sprintf("`%s` cannot be checked", name),
			"This object was imported, and CloudStack does not report the value that it was made with. If it has this value, remove the object"+
				" from state and import it again. If it has not, taint it to have it made anew.")
	}
	return diags
}

// Keep takes the edits that no call can make out of the plan for an object that stays, and warns of each.
func (t Table) Keep(c *Change) (diags diag.Diagnostics) {
	if c.Prior.IsNull() {
		return nil
	}
	for _, name := range t.names() {
		facts, prior, planned := t[name], raw.At(c.Prior, name), raw.At(c.Plan, name)
		edited := (facts.Edit == Fixed || facts.Edit == FixedParent) && planned.IsKnown() && !planned.IsNull()
		fixed := edited && !raw.IsEmpty(prior)
		if facts.Edit == Replaces && facts.WriteOnly && raw.IsEmpty(raw.At(c.Prior, name)) {
			diags.Append(c.Unchecked(name + VersionSuffix)...)
		}
		switch {
		case facts.same(prior, planned):
		case facts.Edit == Replaces && facts.Unreported && raw.IsEmpty(prior):
			diags.Append(c.Unchecked(name)...)
		case c.neverApplied(name, planned):
			c.Plan = raw.With(c.Plan, name, prior)
			diags.AddAttributeWarning(Root(name), fmt.Sprintf("`%s` was never applied", name),
				"The server holds another value, which state now shows, and cannot change it."+
					" Set the argument to the server's value, or use -replace to get the value that you wrote.")
		case fixed && facts.Unreported:
			c.Plan = raw.With(c.Plan, name, prior)
			diags.AddAttributeWarning(Root(name), fmt.Sprintf("`%s` stays as it was at creation", name),
				"CloudStack takes it only for a new object. Omit the argument, or replace the object with -replace.")
		// A plan may keep a prior value against the configuration only if it is not null.
		case edited && facts.Unreported && !c.Trusted:
			diags.AddAttributeError(Root(name), fmt.Sprintf("`%s` cannot be added", name),
				"CloudStack takes it only for a new object. Omit the argument, or taint the object to have it made anew.")
		case fixed:
			c.Plan = raw.With(c.Plan, name, prior)
			diags.AddAttributeWarning(Root(name), fmt.Sprintf("`%s` stays %s", name, encode(prior)),
				fmt.Sprintf("The server cannot change it. To get %s, replace the object with -replace.", encode(planned)))
		}
	}
	return diags
}

// Missing refuses a new object that has neither form of a secret that it needs.
func (t Table) Missing(c Change) (diags diag.Diagnostics) {
	for _, name := range t.names() {
		if t[name].Needed && c.Prior.IsNull() && raw.At(c.Config, name).IsNull() && raw.At(c.Config, name+WriteOnlySuffix).IsNull() {
			diags.AddAttributeError(Root(name), "Cannot plan this change", fmt.Sprintf("`%s` or `%s` must be set to create this", name, name+WriteOnlySuffix))
		}
	}
	return diags
}

// Recent returns the arguments that have a Since, and that the change newly sets. Even a default is unknown to an older server.
func (t Table) Recent(c Change) []string {
	same := Facts{}.same
	return slices.DeleteFunc(t.names(), func(name string) bool {
		configured := raw.At(c.Config, name)
		if t[name].Since == "" || !configured.IsKnown() || same(configured, tftypes.Value{}) {
			return true
		}
		return !c.Prior.IsNull() && (same(raw.At(c.Prior, name), configured) || c.neverApplied(name, configured))
	})
}

// Removed reports an argument that the latest apply had and the configuration lacks. It must have a default, or be Planned.
func (c Change) Removed(name string) bool {
	return !c.Prior.IsNull() && slices.Contains(c.Configured, name) && raw.At(c.Config, name).IsNull()
}

// Sets reports an argument that the configuration has, in either form.
func (c Change) Sets(name string) bool {
	secret := strings.TrimSuffix(name, VersionSuffix)
	return !raw.At(c.Config, secret).IsNull() || !raw.At(c.Config, secret+WriteOnlySuffix).IsNull()
}
