package rulelist

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"terraform-provider-cloudstack/internal/service/api"
)

// queueDepth is how many jobs each unit of parallelism keeps on the server. It
// runs one network's rule jobs in turn, and would idle while we poll for each.
const queueDepth = 4

func (r *reconciliation) converge(ctx context.Context) error {
	for pending := r.pending(); len(pending) > 0; pending = r.pending() {
		if err := r.advance(ctx, pending); err != nil {
			return err
		}
	}
	unwanted := slices.DeleteFunc(inOrder(r.held), r.isWanted)
	// An ACL loses its last rules first, so that no allow outlives a deny before it.
	slices.SortStableFunc(unwanted, func(a, b Rule) int { return cmp.Compare(b.Number, a.Number) })
	return inTurn(ctx, r.window(r.RemoveLock), unwanted, func(rule Rule) error { return r.drop(ctx, rule) })
}

// inTheWay returns a function that finds the rules, among those held now, that must go before one can come.
func (r *reconciliation) inTheWay() func(want Rule) []Rule {
	held := inOrder(r.held)
	index, leaving := r.Claims.index(held), map[string][]Rule{}
	for _, rule := range held {
		if r.Tier != nil && !r.isWanted(rule) {
			leaving[r.Tier(rule)] = append(leaving[r.Tier(rule)], rule)
		}
	}
	return func(want Rule) []Rule {
		blockers := index.conflicts(want)
		for tier, rules := range leaving {
			if tier != r.Tier(want) {
				blockers = append(blockers, rules...)
			}
		}
		return blockers
	}
}

// advance takes the least disruptive step that brings some pending rules about.
func (r *reconciliation) advance(ctx context.Context, pending []int) error {
	var free, blocked []int
	inTheWay := r.inTheWay()
	for _, i := range pending {
		switch blockers := inTheWay(r.want[i]); {
		case len(blockers) == 0:
			free = append(free, i)
		case !slices.ContainsFunc(blockers, r.isWanted):
			blocked = append(blocked, i)
		}
	}
	switch {
	case len(free) > 0:
		return inTurn(ctx, r.window(r.AddLock), free, func(i int) error { return r.put(ctx, &r.want[i]) })
	case len(blocked) > 0:
		return r.swap(ctx, blocked)
	}
	return r.stepAside(ctx, pending)
}

// swap replaces rules that the server will not hold side by side. Each is
// missing for a moment, so few go at once, and a failure brings the old ones back.
func (r *reconciliation) swap(ctx context.Context, indexes []int) error {
	former, inTheWay := inOrder(r.held), r.inTheWay()
	removals := map[string]func() error{}
	for _, rule := range former {
		removals[rule.ID] = sync.OnceValue(func() error { return r.drop(ctx, rule) })
	}
	err := inTurn(ctx, min(r.parallelism, r.window(r.AddLock)), indexes, func(i int) error {
		for _, blocker := range inTheWay(r.want[i]) {
			if err := removals[blocker.ID](); err != nil {
				return err
			}
		}
		return r.put(ctx, &r.want[i])
	})
	if err == nil {
		return nil
	}
	r.takeStock(ctx)
	inTheWay = r.inTheWay()
	lingering, cancel := api.WithGracePeriod(ctx, api.InterruptGrace)
	defer cancel()
	for _, rule := range former {
		if !has(r.held, rule.ID) && !rule.Leaving && len(inTheWay(rule)) == 0 {
			rule.ID = ""
			if failure := r.put(lingering, &rule); failure != nil {
				err = errors.Join(err, fmt.Errorf("a rule was removed to make room, and could not be put back: %w", failure))
			}
		}
	}
	return err
}

// stepAside frees a number when ACL rules wait for each other's.
func (r *reconciliation) stepAside(ctx context.Context, pending []int) error {
	want := r.want[pending[0]]
	blocker := r.inTheWay()(want)[0]
	if !r.Numbered || !slices.ContainsFunc(pending, func(i int) bool { return r.want[i].ID == blocker.ID }) {
		return fmt.Errorf("the rules %s and %s conflict with each other", want, blocker)
	}
	blocker.Number = freeNumberAfter(blocker.Number, numbersOf(slices.Concat(inOrder(r.before), inOrder(r.held), r.want)))
	return r.put(ctx, &blocker)
}

// put edits a rule that has an ID, and makes one that has none.
func (r *reconciliation) put(ctx context.Context, rule *Rule) (err error) {
	if rule.ID != "" {
		if err := r.change(ctx, "", func(ctx context.Context) error { return r.Edit(ctx, *rule) }); err != nil {
			return fmt.Errorf("changing a rule to %s: %w", rule, r.explained(ctx, *rule, err))
		}
		r.locked(func() { r.held[rule.ID] = *rule })
		return nil
	}
	want := *rule
	r.locked(func() { r.attempted = append(r.attempted, want) })
	err = r.change(ctx, r.AddLock, func(ctx context.Context) (err error) {
		rule.ID, err = r.Add(ctx, want, func(found Rule) bool { return r.madeFor(want, found) }, r.exclusive)
		return err
	})
	if rule.ID != "" {
		r.locked(func() { r.held[rule.ID] = *rule })
	}
	if _, refused := errors.AsType[*api.Error](err); refused && r.Advice != "" {
		return fmt.Errorf("adding the rule %s: %w. %s", want, err, r.Advice)
	} else if err != nil {
		return fmt.Errorf("adding the rule %s: %w", want, r.explained(ctx, want, err))
	}
	return nil
}

func (r *reconciliation) drop(ctx context.Context, rule Rule) error {
	if err := r.remove(ctx, rule); err != nil {
		return fmt.Errorf("removing the rule %s: %w", rule, r.explained(ctx, rule, err))
	}
	r.locked(func() { delete(r.held, rule.ID) })
	return nil
}

func (r *reconciliation) locked(change func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change()
}

// window is how many changes may be under way that take the lock, or none.
func (r *reconciliation) window(lock string) int {
	if r.parallelism == 1 || lock != "" {
		return 1
	}
	return r.parallelism * queueDepth
}

// inTurn works on up to limit items at once. After a failure it begins no more, but sees the others through.
// It returns the first failure, and each later one that tells of a rule which may exist outside state.
func inTurn[T any](ctx context.Context, limit int, items []T, work func(T) error) error {
	group, healthy := errgroup.WithContext(ctx)
	group.SetLimit(limit)
	failures := make([]error, len(items))
	for i, item := range items {
		group.Go(func() error {
			if healthy.Err() != nil {
				return api.ContextError(ctx)
			}
			failures[i] = work(item)
			return failures[i]
		})
	}
	first := group.Wait()
	later := slices.DeleteFunc(failures, func(err error) bool { return errors.Is(first, err) || !api.MayHaveLeftObject(err) })
	return errors.Join(append([]error{first}, later...)...)
}
