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
