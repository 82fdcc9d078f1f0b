package rulelist

import (
	"cmp"
	"context"
	"slices"

	"terraform-provider-cloudstack/internal/service/api"
)

// List is the rules of one kind on one address, network, ACL or security group.
type List struct {
	// Project is the parent's.
	Project api.Named
	// Holder is set if the parent keeps its ID when it passes to somebody else, and then changes.
	Holder string

	Client   *api.Client
	ParentID string
	Claims   Claims
	// ReadRules may answer from an earlier reply, if that holds all the expected IDs. Without any, it asks afresh.
	ReadRules func(ctx context.Context, expected []string) ([]Rule, error)
	// Add returns the new rule's ID, if it has one, even after an error. isNew recognises
	// its like after a lost answer, which is the caller's for certain if the list is exclusive.
	Add      func(ctx context.Context, rule Rule, isNew func(Rule) bool, exclusive bool) (string, error)
	Deletion func(rule Rule) api.Request

	// Router, if set, sees each change through the start of the network's router.
	Router Router
	// AddLock and RemoveLock, if set, name a lock that the server takes for each such change. These then take turns.
	AddLock, RemoveLock string

	// Settle is api.Settle, for a list whose Add may return a provisional ID.
	Settle  func(ctx context.Context, id string) (string, error)
	settled map[string]string

	// Normalize, if set, rewrites a rule as the server would.
	Normalize func(Rule) Rule
	// Locate, if set, fills in what takes a look-up.
	Locate func(context.Context, Rule) (Rule, error)
	// Tier, if set, names what a list serves one of at a time. Unwanted rules of another go before a new one comes.
	Tier func(Rule) string
	// Edit, if set, changes a rule in place.
	Edit func(ctx context.Context, rule Rule) error
	Editing
	// Advice, if set, is why the server is likely to refuse a new rule.
	Advice string
	// Explain, if set, adds to the failure of a change to a rule.
	Explain func(ctx context.Context, rule Rule, err error) error
	// Creatable, if set, refuses a rule that the server would hold after an edit, but not make.
	Creatable func(Rule) error
}

// Router sends changes at a time when the network's router takes them.
type Router interface {
	Change(ctx context.Context, send func(context.Context) error) error
	Removal(ctx context.Context, send func(context.Context) error) error
}

// Read reads the list. expected holds the IDs that the caller knows of.
func (l *List) Read(ctx context.Context, expected []string) ([]Rule, error) {
	rules, err := l.ReadRules(ctx, expected)
	for i := range rules {
		rules[i] = l.Stored(rules[i])
	}
	slices.SortStableFunc(rules, func(a, b Rule) int { return cmp.Compare(a.Number, b.Number) })
	return rules, err
}

// Stored returns a rule as the server would store it.
func (l *List) Stored(rule Rule) Rule {
	if l.Normalize == nil {
		return rule
	}
	return l.Normalize(rule)
}

// Resolve is Stored that also looks up what a rule leaves open, such as a forward's guest address.
func (l *List) Resolve(ctx context.Context, rule Rule) (Rule, error) {
	if l.Locate == nil {
		return l.Stored(rule), nil
	}
	return l.Locate(ctx, l.Stored(rule))
}

// change sends a command that makes or edits a rule.
func (l *List) change(ctx context.Context, lock string, send func(context.Context) error) error {
	if l.Router == nil {
		return l.behind(lock, send)(ctx)
	}
	return l.Router.Change(ctx, l.behind(lock, send))
}

func (l *List) remove(ctx context.Context, rule Rule) error {
	send := l.behind(l.RemoveLock, func(ctx context.Context) error {
		return l.Client.Remove(ctx, l.Deletion(rule), func(ctx context.Context) error {
			rules, err := l.Read(ctx, nil)
			if err == nil && !HoldsAll(rules, []string{rule.ID}) {
				return &api.NotFoundError{Kind: "rule", ID: rule.ID}
			}
			return err
		})
	})
	if l.Router == nil {
		return send(ctx)
	}
	return l.Router.Removal(ctx, send)
}

// behind makes send wait its turn for a lock, if there is one.
func (l *List) behind(lock string, send func(context.Context) error) func(context.Context) error {
	if lock == "" {
		return send
	}
	return func(ctx context.Context) error { return l.Client.InTurn(ctx, lock, send) }
}

// HoldsAll reports whether each ID is that of one of the rules.
func HoldsAll(rules []Rule, ids []string) bool {
	byID := ByID(rules)
	return !slices.ContainsFunc(ids, func(id string) bool { _, held := byID[id]; return !held })
}

// Lock keeps this client's other changes away from a numbered list.
func Lock(ctx context.Context, c *api.Client, parentID string) (release func(), _ error) {
	return c.Lock(ctx, "rules of "+parentID)
}

func (l *List) explained(ctx context.Context, rule Rule, err error) error {
	if l.Explain == nil {
		return err
	}
	return l.Explain(ctx, rule, err)
}
