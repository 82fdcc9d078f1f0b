package identity

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/identity"
)

// states says how one kind of tenant is shut out and let in again.
type states struct {
	// words begins with the state of a new object. commands holds the command that leads to each.
	words, commands []string
	set             func(c *identity.Client, ctx context.Context, id, state string) error
}

var (
	accountStates = states{
		[]string{identity.Enabled, identity.Locked, identity.Disabled}, []string{"enableAccount", "disableAccount", "disableAccount"},
		(*identity.Client).SetAccountState,
	}
	userStates    = states{[]string{identity.Enabled, identity.Disabled}, []string{"enableUser", "disableUser"}, (*identity.Client).SetUserState}
	projectStates = states{[]string{identity.Active, identity.Suspended}, []string{"activateProject", "suspendProject"}, (*identity.Client).SetProjectState}
)

func (s states) facts() args.Facts {
	return args.Facts{Edit: args.InPlace, Default: types.StringValue(s.words[0])}
}

func (s states) attribute(description string) schema.Attribute {
	return attrs.OptionalWord(description+" If this argument was never set, the state is left alone.", s.words...)
}

// wanted returns the state to go to in the server's spelling, or nothing if it stays.
func (s states) wanted(prior, planned types.String) string {
	if !values.IsSet(planned) || strings.EqualFold(cmp.Or(prior.ValueString(), s.words[0]), planned.ValueString()) {
		return ""
	}
	return values.KeepCase(s.words, []string{planned.ValueString()})[0]
}

// plan checks a change of state, and returns the new one.
func (s states) plan(ctx context.Context, o *kit.Operation, id, prior, planned types.String) string {
	wanted := s.wanted(prior, planned)
	if at := slices.Index(s.words, wanted); at >= 0 {
		o.RequireCommand(ctx, o.Diagnostics, path.Root("state"), s.commands[at])
	}
	if wanted != "" && wanted != s.words[0] && values.IsSet(id) {
		errs.Add(o.Diagnostics, "Cannot shut this out", errs.OnAttribute("state", o.Client.Identity.CheckNotCaller(ctx, id.ValueString())))
	}
	return wanted
}

// apply takes an object to the planned state, and records that in held.
func (s states) apply(ctx context.Context, o *kit.Operation, id string, held *string, planned types.String) error {
	wanted := s.wanted(types.StringValue(*held), planned)
	if wanted == "" {
		return nil
	}
	if err := s.set(o.Client.Identity, ctx, id, wanted); err != nil {
		return errs.OnAttribute("state", err)
	}
	*held = wanted
	return nil
}

// around is apply with other edits, which may change rights too. So it shuts out before them, and lets in after them.
func (s states) around(ctx context.Context, o *kit.Operation, id, held string, planned types.String, edit func() error) error {
	if s.wanted(types.StringValue(held), planned) != s.words[0] {
		if err := s.apply(ctx, o, id, &held, planned); err != nil {
			return err
		}
	}
	if err := edit(); err != nil {
		return err
	}
	return s.apply(ctx, o, id, &held, planned)
}

func warnOfStops(o *kit.Operation, tenant string, running int) {
	if running > 0 {
		o.Diagnostics.AddAttributeWarning(path.Root("state"), fmt.Sprintf("The %d running instance(s) of %s will be stopped", running, tenant),
			"They stay stopped when it is let in again.")
	}
}

func planAccountState(ctx context.Context, p *planning.Planner[accountModel]) {
	switch wanted := accountStates.plan(ctx, p.Operation, p.Prior.ID, p.Prior.State, p.Plan.State); {
	case wanted == identity.Locked && strings.EqualFold(p.Prior.State.ValueString(), identity.Disabled):
		p.AddError(errs.OnAttribute("state", errors.New("CloudStack cannot lock a disabled account. Leave it disabled, or enable it first")))
	case wanted == identity.Disabled && !p.Creating:
		if a, err := p.Client.Identity.AccountWithTotals(ctx, p.Prior.ID.ValueString()); err == nil {
			warnOfStops(p.Operation, "account "+p.Prior.Name.String(), a.Vmrunning)
		}
	}
}

func planProjectState(ctx context.Context, p *planning.Planner[projectModel]) {
	if projectStates.plan(ctx, p.Operation, p.Prior.ID, p.Prior.State, p.Plan.State) == identity.Suspended && !p.Creating {
		if held, err := p.Client.Identity.ProjectWithTotals(ctx, p.Prior.ID.ValueString()); err == nil {
			warnOfStops(p.Operation, "project "+p.Prior.Name.String(), held.Vmrunning)
		}
	}
}
