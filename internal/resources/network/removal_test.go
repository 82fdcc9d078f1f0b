package network_test

import (
	"fmt"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
)

func TestRemovedSettingsOfANetworkGoBackToTheirDefaults(t *testing.T) {
	cloud := served(t, simulator.User, simulator.Options{})
	held := func(name string) string {
		n := acctest.One[cloudstack.Network](cloud, "listNetworks", "keyword", name)
		return fmt.Sprintln(n.Displaytext == n.Name, n.Dns1, n.Dns2)
	}
	fresh := acctest.Network("fresh", "10.1.2.0/24")
	w := cloud.Workspace()
	w.Configure(fresh + acctest.Network("edited", "10.1.1.0/24", contract.Args("display_text", "LAN", "dns1", "192.0.2.53", "dns2", "192.0.2.54"))).Apply()
	w.Configure(fresh + acctest.Network("edited", "10.1.1.0/24")).Applies("0 added, 1 changed, 0 destroyed")
	acctest.Equal(cloud, "settings", held("edited"), held("fresh"))
	w.PlansEmpty()
}

func TestRemovingAnACLNeitherKeepsItOpenNorReplacesTheTier(t *testing.T) {
	cloud := served(t, simulator.Admin, simulator.Options{})
	open := contract.Args("acl_id", cloud.IDOf("listNetworkACLLists", simulator.AllowACL))
	config := func(ofTier, ofGateway string) string {
		const inVPC = "vpc_id = cloudstack_vpc.it.id"
		link := contract.Args("vlan", "3001", "gateway", "10.1.7.1", "ip_address", "10.1.7.9", "netmask", "255.255.255.0")
		return vpcWith("", networkBlock("it", simulator.TierNetworkOffering, inVPC, `cidr = "10.0.1.0/24"`, ofTier)+
			block("cloudstack_private_gateway.it", inVPC, link, ofGateway))
	}
	w := cloud.Workspace()
	w.Configure(config(open, open)).Apply()
	w.Configure(config("", open)).Fails("plan", "`acl_id` cannot be removed")
	w.Configure(config(open, "")).Applies("0 added, 1 changed, 0 destroyed")
	aclID := acctest.One[cloudstack.PrivateGateway](cloud, "listPrivateGateways").Aclid
	acctest.Equal(cloud, "the gateway's ACL", acctest.One[api.Named](cloud, "listNetworkACLLists", "id", aclID).Name, "default_deny")
}

func TestAHiddenInternalBalancerIsNotTakenForGone(t *testing.T) {
	cloud := served(t, simulator.Admin, simulator.Options{})
	stack := vpcWith("", networkBlock("it", simulator.InternalLBNetworkOffering, "vpc_id = cloudstack_vpc.it.id", `cidr = "10.0.1.0/24"`))
	w := cloud.Workspace().Configure(stack)
	w.Apply()
	tierID := w.Object("cloudstack_network.it").Text("id")
	arguments := []string{"name", "db", "algorithm", "source", "sourceport", "1", "instanceport", "2", "networkid", tierID}
	id := cloud.Make("createLoadBalancer", append(arguments, "scheme", "Internal", "sourceipaddressnetworkid", tierID, "fordisplay", "false")...)
	w.Configure(stack + block("cloudstack_loadbalancer.db", contract.Args(arguments...), "depends_on = [cloudstack_network.it]"))
	w.Run("import", "cloudstack_loadbalancer.db", id)
	w.PlansEmpty()
	cloud.Says(w.Destroy(), "3 destroyed")
}

func TestAnAddressIsNotReleasedForOneThatIsTaken(t *testing.T) {
	cloud := served(t, simulator.User, simulator.Options{})
	config := func(arguments string) string {
		return acctest.Network("lan", "10.1.1.0/24", "source_nat_ip = true") +
			block("cloudstack_ipaddress.it", "network_id = cloudstack_network.lan.id", arguments)
	}
	w := cloud.Workspace().Configure(config(""))
	w.Apply()
	taken := contract.Args("ip_address", w.Object("cloudstack_network.lan").Text("source_nat_ip_address"))
	w.Configure(config(taken)).Fails("plan", "is not free, so the replacement would fail")
	free := acctest.List[cloudstack.PublicIpAddress](cloud, "listPublicIpAddresses", "state", "Free", "allocatedonly", "false")
	w.Configure(config(contract.Args("ip_address", free[len(free)-1].Ipaddress))).Applies("1 added, 0 changed, 1 destroyed")
}
