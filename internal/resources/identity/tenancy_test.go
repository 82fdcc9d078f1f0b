package identity_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/identity"
)

func TestTakeOverShowsTheEditsThatTheServerNeverGot(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	elsewhere := cloud.Make("createDomain", "name", "elsewhere")
	config := block("domain.it", `name = "acme"`) +
		block("account.it", login("ada"), `password = "first"`, `account_type = 2`, `role_id = "4"`, `domain_id = cloudstack_domain.it.id`) +
		block("user.it", login("bob"), `password = "first"`, `account = "user"`)
	w.Configure(config).Legacy().Apply()
	w.PlansEmpty()
	edited := rename(config, "acme", "apex", "ada", "eve", "bob", "rob", "a@", "b@", `"4"`, `"3"`, "cloudstack_domain.it.id", strconv.Quote(elsewhere))
	w.Configure(edited).Legacy().Applies("0 added, 3 changed, 0 destroyed")

	cloud.ResetCalls()
	cloud.Says(w.Apply(), "0 added, 3 changed, 0 destroyed", "`domain_id` stays")
	w.PlansEmpty()
	account := acctest.One[cloudstack.Account](cloud, "listAccounts", "id", id(w, "account.it"))
	acctest.Equal(cloud, "account", []string{account.Name, account.Domain, account.Rolename, account.User[0].Username, account.User[0].Email},
		[]string{"ada", "apex", "Domain Admin", "eve", "b@example.com"})
	acctest.Equal(cloud, "passwords sent", sentPasswords(cloud), nil)
}

func TestAPasswordIsSentOnlyWhenItIsEdited(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	with := func(password ...string) string {
		return block("user.it", append(password, login("bob"), `account = "user"`)...)
	}
	w.Configure(with()).Fails("plan", "`password` or `password_wo` must be set")
	w.Configure(with(`password = "first"`)).Apply()
	userID := id(w, "user.it")
	sends := func(w *acctest.Workspace, config string, want ...string) string {
		t.Helper()
		cloud.ResetCalls()
		output := w.Configure(config).Apply()
		acctest.Equal(cloud, "the passwords sent for\n"+config, sentPasswords(cloud), want)
		return output
	}
	sends(w, with(`password = "second"`), "second")
	sends(w, with(`password_wo = "second"`, `password_wo_version = 1`))
	sends(w, with(`password_wo = "third"`, `password_wo_version = 2`), "third")
	acctest.Equal(cloud, "password in state", strings.Contains(w.Read(acctest.StateFile), "third"), false)

	imported := cloud.Workspace()
	cloud.Says(sends(imported, with(`password = "first"`)+importing("user.it", userID)), "is recorded, and not sent")
	sends(imported, with())
	sends(imported, with(`password = "fourth"`), "fourth")
}

func TestAnAccountGetsItsFirstUserBackAndTakesNoOther(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	w.Configure(acme + block("user.it", ofAcme, login("bob"), `password = "x"`)).Apply()
	cloud.Do("deleteUser", "id", w.Object("cloudstack_account.it").Text("user_id"))
	w.Apply("-refresh-only")
	cloud.ResetCalls()
	w.Applies("0 added, 1 changed, 0 destroyed")
	w.PlansEmpty()
	acctest.Equal(cloud, "passwords sent", sentPasswords(cloud), []string{"first"})
	acctest.Equal(cloud, "the other user", acctest.One[cloudstack.User](cloud, "listUsers", "id", id(w, "user.it")).Username, "bob")
}

func TestNothingIsAdoptedByName(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	cloud.Do("createDomain", "name", "acme")
	w.Configure(block("domain.it", `name = "acme"`)+block("project.it", `name = "terraform"`, `domain = "ROOT"`)+
		block("role.it", `name = "User"`, `type = "User"`)+
		block("account.it", login("ada"), `account = "user"`, `password = "x"`, `account_type = 0`)+
		block("user.it", login("user"), `account = "user"`, `password = "x"`)+
		block("project_member.it", `account = "user"`, contract.Args("project_id", cloud.IDOf("listProjects", "terraform")))).
		Fails("apply", "Domain with name ... already exists ... import it", "Project with name terraform ... import it", `"user" is a member already`)
	acctest.Equal(cloud, "in state", len(w.State()), 0)
}

func TestAProjectIsRenamedAndHandedOverInPlace(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	cloud.Needs("4.19")
	config := acme + block("account.other", login("bob"), `password = "x"`, `account_type = 0`, `domain_id = cloudstack_domain.it.id`) +
		block("project.it", `name = "team"`, `domain = cloudstack_domain.it.name`, `account = cloudstack_account.it.account`) +
		block("limits.it", `project = cloudstack_project.it.name`, `type = "cpu"`, `max = 4`) +
		network("lan", `project = cloudstack_project.it.name`) +
		instance("web", stockTemplate, `project = cloudstack_project.it.name`, `network_id = cloudstack_network.lan.id`)
	w.Configure(config).Apply()
	config = rename(config, `"team"`, `"crew"`, `"acme"`, `"apex"`, "account = cloudstack_account.it.account", "userid = cloudstack_account.other.user_id")
	w.Configure(config).Applies("0 added, 5 changed, 0 destroyed")
	w.PlansEmpty()
	acctest.Equal(cloud, "members", roles(cloud, id(w, "project.it")), map[string]string{"bob/bob": "Admin"})

	w.Configure(rename(config, "cloudstack_domain.it.name", `"apax"`)).Fails("plan", `no domain is named "apax"`)
	cloud.Says(w.Configure(rename(config, "cloudstack_domain.it.name", `"ROOT"`)).Run("plan"), "cloudstack_project.it must be replaced",
		`Project "crew" will be deleted ... 1 instance, 1 volume and 1 network`)
}

