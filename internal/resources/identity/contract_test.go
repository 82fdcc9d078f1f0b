package identity_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/service/identity"
)

var (
	noProject  = contract.Without(contract.Project, "it is in no project")
	adminsOnly = contract.Without(contract.OrdinaryUser, "only administrators manage tenants")

	takenOverAlready = contract.Without(contract.TakeOver, "the type's first contract has it")
	ownAccountOnly   = contract.Without(contract.Import, "that step looks for a root administrator's object in its own account, and this is a tenant's")
)

func TestDomainContract(t *testing.T) {
	type domain = cloudstack.Domain
	contract.Run(t, "cloudstack_domain", func(s *contract.Site) contract.Spec[domain] {
		name, renamed := s.Name("acme"), s.Name("apex")
		return contract.Spec[domain]{
			Find:  contract.Named[domain](s, "listDomains", "listall", "true"),
			Facts: func(d domain) []string { return []string{d.Name, d.Networkdomain} },
			Create: contract.Stage{
				Config: contract.Args("name", name, "network_domain", "acme.internal"),
				Facts:  []string{name, "acme.internal"}, State: map[string]string{"cleanup": "false"},
			},
			Edit:    contract.Stage{Config: contract.Args("name", renamed), Facts: []string{renamed, ""}},
			Drift:   func(d domain) { s.Do("updateDomain", "id", d.Id, "name", name, "networkdomain", "x.internal") },
			Delete:  func(d domain) { s.Do("deleteDomain", "id", d.Id) },
			Samples: domainSamples(s),
		}
	}, noProject, adminsOnly, contract.Without(contract.DomainAdmin, "the stock role may make and delete a domain, but not edit one"))
}

func TestAccountContract(t *testing.T) {
	contract.Run(t, "cloudstack_account", describeAccount, noProject, adminsOnly)
}

func TestAccountWithKeyAccessContract(t *testing.T) {
	contract.Run(t, "cloudstack_account", func(s *contract.Site) contract.Spec[cloudstack.Account] {
		spec := describeAccount(s)
		spec.Edit.Config += "\n" + `api_key_access = "Disabled"`
		spec.Respelt = []string{"api_key_access"}
		return spec
	}, contract.ForRootAdmins(), contract.Since("4.20.1.0"), takenOverAlready)
}

func describeAccount(s *contract.Site) contract.Spec[cloudstack.Account] {
	type account = cloudstack.Account
	name, renamed := s.Name("acme"), s.Name("apex")
	return contract.Spec[account]{
		Find:  contract.Named[account](s, "listAccounts", "listall", "true"),
		Facts: func(a account) []string { return []string{a.Name, a.Rolename, a.User[0].Username, a.User[0].Email} },
		Check: func(a account, state acctest.Object) {
			contract.Equal(s, "user_id", state.Text("user_id"), a.User[0].Id)
		},
		Config: contract.Args("username", name, "first_name", "A", "last_name", "B", "password", "Pass-1234",
			"account_type", "0", "role_id", s.IDOf("listRoles", "User"), "domain_id", s.Account().Domainid),
		Create: contract.Stage{Config: `email = "a@example.com"`, Facts: []string{name, "User", name, "a@example.com"}},
		Edit:   contract.Stage{Config: contract.Args("email", "b@example.com", "account", renamed), Facts: []string{renamed, "User", name, "b@example.com"}},
		Drift: func(a account) {
			s.Do("updateAccount", "id", a.Id, "newname", name)
			s.Do("updateUser", "id", a.User[0].Id, "username", renamed, "email", "c@example.com")
		},
		Delete:     func(a account) { s.Do("deleteAccount", "id", a.Id) },
		Unreported: []string{"password"},
		Samples:    accountSamples(s),
	}
}

func TestUserContract(t *testing.T) {
	contract.Run(t, "cloudstack_user", describeUser, noProject, adminsOnly)
}

