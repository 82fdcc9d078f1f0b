package identity_test

import (
	"cmp"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/google/uuid"

	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/service/identity"
)

func TestTheSimulatorAnswersLikeTheServer(t *testing.T) {
	contract.Compare(t, "identity", func(s *contract.Script) {
		domain := compareDomains(s)
		account, user := compareAccounts(s)
		compareUsers(s, account, user)
		compareLimits(s, domain)
		compareProjects(s)
		compareRoles(s)
		for _, lock := range []string{"true", "false", "true"} {
			s.Twice("disableAccount", "id", account, "lock", lock)
		}
		s.Twice("enableAccount", "id", account)
		s.Twice("disableUser", "id", user)
		s.Twice("enableUser", "id", user)
		s.Twice("deleteAccount", "id", account)
		s.Send("listAccounts", "id", account, "listall", "true")
		s.Send("listUsers", "id", user, "listall", "true")
		s.Send("getUserKeys", "id", user)
		s.Send("listResourceLimits", "account", s.Name("shop"), "domainid", s.Account().Domainid, "resourcetype", "0")
		s.Send("deleteDomain", "id", domain, "cleanup", "false")
		s.Twice("deleteDomain", "id", domain, "cleanup", "true")
		s.Send("listDomains", "id", domain, "listall", "true")
		s.Send("listAccounts", "domainid", domain, "name", s.Name("below"))
		s.Send("listResourceLimits", "domainid", domain, "resourcetype", "0")
	})
}

// compareDomains returns a domain that has a subdomain, an account and a project.
func compareDomains(s *contract.Script) string {
	parent, _ := s.Twice("createDomain", "name", s.Name("b"), "parentdomainid", s.Account().Domainid, "networkdomain", "b.internal")
	id := parent.IDOrNone()
	first := s.Send("createDomain", "name", s.Name("z"), "parentdomainid", id).IDOrNone()
	second := s.Send("createDomain", "name", s.Name("y"), "parentdomainid", id).IDOrNone()
	s.Send("listDomains", "id", id, "listall", "true")
	s.Send("listDomains", "name", s.Name("b"), "listall", "true", "details", "min")
	s.Twice("updateDomain", "id", id, "name", s.Name("c"), "networkdomain", "")
	s.Send("updateDomain", "id", first, "name", s.Name("y"))
	if parent.OK {
		s.Order([]string{id, first, second}, "listDomains", "listall", "true")
	}
	s.Send("moveDomain", "domainid", second, "parentdomainid", first)
	s.Send("moveDomain", "domainid", id, "parentdomainid", first)
	s.Send("createAccount", person(s.Name("below"), "accounttype", "0", "domainid", id)...)
	s.Send("listAccounts", "domainid", id, "isrecursive", "true", "listall", "true")
	project := s.Send("createProject", "name", s.Name("below"), "displaytext", "Below", "account", s.Name("below"), "domainid", id).IDOrNone()
	s.Send("listProjects", "id", project, "listall", "true")
	s.Send("listProjectAccounts", "projectid", project)
	s.Send("deleteProject", "id", project)
	return id
}

func compareAccounts(s *contract.Script) (account, user string) {
	domain, user := s.Account().Domainid, uuid.NewString()
	made, _ := s.Twice("createAccount", person(s.Name("ada"), "account", s.Name("store"), "accounttype", "0", "domainid", domain, "userid", user)...)
	account = made.IDOrNone()
	s.Send("createAccount", person(s.Name("eve"), "account", s.Name("store"), "accounttype", "0", "domainid", domain)...)
	s.Send("createAccount", person(s.Name("eve"), "domainid", domain)...)
	s.Twice("updateAccount", "id", account, "domainid", domain, "newname", s.Name("shop"))
	s.Send("updateAccount", "id", account, "domainid", domain, "newname", s.Account().Name)
	s.Send("listAccounts", "id", account, "listall", "true")
	s.Send("listAccounts", "domainid", domain, "name", s.Name("shop"))
	s.Send("listAccounts", "domainid", domain, "name", s.Name("nobody"))
	// 4.18 would do it, and so end the script.
	if s.AtLeast("4.19") {
		s.Send("deleteAccount", "id", s.Account().Id)
	}
	return account, user
}

func compareUsers(s *contract.Script, account, first string) {
	own := s.Account()
	made, _ := s.Twice("createUser", person(s.Name("bob"), "account", s.Name("shop"), "domainid", own.Domainid)...)
	id := made.IDOrNone()
	s.Send("createUser", person(s.Name("eve"), "account", s.Name("nobody"), "domainid", own.Domainid)...)
	s.Send("listUsers")
	s.Send("listUsers", "username", s.Name("bob"), "listall", "true")
	if made.OK {
		s.Order([]string{first, id}, "listUsers", "listall", "true")
		s.Note("users of the account", len(contract.One[cloudstack.Account](s.Site, "listAccounts", "id", account).User))
	}
	s.Twice("updateUser", "id", id, "lastname", "C", "password", "Pass-5678")
	s.Send("updateUser", "id", id, "username", s.Name("ada"))
	s.Send("updateUser", "id", own.User[0].Id, "lastname", "C")
	s.Send("getUserKeys", "id", id)
	s.Twice("registerUserKeys", "id", id)
	s.Send("getUserKeys", "id", id)
	s.Send("getUserKeys", "id", own.User[0].Id)
	s.Send("updateUser", "id", id, "userapikey", s.Name("key"))
	s.Twice("updateUser", "id", id, "userapikey", s.Name("key"), "usersecretkey", s.Name("secret"))
	s.Send("listUserKeys", "userid", id)
	s.Send("deleteUserKeys", "keypairid", id)
	s.Send("moveUser", "id", id, "account", s.Name("nobody"))
	s.Twice("moveUser", "id", id, "account", own.Name)
	s.Send("listUsers", "id", id, "listall", "true")
	s.Twice("deleteUser", "id", id)
	s.Send("listUsers", "id", id, "listall", "true")
}

