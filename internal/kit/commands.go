package kit

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-cloudstack/internal/kit/raw"
)

// Commands are those that a type is certain to send, so that a plan can be refused if the caller's role
// lacks one. Leave out a command that only some values or states need, and call RequireCommand for it
// in the type's own plan: a command that is declared in vain refuses a change that would work.
// The commands for tags_all need no declaration.
type Commands struct {
	// Create includes the command that reads the new object back.
	Create, Delete []string
	// With gives, for each further command of a create, the arguments that need it once one of them
	// is set, and not empty or false. Without does so for a command that is sent if none of them is.
	With, Without map[string][]string
	// Edit gives, for each command of an update, the arguments whose edit needs it.
	Edit map[string][]string
}

// Need is a command that a change will send, and the argument that it is for, if any.
type Need struct{ Command, Argument string }

// Needs returns the commands of a planned change. A null state stands for no object.
func (c Commands) Needs(prior, planned tftypes.Value, replacing bool) (needs []Need) {
	before, after := raw.Entries(prior), raw.Entries(planned)
	add := func(commands []string) {
		for _, command := range commands {
			needs = append(needs, Need{Command: command})
		}
	}
	addWhere := func(byCommand map[string][]string, holds func(argument string) bool) {
		for _, command := range slices.Sorted(maps.Keys(byCommand)) {
			if i := slices.IndexFunc(byCommand[command], holds); i >= 0 {
				needs = append(needs, Need{command, byCommand[command][i]})
			}
		}
	}
	if !prior.IsNull() && (planned.IsNull() || replacing) {
		add(c.Delete)
		before = nil
	}
	switch {
	case planned.IsNull():
		return needs
	case before == nil:
		add(c.Create)
		addWhere(c.With, func(argument string) bool { return after[argument].IsKnown() && !raw.IsUnset(after[argument]) })
		for _, command := range slices.Sorted(maps.Keys(c.Without)) {
			if !slices.ContainsFunc(c.Without[command], func(argument string) bool { return !raw.IsUnset(after[argument]) }) {
				add([]string{command})
			}
		}
	default:
		// A value that is not known yet may turn out unchanged. The plan is made again at apply.
		addWhere(c.Edit, func(argument string) bool {
			old, now := before[argument], after[argument]
			return now.IsFullyKnown() && !old.Equal(now) && (!raw.IsUnset(old) || !raw.IsUnset(now))
		})
	}
	return append(needs, tagNeeds(before, after)...)
}

// OfCreate returns every command that a create may need.
func (c Commands) OfCreate() []string {
	return slices.Concat(c.Create, slices.Sorted(maps.Keys(c.With)), slices.Sorted(maps.Keys(c.Without)))
}

// All returns every command that is declared.
func (c Commands) All() []string {
	return slices.Concat(c.OfCreate(), slices.Sorted(maps.Keys(c.Edit)), c.Delete)
}

// Arguments returns all that the declaration names.
func (c Commands) Arguments() []string {
	return slices.Concat(slices.Concat(slices.Collect(maps.Values(c.With)), slices.Collect(maps.Values(c.Without)), slices.Collect(maps.Values(c.Edit)))...)
}

func tagNeeds(before, after map[string]tftypes.Value) (needs []Need) {
	// State from 0.6.0 lacks tags_all until its first refresh.
	if tags, has := after["tags_all"]; !has || !tags.IsFullyKnown() || before != nil && before["tags_all"].IsNull() {
		return nil
	}
	old, now := raw.Entries(before["tags_all"]), raw.Entries(after["tags_all"])
	exceeds := func(a, b map[string]tftypes.Value) bool {
		return slices.ContainsFunc(slices.Collect(maps.Keys(a)), func(key string) bool { return !a[key].Equal(b[key]) })
	}
	if exceeds(old, now) {
		needs = append(needs, Need{"deleteTags", "tags"})
	}
	if exceeds(now, old) {
		needs = append(needs, Need{"createTags", "tags"})
	}
	return needs
}

// RequireCommand refuses, while planning, a change whose command the caller may not send, and reports whether
// it may. at is the argument that needs the command, or the empty path. Call it only for a change.
//
// A role that may change nothing at all is there to plan for someone else, and its apply can do no harm. So it gets a warning.
func (p *Provider) RequireCommand(ctx context.Context, diags *diag.Diagnostics, at path.Path, command string) bool {
	if !p.Client.Denies(ctx, command) {
		return true
	}
	if p.Client.ReadOnly(ctx) {
		diags.AddWarning("Your CloudStack role is read-only", "It can make this plan, but applying it needs the keys of a role that may change things.")
		return false
	}
	what := "This change"
	if len(at.Steps()) > 0 {
		what = "`" + at.String() + "`"
	}
	diags.AddAttributeError(at, "Your role may not call "+command, fmt.Sprintf("%s needs the command %s, which the server does not offer you."+
		" Ask the cloud's administrator to allow it in your role, or to turn on the service that it belongs to.", what, command))
	return false
}