func TestUserWithKeyAccessContract(t *testing.T) {
	contract.Run(t, "cloudstack_user", func(s *contract.Site) contract.Spec[cloudstack.User] {
		spec := describeUser(s)
		spec.Edit.Config += "\n" + `api_key_access = "Disabled"`
		return spec
	}, contract.ForRootAdmins(), contract.Since("4.20.1.0"), takenOverAlready, ownAccountOnly)
}

func describeUser(s *contract.Site) contract.Spec[cloudstack.User] {
	type user = cloudstack.User
	name, first := s.Name("ada"), s.Tenant().Name
	second := first
	// The stock role of a domain administrator may not move a user.
	if s.RootAdmin() {
		second = s.Tenant().Name
	}
	return contract.Spec[user]{
		Find:       contract.Children[user](s, "listUsers", "username", name, "listall", "true"),
		Facts:      func(u user) []string { return []string{u.Account, u.Lastname} },
		Config:     contract.Args("username", name, "first_name", "A", "email", "a@example.com", "password", "Pass-1234"),
		Create:     contract.Stage{Config: contract.Args("account", first, "last_name", "B"), Facts: []string{first, "B"}},
		Edit:       contract.Stage{Config: contract.Args("account", second, "last_name", "C"), Facts: []string{second, "C"}},
		Drift:      func(u user) { s.Do("updateUser", "id", u.Id, "lastname", "D") },
		Delete:     func(u user) { s.Do("deleteUser", "id", u.Id) },
		Unreported: []string{"password"},
		Samples:    userSamples(s, first),
	}
}

func TestUserKeysContract(t *testing.T) {
	type user = cloudstack.User
	contract.Run(t, "cloudstack_user_keys", func(s *contract.Site) contract.Spec[user] {
		id := s.Tenant().User[0].Id
		return contract.Spec[user]{
			Find: contract.Keyed(contract.Children[user](s, "listUsers", "id", id), func(u user) string {
				if u.Apikey == "" || strings.HasPrefix(u.Apikey, "revoked-") {
					return ""
				}
				return u.Id
			}),
			Facts:   func(u user) []string { return []string{u.Id} },
			Check:   func(u user, state acctest.Object) { contract.Equal(s, "api_key", state.Text("api_key"), u.Apikey) },
			Config:  contract.Args("user_id", id),
			Create:  contract.Stage{Facts: []string{id}, State: map[string]string{"secret_key": ""}},
			Delete:  func(user) { s.Do("updateUser", "id", id, "userapikey", "revoked-"+id, "usersecretkey", s.ParentName()) },
			Samples: userKeysSamples(s, id),
		}
	}, noProject, adminsOnly, contract.Without(contract.Edit, "a rotation gives keys that no test can foresee; TestUserKeysRotate has it"),
		contract.Without(contract.Drift, "keys that were made elsewhere may be in use, and are not replaced"),
		contract.Without(contract.SecondWriter, "a user has one pair, which is the last writer's"))
}

func TestProjectContract(t *testing.T) {
	type project = cloudstack.Project
	contract.Run(t, "cloudstack_project", func(s *contract.Site) contract.Spec[project] {
		name, caller := s.Name("team"), s.Account()
		return contract.Spec[project]{
			Find:   contract.Named[project](s, "listProjects"),
			Facts:  func(p project) []string { return []string{p.Name, p.Displaytext, p.Owner[0]["account"]} },
			Config: contract.Args("name", name),
			Create: contract.Stage{
				Config: `displaytext = "One"`, Facts: []string{name, "One", caller.Name}, State: map[string]string{"display_text": "One", "domain": caller.Domain},
			},
			Edit: contract.Stage{
				Config: `display_text = "Two"`, Facts: []string{name, "Two", caller.Name}, State: map[string]string{"displaytext": "Two"},
				Alike: contract.Args("displaytext", "Two", "domain", caller.Domainid, "account", strings.ToUpper(caller.Name)),
			},
			Drift:   func(p project) { s.Do("updateProject", "id", p.Id, "displaytext", "Three") },
			Delete:  func(p project) { s.Do("deleteProject", "id", p.Id) },
			Samples: projectSamples(s),
		}
	}, noProject)
}

