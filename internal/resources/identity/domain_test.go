package identity_test

import (
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
)

func nested(parentID string) string {
	return block("domain.it", `name = "branch"`, contract.Args("parent_domain_id", parentID))
}

func TestAMoveThatTheServerWouldLoseFailsThePlan(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{Version: "4.22.1.0"})
	first, second := cloud.Make("createDomain", "name", "first"), cloud.Make("createDomain", "name", "second")
	w.Configure(nested(first)).Apply()
	w.Configure(nested(second)).Applies("0 added, 1 changed, 0 destroyed")
	acctest.Equal(cloud, "path", w.Object("cloudstack_domain.it").Text("path"), "ROOT/second/branch")

	cloud.Do("createAccount", person("ada", "accounttype", "0", "domainid", first)...)
	w.Configure(nested(first)).Fails("plan", "this server would undo the move ... A defect of CloudStack")
	cloud.Do("moveDomain", "domainid", id(w, "domain.it"), "parentdomainid", first)
	w.Configure(nested(second)).PlansEmpty()
}

func TestALostMoveIsNamedInTheError(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	first, second := cloud.Needs("4.19").Make("createDomain", "name", "first"), cloud.Make("createDomain", "name", "second")
	w.Configure(nested(first)).Apply()
	cloud.Ignore("moveDomain")
	w.Configure(nested(second)).Fails("apply", "the domain is still ROOT/first/branch. A defect of CloudStack")
	acctest.Equal(cloud, "parent in state", w.Object("cloudstack_domain.it").Text("parent_domain_id"), first)
}

func TestADomainIsDeletedInTheSecondAfterItsNamesake(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	w.Configure(block("domain.it", `name = "acme"`)).Apply()
	cloud.Inject(simulator.Fault{Match: simulator.Command("deleteDomain"), Times: 1, JobCode: 530, JobText: "Duplicate entry '1-acme' for key 'domain.parent'"})
	w.Destroy()
	acctest.Equal(cloud, "left", acctest.List[api.Named](cloud, "listDomains", "name", "acme", "listall", "true"), nil)
}

func TestADomainAdministratorMakesNoProjectThatItCouldNotRead(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	const hidden = "shows a domain administrator only the projects of its own domain"
	config := acme + block("project.it", `name = "team"`, `domain = cloudstack_domain.it.id`, `account = cloudstack_account.it.account`)
	cloud.As(simulator.DomainAdmin)
	w.Configure(config).Fails("apply", hidden)
	acctest.Equal(cloud, "changes", cloud.Changes(), []string{"createDomain", "createAccount"})
	w.Fails("plan", hidden)

	made := cloud.Make("createProject", "name", "team", "displaytext", "team", "account", "shop", "domainid", id(w, "domain.it"))
	cloud.Workspace().Configure(importing("project.it", made)+block("project.it", `name = "team"`)).
		Fails("plan", "is not listed, but may exist ... (not of one above)")
	cloud.Do("deleteProject", "id", made)
}
