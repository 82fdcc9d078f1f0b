package identity

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

// The simulator keeps the roles of projects, and holds no member to their rules.

var (
	projectRoleKind = &cloud.Kind{Name: "projectrole", Noun: "project role", KeepsRow: true}
	projectRuleKind = &cloud.Kind{Name: "projectrule", Noun: "project role permission"}
)

func projectRolePart() cloud.Part {
	const since, inProject, ofRole = "4.15.0", "projectid:project! ", "projectid:project! projectroleid:projectrole! "
	return cloud.Part{
		Kinds: []*cloud.Kind{projectRoleKind, projectRuleKind},
		Commands: []cloud.Command{
			{Name: "listProjectRoles", Since: since, Params: cloud.PageParams + inProject + "name", Run: listProjectRoles},
			{Name: "createProjectRole", Since: since, Params: inProject + "name! description", Run: createProjectRole},
			{Name: "updateProjectRole", Since: since, Params: inProject + "id:projectrole! name description", Run: onProjectRole("id", updateProjectRole)},
			{Name: "deleteProjectRole", Since: since, Params: inProject + "id:projectrole!", Run: onProjectRole("id", deleteProjectRole)},
			{Name: "listProjectRolePermissions", Since: since, Params: inProject + "projectroleid:projectrole", Run: listProjectRules},
			{Name: "createProjectRolePermission", Since: since, Run: onProjectRole("projectroleid", createProjectRule),
				Params: ofRole + "rule! permission! description"},
			{Name: "updateProjectRolePermission", Since: since, Run: onProjectRole("projectroleid", updateProjectRules),
				Params: ofRole + "projectrolepermissionid:projectrule permission ruleorder:[]projectrule"},
			{Name: "deleteProjectRolePermission", Since: since, Params: inProject + "id:projectrule!", Run: deleteProjectRule},
		},
		Replies: cloud.Replies{"listProjectRoles": reflect.TypeFor[projectRoleReply](), "listProjectRolePermissions": reflect.TypeFor[projectRuleReply]()},
	}
}

type projectRoleReply struct {
	cloud.IdentityReply
	ProjectID   string `json:"projectid"`
	Description string `json:"description,omitempty"`
}

func describeProjectRole(r *cloud.Request, role *cloud.Role) projectRoleReply {
	return projectRoleReply{role.Identity(), r.Text("projectid"), role.DisplayText}
}

type projectRuleReply struct {
	ID          string `json:"id"`
	ProjectID   string `json:"projectid"`
	RoleID      string `json:"projectroleid"`
	RoleName    string `json:"projectrolename,omitempty"`
	Rule        string `json:"rule"`
	Permission  string `json:"permission"`
	Description string `json:"description,omitempty"`
}

func describeProjectRule(r *cloud.Request, rule *cloud.RoleRule) projectRuleReply {
	return projectRuleReply{rule.ID, r.Text("projectid"), rule.Role.ID, rule.Role.Name, rule.Name, permissionOf(rule), rule.DisplayText}
}

// listedRoles returns the project's roles, or the one that the request names. The server shows them to anybody.
func listedRoles(r *cloud.Request) []*cloud.Role {
	p := cloud.Arg[*cloud.Project](r, "projectid")
	return cloud.Where(p.Roles, func(role *cloud.Role) bool { return !p.Removed && role.ID == cmp.Or(r.Text("projectroleid"), role.ID) })
}

func listProjectRoles(r *cloud.Request) (cloud.Body, error) {
	if cloud.Arg[*cloud.Project](r, "projectid").Removed && !r.Has("name") {
		return nil, cloud.APIError(cloud.CodeInternal, "")
	}
	return cloud.Listing[*cloud.Role, projectRoleReply]{Key: "projectrole", Rows: listedRoles(r), Reply: cloud.With(r, describeProjectRole)}.Answer(r)
}

func listProjectRules(r *cloud.Request) (cloud.Body, error) {
	rules := slices.Concat(cloud.Each(listedRoles(r), func(role *cloud.Role) []*cloud.RoleRule { return role.Rules })...)
	return cloud.Page(r, "projectrolepermission", rules, cloud.With(r, describeProjectRule))
}

