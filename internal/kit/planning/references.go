package planning

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

// CurrentReference returns what a name-or-ID argument points at on the server. It is
// called only when the argument's text differs from state.
type CurrentReference func() (api.Named, error)

// Reference is an argument that takes a name or an ID.
type Reference struct {
	Argument string
	Prior    types.String
	Planned  *types.String
	Current  CurrentReference
	Resolve  kit.Resolver
	// OrKind is set if Resolve also takes the names of a second kind, which its error does not give.
	OrKind string
}

// Moves reports whether a reference now means another object, which exists or which this plan makes.
// A name that means nothing is an error: it may be a typo, or a rename that has not been planned yet,
// and neither is worth an object. If it is only written another way, the plan keeps the prior form.
func (p *Planner[M]) Moves(ctx context.Context, r Reference) bool {
	if !p.ReferenceChanged(r.Prior, r.Planned, r.Current) {
		return false
	}
	// At apply, the rename may have been announced and made since the comparison above.
	return p.CheckName(ctx, r) && p.ReferenceChanged(r.Prior, r.Planned, r.Current)
}

// CheckName refuses a planned name that does not resolve, unless this plan makes it, and reports whether it passed. It needs no Prior and no Current.
func (p *Planner[M]) CheckName(ctx context.Context, r Reference) bool {
	_, err := r.Resolve(ctx, r.Planned.ValueString())
	unknown, isUnknown := errors.AsType[*api.UnknownNameError](err)
	if !isUnknown {
		// The plan is made again at apply, when the provider's arguments are known.
		return errors.Is(err, api.ErrUnconfigured) || !p.AddError(errs.OnAttribute(r.Argument, err))
	}
	if p.Names.Await(ctx, unknown.Kind, unknown.Name) || r.OrKind != "" && p.Names.Await(ctx, r.OrKind, unknown.Name) {
		return true
	}
	p.AddError(errs.OnAttribute(r.Argument, fmt.Errorf("%w. If this plan makes or renames it, refer to that resource's `name` or `id`,"+
		" so that it is planned first. If another provider configuration does, apply that first", err)))
	return false
}

// ReplaceIfMoved replaces the object if a reference Moves.
func (p *Planner[M]) ReplaceIfMoved(ctx context.Context, r Reference) {
	p.RequiresReplaceIf(p.Moves(ctx, r), r.Argument)
}

// ReferenceChanged is Moves for an argument that changes in place, where a wrong name costs nothing but the apply.
func (p *Planner[M]) ReferenceChanged(prior types.String, planned *types.String, current CurrentReference) bool {
	if p.Creating || !values.HasChange(prior, *planned) {
		return false
	}
	if !values.IsSet(*planned) {
		return true
	}
	target, err := current()
	if api.IsNotFound(err) || p.AddError(err) {
		return true
	}
	if !target.Is(planned.ValueString()) {
		return !p.Means(planned.ValueString(), target)
	}
	// After a rename the prior form is stale, and the update records the new one.
	if values.IsSet(prior) && target.Is(prior.ValueString()) {
		*planned = prior
	}
	return false
}

// Lookup reads an object at most once, for several CurrentReference functions.
type Lookup[T any] func() (*T, error)

// Named returns one of the object's references.
func (l Lookup[T]) Named(pick func(*T) api.Named) CurrentReference {
	return func() (api.Named, error) {
		object, err := l()
		if err != nil {
			return api.Named{}, err
		}
		return pick(object), nil
	}
}

// Current returns the object that is being planned. It is read at most once, and only when asked for.
func Current[T, M any](p *Planner[M]) Lookup[T] {
	return func() (*T, error) {
		found, err := p.find()
		return found.(*T), err
	}
}

// FindWith gives Current its way to the object.
func FindWith[T, M any](p *Planner[M], find Lookup[T]) {
	p.find = sync.OnceValues(func() (any, error) { return find() })
}
