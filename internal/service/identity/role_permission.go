package identity

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
)

// RoleRule is a rule of a role. Its text is unique there, ignoring case.
type RoleRule = cloudstack.RolePermission

// RuleNamed returns the rule with a text, or nil.
func RuleNamed(rules []*RoleRule, text string) *RoleRule {
	if at := slices.IndexFunc(rules, func(r *RoleRule) bool { return strings.EqualFold(r.Rule, text) }); at >= 0 {
		return rules[at]
	}
	return nil
}

// RoleRules lists a role's rules in their order. The role's absence is a NotFoundError.
func (c *Client) RoleRules(ctx context.Context, roleID string) ([]*RoleRule, error) {
	rules, err := api.List[RoleRule](ctx, c.API, api.Read(api.SDK.Role.ListRolePermissions, &cloudstack.ListRolePermissionsParams{}).With("roleid", roleID))
	if len(rules) == 0 && (err == nil || api.IsDefinite(err)) {
		_, gone := c.Role(ctx, roleID)
		err = cmp.Or(gone, err)
	}
	return rules, err
}

// SetRoleRules makes the wanted rules a role's first, and deletes those others that are obsolete.
//
// A new rule joins at the end, where it decides nothing that an older one does. One call then puts all in order,
// with the obsolete ones last, so the role has either its old rights or its new ones wherever a rule ends in a wildcard.
func (c *Client) SetRoleRules(ctx context.Context, roleID string, wanted []*RoleRule, obsolete func(*RoleRule) bool) error {
	// The server numbers a new rule without a lock.
	release, err := c.API.Lock(ctx, "role "+roleID)
	if err != nil {
		return err
	}
	defer release()
	held, err := c.RoleRules(ctx, roleID)
	if err == nil {
		err = c.coverDenials(ctx, roleID, wanted, held)
	}
	// The caller's own allowances must be in place before a rule turns against it.
	var late []*RoleRule
	for _, rule := range wanted {
		if now := RuleNamed(held, rule.Rule); now != nil && rule.Permission == Deny && !isDenial(now) && c.IsOwnRole(ctx, roleID) {
			late = append(late, rule)
		} else if err == nil {
			err = c.putRoleRule(ctx, roleID, rule, now)
		}
	}
	if err == nil {
		held, err = c.RoleRules(ctx, roleID)
	}
	if err != nil {
		return err
	}
	var first, kept, last []*RoleRule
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
	if order := slices.Concat(first, kept, last); !slices.Equal(order, held) {
		err = c.orderRoleRules(ctx, roleID, order)
	}
	for _, rule := range late {
		if err == nil {
			err = c.putRoleRule(ctx, roleID, rule, RuleNamed(held, rule.Rule))
		}
	}
	// Allowances go before the denials that stand above them.
	for _, rule := range slices.Backward(last) {
		if err == nil {
			err = c.deleteRoleRule(ctx, roleID, rule.Id)
		}
	}
	return err
}

// Deny is the permission of a rule that denies.
const Deny = "deny"

func isDenial(rule *RoleRule) bool { return strings.EqualFold(rule.Permission, Deny) }

// standIn is the description of a rule that denies in another's place while that is made anew.
const standIn = "Stands in for a rule that Terraform is making anew"

// coverDenials puts a stand-in before each denial that is to be made anew, since that is absent for a while and comes back last.
func (c *Client) coverDenials(ctx context.Context, roleID string, wanted, held []*RoleRule) error {
	var order []*RoleRule
	for _, rule := range held {
		if next := RuleNamed(wanted, rule.Rule); next != nil && isDenial(rule) && next.Description != rule.Description {
			// A role holds each text only once, and one more wildcard denies at least as much.
			cover := &RoleRule{Rule: rule.Rule + "*", Permission: Deny, Description: standIn}
			for RuleNamed(slices.Concat(held, wanted, order), cover.Rule) != nil {
				cover.Rule += "*"
			}
			if err := c.putRoleRule(ctx, roleID, cover, nil); err != nil {
				return err
			}
			order = append(order, cover)
		}
		order = append(order, rule)
	}
	if len(order) == len(held) {
		return nil
	}
	now, err := c.RoleRules(ctx, roleID)
	if err != nil {
		return err
	}
	for i, rule := range order {
		order[i] = cmp.Or(RuleNamed(now, rule.Rule), rule)
	}
	return c.orderRoleRules(ctx, roleID, order)
}

func (c *Client) orderRoleRules(ctx context.Context, roleID string, order []*RoleRule) error {
	var ids []string
	for _, rule := range order {
		ids = append(ids, rule.Id)
	}
	p := api.SDK.Role.NewUpdateRolePermissionParams(roleID)
	p.SetRuleorder(ids)
	return c.API.Do(ctx, api.Idempotent(api.SDK.Role.UpdateRolePermission, p))
}

// RuleCommands returns the commands that SetRoleRules is certain to send, to put the wanted rules in place of the held ones.
func RuleCommands(held, wanted []*RoleRule) (commands []string) {
	for _, rule := range wanted {
		switch now := RuleNamed(held, rule.Rule); {
		case now == nil:
			commands = append(commands, "createRolePermission")
		case now.Description != rule.Description:
			commands = append(commands, "createRolePermission", "deleteRolePermission")
		case !strings.EqualFold(now.Permission, rule.Permission):
			commands = append(commands, "updateRolePermission")
		}
	}
	if slices.ContainsFunc(held, func(rule *RoleRule) bool { return RuleNamed(wanted, rule.Rule) == nil }) {
		commands = append(commands, "deleteRolePermission")
	}
	return slices.Compact(slices.Sorted(slices.Values(commands)))
}

// putRoleRule makes a rule anew for another description, which the server cannot edit.
func (c *Client) putRoleRule(ctx context.Context, roleID string, wanted, held *RoleRule) error {
	switch {
	case held == nil:
	case held.Description != wanted.Description:
		if err := c.deleteRoleRule(ctx, roleID, held.Id); err != nil {
			return err
		}
	case strings.EqualFold(held.Permission, wanted.Permission):
		return nil
	default:
		p := api.SDK.Role.NewUpdateRolePermissionParams(roleID)
		p.SetRuleid(held.Id)
		p.SetPermission(wanted.Permission)
		return c.API.Do(ctx, api.Idempotent(api.SDK.Role.UpdateRolePermission, p))
	}
	req := api.Write(api.SDK.Role.CreateRolePermission, api.SDK.Role.NewCreateRolePermissionParams(wanted.Permission, roleID, wanted.Rule))
	_, err := c.API.Change(ctx, req.WithOptional("description", wanted.Description), func(ctx context.Context) (bool, error) {
		now, err := c.RoleRules(ctx, roleID)
		return RuleNamed(now, wanted.Rule) != nil, err
	})
	return err
}

func (c *Client) deleteRoleRule(ctx context.Context, roleID, id string) error {
	return c.API.Remove(ctx, api.Write(api.SDK.Role.DeleteRolePermission, api.SDK.Role.NewDeleteRolePermissionParams(id)), func(ctx context.Context) error {
		now, err := c.RoleRules(ctx, roleID)
		if err == nil && !slices.ContainsFunc(now, func(rule *RoleRule) bool { return rule.Id == id }) {
			return &api.NotFoundError{Kind: "rule", ID: id}
		}
		return err
	})
}
