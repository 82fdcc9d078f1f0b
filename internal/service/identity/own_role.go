package identity

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
)

// IsOwnRole reports whether the caller has the role.
func (c *Client) IsOwnRole(ctx context.Context, roleID string) bool {
	user, _ := c.Caller(ctx)
	return user != nil && user.Roleid == roleID
}

// ruleCommands are what it takes to repair a role's rules.
var ruleCommands = []string{"listRoles", "listRolePermissions", "createRolePermission", "updateRolePermission", "deleteRolePermission"}

// CheckOwnRules refuses rules for the caller's role with which it could not edit them again, at the end or on the way there.
func CheckOwnRules(held, wanted []*RoleRule) error {
	// An allowance with another description is absent for a while.
	lasting := slices.DeleteFunc(slices.Clone(wanted), func(rule *RoleRule) bool {
		now := RuleNamed(held, rule.Rule)
		return now != nil && now.Description != rule.Description && !isDenial(rule)
	})
	for _, command := range ruleCommands {
		for _, rules := range [][]*RoleRule{wanted, lasting} {
			at := slices.IndexFunc(rules, func(rule *RoleRule) bool {
				// A rule holds only letters, digits and wildcards, so it is a valid pattern.
				matches, _ := path.Match(strings.ToLower(rule.Rule), strings.ToLower(command))
				return matches
			})
			if at >= 0 && isDenial(rules[at]) {
				return fmt.Errorf("the provider signs in with this role, and the rule %q would deny it %s, which it needs to change the rules again."+
					" Allow %s above that rule, or use another account's keys", rules[at].Rule, command, strings.Join(ruleCommands, ", "))
			}
		}
	}
	return nil
}