func roles(cloud *acctest.Cloud, projectID string) map[string]string {
	byMember := map[string]string{}
	for _, m := range acctest.List[identity.Member](cloud, "listProjectAccounts", "projectid", projectID) {
		byMember[strings.TrimSuffix(m.Account+"/"+m.Username, "/")] = m.Role
	}
	return byMember
}

func TestOnlyCleanupErasesWhatIsNotInState(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	with := func(more ...string) string {
		return block("domain.it", append(more, `name = "acme"`)...) + block("project.it", append(more, `name = "team"`)...)
	}
	w.Configure(with()).Apply()
	cloud.Do("createDomain", "name", "branch", "parentdomainid", id(w, "domain.it"))
	cloud.Do("createVolume", "name", "data", "zoneid", cloud.IDOf("listZones", acctest.Zone), "diskofferingid",
		cloud.IDOf("listDiskOfferings", "Small"), "projectid", id(w, "project.it"))
	w.Fails("destroy", "sub domains have been removed", `would also erase volume "data"`)
	w.Configure(with(`cleanup = true`)).Applies("0 added, 2 changed, 0 destroyed")
	cloud.Says(w.Destroy(), `Project "team" will be erased ... 0 instances, 1 volume and 0 networks`, `Domain "acme" will be erased`)
	acctest.Equal(cloud, "subdomains", acctest.List[api.Named](cloud, "listDomains", "name", "branch", "listall", "true"), nil)
}

func TestAProjectThatTheCallerHasLeftStaysInState(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	cloud.As(simulator.User)
	w.Configure(block("project.it", `name = "team"`, `domain = "ROOT"`)).Apply()
	w.Configure(block("project.it", `name = "team"`, `account = "outsider"`)).Applies("0 added, 1 changed, 0 destroyed")
	cloud.As(simulator.Admin).Do("deleteAccountFromProject", "projectid", id(w, "project.it"), "account", "user")
	cloud.As(simulator.User)
	w.Fails("plan", "is not listed, but may exist")
}

func TestWhatAnOlderOrStricterServerLacksFailsThePlan(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{Version: "4.18.0.0", Settings: simulator.On(simulator.Invitations)})
	w.Configure(block("domain.it", `name = "acme"`) + block("project.it", `name = "team"`)).Apply()
	w.Configure(block("domain.it", `name = "acme"`, contract.Args("parent_domain_id", cloud.Make("createDomain", "name", "other")))+
		block("project.it", `name = "crew"`)+
		block("role.it", `name = "r"`, `type = "User"`, `is_public = false`)+
		block("project_member.it", `account = "user"`, contract.Args("project_id", id(w, "project.it")))).
		Fails("plan", "moving a domain needs CloudStack 4.19", "renaming a project needs CloudStack 4.19",
			"`is_public` needs CloudStack 4.19", "only invites")
}

func TestUserKeysRotate(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	with := func(more ...string) string {
		return acme + block("user_keys.it", append(more, `user_id = cloudstack_account.it.user_id`)...)
	}
	w.Configure(with()).Apply()
	held := func() cloudstack.GetUserKeysResponse {
		return acctest.One[cloudstack.GetUserKeysResponse](cloud, "getUserKeys", "id", id(w, "user_keys.it"))
	}
	first := held()
	acctest.Equal(cloud, "secret in state", strings.Contains(w.Read(acctest.StateFile), first.Secretkey), false)
	w.Configure(with(`store_secret_key = true`)).Apply()
	acctest.Equal(cloud, "secret", w.Object("cloudstack_user_keys.it").Text("secret_key"), first.Secretkey)
	w.Configure(with(`store_secret_key = true`, `rotation = "b"`)).Applies("0 added, 1 changed, 0 destroyed")
	acctest.Equal(cloud, "rotated", held().Apikey != first.Apikey && w.Object("cloudstack_user_keys.it").Text("secret_key") == held().Secretkey, true)

	other := cloud.Workspace()
	cloud.Says(other.Configure(block("user_keys.it", contract.Args("user_id", id(w, "user_keys.it")))).Run("plan"), "has API keys ... Import them")
	other.Configure(block("user_keys.it", contract.Args("user_id", acctest.One[cloudstack.User](cloud, "listUsers").Id))).Fails("plan",
		"the keys that the provider signs with")
}

