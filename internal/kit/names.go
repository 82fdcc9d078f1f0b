package kit

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

// announcementWait is how long a plan waits to hear of a name that the server does not know. Resources
// that share a variable, and do not refer to each other, are planned at the same time and in any order.
const announcementWait = 3 * time.Second

// plannedName is a name, in lower case, among those of one kind.
type plannedName struct{ kind, name string }

func nameOfKind(kind, name string) plannedName {
	return plannedName{strings.ToLower(kind), strings.ToLower(name)}
}

// plannedNames holds the names that this plan gives to objects, and that the server does not know yet.
type plannedNames struct {
	mu      sync.Mutex
	entries map[plannedName]*announcement
}

type announcement struct {
	made chan struct{}
	// renamed holds the IDs of the objects that get the name. It is empty if only new ones do.
	renamed []string
	heard   bool
}

// entry needs the lock.
func (n *plannedNames) entry(name plannedName) *announcement {
	if n.entries == nil {
		n.entries = map[plannedName]*announcement{}
	}
	if n.entries[name] == nil {
		n.entries[name] = &announcement{made: make(chan struct{})}
	}
	return n.entries[name]
}

// announce takes the ID of the object that is renamed, or none for a new one.
func (n *plannedNames) announce(name plannedName, id string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	entry := n.entry(name)
	if id != "" {
		entry.renamed = append(entry.renamed, id)
	}
	if !entry.heard {
		entry.heard = true
		close(entry.made)
	}
}

// await reports whether the plan gives the name to any object.
func (n *plannedNames) await(ctx context.Context, name plannedName) bool {
	n.mu.Lock()
	made := n.entry(name).made
	n.mu.Unlock()
	select {
	case <-made:
		return true
	case <-ctx.Done():
	case <-time.After(announcementWait):
	}
	return false
}

func (n *plannedNames) renames(id, name string) bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	for planned, entry := range n.entries {
		if slices.Contains(entry.renamed, id) && strings.EqualFold(planned.name, name) {
			return true
		}
	}
	return false
}

// Means reports whether a name or ID is that of an object, now or once this plan has renamed it.
func (p *Provider) Means(reference string, object api.Named) bool {
	return object.Is(reference) || p.names.renames(object.ID, reference)
}

// CurrentReference returns what a name-or-ID argument points at on the server. It is
// called only when the argument's text differs from state.
type CurrentReference func() (api.Named, error)

// Reference is an argument that takes a name or an ID.
type Reference struct {
	Argument string
	Prior    types.String
	Planned  *types.String
	Current  CurrentReference
	Resolve  Resolver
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

// CheckName refuses a planned name that means nothing, unless this plan makes it, and reports whether it passed. It needs no Prior and no Current.
func (p *Planner[M]) CheckName(ctx context.Context, r Reference) bool {
	_, err := r.Resolve(ctx, r.Planned.ValueString())
	unknown, isUnknown := errors.AsType[*api.UnknownNameError](err)
	if !isUnknown || p.names.await(ctx, nameOfKind(unknown.Kind, unknown.Name)) || r.OrKind != "" && p.names.await(ctx, nameOfKind(r.OrKind, unknown.Name)) {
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
