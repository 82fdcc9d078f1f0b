package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/raw"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/service/api"
)

func (r *defined[M, T]) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	d := r.Definition
	if d.PlanDestroy != nil {
		if p := planning.Destroying[M](ctx, r.Provider, req, resp); p != nil {
			d.PlanDestroy(ctx, p)
		}
	}
	p := planning.NewPlanner[M](ctx, r.Provider, req, resp, d.Arguments)
	if p == nil {
		return
	}
	if p.Creating && d.Since != "" {
		// The plan is made again at apply, when the provider's arguments are known.
		if err := p.Client.Require(ctx, d.Since, r.typeName()); !errors.Is(err, api.ErrUnconfigured) && p.AddError(err) {
			return
		}
	}
	planning.FindWith(p, func() (*T, error) { return d.Find(ctx, p.Operation, &p.Prior) })
	d.planTraits(ctx, p)
	if d.Plan != nil {
		d.Plan(ctx, p)
	}
	p.Save(ctx)
	if d.ReferredToAs != "" {
		d.announce(p, req)
	}
	if p.Replacing() {
		d.checkReplacement(ctx, p, req)
	}
}

func (d *Definition[M, T]) planTraits(ctx context.Context, p *planning.Planner[M]) {
	current := planning.Current[T](p)
	if d.Owner != nil {
		of := func(m *M) traits.OwnerArguments { return mustHave[traits.Owned](m).OwnerArguments() }
		traits.PlanOwner(ctx, p, of(&p.Config), of(&p.Prior), of(&p.Plan), d.Inherits, func() (traits.Holder, error) {
			object, err := current()
			if err != nil {
				return traits.Holder{}, err
			}
			return d.Owner(object), nil
		})
		if d.OwnerOnly && p.Creating {
			p.AddError(of(&p.Config).RefuseForTenant(ctx, p.Client))
		}
	}
	if d.Zone != nil {
		of := func(m *M) *types.String { return mustHave[traits.Zoned](m).ZoneArgument() }
		traits.PlanZone(ctx, p, *of(&p.Config), *of(&p.Prior), of(&p.Plan), current.Named(d.Zone))
	}
	if d.Tags != nil {
		of := func(m *M) *traits.TagsModel { return mustHave[traits.Tagged](m).TagArguments() }
		*of(&p.Plan) = traits.PlanTags(p, *of(&p.Config), *of(&p.Prior))
	}
}

func (d *Definition[M, T]) announce(p *planning.Planner[M], req resource.ModifyPlanRequest) {
	argument := cmp.Or(d.NameArgument, "name")
	prior, planned := raw.Text(raw.At(req.State.Raw, argument)), raw.Text(raw.At(p.Response.Plan.Raw, argument))
	switch {
	case planned == "" || planned == prior:
	case p.Creating || p.Replacing():
		p.Names.Announce(d.ReferredToAs, planned, "")
	default:
		id := mustHave[identified](&p.Prior).id().ValueString()
		p.Names.Announce(d.ReferredToAs, planned, id)
	}
}

func (d *Definition[M, T]) checkReplacement(ctx context.Context, p *planning.Planner[M], req resource.ModifyPlanRequest) {
	if d.Owner != nil {
		owner := mustHave[traits.Owned](&p.Plan).OwnerArguments()
		p.PlannedID(ctx, owner.ProjectArgument(), owner.ProjectValue(), p.Client.ProjectID)
	}
	if d.Zone != nil {
		p.PlannedID(ctx, "zone", *mustHave[traits.Zoned](&p.Plan).ZoneArgument(), p.Client.Infrastructure.ZoneID)
	}
	if d.Users != nil {
		label := cmp.Or(raw.Text(raw.At(req.State.Raw, "name")), raw.Text(idOf(req.State)))
		if d.Label != nil {
			if current, err := planning.Current[T](p)(); err == nil {
				label = d.Label(current)
			}
		}
		object := fmt.Sprintf("The %s %q", kit.Noun(d.Name), label)
		p.WarnIfUsed(object, d.Users.Find(ctx, p.Operation, &p.Prior), d.Users.Consequence)
	}
}
