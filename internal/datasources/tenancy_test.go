package datasources_test

import (
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

func TestTenantsAreFound(t *testing.T) {
	cloud := acctest.Alone(t, simulator.Options{})
	domain := cloud.Make("createDomain", "name", "a.c (me)")
	cloud.Do("createDomain", "name", "a.c (me) too")
	account := cloud.Make("createAccount", "domainid", domain, "accounttype", "2", "username", "admin",
		"password", "x", "email", "a@example.com", "firstname", "A", "lastname", "B")
	cloud.Do("updateResourceLimit", "projectid", cloud.IDOf("listProjects", acctest.Project), "resourcetype", "8", "max", "6")
	w := cloud.Workspace().Configure(data("domain.it", filterBlock("name", "A.c (me)")) + data("account.it", `name = "admin"`, set("domain_id", domain)) +
		data("user.it", `username = "admin"`, set("domain_id", domain)) +
		data("role.it", `name = "User"`) + data("limits.it", `project = "terraform"`, `type = "cpu"`))
	w.Apply()
	reports(t, w, map[string]string{
		"domain.it.path": "ROOT/a.c (me)", "account.it.id": account, "account.it.role_name": "Domain Admin", "account.it.usernames": `["admin"]`,
		"user.it.email": "a@example.com", "role.it.type": "User",
	})
	acctest.Equal(cloud, "limit", w.Object("data.cloudstack_limits.it").Text("limits.0.max"), "6")
	w.Configure(data("account.it", `name = "admin"`)+data("domain.it", filterBlock("name", "a.c"))).Fails("plan", "it has 2 matches", "no domain matches")
	cloud.As(simulator.User)
	w.Configure(data("limits.it", `project = "terraform"`)).Fails("plan", "only administrators can read those of a project")
}
