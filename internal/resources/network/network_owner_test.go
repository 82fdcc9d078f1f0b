package network_test

import (
	"fmt"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
)

func TestASharedNetworkKeepsItsOwner(t *testing.T) {
	// The ACL types of a network without a project.
	for role, unowned := range map[simulator.Role]string{simulator.Admin: "Domain", simulator.DomainAdmin: "Account"} {
		t.Run(string(role), func(t *testing.T) {
			cloud := servedAlone(t, role)
			w := cloud.Workspace().Configure(networkBlock("ours", simulator.SelfServiceNetworkOffering, `cidr = "10.2.0.0/24"`, `project = "terraform"`) +
				networkBlock("plain", simulator.SelfServiceNetworkOffering, `cidr = "10.3.0.0/24"`))
			w.Apply()
			w.PlansEmpty()
			ours := acctest.One[cloudstack.Network](cloud, "listNetworks", "keyword", "ours", "projectid", api.AnyProject)
			plain := acctest.One[cloudstack.Network](cloud, "listNetworks", "keyword", "plain")
			acctest.Equal(cloud, "owners", []string{ours.Acltype, ours.Project, plain.Acltype}, []string{"Account", acctest.Project, unowned})
		})
	}
}

func TestADomainAdminWhoMayNotListUsersGetsASharedNetwork(t *testing.T) {
	cloud := servedAlone(t, simulator.DomainAdmin)
	cloud.Inject(simulator.Fault{Match: simulator.Command("listUsers"), Code: 432, Text: "The API is not available for the account"})
	cloud.Workspace().Configure(networkBlock("plain", simulator.SelfServiceNetworkOffering, `cidr = "10.3.0.0/24"`)).Apply()
	acctest.Equal(cloud, "owner", acctest.One[cloudstack.Network](cloud, "listNetworks", "keyword", "plain").Account, simulator.DomainAdminAccount)
}

func TestALostCreateNamesOnlyNetworksOfItsOwner(t *testing.T) {
	cloud := servedAlone(t, simulator.Admin)
	cloud.Inject(simulator.Fault{Drop: true, AfterActing: true, Match: func(call simulator.Call) bool {
		if call.Command == "createNetwork" && call.Params.Get("name") == "lan" {
			if _, err := cloud.TryAs(simulator.Outsider, call.Command, call.Arguments()...); err != nil {
				t.Error(err)
			}
		}
		return call.Command == "createNetwork"
	}})
	w := cloud.Workspace().Configure(acctest.Network("lan", "10.1.1.0/24") +
		networkBlock("ours", simulator.SelfServiceNetworkOffering, `cidr = "10.2.0.0/24"`, `project = "terraform"`))
	output, succeeded := w.Try("apply", "-auto-approve")
	acctest.Equal(cloud, "succeeded", succeeded, false)
	says(t, output, "nothing proves")
	id := func(params ...string) string { return acctest.One[api.Named](cloud, "listNetworks", params...).ID }
	says(t, output, id("keyword", "lan", "account", acctest.One[api.Named](cloud, "listAccounts").Name, "domainid", cloud.IDOf("listDomains", "ROOT")))
	says(t, output, id("keyword", "ours", "acltype", "Account", "projectid", api.AnyProject))
	doesNotSay(t, output, id("keyword", "lan", "account", simulator.OutsiderAccount, "domainid", cloud.IDOf("listDomains", "ROOT")))
}

func TestAnAdminsSearchLeavesOutOtherAccountsNetworks(t *testing.T) {
	for _, role := range []simulator.Role{simulator.Admin, simulator.DomainAdmin} {
		t.Run(string(role), func(t *testing.T) {
			cloud := acctest.Alone(t, simulator.Options{})
			theirs := acctest.Owner{Cloud: cloud.As(simulator.Outsider)}.Network("web", "10.1.1.1", "255.255.255.0")
			own := acctest.Owner{Cloud: cloud.As(role)}.Network("db", "10.1.2.1", "255.255.255.0")
			cloud.ServeInProcess()
			w := cloud.Workspace()
			w.Configure(`data "cloudstack_network" "it" { name = "web" }`).Fails("plan", `name = "web"`)
			says(t, w.Configure(fmt.Sprintf(`
data "cloudstack_networks" "all" {}
data "cloudstack_network" "by_id" { id = %q }
data "cloudstack_network" "by_account" {
  filter {
    name  = "account"
    value = "outsider"
  }
}
locals { listed = sort(data.cloudstack_networks.all.networks[*].name) }
output "found" { value = join("|", concat(local.listed, [data.cloudstack_network.by_id.name, data.cloudstack_network.by_account.name])) }
`, theirs)).Run("plan"), `"Shared network|db|defaultGuestNetwork|web|web"`)
			if !acctest.OpenTofu() {
				w.Configure("").Write("main.tfquery.hcl", `list "cloudstack_network" "all" { provider = cloudstack }`)
				listed := w.Run("query")
				says(t, listed, own)
				doesNotSay(t, listed, theirs)
			}
		})
	}
}

func TestATiersNameSurvivesTheServersPrefix(t *testing.T) {
	cloud := served(t, simulator.User, simulator.Options{Settings: map[string]string{simulator.TierNamePrefix: "true", simulator.TierNameDelimiter: "_"}})
	held := func() string { return acctest.One[api.Named](cloud, "listNetworks", "forvpc", "true").Name }
	cloud.Inject(simulator.Fault{Match: simulator.Command("createNetwork"), Drop: true, AfterActing: true, Times: 1})
	w := cloud.Workspace().Configure(vpcBlock(`name = "prod"`) + tierBlock(""))
	doesNotSay(t, w.Apply(), "ignored")
	// The tier keeps the prefix of the VPC's former name.
	w.Configure(vpcBlock(`name = "live"`) + tierBlock("")).Applies("0 added, 1 changed, 0 destroyed")
	w.PlansEmpty()
	acctest.Equal(cloud, "names", []string{held(), w.Object(tier).Text("name"), w.Object(tier).Text("full_name")}, []string{"prod_tier", "tier", "prod_tier"})

	cloud.Do("updateNetwork", "id", w.Object(tier).Text("id"), "name", "live_old_tier")
	w.Applies("0 added, 1 changed, 0 destroyed")
	acctest.Equal(cloud, "names after drift", []string{held(), w.Object(tier).Text("full_name")}, []string{"tier", "tier"})
}

func TestRenamingASecurityGroupNeedsTheRight(t *testing.T) {
	cloud := served(t, simulator.User, simulator.Options{})
	w := cloud.Workspace().Configure(block(group, `name = "web"`))
	w.Apply()
	w.Configure(block(group, `name = "www"`)).Fails("apply", "Warning: ... may not be renamed", "Error: ... role may not call updateSecurityGroup ... -replace")
	w.Apply("-replace=" + group)
	acctest.Equal(cloud, "name", acctest.One[api.Named](cloud, "listSecurityGroups", "id", w.Object(group).Text("id")).Name, "www")
}

// servedAlone is served for a test that needs the project.
func servedAlone(t *testing.T, role simulator.Role) *acctest.Cloud {
	t.Helper()
	cloud := acctest.Alone(t, simulator.Options{}).As(role)
	cloud.ServeInProcess()
	return cloud
}
