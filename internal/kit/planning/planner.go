// Package planning holds the steps that the plans of all types share: arguments, references and replacement.
package planning

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
)

// Planner carries one ModifyPlan call: the three models, and the steps that most types share.
type Planner[M any] struct {
	*kit.Operation
	// Prior is the zero model while Creating.
	Config, Prior, Plan M
	Creating            bool
	Response            *resource.ModifyPlanResponse

	arguments args.Table
	change    args.Change
	// stuck holds the arguments that were removed, and that only a new object could take back to their default.
	stuck []string
	// unchecked holds the arguments that RefuseIfUnchecked was called for.
	unchecked []string
	// replacedByModifier holds the arguments whose plan modifiers replace the object.
	replacedByModifier []string
	// encode returns the plan as it stands, and find the object; see Current.
	encode func() tftypes.Value
	find   func() (any, error)
}

func newPlanner[M any](provider *kit.Provider, resp *resource.ModifyPlanResponse) *Planner[M] {
	return &Planner[M]{Operation: &kit.Operation{Provider: provider, Diagnostics: &resp.Diagnostics, Private: resp.Private}, Response: resp}
}

// NewPlanner returns nil if there is nothing to plan: on destroy, or after an error. Removed arguments are back at their defaults in its Plan.
func NewPlanner[M any](
	ctx context.Context, provider *kit.Provider, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse, arguments args.Table,
) *Planner[M] {
	if req.Plan.Raw.IsNull() || provider == nil {
		return nil
	}
	p := newPlanner[M](provider, resp)
	p.Creating, p.arguments, p.replacedByModifier = req.State.Raw.IsNull(), arguments, replacedByModifier(ctx, req)
	p.change = args.Change{Config: req.Config.Raw, Prior: req.State.Raw, Plan: req.Plan.Raw, Memory: args.Recall(ctx, resp.Private, &resp.Diagnostics)}
	if !p.Creating {
		p.stuck = p.arguments.Restore(&p.change)
		resp.Diagnostics.Append(req.State.Get(ctx, &p.Prior)...)
	}
	resp.Plan.Raw = p.change.Plan
	if errs.Append(&resp.Diagnostics, req.Config.Get(ctx, &p.Config), resp.Plan.Get(ctx, &p.Plan)) {
		return nil
	}
	encoded := p.Plan
	p.encode = func() tftypes.Value {
		if !values.Unedited(&p.Plan, &encoded) {
			resp.Diagnostics.Append(resp.Plan.Set(ctx, &p.Plan)...)
			encoded = p.Plan
		}
		return resp.Plan.Raw
	}
	return p
}

// Save stores the edited plan, with all that follows from the facts about its arguments. The model is not looked at again.
func (p *Planner[M]) Save(ctx context.Context) {
	p.change.Plan = p.encode()
	p.encode = func() tftypes.Value { return p.change.Plan }
	replacing := p.arguments.Replacing(p.change)
	if all := slices.Concat(replacing, p.replacedByModifier); len(p.Response.RequiresReplace) == 0 && !slices.ContainsFunc(all, p.change.Sets) {
		for _, argument := range replacing {
			p.Diagnostics.Append(args.RefuseRemoval(argument))
		}
	}
	for _, argument := range replacing {
		p.Response.RequiresReplace.Append(args.Root(argument))
	}
	for _, argument := range p.arguments.Recent(p.change) {
		p.RequireVersion(ctx, p.Diagnostics, args.Root(argument), p.arguments[argument].Since)
	}
	p.Diagnostics.Append(p.arguments.Missing(p.change)...)
	if len(p.Response.RequiresReplace) > 0 || len(p.replacedByModifier) > 0 {
		p.refuseUnknownIDs(ctx)
		p.RefuseDistantParents(ctx)
		return
	}
	for _, argument := range p.unchecked {
		p.Diagnostics.Append(p.change.Unchecked(argument)...)
	}
	for _, argument := range p.stuck {
		p.Diagnostics.Append(p.arguments.Refuse(argument))
	}
	p.Diagnostics.Append(p.arguments.Keep(&p.change)...)
	p.Response.Plan.Raw = p.change.Plan
}

// RequiresReplaceIf replaces an existing object on account of an argument.
func (p *Planner[M]) RequiresReplaceIf(needed bool, argument string) {
	if needed && !p.Creating {
		p.Response.RequiresReplace.Append(path.Root(argument))
	}
}

// Removed reports an argument that has left the configuration since the latest apply, for a default that only the type can work out.
func (p *Planner[M]) Removed(argument string) bool { return p.change.Removed(argument) }

// RefuseRemovalIf refuses the removal of a Planned argument whose default no call can bring back, unless the object is replaced anyway.
func (p *Planner[M]) RefuseRemovalIf(stuck bool, argument string) {
	if stuck && p.Removed(argument) {
		p.stuck = append(p.stuck, argument)
	}
}

// CompareWith takes a fuller account of the object than state has, against which the facts then judge the edits.
func (p *Planner[M]) CompareWith(ctx context.Context, prior *M) {
	state := tfsdk.State{Schema: p.Response.Plan.Schema}
	if !errs.Append(p.Diagnostics, state.Set(ctx, prior)) {
		p.change.Prior = state.Raw
	}
}

// AddError reports an error, if there is one.
func (p *Planner[M]) AddError(err error) bool {
	return errs.Add(&p.Response.Diagnostics, "Cannot plan this change", err)
}

// RefuseIfUnchecked is for an unreported argument that the type's own plan decides on; see args.Change.Unchecked.
func (p *Planner[M]) RefuseIfUnchecked(argument string) { p.unchecked = append(p.unchecked, argument) }
