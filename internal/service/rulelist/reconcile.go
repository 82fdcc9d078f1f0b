package rulelist

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"terraform-provider-cloudstack/internal/service/api"
)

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
	// Wanted is Change.Want with the IDs and numbers that the rules got. It is set after a success.
	Wanted []Rule
	// Held is the caller's rules that exist now.
	Held []Rule
	// Added is those of them that the change made.
	Added []Rule
	// Ignored is the rules that the server claimed to make, edit or remove, and did not.
	Ignored []Rule
	// Unread is why a success could not be checked, if so.
	Unread error
}

// reconciliation is one Change at work.
type reconciliation struct {
	*List
	parallelism int
	exclusive   bool
	// before is all the parent's rules at the start, by ID.
	before map[string]Rule
	// want gains each ID as its rule is made.
	want []Rule
	// unwanted is the rules to remove, by ID.
	unwanted map[string]Rule

	mu sync.Mutex
	// held is the caller's rules by ID, as far as the server has answered.
	held map[string]Rule
	// attempted is the rules sent for creation.
	attempted []Rule
}

// Reconcile takes the list to the wanted rules, and touches none that is right
// already. It adds and edits before it removes, except for rules that are in a
// new one's way. It stops at the first failure. The outcome is nil if nothing was tried.
func (l *List) Reconcile(ctx context.Context, change Change) (*Outcome, error) {
	// Two changes of one ACL would choose the same numbers. Its jobs have no queue either,
	// and each sends the whole list to the routers, where an older one could land last.
	if l.Numbered {
		change.Parallelism = 1
		release, err := Lock(ctx, l.Client, l.ParentID)
		if err != nil {
			return nil, err
		}
		defer release()
	}
	if change.Parallelism <= 1 {
		ctx = api.Hurried(ctx)
	}
	r := &reconciliation{List: l, parallelism: max(change.Parallelism, 1), exclusive: change.Exclusive}
	if err := r.prepare(ctx, change); err != nil {
		return nil, err
	}
	sent, outcome := r.pending(), &Outcome{}
	err := r.converge(ctx)
	if err != nil {
		r.takeStock(ctx)
	} else if outcome.Wanted = r.want; len(sent)+len(r.unwanted) > 0 {
		outcome.Ignored, outcome.Unread = r.readBack(ctx, sent)
	}
	outcome.Held = inOrder(r.held)
	outcome.Added = slices.DeleteFunc(slices.Clone(outcome.Held), func(rule Rule) bool { return has(r.before, rule.ID) })
	return outcome, err
}

func has(rules map[string]Rule, id string) bool {
	_, found := rules[id]
	return found
}

func isLeaving(rule Rule) bool { return rule.Leaving }

// inOrder sorts rules as an ACL reads them, or else by port.
func inOrder(rules map[string]Rule) []Rule {
	return slices.SortedFunc(maps.Values(rules), func(a, b Rule) int {
		return cmp.Or(cmp.Compare(a.Number, b.Number), a.Ports.Compare(b.Ports), cmp.Compare(a.ID, b.ID))
	})
}

// prepare finds what can be known to fail before anything has changed.
func (r *reconciliation) prepare(ctx context.Context, change Change) error {
	if err := r.awaitProvisional(ctx, change.Owned); err != nil {
		return err
	}
	listed, err := r.Read(ctx, nil)
	if err != nil {
		return err
	}
	r.before = ByID(listed)
	var own []Rule
	for _, id := range change.Owned {
		if rule, exists := r.before[r.Settled(id)]; exists {
			own = append(own, rule)
		}
	}
	r.held = ByID(own)
	others := slices.DeleteFunc(listed, func(rule Rule) bool { return has(r.held, rule.ID) })
	if change.Exclusive {
		own = append(own, slices.DeleteFunc(slices.Clone(others), Rule.IsTheServers)...)
		others, r.held = slices.DeleteFunc(others, func(rule Rule) bool { return !rule.IsTheServers() }), ByID(own)
	}
	for _, rule := range others {
		// A rule that is being deleted keeps its number from others, and any change of the list would end it.
		if rule.Leaving && r.Numbered && len(change.Want) > 0 {
			r.held[rule.ID] = rule
		}
	}
	// Such a rule is not kept or edited, but removed in full and made anew.
	own, others = slices.DeleteFunc(own, isLeaving), slices.DeleteFunc(others, isLeaving)
	want, err := r.resolveAll(ctx, change.Want, own)
	if err != nil {
		return err
	}
	r.want, r.unwanted = r.Arrange(own, want, others), maps.Clone(r.held)
	for _, rule := range r.want {
		delete(r.unwanted, rule.ID)
	}
	foreign := r.Claims.index(others)
	for _, i := range r.pending() {
		if r.Creatable != nil && r.want[i].ID == "" {
			if err := r.Creatable(r.want[i]); err != nil {
				return fmt.Errorf("%w. Nothing was changed", err)
			}
		}
		if blockers := foreign.conflicts(r.want[i]); len(blockers) > 0 && blockers[0].IsTheServers() {
			return fmt.Errorf("the rule %s conflicts with the rule %s, which the server has put first for %s."+
				" Number your rules from 10 on, which leaves room for those. Nothing was changed", r.want[i], blockers[0], blockers[0].MadeFor)
		} else if len(blockers) > 0 {
			return fmt.Errorf("the rule %s conflicts with the rule %s (%s), which this resource does not manage."+
				" Import that rule's list, or delete the rule. Nothing was changed", r.want[i], blockers[0], blockers[0].ID)
		}
	}
	return nil
}

