package identity

import "terraform-provider-cloudstack/internal/kit"

// loginFields are the arguments whose edit is certain to update a user. A password is not always sent.
var loginFields = []string{"username", "email", "first_name", "last_name"}

// The plans ask for the commands that depend on the release, on the kind of member, or on what the server holds.
var commands = map[string]kit.Commands{
	"account": {
		Create: []string{"createAccount", "listAccounts"}, Delete: []string{"deleteAccount"},
		Edit: map[string][]string{"updateAccount": {"account", "role_id"}, "updateUser": loginFields},
	},
	"domain": {
		Create: []string{"createDomain", "listDomains"}, Delete: []string{"deleteDomain"},
		Edit: map[string][]string{"updateDomain": {"name", "network_domain"}, "moveDomain": {"parent_domain_id"}},
	},
	"limits": {Create: []string{"listResourceLimits"}},
	"project": {
		Create: []string{"createProject", "listProjects"}, Delete: []string{"deleteProject"},
		With: map[string][]string{"listAccounts": {"accountid"}, "listUsers": {"userid"}},
		Edit: map[string][]string{"updateProject": {"name", "display_text", "displaytext"}, "listProjectAccounts": {"account"}},
	},
	"project_member": {
		Create: []string{"listProjectAccounts"}, Delete: []string{"listProjectAccounts"},
		With: map[string][]string{"addAccountToProject": {"account"}, "addUserToProject": {"user_id"}, "listUsers": {"user_id"}},
		Edit: map[string][]string{"updateProject": {"role_type"}},
	},
	"role": {
		Create: []string{"createRole", "listRoles"}, Delete: []string{"deleteRole"},
		Edit: map[string][]string{"updateRole": {"name", "type", "description", "is_public"}},
	},
	"role_permission": {Create: []string{"listRoles", "listRolePermissions"}, Delete: []string{"listRolePermissions"}},
	"user": {
		Create: []string{"createUser", "listUsers"}, Delete: []string{"deleteUser"},
		Edit: map[string][]string{"updateUser": loginFields},
	},
	"user_keys": {Create: []string{"registerUserKeys"}, Edit: map[string][]string{"registerUserKeys": {"rotation"}}},
}
