package resources_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

func TestQueryFindsTenants(t *testing.T) {
	acctest.TerraformOnly(t, "query command")
	cloud := acctest.Alone(t, simulator.Options{})
	domain := cloud.Make("createDomain", "name", "acme")
	account := cloud.Make("createAccount", "domainid", domain, "accounttype", "0", "username", "ada", "password", "x", "email", "a@example.com",
		"firstname", "A", "lastname", "B")
	project := cloud.Make("createProject", "name", "team", "displaytext", "team", "domainid", domain, "account", "ada")
	w := cloud.Workspace().Configure(`provider "cloudstack" { project = "terraform" }`)
	var blocks strings.Builder
	for _, kind := range []string{"domain", "account", "project"} {
		fmt.Fprintf(&blocks, "list \"cloudstack_%s\" \"all\" { provider = cloudstack }\n", kind)
	}
	found, _ := query(t, w, blocks.String(), "-generate-config-out=generated.tf")
	// A live cloud has further tenants.
	for list, id := range map[string]string{"domain.all": domain, "project.all": project, "account.all": account} {
		acctest.Equal(cloud, "the tenant is in "+list, slices.Contains(found[list], id), true)
	}
	acctest.Equal(cloud, "ROOT is listed", slices.Contains(found["domain.all"], cloud.IDOf("listDomains", "ROOT")), false)
	adopts(t, cloud, w, len(found["domain.all"])+len(found["project.all"])+len(found["account.all"]))
}
