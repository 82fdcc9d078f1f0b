package identity

import (
	"cmp"
	"reflect"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

// The types of role.
const (
	adminRole         = "Admin"
	resourceAdminRole = "ResourceAdmin"
	domainAdminRole   = "DomainAdmin"
	userRole          = "User"
)

// roleTypes are in the order of the default roles.
var roleTypes = []string{adminRole, resourceAdminRole, domainAdminRole, userRole}

var Roles = cloud.NewTable[*cloud.Role](&cloud.Kind{Name: "role", Noun: "role", KeepsRow: true})

func rolePart() cloud.Part {
	return cloud.Part{
		Kinds: []*cloud.Kind{Roles.Kind},
		Commands: []cloud.Command{
			{Name: "listRoles", Since: "4.9.0", AnyAdmin: true, Params: cloud.PageParams + "id:role name type", Run: listRoles},
			{Name: "createRole", Since: "4.9.0", Admin: true, Params: "name! type description roleid:role ispublic:bool@4.19", Run: createRole},
			{Name: "updateRole", Since: "4.9.0", Admin: true, Params: "id:role! name type description ispublic:bool@4.19", Run: updateRole},
			{Name: "deleteRole", Since: "4.9.0", Admin: true, Params: "id:role!", Run: deleteRole},
			{Name: "enableRole", Since: "4.20.0", Admin: true, Params: "id:role!", Run: setRoleDisabled(false)},
			{Name: "disableRole", Since: "4.20.0", Admin: true, Params: "id:role!", Run: setRoleDisabled(true)},
		},
		Replies: cloud.Replies{"listRoles": reflect.TypeFor[roleReply]()},
	}
}

type roleReply struct {
	cloud.IdentityReply
	Type        string `json:"type"`
	Description string `json:"description,omitempty"`
	Default     *bool  `json:"isdefault,omitempty"`
	Public      *bool  `json:"ispublic,omitempty"`
	State       string `json:"state,omitempty"`
}

func describeRole(c *cloud.Cloud, role *cloud.Role) roleReply {
	return roleReply{
		role.Identity(), role.Type, role.DisplayText, new(role.Default), cloud.Newer(c, "4.19", new(role.Public)), cloud.Newer(c, "4.20", stateOfRole(role)),
	}
}

// changedRole is the reply to a create or an update, which does not say whether the role is a default one.
func changedRole(r *cloud.Request, role *cloud.Role) (cloud.Body, error) {
	reply := describeRole(r.Cloud, role)
	reply.Default = nil
	return cloud.Wrap("role", reply)
}

// listRoles counts a role that is asked for by ID even if it is deleted or hidden, and then sends no row.
func listRoles(r *cloud.Request) (cloud.Body, error) {
	shown := func(role *cloud.Role) bool { return r.Caller.Admin || role.Public && role.Type != adminRole }
	if role := cloud.Arg[*cloud.Role](r, "id"); role != nil && (role.Removed || !r.Caller.Admin && !role.Public) {
		return cloud.Body(`{"count":1}`), nil
	}
	return cloud.Listing[*cloud.Role, roleReply]{
		Key: "role", Rows: Roles.All(r), Reply: cloud.With(r.Cloud, describeRole),
		Keep:   func(role *cloud.Role) bool { return r.Has("id") || shown(role) },
		Fields: cloud.Fields[*cloud.Role]{"type": func(role *cloud.Role) string { return role.Type }},
	}.Answer(r)
}

func checkRoleName(r *cloud.Request, self *cloud.Role, name, roleType string) error {
	if Roles.Any(r, func(o *cloud.Role) bool { return o != self && o.Type == roleType && strings.EqualFold(o.Name, name) }) {
		return cloud.Uncaught("Entity already exists")
	}
	return nil
}

func createRole(r *cloud.Request) (cloud.Body, error) {
	role := &cloud.Role{
		Record: cloud.Record{Name: r.Text("name"), DisplayText: r.Text("description")},
		Type:   cloud.OneOf(r.Text("type"), roleTypes...), Public: r.FlagOr("ispublic", true),
	}
	model := cloud.Arg[*cloud.Role](r, "roleid")
	if (model == nil) == (role.Type == "") {
		return nil, cloud.APIError(cloud.CodeInvalid, "Either role type or role ID must be provided, and not both")
	}
	if model != nil {
		role.Type = model.Type
	}
	if err := checkRoleName(r, nil, role.Name, role.Type); err != nil {
		return nil, err
	}
	if Roles.Insert(r, role); model != nil {
		for _, rule := range model.Rules {
			addRoleRule(r.Cloud, role, rule.Name, rule.DisplayText, rule.Allow)
		}
	}
	return changedRole(r, role)
}

func roleInUse(r *cloud.Request, role *cloud.Role) bool {
	return cloud.Accounts.Any(r, func(a *cloud.Account) bool { return a.Role == role })
}

func updateRole(r *cloud.Request) (cloud.Body, error) {
	role := cloud.Arg[*cloud.Role](r, "id")
	name, roleType := cmp.Or(r.Text("name"), role.Name), cmp.Or(cloud.OneOf(r.Text("type"), roleTypes...), role.Type)
	switch {
	case role.Default:
		return nil, cloud.Denied("Default roles cannot be updated")
	case r.Has("type") && roleInUse(r, role):
		return nil, cloud.Denied("Found accounts that have role in use, won't allow to change role type")
	}
	if err := checkRoleName(r, role, name, roleType); err != nil {
		return nil, err
	}
	role.Name, role.Type, role.DisplayText = name, roleType, cmp.Or(r.Text("description"), role.DisplayText)
	r.SetFlag("ispublic", &role.Public)
	return changedRole(r, role)
}

func deleteRole(r *cloud.Request) (cloud.Body, error) {
	role := cloud.Arg[*cloud.Role](r, "id")
	switch {
	case role.Default:
		return nil, cloud.Denied("Default roles cannot be deleted")
	case roleInUse(r, role):
		return nil, cloud.Denied("Found accounts that have role in use, won't allow to delete role")
	}
	cloud.Drop(r.Cloud, &role.Rules, cloud.Always)
	Roles.Remove(r, role)
	return cloud.Success()
}

func stateOfRole(role *cloud.Role) string {
	if role.Disabled {
		return disabled
	}
	return "enabled"
}

func setRoleDisabled(wanted bool) cloud.Handler {
	return func(r *cloud.Request) (cloud.Body, error) {
		role := cloud.Arg[*cloud.Role](r, "id")
		if role.Disabled == wanted {
			return nil, cloud.Denied("Role is already %s", stateOfRole(role))
		}
		role.Disabled = wanted
		return cloud.Success()
	}
}
