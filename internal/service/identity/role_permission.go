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
func (c *Client) SetRoleRules(ctx context.Context, roleID string, wanted []*RoleRule, obsolete func(*RoleRule) bool) error {
	return ruleList{
		api: c.API, roleID: roleID, own: c.IsOwnRole(ctx, roleID), ruleParam: "ruleid",
		read:   func(ctx context.Context) ([]*RoleRule, error) { return c.RoleRules(ctx, roleID) },
		create: api.Write(api.SDK.Role.CreateRolePermission, &cloudstack.CreateRolePermissionParams{}).With("roleid", roleID),
		update: api.Idempotent(api.SDK.Role.UpdateRolePermission, api.SDK.Role.NewUpdateRolePermissionParams(roleID)),
		remove: api.Write(api.SDK.Role.DeleteRolePermission, &cloudstack.DeleteRolePermissionParams{}),
	}.set(ctx, wanted, obsolete)
}

// Deny is the permission of a rule that denies.
const Deny = "deny"

func isDenial(rule *RoleRule) bool { return strings.EqualFold(rule.Permission, Deny) }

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
