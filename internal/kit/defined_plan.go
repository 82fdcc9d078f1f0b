package kit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/raw"
	"terraform-provider-cloudstack/internal/service/api"
)

func (r *defined[M, T]) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	d := r.Definition
	if d.PlanDestroy != nil {
		if p := Destroying[M](ctx, r.Provider, req, resp); p != nil {
			d.PlanDestroy(ctx, p)
		}
	}
	p := NewPlanner[M](ctx, r.Provider, req, resp, d.Arguments)
	if p == nil {
		return
	}
	if p.Creating && d.Since != "" {
		// The plan is made again at apply, when the provider's arguments are known.
		if err := p.Client.Require(ctx, d.Since, r.typeName()); !errors.Is(err, api.ErrUnconfigured) && p.AddError(err) {
			return
		}
	}
	p.find = sync.OnceValues(func() (any, error) { return d.Find(ctx, p.Operation, &p.Prior) })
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

func (d *Definition[M, T]) planTraits(ctx context.Context, p *Planner[M]) {
	current := Current[T](p)
	if d.Owner != nil {
		of := func(m *M) OwnerArguments { return mustHave[owned](m).OwnerArguments() }
		p.PlanOwner(ctx, of(&p.Config), of(&p.Prior), of(&p.Plan), d.Inherits, func() (Holder, error) {
			object, err := current()
			if err != nil {
				return Holder{}, err
			}
			return d.Owner(object), nil
		})
	}
	if d.Zone != nil {
		of := func(m *M) *types.String { return mustHave[zoned](m).zone() }
		p.PlanZone(ctx, *of(&p.Config), *of(&p.Prior), of(&p.Plan), current.Named(d.Zone))
	}
	if d.Tags != nil {
		of := func(m *M) *TagsModel { return mustHave[tagged](m).tags() }
		*of(&p.Plan) = p.PlanTags(*of(&p.Config), *of(&p.Prior))
	}
}

func (d *Definition[M, T]) announce(p *Planner[M], req resource.ModifyPlanRequest) {
	argument := cmp.Or(d.NameArgument, "name")
	prior, planned := raw.Text(raw.At(req.State.Raw, argument)), raw.Text(raw.At(p.Response.Plan.Raw, argument))
	switch {
	case planned == "" || planned == prior:
	case p.Creating || p.Replacing():
		p.names.announce(nameOfKind(d.ReferredToAs, planned), "")
	default:
		id := mustHave[identified](&p.Prior).id().ValueString()
		p.names.announce(nameOfKind(d.ReferredToAs, planned), id)
	}
}

func (d *Definition[M, T]) checkReplacement(ctx context.Context, p *Planner[M], req resource.ModifyPlanRequest) {
	if d.Owner != nil {
		owner := mustHave[owned](&p.Plan).OwnerArguments()
		p.WarnIfUnresolved(ctx, owner.projectArgument(), owner.project(), p.Client.ProjectID)
	}
	if d.Zone != nil {
		p.WarnIfUnresolved(ctx, "zone", *mustHave[zoned](&p.Plan).zone(), p.Client.Infrastructure.ZoneID)
	}
	if d.Users != nil {
		label := cmp.Or(raw.Text(raw.At(req.State.Raw, "name")), raw.Text(idOf(req.State)))
		if d.Label != nil {
			if current, err := Current[T](p)(); err == nil {
				label = d.Label(current)
			}
		}
		object := fmt.Sprintf("The %s %q", strings.ReplaceAll(d.Name, "_", " "), label)
		p.WarnIfUsed(object, d.Users.Find(ctx, p.Operation, &p.Prior), d.Users.Consequence)
	}
}

// Current returns the object that is being planned. It is read at most once, and only when asked for.
func Current[T, M any](p *Planner[M]) Lookup[T] {
	return func() (*T, error) {
		found, err := p.find()
		return found.(*T), err
	}
}
