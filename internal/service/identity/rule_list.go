package identity

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"terraform-provider-cloudstack/internal/service/api"
)

// ruleList is the ordered rules of a role or of a project's role, whose commands differ only in their names.
type ruleList struct {
	api    *api.Client
	roleID string
	// own is set if the rules bind the caller.
	own  bool
	read func(context.Context) ([]*RoleRule, error)
	// The requests lack the rule, which update takes in ruleParam.
	create, update, remove api.Request
	ruleParam              string
}

// set makes the wanted rules the first, and deletes those others that are obsolete.
//
// At no step does the role allow what both the old rules and the new ones deny. A new rule joins at the end, where it decides
// nothing that an older one does. One call then puts all in order, with the obsolete ones last. Only then does a denial turn into an allowance.
func (l ruleList) set(ctx context.Context, wanted []*RoleRule, obsolete func(*RoleRule) bool) error {
	// The server numbers a new rule without a lock.
	release, err := l.api.Lock(ctx, "role "+l.roleID)
	if err != nil {
		return err
	}
	defer release()
	held, err := l.read(ctx)
	if err == nil {
		err = l.coverDenials(ctx, wanted, held)
	}
	var late []*RoleRule
	for _, rule := range wanted {
		if l.waits(rule, RuleNamed(held, rule.Rule)) {
			late = append(late, rule)
		} else if err == nil {
			err = l.put(ctx, rule, RuleNamed(held, rule.Rule))
		}
	}
	if err == nil {
		held, err = l.read(ctx)
	}
	if err != nil {
		return err
	}
	order, last := arrange(held, wanted, obsolete)
	if !slices.Equal(order, held) {
		err = l.reorder(ctx, order)
	}
	for _, rule := range late {
		if err == nil {
			err = l.put(ctx, rule, RuleNamed(held, rule.Rule))
		}
	}
	// Allowances go before the denials that stand above them.
	for _, rule := range slices.Backward(last) {
		if err == nil {
			err = l.delete(ctx, rule.Id)
		}
	}
	return err
}

// waits reports an edit that must come after the new order. For the caller's own role it is the other way round,
// since its allowances must be in place before a rule turns against it.
func (l ruleList) waits(wanted, held *RoleRule) bool {
	switch {
	case held == nil || isDenial(held) == isDenial(wanted):
		return false
	case l.own:
		return isDenial(wanted)
	}
	// A rule that is made anew joins at the end, so it must be there before the order is set.
	return isDenial(held) && held.Description == wanted.Description
}

// arrange returns the held rules in their new order, and the ones at its end that are to go.
func arrange(held, wanted []*RoleRule, obsolete func(*RoleRule) bool) (order, last []*RoleRule) {
	var first, kept []*RoleRule
	for _, rule := range wanted {
		if now := RuleNamed(held, rule.Rule); now != nil {
			first = append(first, now)
		}
	}
	for _, rule := range held {
		switch {
		case slices.Contains(first, rule):
		case obsolete(rule) || rule.Description == standIn:
			last = append(last, rule)
		default:
			kept = append(kept, rule)
		}
	}
	return slices.Concat(first, kept, last), last
}

// standIn is the description of a rule that denies in another's place while that is made anew.
const standIn = "Stands in for a rule that Terraform is making anew"

// coverDenials puts a stand-in before each denial that is to be made anew, since that is absent for a while and comes back last.
func (l ruleList) coverDenials(ctx context.Context, wanted, held []*RoleRule) error {
	var order []*RoleRule
	for _, rule := range held {
		if next := RuleNamed(wanted, rule.Rule); next != nil && isDenial(rule) && next.Description != rule.Description {
			// A role holds each text only once, and one more wildcard denies at least as much.
			cover := &RoleRule{Rule: rule.Rule + "*", Permission: Deny, Description: standIn}
			for RuleNamed(slices.Concat(held, wanted, order), cover.Rule) != nil {
				cover.Rule += "*"
			}
			if err := l.put(ctx, cover, nil); err != nil {
				return err
			}
			order = append(order, cover)
		}
		order = append(order, rule)
	}
	if len(order) == len(held) {
		return nil
	}
	now, err := l.read(ctx)
	if err != nil {
		return err
	}
	for i, rule := range order {
		order[i] = cmp.Or(RuleNamed(now, rule.Rule), rule)
	}
	return l.reorder(ctx, order)
}

func (l ruleList) reorder(ctx context.Context, order []*RoleRule) error {
	var ids []string
	for _, rule := range order {
		ids = append(ids, rule.Id)
	}
	return l.api.Do(ctx, l.update.With("ruleorder", strings.Join(ids, ",")))
}

// put makes a rule anew for another description, which the server cannot edit.
func (l ruleList) put(ctx context.Context, wanted, held *RoleRule) error {
	switch {
	case held == nil:
	case held.Description != wanted.Description:
		if err := l.delete(ctx, held.Id); err != nil {
			return err
		}
	case strings.EqualFold(held.Permission, wanted.Permission):
		return nil
	default:
		return l.api.Do(ctx, l.update.With(l.ruleParam, held.Id).With("permission", wanted.Permission))
	}
	req := l.create.With("rule", wanted.Rule).With("permission", wanted.Permission).WithOptional("description", wanted.Description)
	_, err := l.api.Change(ctx, req, func(ctx context.Context) (bool, error) {
		now, err := l.read(ctx)
		return RuleNamed(now, wanted.Rule) != nil, err
	})
	return err
}

func (l ruleList) delete(ctx context.Context, id string) error {
	return l.api.Remove(ctx, l.remove.With("id", id), func(ctx context.Context) error {
		now, err := l.read(ctx)
		if err == nil && !slices.ContainsFunc(now, func(rule *RoleRule) bool { return rule.Id == id }) {
			return &api.NotFoundError{Kind: "rule", ID: id}
		}
		return err
	})
}
