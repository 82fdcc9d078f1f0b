package network_test

import (
	"fmt"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

func vpcWith(arguments, more string) string {
	return `resource "cloudstack_vpc" "it" {` + "\n" +
		contract.Args("name", "it", "cidr", "10.0.0.0/16", "vpc_offering", simulator.VPCOffering, "zone", simulator.Zone) + arguments + "}\n" + more
}

func TestARouteThroughAnAddress(t *testing.T) {
	route := vpcWith("", `resource "cloudstack_static_route" "it" {
cidr    = "172.16.0.0/16"
nexthop = "10.0.1.5"
vpc_id  = cloudstack_vpc.it.id
}`)
	t.Run("4.20", func(t *testing.T) {
		acctest.New(t, simulator.Options{Version: "4.20.0.0"}).Workspace().Configure(route).Fails("plan", "`nexthop` needs CloudStack 4.21")
	})
	t.Run("4.21", func(t *testing.T) {
		cloud := acctest.New(t, simulator.Options{}).Needs("4.21").As(simulator.User)
		w := cloud.Workspace().Configure(route)
		w.Apply()
		w.PlansEmpty()
		acctest.Equal(cloud, "next hop", acctest.One[cloudstack.StaticRoute](cloud, "listStaticRoutes").Nexthop, "10.0.1.5")
	})
}

func TestAPrivateGatewayMayBypassTheVLANCheck(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{})
	gateway := func(bypass string) string {
		return vpcWith("", "resource \"cloudstack_private_gateway\" \"it\" {\nvpc_id = cloudstack_vpc.it.id\n"+
			contract.Args("vlan", "150", "gateway", "10.1.7.1", "ip_address", "10.1.7.9", "netmask", "255.255.255.0", "bypass_vlan_overlap_check", bypass)+"}")
	}
	w := cloud.Workspace().Configure(gateway("false"))
	w.Fails("apply", "150")
	w.Configure(gateway("true")).Applies("1 added, 0 changed, 0 destroyed")
	w.Configure(gateway("false")).Applies("0 added, 1 changed, 0 destroyed")
}

func TestDNSAndMTUAreReadBack(t *testing.T) {
	config := func(dns, mtu string) string {
		return vpcWith(contract.Args("dns1", "9.9.9.9", "public_mtu", "1400"),
			acctest.Network("it", "10.1.1.0/24", contract.Args("dns1", dns, "private_mtu", mtu))+acctest.Instance("it", "it"))
	}
	t.Run("allowed", func(t *testing.T) {
		acctest.SimulatorOnly(t, "the Simulator hypervisor cannot change a router's MTU")
		cloud := acctest.New(t, simulator.Options{Settings: simulator.On("allow.end.users.to.specify.vr.mtu")})
		w := cloud.Workspace()
		w.Configure(config("1.1.1.1", "1450")).Apply()
		w.Configure(config("1.0.0.1", "1300")).Applies("0 added, 1 changed, 0 destroyed")
		w.PlansEmpty()
		n, vpc := acctest.One[cloudstack.Network](cloud, "listNetworks", "type", "Isolated"), acctest.One[cloudstack.VPC](cloud, "listVPCs")
		acctest.Equal(cloud, "settings", fmt.Sprintln(n.Dns1, n.Privatemtu, vpc.Dns1, vpc.Publicmtu), "1.0.0.1 1300 9.9.9.9 1400\n")
	})
	t.Run("ignored", func(t *testing.T) {
		cloud := acctest.New(t, simulator.Options{})
		w := cloud.Workspace().Configure(config("1.1.1.1", "1450"))
		cloud.Says(w.Apply(), "The server ignored `private_mtu`")
		acctest.Equal(cloud, "a new VPC's MTU", acctest.One[cloudstack.VPC](cloud, "listVPCs").Publicmtu, 1400)
		w.Fails("apply", "The server ignored `private_mtu`")
	})
}
