package identity_test

import (
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/live"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

func TestThePlanRefusesWhatADomainAdministratorMayNotDo(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	cloud.As(simulator.DomainAdmin)
	config := acme + block("account.other", login("eve"), `password = "x"`, `account_type = 0`, `domain_id = cloudstack_domain.it.id`) +
		block("user.it", ofAcme, login("bob"), `password = "x"`) + block("limits.it", ofAcme, `type = "cpu"`, `max = 4`) +
		block("user_keys.it", `user_id = cloudstack_user.it.id`)
	w.Configure(config).Apply()

	// The user of a renamed account is not moved.
	config = rename(config, `"shop"`, `"store"`)
	w.Configure(config).Applies("0 added, 3 changed, 0 destroyed")
	w.Configure(config+block("role.it", `name = "narrow"`, `type = "User"`)).Fails("plan", "Your role may not call createRole")
	w.Configure(rename(config, `"acme"`, `"apex"`)).Fails("plan", "Your role may not call updateDomain")
	w.Configure(config).Destroy()
}

func TestThePlanAsksForTheCommandsThatOnlySomeChangesNeed(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	keyless := acctest.One[cloudstack.Account](cloud, "createAccount", person("keyless", "accounttype", "0")...)
	with := func(account, password string, rules ...string) string {
		return block("user.it", login("bob"), contract.Args("account", account, "password", password)) +
			block("user_keys.it", contract.Args("user_id", keyless.User[0].Id)) +
			block("role.it", `name = "narrow"`, `type = "User"`) + block("role_permission.it", `role_id = cloudstack_role.it.id`, permissions(rules...)) +
			block("project_member.it", `account = "outsider"`, contract.Args("project_id", cloud.IDOf("listProjects", acctest.Project))) +
			block("limits.it", contract.Args("project", acctest.Project, "type", "cpu", "max", "4"))
	}
	w.Configure(with("user", "first", "allow list*")).Apply()
	defer cloud.As(simulator.Admin)

	trimmed := cloud.Make("createRole", "name", "trimmed", "type", "Admin")
	for _, rule := range []string{"moveUser", "updateUser", "createRolePermission", "deleteRolePermission", "deleteAccountFromProject", "updateResourceLimit"} {
		cloud.Do("createRolePermission", "roleid", trimmed, "rule", rule, "permission", "deny")
	}
	cloud.Do("createRolePermission", "roleid", trimmed, "rule", "*", "permission", "allow")
	caller := acctest.One[cloudstack.Account](cloud, "createAccount", person("trimmed", "roleid", trimmed)...)
	keys := acctest.One[live.Keys](cloud, "registerUserKeys", "id", caller.User[0].Id)
	cloud.Env["CLOUDSTACK_API_KEY"], cloud.Env["CLOUDSTACK_SECRET_KEY"] = keys.APIKey, keys.SecretKey

	w.PlansEmpty()
	w.Configure(with("outsider", "second", "allow list*", "deny *")).
		Fails("plan", "may not call moveUser", "may not call updateUser", "may not call createRolePermission")
	w.Configure("").Fails("plan", "may not call updateUser", "may not call deleteRolePermission", "may not call deleteAccountFromProject",
		"may not call updateResourceLimit")
}

func TestADomainAdministratorSeesTheOfferingsThatASubdomainWouldTakeAlong(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	cloud.As(simulator.DomainAdmin)
	w.Configure(block("domain.it", `name = "acme"`)).Apply()
	offering := cloud.Make("createDiskOffering", "name", "theirs", "displaytext", "theirs", "disksize", "1", "domainid", id(w, "domain.it"))
	w.Fails("destroy", `would also erase disk offering "theirs"`)
	cloud.Do("deleteDiskOffering", "id", offering)
	cloud.Says(w.Destroy(), "1 destroyed")
}
