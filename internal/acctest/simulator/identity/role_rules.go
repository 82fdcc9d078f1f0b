package identity

import (
	"reflect"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

var (
	roleRuleKind = &cloud.Kind{Name: "rolerule", Noun: "role permission"}
	ruleSyntax   = regexp.MustCompile(`^[a-zA-Z0-9*]+$`)
)

func roleRulePart() cloud.Part {
	return cloud.Part{
		Kinds: []*cloud.Kind{roleRuleKind},
		Commands: []cloud.Command{
			{Name: "listRolePermissions", Since: "4.9.0", Admin: true, Params: "roleid:role", Run: listRoleRules},
			{Name: "createRolePermission", Since: "4.9.0", Admin: true, Params: "roleid:role! rule! permission! description", Run: createRoleRule},
			{
				Name: "updateRolePermission", Since: "4.9.0", Admin: true,
				Params: "roleid:role! ruleid:rolerule@4.11 permission@4.11 ruleorder:[]rolerule", Run: updateRoleRules,
			},
			{Name: "deleteRolePermission", Since: "4.9.0", Admin: true, Params: "id:rolerule!", Run: func(r *cloud.Request) (cloud.Body, error) {
				rule := cloud.Arg[*cloud.RoleRule](r, "id")
				cloud.Remove(r.Cloud, &rule.Role.Rules, rule)
				return cloud.Success()
			}},
		},
		Replies: cloud.Replies{"listRolePermissions": reflect.TypeFor[roleRuleReply]()},
	}
}

type roleRuleReply struct {
	ID          string `json:"id"`
	RoleID      string `json:"roleid"`
	RoleName    string `json:"rolename,omitempty"`
	Rule        string `json:"rule"`
	Permission  string `json:"permission"`
	Description string `json:"description,omitempty"`
}

func describeRoleRule(rule *cloud.RoleRule) roleRuleReply {
	return roleRuleReply{rule.ID, rule.Role.ID, rule.Role.Name, rule.Name, permissionOf(rule), rule.DisplayText}
}

func permissionOf(rule *cloud.RoleRule) string {
	if rule.Allow {
		return "allow"
	}
	return "deny"
}

func hasRule(role *cloud.Role, name string) bool {
	return slices.ContainsFunc(role.Rules, func(rule *cloud.RoleRule) bool { return strings.EqualFold(rule.Name, name) })
}

// listRoleRules has no pages.
func listRoleRules(r *cloud.Request) (cloud.Body, error) {
	role := cloud.Arg[*cloud.Role](r, "roleid")
	if role == nil || len(role.Rules) == 0 {
		return cloud.Body(`{}`), nil
	}
	return cloud.Encode(struct {
		Count int             `json:"count"`
		Rules []roleRuleReply `json:"rolepermission"`
	}{len(role.Rules), cloud.Each(role.Rules, describeRoleRule)}), nil
}

func addRoleRule(c *cloud.Cloud, role *cloud.Role, name, description string, allow bool) *cloud.RoleRule {
	return cloud.Insert(c, &role.Rules, roleRuleKind, &cloud.RoleRule{Record: cloud.Record{Name: name, DisplayText: description}, Role: role, Allow: allow})
}

func allows(r *cloud.Request) bool { return strings.EqualFold(r.Text("permission"), "allow") }

func createRoleRule(r *cloud.Request) (cloud.Body, error) {
	role, name := cloud.Arg[*cloud.Role](r, "roleid"), r.Text("rule")
	switch {
	case role.Default:
		return nil, cloud.Denied("Role permission cannot be added for Default roles")
	case !ruleSyntax.MatchString(name):
		return nil, cloud.Invalid("Only API names and wildcards are allowed, invalid rule provided: %s", name)
	case hasRule(role, name):
		return nil, cloud.Denied("Rule already exists for the role: %s", role.Name)
	}
	reply := describeRoleRule(addRoleRule(r.Cloud, role, name, r.Text("description"), allows(r)))
	reply.RoleName = ""
	return cloud.Wrap("rolepermission", reply)
}

func updateRoleRules(r *cloud.Request) (cloud.Body, error) {
	role := cloud.Arg[*cloud.Role](r, "roleid")
	if role.Default {
		return nil, cloud.Denied("Role permission cannot be updated for Default roles")
	}
	return editRules(r, role, cloud.Arg[*cloud.RoleRule](r, "ruleid"))
}

// editRules turns one rule round, or else puts all in the request's order.
func editRules(r *cloud.Request, role *cloud.Role, rule *cloud.RoleRule) (cloud.Body, error) {
	switch order := cloud.Args[*cloud.RoleRule](r, "ruleorder"); {
	case r.Has("ruleorder") == (rule != nil && r.Has("permission")):
		return nil, cloud.APIError(cloud.CodeInvalid, "Either ruleorder, or ruleid and permission, must be given")
	case rule != nil:
		rule.Allow = allows(r)
	case len(order) != len(role.Rules) || slices.ContainsFunc(role.Rules, func(held *cloud.RoleRule) bool { return !slices.Contains(order, held) }):
		return nil, cloud.Uncaught("The role's rule permissions list has changed while you were making updates, aborted re-ordering of rules. Please try again.")
	default:
		role.Rules = order
	}
	return cloud.Success()
}
