package network_test

import (
	"fmt"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

const (
	balancedTier = simulator.TierNetworkOffering
	plainTier    = simulator.TierNoLBNetworkOffering
)

func TestATierLosesOnlyServicesThatNothingUses(t *testing.T) {
	cloud := served(t, simulator.Admin, simulator.Options{})
	tier := func(offering string) string {
		return vpcWith("", networkBlock("it", offering, "vpc_id = cloudstack_vpc.it.id", `cidr = "10.0.1.0/24"`)+
			block("cloudstack_ipaddress.it", "vpc_id = cloudstack_vpc.it.id"))
	}
	balancer := block("cloudstack_loadbalancer_rule.it", "ip_address_id = cloudstack_ipaddress.it.id", "network_id = cloudstack_network.it.id",
		contract.Args("name", "web", "algorithm", "roundrobin"), "private_port = 80", "public_port = 80", "member_ids = []")
	w := cloud.Workspace().Configure(tier(balancedTier) + balancer)
	offering := func() string {
		return acctest.One[cloudstack.Network](cloud, "listNetworks", "id", w.Object("cloudstack_network.it").Text("id")).Networkofferingname
	}
	w.Apply()
	cloud.ResetCalls()
	w.Configure(tier(plainTier)+balancer).Fails("apply", `Network "it" will lose services`,
		`the new offering lacks Lb, so the server would delete load balancer rule "web"`)
	acctest.Equal(cloud, "commands", cloud.Changes(), nil)

	w.Configure(tier(plainTier)).Applies("0 added, 1 changed, 1 destroyed")
	acctest.Equal(cloud, "offering", offering(), plainTier)
}

func TestOnlyARootAdministratorTakesServicesFromATier(t *testing.T) {
	w := served(t, simulator.User, simulator.Options{}).Workspace()
	on := func(offering string) *acctest.Workspace {
		return w.Configure(vpcWith("", networkBlock("it", offering, "vpc_id = cloudstack_vpc.it.id", `cidr = "10.0.1.0/24"`)))
	}
	on(balancedTier).Apply()
	on(plainTier).Fails("plan", "lacks Lb. Only a root administrator may")
}

func TestATierTooManyNamesTheLimit(t *testing.T) {
	cloud := served(t, simulator.User, simulator.Options{})
	w := cloud.Workspace().Configure(vpcWith("",
		networkBlock("it", plainTier, "count = 5", "vpc_id = cloudstack_vpc.it.id", `cidr = "10.0.${count.index}.0/24"`)))
	w.Fails("apply", `the number of tiers in VPC "it" is 3, and the cloud's setting `+"`vpc.max.networks`")
	acctest.Equal(cloud, "tiers", len(w.Objects("cloudstack_network.it")), 3)

	// The server fails to list a VPC while one of its tiers is deleted.
	cloud.Inject(simulator.Fault{Match: simulator.Command("listVPCs"), Code: 530, Text: "Internal error executing command", Times: 2})
	w.Run("destroy", "-auto-approve", "-refresh=false")
	acctest.Equal(cloud, "VPCs", len(acctest.List[cloudstack.VPC](cloud, "listVPCs")), 0)
}

func TestANetworkThatIsStuckPointsToItsRouter(t *testing.T) {
	cloud := served(t, simulator.User, simulator.Options{})
	network := acctest.Network("it", "10.1.1.0/24")
	w := cloud.Workspace().Configure(network)
	w.Apply()
	other := cloud.Workspace()
	other.TimesOut(acctest.Occurrence{Command: "deployVirtualMachine", N: 1}, func(timeouts string) string {
		return block("cloudstack_instance.it", inZone, `service_offering = "Small Instance"`, timeouts,
			fmt.Sprintf("template = %q\nnetwork_id = %q", acctest.Template, w.Object("cloudstack_network.it").Text("id")))
	})
	w.Fails("destroy", `network "it" is Implementing, so its router is starting or stopping ... stop or destroy the router`)
}

func TestARouteKeepsItsGatewayWhereNoReplyNamesIt(t *testing.T) {
	cloud := served(t, simulator.Admin, simulator.Options{Version: "4.18.2.5"})
	gateways := vpcWith("", block("cloudstack_private_gateway.it", "count = 2", "vpc_id = cloudstack_vpc.it.id", `vlan = 3971 + count.index`,
		`gateway = "10.9.${count.index}.1"`, `ip_address = "10.9.${count.index}.9"`, `netmask = "255.255.255.0"`))
	routes := gateways + block("cloudstack_static_route.it", "count = 2", `cidr = "172.16.${count.index}.0/24"`,
		"gateway_id = cloudstack_private_gateway.it[count.index].id")
	w := cloud.Workspace().Configure(routes)
	w.Apply()
	w.PlansEmpty()

	ids := map[string]string{}
	for i, route := range w.Objects("cloudstack_static_route.it") {
		ids[fmt.Sprintf("cloudstack_static_route.it[%d]", i)] = route.Text("id")
	}
	w.Run("state", "rm", "cloudstack_static_route.it")
	w.Configure(routes + importBlocks(ids, "")).Applies("2 imported, 0 added, 0 changed, 0 destroyed")
	w.Destroy()
}