func TestProjectMemberContract(t *testing.T) {
	contract.Run(t, "cloudstack_project_member", func(s *contract.Site) contract.Spec[identity.Member] {
		member, name := s.Tenant(), s.ParentName()
		s.ProjectID = s.Parent("createProject", "deleteProject", "name", name, "displaytext", name)
		return contract.Spec[identity.Member]{
			Find: func() map[string]identity.Member {
				found := map[string]identity.Member{}
				for _, m := range contract.List[identity.Member](s, "listProjectAccounts", s.Scoped()...) {
					if m.AccountID == member.Id {
						found[s.ProjectID+":"+m.AccountID] = m
					}
				}
				return found
			},
			Facts:  func(m identity.Member) []string { return []string{m.Role} },
			Config: s.ByProjectID() + contract.Args("account", member.Name),
			Create: contract.Stage{Facts: []string{"Regular"}},
			Edit:   contract.Stage{Config: `role_type = "Admin"`, Alike: `role_type = "admin"`, Facts: []string{"Admin"}},
			Drift: func(identity.Member) {
				s.Do("updateProject", "id", s.ProjectID, "account", member.Name, "swapowner", "false", "roletype", "Regular")
			},
			Delete:  func(identity.Member) { s.Do("deleteAccountFromProject", s.Scoped("account", member.Name)...) },
			Samples: memberSamples(s, member.Name),
		}
	}, noProject, adminsOnly, contract.Without(contract.SecondWriter, "the server does not tell who added a member"))
}

func TestRoleContract(t *testing.T) {
	contract.Run(t, "cloudstack_role", func(s *contract.Site) contract.Spec[identity.Role] {
		name := s.Name("auditor")
		return contract.Spec[identity.Role]{
			Find:   contract.Named[identity.Role](s, "listRoles"),
			Facts:  func(r identity.Role) []string { return []string{r.Name, r.Type, r.Description} },
			Config: contract.Args("name", name),
			Create: contract.Stage{Config: `type = "User"`, Facts: []string{name, "User", ""}, State: map[string]string{"is_public": "true"}},
			Edit: contract.Stage{
				Config: contract.Args("type", "DomainAdmin", "description", "Reads"), Alike: contract.Args("type", "domainadmin", "description", "Reads"),
				Facts: []string{name, "DomainAdmin", "Reads"},
			},
			Drift:   func(r identity.Role) { s.Do("updateRole", "id", r.ID, "description", "Writes") },
			Delete:  func(r identity.Role) { s.Do("deleteRole", "id", r.ID) },
			Samples: roleSamples(s),
		}
	}, contract.ForRootAdmins(), contract.TakenOverFrom("4.19.0.0"))
}

// permissions writes blocks from texts such as "allow list*".
func permissions(rules ...string) (blocks string) {
	for _, rule := range rules {
		permission, text, _ := strings.Cut(rule, " ")
		blocks += "permission {\n" + contract.Args("permission", permission, "rule", text) + "}\n"
	}
	return blocks
}

func texts(rules []identity.RoleRule) (all []string) {
	for _, rule := range rules {
		all = append(all, rule.Permission+" "+rule.Rule)
	}
	return all
}

