package network_test

import (
	"strings"
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

func TestAnIPReservationChangesNothing(t *testing.T) {
	cloud := served(t, simulator.Admin, simulator.Options{})
	config := func(ports string) string {
		return acctest.Network("lan", "10.1.0.0/24") + acctest.Instance("web", "lan") +
			block("cloudstack_egress_firewall.out", inLAN, "rule {\nprotocol = \"tcp\"\nports = ["+ports+"]\n}") + `
data "cloudstack_network" "lan" { id = cloudstack_network.lan.id }
output "cidr" { value = data.cloudstack_network.lan.cidr }`
	}
	w := cloud.Workspace().Configure(config(`"80"`))
	w.Apply()
	cloud.Do("updateNetwork", "id", w.Object(lan).Text("id"), "guestvmcidr", "10.1.0.0/25")
	w.PlansEmpty()
	cloud.ResetCalls()
	w.Configure(config(`"80", "443"`)).Apply()
	acctest.Equal(cloud, "changes", cloud.Changes(), []string{"createEgressFirewallRule"})
	w.PlansEmpty()
}

func TestTheDefaultRangeLeavesOutTheGateway(t *testing.T) {
	cloud := served(t, simulator.User, simulator.Options{})
	shared := func(name, gateway string, bounds ...string) string {
		return networkBlock(name, simulator.SelfServiceNetworkOffering, append(bounds, `cidr = "10.2.0.0/24"`, `gateway = "10.2.0.`+gateway+`"`)...)
	}
	// A network that takes no range may have its gateway anywhere.
	sound := shared("last", "254") + shared("second", "2") + shared("from", "254", `startip = "10.2.0.10"`) + shared("above", "100", `startip = "10.2.0.101"`) +
		acctest.Network("lan", "10.1.1.0/24", `gateway = "10.1.1.100"`)
	w := cloud.Workspace().Configure(sound)
	w.Apply()
	w.PlansEmpty()
	for name, want := range map[string]string{"last": "1-253", "second": "3-254", "from": "10-253", "above": "101-254"} {
		acctest.Equal(cloud, name, strings.ReplaceAll(strings.Join(sent(cloud, "createNetwork", name, "startip", "endip"), "-"), "10.2.0.", ""), want)
	}
	w.Configure(sound+shared("split", "100")+shared("given", "20", `startip = "10.2.0.20"`, `endip = "10.2.0.30"`)).Fails("plan",
		"10.2.0.2 to 10.2.0.254 holds the gateway, 10.2.0.100 ... `startip` and `endip`", "10.2.0.20 to 10.2.0.30 holds the gateway")
}

func TestOnlyASharedNetworkChoosesItsIPv6Prefix(t *testing.T) {
	cloud := served(t, simulator.User, simulator.Options{})
	cloud.Offered("listNetworkOfferings", simulator.DualStackNetworkOffering)
	w := cloud.Workspace().Configure(networkBlock("lan", simulator.DualStackNetworkOffering))
	w.Apply()
	acctest.Equal(cloud, "the zone's prefix", w.Object(lan).Text("ip6cidr"), "fd00:30:0:1::/64")
	w.Configure(networkBlock("lan", simulator.DualStackNetworkOffering, `ip6cidr = "fd00:30:0:1::/64"`)).PlansEmpty()
	w.Configure(networkBlock("lan", simulator.DualStackNetworkOffering, `ip6cidr = "2001:db8::/64"`)).Fails("plan", "only a shared network takes `ip6cidr`")
}

func TestTheServerPicksARoutedSubnet(t *testing.T) {
	cloud := served(t, simulator.User, simulator.Options{})
	cloud.Offered("listNetworkOfferings", simulator.RoutedNetworkOffering)
	routedVPC := func(name string, arguments ...string) string {
		return block("cloudstack_vpc."+name, append(arguments, inZone, `name = "main"`, `vpc_offering = "Routed VPC"`)...)
	}
	inVPCs := routedVPC("main", "cidr_size = 22") + networkBlock("tier", simulator.RoutedTierNetworkOffering, inVPC, "cidr_size = 25") +
		networkBlock("chosen", simulator.RoutedTierNetworkOffering, inVPC, "cidr = cidrsubnet(cloudstack_vpc.main.cidr, 2, 3)")
	config := func(arguments ...string) string {
		return inVPCs + networkBlock("lan", simulator.RoutedNetworkOffering, append(arguments, "depends_on = ["+vpc+"]")...)
	}
	w := cloud.Workspace()
	w.Configure(networkBlock("a", simulator.RoutedNetworkOffering)+networkBlock("b", simulator.RoutedNetworkOffering, `cidr = "10.1.1.0/24"`)+
		routedVPC("c", `cidr = "10.0.0.0/22"`)).Fails("plan", "is routed, so it needs `cidr_size`",
		`only a root administrator may choose the subnet under routed offering "Routed network"`, `under routed offering "Routed VPC"`)

	w.Configure(config("cidr_size = 26")).Apply()
	acctest.Equal(cloud, "subnets",
		[]string{w.Object(vpc).Text("cidr"), w.Object(tier).Text("cidr"), w.Object(lan).Text("cidr"), w.Object(lan).Text("gateway")},
		[]string{"172.30.0.0/22", "172.30.0.0/25", "172.30.4.0/26", "172.30.4.1"})
	w.PlansEmpty()
	// As after an import, a size that the subnet has already replaces nothing.
	w.Configure(config(`cidr = "172.30.4.0/26"`)).Applies("0 added, 1 changed, 0 destroyed")
	w.Configure(config("cidr_size = 26")).Applies("0 added, 1 changed, 0 destroyed")
	says(t, w.Configure(config("cidr_size = 16")).Run("plan"), "forces replacement ... may refuse a `cidr_size` of 16")
	w.Configure(config("cidr_size = 27")).Applies("1 added, 0 changed, 1 destroyed")
	acctest.Equal(cloud, "the new subnet", w.Object(lan).Text("cidr"), "172.30.4.0/27")

	w.Configure(config("cidr_size = 27")+networkBlock("a", simulator.IsolatedNetworkOffering, "cidr_size = 24")).Fails("plan", "is not routed")
	w.Configure(config("cidr_size = 27", `cidr = "10.1.1.0/24"`)).Fails("plan", `"cidr" cannot be specified when "cidr_size" is`)
}

func TestASubnetSizeNeedsItsRelease(t *testing.T) {
	cloud := served(t, simulator.User, simulator.Options{Version: "4.19.0.0"})
	cloud.Workspace().Configure(networkBlock("lan", simulator.IsolatedNetworkOffering, "cidr_size = 26")).Fails("plan", "`cidr_size` needs CloudStack 4.20")
}
