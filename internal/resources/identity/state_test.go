package identity_test

import (
	"fmt"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

func TestShuttingATenantOutStopsItsInstancesAndSaysSo(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	const inProject = "project = cloudstack_project.it.name"
	with := func(state string) string {
		return fmt.Sprintf("provider \"cloudstack\" { zone = %q }\n", acctest.Zone) + block("project.it", `name = "team"`, state) + network("lan", inProject) +
			instance("web", stockTemplate, inProject, "network_id = cloudstack_network.lan.id")
	}
	states := func() []string {
		projectID := id(w, "project.it")
		return []string{
			acctest.One[cloudstack.Project](cloud, "listProjects", "id", projectID).State,
			acctest.One[cloudstack.VirtualMachine](cloud, "listVirtualMachines", "projectid", projectID).State,
		}
	}
	w.Configure(with("")).Apply()
	cloud.Says(w.Configure(with(`state = "suspended"`)).Apply(), `The 1 running instance(s) of project "team" will be stopped`)
	acctest.Equal(cloud, "states", states(), []string{"Suspended", "Stopped"})
	w.PlansEmpty()
	w.Configure(with("")).Applies("0 added, 1 changed, 0 destroyed")
	acctest.Equal(cloud, "states", states(), []string{"Active", "Stopped"})
}

func TestTheCallerCannotDisableItself(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	me := acctest.One[cloudstack.User](cloud, "listUsers")
	w.Configure(block("user.me", contract.Args("username", me.Username, "email", "me@example.com", "first_name", "A", "last_name", "B", "state", "disabled")))
	w.Run("import", "cloudstack_user.me", me.Id)
	w.Fails("plan", "the provider would be locked out")
	w.Run("state", "rm", "cloudstack_user.me")
}

func TestANewerKindOfLimitNeedsItsRelease(t *testing.T) {
	config := block("domain.it", `name = "acme"`) + block("limits.it", `type = "backupstorage"`, "max = 50", "domain_id = cloudstack_domain.it.id")
	cloud, w := acctest.Administered(t, simulator.Options{})
	cloud.Needs("4.21")
	w.Configure(config).Apply()
	limit := acctest.One[cloudstack.ResourceLimit](cloud, "listResourceLimits", "domainid", id(w, "domain.it"), "resourcetype", "13")
	acctest.Equal(cloud, "limit", fmt.Sprint(limit.Resourcetypename, limit.Max), "backup_storage50")

	t.Run("an older server", func(t *testing.T) {
		_, w := acctest.Administered(t, simulator.Options{Version: "4.18.0.0"})
		w.Configure(config).Fails("plan", "needs CloudStack 4.21")
	})
}
