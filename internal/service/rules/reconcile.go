package rules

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

// Change asks for a list to hold certain rules.
type Change struct {
	// Owned holds the IDs of the caller's rules, in its order. No other rule is touched, unless Exclusive.
	Owned     []string
	Exclusive bool
	Want      []Rule
	// Parallelism is the pace. At 1, each job ends before the next begins.
	Parallelism int
}

// Outcome is what a change left, whether or not it succeeded.
type Outcome struct {
	// Held is the caller's rules that exist now. After a success they answer to Want, in its order.
	Held []Rule
	// Added holds the IDs of those that the change made.
	Added []string
}

// reconciliation is one RuleChange at work.
type reconciliation struct {
	*List
	parallelism int
	// before is all the parent's rules at the start.
	before []Rule
	// want gains each ID as its rule is made.
	want []Rule
	// unwanted holds the IDs of the rules to remove.
	unwanted []string

	mu sync.Mutex
	// held is the caller's rules, as far as the server has answered.
	held []Rule
	// attempted is the rules sent for creation.
	attempted []Rule
}

// Reconcile takes the list to the wanted rules, and touches none that is right
// already. It adds and edits before it removes, except for rules that are in a
// new one's way. It stops at the first failure. The outcome is nil if nothing was tried.
func (l *List) Reconcile(ctx context.Context, change Change) (*Outcome, error) {
	// Two changes of one ACL would choose the same numbers.
	if l.Numbered {
		release, err := l.Client.Lock(ctx, "rules of "+l.ParentID)
		if err != nil {
			return nil, err
		}
		defer release()
	}
	r := &reconciliation{List: l, parallelism: max(change.Parallelism, 1)}
	if err := r.prepare(ctx, change); err != nil {
		return nil, err
	}
	err := r.converge(ctx)
	if err == nil {
		r.held = r.want
	} else {
		r.takeStock(ctx)
	}
	outcome := &Outcome{Held: r.held}
	for _, rule := range r.held {
		if !slices.ContainsFunc(r.before, withID(rule.ID)) {
			outcome.Added = append(outcome.Added, rule.ID)
		}
	}
	return outcome, err
}

// prepare finds what can be known to fail before anything has changed.
func (r *reconciliation) prepare(ctx context.Context, change Change) (err error) {
	if r.before, err = r.Read(ctx, nil); err != nil {
		return err
	}
	others := slices.Clone(r.before)
	for _, id := range change.Owned {
		if at := slices.IndexFunc(others, withID(id)); at >= 0 {
			r.held = append(r.held, others[at])
			others = slices.Delete(others, at, at+1)
		}
	}
	if change.Exclusive {
		r.held, others = append(r.held, others...), nil
	}
	want := make([]Rule, len(change.Want))
	for i, rule := range change.Want {
		// A rule that stays needs no look-up, which could fail.
		if want[i], err = r.Resolve(ctx, rule); err != nil {
			if want[i] = r.Stored(rule); !slices.ContainsFunc(r.held, func(held Rule) bool { return held.Satisfies(want[i]) }) {
				return fmt.Errorf("the rule %s: %s", rule, err.Error())
			}
		}
	}
	r.want = r.Arrange(r.held, want, others)
	for _, rule := range r.held {
		if !slices.ContainsFunc(r.want, withID(rule.ID)) {
			r.unwanted = append(r.unwanted, rule.ID)
		}
	}
	for _, i := range r.pending() {
		if blockers := r.inTheWay(r.want[i], others); len(blockers) > 0 {
			return fmt.Errorf("the rule %s conflicts with the rule %s (%s), which this resource does not manage."+
				" Import that rule's list, or delete the rule. Nothing was changed", r.want[i], blockers[0], blockers[0].ID)
		}
	}
	return nil
}

// pending returns the indexes of the wanted rules that are still to be made or
// edited, in the order in which an ACL reads them.
func (r *reconciliation) pending() (indexes []int) {
	for i, want := range r.want {
		if at := slices.IndexFunc(r.held, withID(want.ID)); at < 0 || !r.held[at].Satisfies(want) {
			indexes = append(indexes, i)
		}
	}
	slices.SortStableFunc(indexes, func(a, b int) int { return cmp.Compare(r.want[a].Number, r.want[b].Number) })
	return indexes
}

func (r *reconciliation) inTheWay(want Rule, among []Rule) []Rule {
	return slices.DeleteFunc(slices.Clone(among), func(other Rule) bool {
		displaced := r.Displaces != nil && r.Displaces(want, other) && slices.Contains(r.unwanted, other.ID)
		return other.ID == want.ID || !r.Clash(want, other) && !displaced
	})
}

func (r *reconciliation) isWanted(rule Rule) bool {
	return !slices.Contains(r.unwanted, rule.ID)
}

func (r *reconciliation) converge(ctx context.Context) error {
	for pending := r.pending(); len(pending) > 0; pending = r.pending() {
		if err := r.advance(ctx, pending); err != nil {
			return err
		}
	}
	unwanted := slices.DeleteFunc(slices.Clone(r.held), r.isWanted)
	// An ACL loses its last rules first, so that no allow outlives a deny before it.
	slices.SortStableFunc(unwanted, func(a, b Rule) int { return cmp.Compare(b.Number, a.Number) })
	return inTurn(ctx, r.window(), unwanted, func(rule Rule) error { return r.drop(ctx, rule) })
}