func TestRolePermissionContract(t *testing.T) {
	type rules = []identity.RoleRule
	contract.Run(t, "cloudstack_role_permission", func(s *contract.Site) contract.Spec[rules] {
		id := s.Parent("createRole", "deleteRole", "name", s.ParentName(), "type", "User")
		first, second := []string{"allow list*", "allow startVirtualMachine", "deny *"}, []string{"deny listUsers", "allow list*", "allow *"}
		return contract.Spec[rules]{
			Find: func() map[string]rules {
				if held := contract.List[identity.RoleRule](s, "listRolePermissions", "roleid", id); len(held) > 0 {
					return map[string]rules{id: held}
				}
				return nil
			},
			Facts:  texts,
			Config: contract.Args("role_id", id),
			Create: contract.Stage{Config: permissions(first...), Facts: first},
			Edit:   contract.Stage{Config: permissions(second...), Facts: second},
			Drift: func(held rules) {
				s.Do("updateRolePermission", "roleid", id, "ruleorder", held[2].Id+","+held[1].Id+","+held[0].Id)
				s.Do("deleteRolePermission", "id", held[1].Id)
			},
			Samples: permissionSamples(s, id),
		}
	}, contract.ForRootAdmins(), contract.Without(contract.Deletion, "rules that are deleted are drift"),
		contract.Without(contract.SecondWriter, "a declared rule that the role has is taken over"))
}

var (
	limitsStay = contract.Without(contract.Deletion, "no command deletes a limit")
	oneLimit   = contract.Without(contract.SecondWriter, "an owner has one limit of each type, which is the last writer's")
)

func TestLimitsContract(t *testing.T) {
	contract.Run(t, "cloudstack_limits", func(s *contract.Site) contract.Spec[cloudstack.ResourceLimit] { return describeLimit(s, "") },
		noProject, adminsOnly, limitsStay, oneLimit,
		contract.Without(contract.TakeOver, "a destroy leaves 0.6.0's limit in place, as TestADestroyRestoresTheLimitThatWasFound shows"))
}

func TestTaggedLimitsContract(t *testing.T) {
	if acctest.Live() {
		acctest.NeedsDisposable(t)
	}
	contract.Run(t, "cloudstack_limits", func(s *contract.Site) contract.Spec[cloudstack.ResourceLimit] {
		s.Do("updateConfiguration", "name", storageTags, "value", "nvme,tape")
		s.Finally("updateConfiguration", "name", storageTags, "value", "")
		spec := describeLimit(s, "nvme")
		spec.Samples["tag"], spec.Samples["type"] = contract.Texts("nvme", "tape"), contract.Texts("volume", "primarystorage")
		return spec
	}, contract.ForRootAdmins(), contract.Since("4.20.0.0"), limitsStay, oneLimit, takenOverAlready, ownAccountOnly)
}

func describeLimit(s *contract.Site, tag string) contract.Spec[cloudstack.ResourceLimit] {
	type limit = cloudstack.ResourceLimit
	owner := s.Tenant()
	scope := []string{"account", owner.Name, "domainid", owner.Domainid, "resourcetype", "2"}
	id, config, drift := "2-account-"+owner.Name+"-"+owner.Domainid, contract.Args("type", "volume"), []string{"max", "-1"}
	if tag != "" {
		id, config, drift = id+"-tag-"+tag, config+contract.Args("tag", tag), append(drift, "tag", tag)
	}
	return contract.Spec[limit]{
		// The default, and no limit at all, are what a destroy leaves.
		Find: func() map[string]limit {
			for _, l := range contract.List[limit](s, "listResourceLimits", scope...) {
				if l.Tag == tag && l.Max >= 0 && l.Max <= 9 {
					return map[string]limit{id: l}
				}
			}
			return nil
		},
		Facts:      func(l limit) []string { return []string{fmt.Sprint(l.Max)} },
		Config:     config + contract.Args("account", owner.Name, "domain_id", owner.Domainid),
		Create:     contract.Stage{Config: `max = 7`, Facts: []string{"7"}, State: map[string]string{"configured_max": "7"}},
		Edit:       contract.Stage{Config: `max = 0`, Facts: []string{"0"}, State: map[string]string{"configured_max": "0"}},
		Drift:      func(limit) { s.Do("updateResourceLimit", append(scope, drift...)...) },
		Unreported: []string{"max_on_destroy"},
		Samples:    limitsSamples(s, owner),
	}
}