func TestUndeclaredRulesStayBehindTheDeclaredOnes(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	roleID := cloud.Make("createRole", "name", "narrow", "type", "User")
	foreign := cloud.Make("createRolePermission", "roleid", roleID, "rule", "*", "permission", "allow")
	held := func() []identity.RoleRule {
		return acctest.List[identity.RoleRule](cloud, "listRolePermissions", "roleid", roleID)
	}
	with := func(more ...string) string {
		return block("role_permission.it", append(more, contract.Args("role_id", roleID))...)
	}
	w.Configure(with(permissions("deny delete*", "deny Delete*"))).Fails("plan", "declared twice")
	w.Configure(with(permissions("deny delete*"))).Apply()
	acctest.Equal(cloud, "rules", texts(held()), []string{"deny delete*", "allow *"})

	cloud.Do("updateRolePermission", "roleid", roleID, "ruleorder", foreign+","+held()[0].Id)
	cloud.Says(w.Apply(), `overriding_rules ... - "*"`)
	acctest.Equal(cloud, "mended rules", texts(held()), []string{"deny delete*", "allow *"})

	// A rule that was made before a failure is in state, and so is deleted when it is no longer declared.
	mend := cloud.Inject(simulator.Fault{Match: simulator.Command("updateRolePermission"), Code: 530})
	w.Configure(with(permissions("deny stop*"))).Fails("apply", "updateRolePermission")
	mend()
	cloud.Says(w.Configure(with(`authoritative = true`, permissions("deny start*"))).Apply(),
		`Undeclared rules of role "narrow" will be deleted ... They are: allow *.`)
	acctest.Equal(cloud, "declared rules", texts(held()), []string{"deny start*"})
}

func TestADestroyRestoresTheLimitThatWasFound(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	scope := []string{"domainid", cloud.Make("createDomain", "name", "acme"), "resourcetype", "0"}
	limit := func() int64 { return acctest.One[cloudstack.ResourceLimit](cloud, "listResourceLimits", scope...).Max }
	with := func(more ...string) string {
		return block("limits.it", append(more, `type = "instance"`, contract.Args("domain_id", scope[1]))...)
	}
	cloud.Do("updateResourceLimit", append(scope, "max", "40")...)
	w.Configure(with()).Apply()
	acctest.Equal(cloud, "the limit without max", limit(), 40)
	w.Configure(with(`max = 3`)).Apply()
	w.Destroy()
	acctest.Equal(cloud, "the restored limit", limit(), 40)

	w.Configure(with(`max = 30`)).Legacy().Apply()
	w.PlansEmpty()
	w.Destroy()
	acctest.Equal(cloud, "the limit that 0.6.0 set", limit(), 30)
	cloud.Do("updateResourceLimit", append(scope, "max", "40")...)

	// 0.6.0's import loses the owner, and knows of no earlier limit.
	w.Configure(with(`max = 40`)).Legacy().Run("import", "cloudstack_limits.it", "0-domain-"+scope[1])
	w.PlansEmpty()
	w.Destroy()
	acctest.Equal(cloud, "the limit without an earlier one", limit(), 40)

	w.Configure(with(`max = 90`)).Run("import", "cloudstack_limits.it", "0-domain-"+scope[1])
	w.Apply()
	w.Destroy()
	acctest.Equal(cloud, "the limit that the import found", limit(), 40)
}

func TestARoleThatIsDeletedElsewhereIsMadeAgainWithItsRules(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	w.Configure(block("role.it", `name = "narrow"`, `type = "User"`) +
		block("role_permission.it", `role_id = cloudstack_role.it.id`, permissions("deny *"))).Apply()
	cloud.Do("deleteRole", "id", id(w, "role.it"))
	w.Applies("2 added, 0 changed, 0 destroyed")
	acctest.Equal(cloud, "rules", texts(acctest.List[identity.RoleRule](cloud, "listRolePermissions", "roleid", id(w, "role.it"))), []string{"deny *"})
}

func TestALimitIsReadBesideATaggedOne(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	root := cloud.Needs("4.20").IDOf("listDomains", simulator.Domain)
	cloud.Do("updateResourceLimit", "account", "user", "domainid", root, "resourcetype", "8", "max", "2", "tag", "gpu")
	w.Configure(block("limits.it", contract.Args("account", "user", "domain_id", root, "type", "cpu", "max", "6"))).Apply()
	acctest.Equal(cloud, "the limit that was found", w.Object("cloudstack_limits.it").Text("max_on_destroy"), "40")
	w.PlansEmpty()
}

func TestAKeyPairAndAnOfferingDoNotGoWithTheirProjectAndDomain(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	w.Configure(block("domain.it", `name = "acme"`) + block("project.it", `name = "team"`)).Apply()
	cloud.Do("createSSHKeyPair", "name", "ops", "projectid", id(w, "project.it"))
	offering := cloud.Make("createDiskOffering", "name", "own", "displaytext", "own", "disksize", "1", "domainid", id(w, "domain.it"))
	w.Fails("destroy", `would also erase key pair "ops" ... cleanup = true`, `would also erase disk offering "own"`)
	cloud.Do("deleteSSHKeyPair", "name", "ops", "projectid", id(w, "project.it"))
	cloud.Do("deleteDiskOffering", "id", offering)
	cloud.Says(w.Destroy(), "2 destroyed")
}
