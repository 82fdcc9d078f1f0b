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
	acctest.Equal(cloud, "domains", found["domain.all"], []string{domain})
	acctest.Equal(cloud, "projects", found["project.all"], []string{project, cloud.IDOf("listProjects", acctest.Project)})
	acctest.Equal(cloud, "the tenant's account", slices.Contains(found["account.all"], account), true)
	// Of the server's own four accounts, all but the default one.
	adopts(t, cloud, w, 1+2+4)
}