func compareLimits(s *contract.Script, domain string) {
	own := s.Account()
	tenant := []string{"account", s.Name("shop"), "domainid", own.Domainid}
	s.Send("listResourceLimits", "resourcetype", "0")
	s.Send("listResourceLimits", append(tenant, "resourcetype", "0")...)
	s.Twice("updateResourceLimit", append(tenant, "resourcetype", "0", "max", "3")...)
	s.Send("updateResourceLimit", append(tenant, "resourcetype", "0", "max", "-2")...)
	s.Send("updateResourceLimit", "account", own.Name, "domainid", own.Domainid, "resourcetype", "0", "max", "3")
	s.Send("updateResourceLimit", "domainid", own.Domainid, "resourcetype", "0", "max", "3")
	s.Send("updateResourceLimit", "domainid", domain, "resourcetype", "0", "max", "3")
	s.Send("listResourceLimits", "domainid", domain, "resourcetype", "0")
	if s.AtLeast("4.20") {
		s.Send("updateResourceLimit", append(tenant, "resourcetype", "8", "max", "3", "tag", "gpu")...)
		s.Send("listResourceLimits", append(tenant, "resourcetype", "8")...)
	}
	s.Browse("listResourceLimits", tenant...)
}

func compareProjects(s *contract.Script) {
	own := s.Account()
	made, _ := s.Twice("createProject", "name", s.Name("team"), "displaytext", "Team")
	id, second := made.ID, s.Send("createProject", "name", s.Name("crew"), "displaytext", "Crew").ID
	s.Order([]string{id, second}, "listProjects", "listall", "true")
	s.Send("listProjects", "id", id, "listall", "true")
	s.Twice("updateProject", "id", id, "displaytext", "Other")
	s.Twice("addAccountToProject", "projectid", id, "account", s.Name("shop"), "roletype", "Regular")
	s.Send("addUserToProject", "projectid", id, "username", s.Name("ada"), "roletype", "Regular")
	s.Twice("updateProject", "id", id, "account", s.Name("shop"), "roletype", "Admin", "swapowner", "false")
	s.Send("listProjectAccounts", "projectid", id)
	s.Twice("deleteAccountFromProject", "projectid", id, "account", s.Name("shop"))
	s.Send("updateProject", "id", id, "account", own.Name, "roletype", "Regular", "swapowner", "false")
	s.Send("deleteAccountFromProject", "projectid", id, "account", own.Name)

	s.Twice("addUserToProject", "projectid", second, "username", s.Name("ada"), "roletype", "Regular")
	user := contract.Reply{}
	for _, member := range contract.List[identity.Member](s.Site, "listProjectAccounts", "projectid", second) {
		user.ID = cmp.Or(user.ID, member.UserID)
	}
	s.Send("updateProject", "id", second, "userid", user.IDOrNone(), "roletype", "Admin", "swapowner", "false")
	s.Twice("deleteUserFromProject", "projectid", second, "userid", user.IDOrNone())
	s.Twice("suspendProject", "id", id)
	s.Twice("activateProject", "id", id)
	s.Send("deleteProject", "id", second, "cleanup", "true")
	s.Twice("deleteProject", "id", id, "cleanup", "false")
	s.Send("listProjects", "id", id, "listall", "true")
	s.Send("listProjectAccounts", "projectid", id)
}

func compareRoles(s *contract.Script) {
	made, _ := s.Twice("createRole", "name", s.Name("narrow"), "type", "User")
	id := made.IDOrNone()
	s.Send("listRoles", "id", s.Account().Roleid)
	s.Send("listRoles", "name", s.Name("narrow"))
	s.Twice("updateRole", "id", id, "description", "Reads", "type", "DomainAdmin")
	s.Send("listRolePermissions", "roleid", id)
	first, _ := s.Twice("createRolePermission", "roleid", id, "rule", "list*", "permission", "allow", "description", "Reads")
	second := s.Send("createRolePermission", "roleid", id, "rule", "*", "permission", "deny").IDOrNone()
	s.Send("createRolePermission", "roleid", s.Account().Roleid, "rule", "nothing", "permission", "deny")
	s.Twice("updateRolePermission", "roleid", id, "ruleid", second, "permission", "allow")
	s.Send("updateRolePermission", "roleid", id, "ruleorder", second)
	s.Twice("updateRolePermission", "roleid", id, "ruleorder", second+","+first.IDOrNone())
	if made.OK {
		s.Order([]string{first.ID, second}, "listRolePermissions", "roleid", id)
	}
	copied := s.Send("createRole", "name", s.Name("copy"), "roleid", id).IDOrNone()
	s.Send("listRolePermissions", "roleid", copied)
	s.Twice("deleteRolePermission", "id", second)
	s.Send("deleteRole", "id", copied)
	s.Twice("deleteRole", "id", id)
	s.Send("listRoles", "id", id)
	s.Send("listRolePermissions", "roleid", id)
}