// advance takes the least disruptive step that brings some pending rules about.
func (r *reconciliation) advance(ctx context.Context, pending []int) error {
	var free, blocked []int
	for _, i := range pending {
		switch blockers := r.inTheWay(r.want[i], r.held); {
		case len(blockers) == 0:
			free = append(free, i)
		case !slices.ContainsFunc(blockers, r.isWanted):
			blocked = append(blocked, i)
		}
	}
	switch {
	case len(free) > 0:
		return inTurn(ctx, r.window(), free, func(i int) error { return r.put(ctx, &r.want[i]) })
	case len(blocked) > 0:
		return r.swap(ctx, blocked)
	}
	return r.stepAside(ctx, pending)
}

// swap replaces rules that the server will not hold side by side. Each is
// missing for a moment, so few go at once, and a failure brings the old ones back.
func (r *reconciliation) swap(ctx context.Context, indexes []int) error {
	former := slices.Clone(r.held)
	removals := map[string]func() error{}
	for _, rule := range former {
		removals[rule.ID] = sync.OnceValue(func() error { return r.drop(ctx, rule) })
	}
	err := inTurn(ctx, r.parallelism, indexes, func(i int) error {
		for _, blocker := range r.inTheWay(r.want[i], former) {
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
	lingering, cancel := api.WithGracePeriod(ctx, api.InterruptGrace)
	defer cancel()
	for _, rule := range former {
		if !slices.ContainsFunc(r.held, withID(rule.ID)) && len(r.inTheWay(rule, r.held)) == 0 {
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
	blocker := r.inTheWay(want, r.held)[0]
	if !r.Numbered || !slices.ContainsFunc(pending, func(i int) bool { return r.want[i].ID == blocker.ID }) {
		return fmt.Errorf("the rules %s and %s conflict with each other", want, blocker)
	}
	blocker.Number = freeNumberAfter(blocker.Number, slices.Concat(r.before, r.held, r.want))
	return r.put(ctx, &blocker)
}

// put edits a rule that has an ID, and makes one that has none.
func (r *reconciliation) put(ctx context.Context, rule *Rule) (err error) {
	if rule.ID != "" {
		if err := r.Edit(ctx, *rule); err != nil {
			return fmt.Errorf("changing a rule to %s: %w", rule, err)
		}
		r.locked(func() { r.held[slices.IndexFunc(r.held, withID(rule.ID))] = *rule })
		return nil
	}
	want := *rule
	r.locked(func() { r.attempted = append(r.attempted, want) })
	if rule.ID, err = r.Add(ctx, want, func(found Rule) bool { return r.madeFor(want, found) }); rule.ID != "" {
		r.locked(func() { r.held = append(r.held, *rule) })
	}
	if _, refused := errors.AsType[*api.Error](err); refused && r.Advice != "" {
		return fmt.Errorf("adding the rule %s: %w. %s", want, err, r.Advice)
	} else if err != nil {
		return fmt.Errorf("adding the rule %s: %w", want, err)
	}
	return nil
}

func (r *reconciliation) madeFor(want, found Rule) bool {
	return r.Stored(found).Satisfies(want) && !slices.ContainsFunc(r.before, withID(found.ID))
}

func (r *reconciliation) drop(ctx context.Context, rule Rule) error {
	if err := r.remove(ctx, rule); err != nil {
		return fmt.Errorf("removing the rule %s: %w", rule, err)
	}
	r.locked(func() { r.held = slices.DeleteFunc(r.held, withID(rule.ID)) })
	return nil
}

// takeStock asks what a failure left, since a failed job may or may not have
// had its effect. Without an answer, every rule that may exist stays held.
func (r *reconciliation) takeStock(ctx context.Context) {
	ctx, cancel := api.WithGracePeriod(ctx, api.InterruptGrace)
	defer cancel()
	if now, err := r.Read(ctx, nil); err == nil {
		r.held = slices.DeleteFunc(now, func(found Rule) bool {
			return !slices.ContainsFunc(r.held, withID(found.ID)) &&
				!slices.ContainsFunc(r.attempted, func(want Rule) bool { return r.madeFor(want, found) })
		})
	}
}

func (r *reconciliation) locked(change func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change()
}

func (r *reconciliation) window() int {
	if r.parallelism == 1 {
		return 1
	}
	return r.parallelism * queueDepth
}

// inTurn works on up to limit items at once. After a failure it begins no more, but sees the others through.
func inTurn[T any](ctx context.Context, limit int, items []T, work func(T) error) error {
	group, healthy := errgroup.WithContext(ctx)
	group.SetLimit(limit)
	for _, item := range items {
		group.Go(func() error {
			if healthy.Err() != nil {
				return api.ContextError(ctx)
			}
			return work(item)
		})
	}
	return group.Wait()
}
