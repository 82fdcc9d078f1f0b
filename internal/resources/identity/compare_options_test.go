package identity_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/service/identity"
)

func TestProjectRolesAreLikeTheServer(t *testing.T) {
	contract.Compare(t, "project_roles", func(s *contract.Script) {
		project := s.Send("createProject", "name", s.Name("team"), "displaytext", "Team").ID
		other := s.Send("createProject", "name", s.Name("crew"), "displaytext", "Crew").ID
		in := func(params ...string) []string { return append(params, "projectid", project) }
		made, _ := s.Twice("createProjectRole", in("name", "reader", "description", "Reads")...)
		second := s.Send("createProjectRole", in("name", "writer")...).ID
		s.Twice("updateProjectRole", in("id", made.ID, "name", "viewer", "description", "")...)
		s.Send("updateProjectRole", in("id", second, "name", "viewer")...)
		s.Send("updateProjectRole", "projectid", other, "id", made.ID, "name", "foreign")
		s.Send("listProjectRoles", in("name", "viewer")...)
		s.Send("listProjectRoles", "projectid", other)
		compareProjectRules(s, project, made.ID)

		member := s.Send("createAccount", person(s.Name("ada"), "accounttype", "0", "domainid", s.Account().Domainid)...)
		s.Send("addAccountToProject", "projectid", other, "account", s.Name("ada"), "projectroleid", made.ID)
		s.Send("addAccountToProject", in("account", s.Name("ada"), "projectroleid", made.ID)...)
		s.Twice("deleteProjectRole", in("id", made.ID)...)
		s.Send("listProjectRoles", in()...)
		s.Send("listProjectRolePermissions", in("projectroleid", made.ID)...)
		if member.OK {
			s.Do("deleteAccountFromProject", in("account", s.Name("ada"))...)
			s.Send("addUserToProject", in("username", s.Name("ada"), "projectroleid", second)...)
			s.Note("members with the role", len(slices.DeleteFunc(contract.List[identity.Member](s.Site, "listProjectAccounts", in()...),
				func(m identity.Member) bool { return m.ProjectRoleID != second })))
			s.Do("deleteAccount", "id", member.ID)
		}
		s.Do("deleteProject", "id", other)
		s.Do("deleteProject", "id", project)
		s.Send("listProjectRoles", in()...)
		s.Send("deleteProjectRole", in("id", second)...)
	})
}

func compareProjectRules(s *contract.Script, project, role string) {
	of := func(params ...string) []string { return append(params, "projectid", project, "projectroleid", role) }
	s.Send("listProjectRolePermissions", of()...)
	first, _ := s.Twice("createProjectRolePermission", of("rule", "list*", "permission", "allow", "description", "Reads")...)
	second := s.Send("createProjectRolePermission", of("rule", "*", "permission", "deny")...).ID
	s.Send("createProjectRolePermission", of("rule", "LIST*", "permission", "deny")...)
	s.Twice("updateProjectRolePermission", of("projectrolepermissionid", second, "permission", "allow")...)
	s.Send("updateProjectRolePermission", of("ruleorder", second)...)
	s.Twice("updateProjectRolePermission", of("ruleorder", second+","+first.ID)...)
	s.Order([]string{first.ID, second}, "listProjectRolePermissions", of()...)
	s.Twice("deleteProjectRolePermission", "projectid", project, "id", second)
	s.Send("listProjectRolePermissions", of()...)
}

func TestTheOptionsOfTenantsAreLikeTheServer(t *testing.T) {
	contract.Compare(t, "tenant_options", func(s *contract.Script) {
		domain := s.Account().Domainid
		account := s.Send("createAccount", person(s.Name("ada"), "accounttype", "0", "domainid", domain,
			"timezone", "Asia/Tokyo", "networkdomain", "acme.internal", "accountdetails[0].a", "1")...).ID
		user := s.Send("createUser", person(s.Name("bob"), "account", s.Name("ada"), "domainid", domain, "timezone", "Asia/Tokyo")...).ID
		note := func() {
			a := contract.One[cloudstack.Account](s.Site, "listAccounts", "id", account)
			u := contract.One[cloudstack.User](s.Site, "listUsers", "id", user, "listall", "true")
			s.Note("the account", fmt.Sprintf("%q %v %q", a.Networkdomain, a.Accountdetails, a.Apikeyaccess))
			s.Note("the user", fmt.Sprintf("%q %t %q", u.Timezone, u.Is2faenabled, u.Apikeyaccess))
		}
		note()
		s.Twice("updateAccount", "id", account, "networkdomain", "", "accountdetails[0].b", "2")
		s.Twice("updateUser", "id", user, "timezone", "Europe/Berlin", "mandate2fa", "true")
		s.Send("updateUser", "id", user, "timezone", "", "mandate2fa", "false")
		if s.AtLeast("4.20.1") {
			s.Twice("updateAccount", "id", account, "apikeyaccess", "enabled")
			s.Twice("updateUser", "id", user, "apikeyaccess", "disabled")
			s.Send("updateUser", "id", user, "apikeyaccess", "perhaps")
			compareRoleStates(s)
			compareTaggedLimits(s, "account", s.Name("ada"), "domainid", domain)
		}
		note()
		if s.Send("moveUser", "id", user, "account", s.Account().Name).OK {
			note()
			s.Do("deleteUser", "id", user)
		}
		s.Do("deleteAccount", "id", account)
	}, adminsOnly)
}

func compareRoleStates(s *contract.Script) {
	id := s.ParentByRoot("createRole", "deleteRole", "name", s.ParentName(), "type", "User")
	s.Twice("disableRole", "id", id)
	s.Send("listRoles", "id", id)
	s.Twice("enableRole", "id", id)
}

func compareTaggedLimits(s *contract.Script, owner ...string) {
	of := func(params ...string) []string { return append(params, owner...) }
	s.Send("updateResourceLimit", of("resourcetype", "7", "max", "3", "tag", "nvme")...)
	if !s.RootAdmin() {
		return
	}
	note := func() {
		var all []string
		for _, l := range contract.List[cloudstack.ResourceLimit](s.Site, "listResourceLimits", of("resourcetype", "2")...) {
			all = append(all, fmt.Sprint(l.Tag, "=", l.Max))
		}
		s.Note("the limits", all)
	}
	s.Do("updateConfiguration", "name", storageTags, "value", "tape,nvme")
	s.Finally("updateConfiguration", "name", storageTags, "value", "")
	note()
	s.Twice("updateResourceLimit", of("resourcetype", "2", "max", "3", "tag", "nvme")...)
	note()
	s.Send("updateResourceLimit", of("resourcetype", "2", "max", "5")...)
	s.Send("updateResourceLimit", of("resourcetype", "2", "max", "6", "tag", "nvme")...)
	s.Send("updateResourceLimit", of("resourcetype", "2", "max", "4", "tag", "uncounted")...)
	note()
}