func (r *reconciliation) resolveAll(ctx context.Context, rules, own []Rule) ([]Rule, error) {
	want := make([]Rule, len(rules))
	failures := make([]error, len(rules))
	for i, rule := range rules {
		if want[i], failures[i] = r.Resolve(ctx, rule); failures[i] != nil {
			want[i] = r.Stored(rule)
		}
	}
	// A rule that stays needs no look-up.
	for i, partner := range Pair(own, want, Satisfying) {
		if failures[i] != nil && partner == Unpaired {
			return nil, fmt.Errorf("the rule %s: %w", rules[i], failures[i])
		}
	}
	return want, nil
}

// pending returns the indexes of the wanted rules that are still to be made or
// edited, in the order in which an ACL reads them.
func (r *reconciliation) pending() (indexes []int) {
	for i, want := range r.want {
		if held, exists := r.held[want.ID]; !exists || !held.Satisfies(want) {
			indexes = append(indexes, i)
		}
	}
	slices.SortStableFunc(indexes, func(a, b int) int { return cmp.Compare(r.want[a].Number, r.want[b].Number) })
	return indexes
}

// readBack replaces what the server answered with what it holds, and returns the rules where they differ.
func (r *reconciliation) readBack(ctx context.Context, sent []int) (ignored []Rule, _ error) {
	now, err := r.Read(ctx, nil)
	if err != nil {
		return nil, err
	}
	r.held = ByID(slices.DeleteFunc(now, func(rule Rule) bool { return !has(r.held, rule.ID) && r.isWanted(rule) }))
	for _, i := range sent {
		if !r.held[r.want[i].ID].Satisfies(r.want[i]) {
			ignored = append(ignored, r.want[i])
		}
	}
	return append(ignored, slices.DeleteFunc(inOrder(r.held), r.isWanted)...), nil
}

// takeStock asks what a failure left, since a failed job may or may not have
// had its effect. Without an answer, every rule that may exist stays held.
func (r *reconciliation) takeStock(ctx context.Context) {
	ctx, cancel := api.WithGracePeriod(ctx, api.InterruptGrace)
	defer cancel()
	now, err := r.Read(ctx, nil)
	if err != nil {
		return
	}
	// A rule like one that was sent is ours only where nobody else can have made it.
	attempted := map[Key][]Rule{}
	if r.exclusive || r.Client.Made(r.ParentID) {
		for _, rule := range r.attempted {
			attempted[rule.Content()] = append(attempted[rule.Content()], rule)
		}
	}
	held := map[string]Rule{}
	for id, rule := range r.held {
		// It goes by its job, which may still be running.
		if api.IsProvisional(id) {
			held[id] = rule
			delete(attempted, rule.Content())
		}
	}
	for _, found := range now {
		// A create that the router refused leaves a row that was never in force, and is in no other rule's way.
		if found.Leaving && !has(r.before, found.ID) {
			continue
		}
		if has(r.held, found.ID) || slices.ContainsFunc(attempted[found.Content()], func(want Rule) bool { return r.madeFor(want, found) }) {
			held[found.ID] = found
		}
	}
	r.held = held
}

func (r *reconciliation) madeFor(want, found Rule) bool {
	return !has(r.before, found.ID) && r.Stored(found).Satisfies(want)
}

func (r *reconciliation) isWanted(rule Rule) bool {
	return !has(r.unwanted, rule.ID)
}