// onProjectRole makes the handler of a command that changes the role in a parameter.
func onProjectRole(param string, run func(*cloud.Request, *cloud.Project, *cloud.Role) (cloud.Body, error)) cloud.Handler {
	return func(r *cloud.Request) (cloud.Body, error) {
		role := cloud.Arg[*cloud.Role](r, param)
		if !slices.Contains(cloud.Arg[*cloud.Project](r, "projectid").Roles, role) {
			return nil, cloud.APIError(cloud.CodeInvalid, "Invalid project role id provided")
		}
		p, err := modifiable(r, "projectid")
		if err != nil {
			return nil, err
		}
		return run(r, p, role)
	}
}

func checkProjectRoleName(r *cloud.Request, p *cloud.Project, self *cloud.Role) error {
	if slices.ContainsFunc(p.Roles, func(role *cloud.Role) bool { return role != self && strings.EqualFold(role.Name, r.Text("name")) }) {
		return cloud.Uncaught("Entity already exists")
	}
	return nil
}

func createProjectRole(r *cloud.Request) (cloud.Body, error) {
	p, err := modifiable(r, "projectid")
	if err == nil {
		err = checkProjectRoleName(r, p, nil)
	}
	if err != nil {
		return nil, err
	}
	role := cloud.Insert(r.Cloud, &p.Roles, projectRoleKind, &cloud.Role{Record: cloud.Record{Name: r.Text("name"), DisplayText: r.Text("description")}})
	return cloud.Wrap("projectrole", describeProjectRole(r, role))
}

func updateProjectRole(r *cloud.Request, p *cloud.Project, role *cloud.Role) (cloud.Body, error) {
	if err := checkProjectRoleName(r, p, role); err != nil {
		return nil, err
	}
	role.Name, role.DisplayText = cmp.Or(r.Text("name"), role.Name), cmp.Or(r.Text("description"), role.DisplayText)
	return cloud.Wrap("projectrole", describeProjectRole(r, role))
}

func deleteProjectRole(r *cloud.Request, p *cloud.Project, role *cloud.Role) (cloud.Body, error) {
	if slices.ContainsFunc(p.Members, func(m *cloud.Member) bool { return m.Role == role }) {
		return nil, cloud.Denied("Found users that have the project role in use, cannot delete the Project Role")
	}
	cloud.Drop(r.Cloud, &role.Rules, cloud.Always)
	cloud.Remove(r.Cloud, &p.Roles, role)
	return cloud.Success()
}

func createProjectRule(r *cloud.Request, _ *cloud.Project, role *cloud.Role) (cloud.Body, error) {
	switch name := r.Text("rule"); {
	case !ruleSyntax.MatchString(name):
		return nil, cloud.Invalid("Only API names and wildcards are allowed, invalid rule provided: %s", name)
	case hasRule(role, name):
		return nil, cloud.Uncaught("Project role permission for %s seems to already exist.", name)
	}
	rule := &cloud.RoleRule{Record: cloud.Record{Name: r.Text("rule"), DisplayText: r.Text("description")}, Role: role, Allow: allows(r)}
	reply := describeProjectRule(r, cloud.Insert(r.Cloud, &role.Rules, projectRuleKind, rule))
	reply.RoleName = ""
	return cloud.Wrap("projectrolepermission", reply)
}

func updateProjectRules(r *cloud.Request, _ *cloud.Project, role *cloud.Role) (cloud.Body, error) {
	return editRules(r, role, cloud.Arg[*cloud.RoleRule](r, "projectrolepermissionid"))
}

func deleteProjectRule(r *cloud.Request) (cloud.Body, error) {
	rule := cloud.Arg[*cloud.RoleRule](r, "id")
	p, err := modifiable(r, "projectid")
	if err != nil {
		return nil, err
	}
	if !slices.Contains(p.Roles, rule.Role) {
		return nil, cloud.APIError(cloud.CodeInvalid, "Invalid role permission id provided for the project")
	}
	cloud.Remove(r.Cloud, &rule.Role.Rules, rule)
	return cloud.Success()
}
