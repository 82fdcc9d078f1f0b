package rules_test

import (
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

func TestAForwardsSources(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{}).Needs("4.20.1").As(simulator.User)
	cloud.ServeInProcess()
	const inVPC = "vpc_id = cloudstack_vpc.main.id"
	base := acctest.Block("vpc.main", contract.Args("name", "main", "cidr", "10.0.0.0/16", "vpc_offering", simulator.VPCOffering, "zone", simulator.Zone)) +
		acctest.Block("network.tier", inVPC, contract.Args("name", "tier", "cidr", "10.0.1.0/24", "network_offering", simulator.TierNetworkOffering)) +
		acctest.Instance("web", "tier") + acctest.Block("ipaddress.public", inVPC)
	forwarding := func(addressID, privatePort, sources string) string {
		return base + acctest.Block("port_forward.it", "ip_address_id = "+addressID, "forward {", contract.Args("protocol", "tcp", "public_port", "22"),
			"virtual_machine_id = cloudstack_instance.web.id", "private_port = "+privatePort, "cidr_list = "+sources, "}")
	}
	held := func() cloudstack.PortForwardingRule {
		return acctest.One[cloudstack.PortForwardingRule](cloud, "listPortForwardingRules")
	}
	w := cloud.Workspace()
	leaves := func(privatePort, sources, want string) {
		t.Helper()
		w.Configure(forwarding("cloudstack_ipaddress.public.id", privatePort, sources)).Apply()
		acctest.Equal(cloud, "the filter after "+sources, held().Cidrlist, want)
		w.PlansEmpty()
	}
	leaves("22", `["192.0.2.0/24"]`, "192.0.2.0/24")
	id := held().Id
	cloud.Do("updatePortForwardingRule", "id", id, "cidrlist", "0.0.0.0/0")
	leaves("22", `["192.0.2.0/24"]`, "192.0.2.0/24")
	leaves("22", "null", "")

	// A filter that the configuration never had outlasts other edits.
	cloud.Do("updatePortForwardingRule", "id", id, "cidrlist", "198.51.100.0/24")
	leaves("2222", "null", "198.51.100.0/24")
	acctest.Equal(cloud, "the forward", held().Id, id)

	w.Configure(forwarding("cloudstack_network.lan.source_nat_ip_id", "22", `["192.0.2.0/24"]`)+acctest.Network("lan", "10.1.1.0/24", "source_nat_ip = true")).
		Fails("apply", "only a VPC filters a forward")
}
