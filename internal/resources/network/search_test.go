package network_test

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
)

// tenantsEstate makes one object of each type that is listed across its parents, as the tenant, and returns their IDs by type.
func tenantsEstate(cloud *acctest.Cloud) map[string]string {
	o := acctest.Owner{Cloud: cloud.As(simulator.Outsider)}
	front, back := o.Network("front", "10.1.1.1", "255.255.255.0"), o.Network("back", "10.1.2.1", "255.255.255.0")
	instance := o.Instance("web", front)
	vpcID := o.CreateInZone("createVPC", "name", "main", "cidr", "10.0.0.0/16", "vpcofferingid", o.IDOf("listVPCOfferings", simulator.VPCOffering))
	tierID := o.CreateInZone("createNetwork", "name", "tier", "vpcid", vpcID, "gateway", "10.0.1.1", "netmask", "255.255.255.0",
		"networkofferingid", o.IDOf("listNetworkOfferings", simulator.InternalLBNetworkOffering))
	gateway := o.Make("createPrivateGateway", "vpcid", vpcID, "associatednetworkid", back,
		"gateway", "10.9.7.1", "ipaddress", "10.9.7.9", "netmask", "255.255.255.0")
	mapped := o.Make("associateIpAddress", "networkid", front)
	o.Do("enableStaticNat", "ipaddressid", mapped, "virtualmachineid", instance)
	o.Do("addNicToVirtualMachine", "virtualmachineid", instance, "networkid", back)
	nic := acctest.One[api.Named](cloud, "listNics", "virtualmachineid", instance, "networkid", back).ID
	return map[string]string{
		"nic": nic, "static_nat": mapped, "private_gateway": gateway,
		"secondary_ipaddress": o.Make("addIpToNic", "nicid", nic),
		"network_acl":         o.Make("createNetworkACLList", "name", "front", "vpcid", vpcID),
		"static_route":        o.Make("createStaticRoute", "gatewayid", gateway, "cidr", "172.16.0.0/16"),
		"loadbalancer_rule": o.Make("createLoadBalancerRule", "name", "http", "algorithm", "source", "publicport", "80", "privateport", "80",
			"publicipid", o.Make("associateIpAddress", "networkid", front)),
		"loadbalancer": o.Make("createLoadBalancer", "name", "db", "algorithm", "source", "scheme", "Internal", "sourceport", "1", "instanceport", "1",
			"networkid", tierID, "sourceipaddressnetworkid", tierID),
	}
}

func TestATenantsObjectsAreListedAndAdopted(t *testing.T) {
	acctest.TerraformOnly(t, "query command")
	acctest.SimulatorOnly(t, "it needs the simulator's second account")
	cloud := acctest.New(t, simulator.Options{})
	ids := tenantsEstate(cloud)
	cloud.As(simulator.Admin).ServeInProcess()
	tenant := contract.Args("account", simulator.OutsiderAccount, "domain_id", cloud.IDOf("listDomains", "ROOT"))
	certificate, key := acctest.Certificate(t, "www.example.com", acctest.Year)
	uploader := cloud.Workspace()
	uploader.Configure(block("cloudstack_ssl_certificate.it", tenant, contract.Args("name", "www", "certificate", certificate, "private_key", key))).Apply()
	ids["ssl_certificate"] = uploader.Object("cloudstack_ssl_certificate.it").Text("id")

	w := cloud.Workspace().Configure("")
	query := func(scope string, args ...string) string {
		var blocks strings.Builder
		for kind := range ids {
			fmt.Fprintf(&blocks, "list \"cloudstack_%s\" \"all\" {\n provider = cloudstack\n config {\n%s}\n}\n", kind, scope)
		}
		w.Write("main.tfquery.hcl", blocks.String())
		return w.Run("query", args...)
	}
	own, theirs := query(""), query(tenant, "-generate-config-out=generated.tf")
	for _, id := range ids {
		says(t, theirs, id)
		doesNotSay(t, own, id)
	}
	says(t, w.Run("plan"), fmt.Sprint(len(ids), " to import, ", unchanged))
}

func TestARouteHasTags(t *testing.T) {
	cloud := served(t, simulator.User, simulator.Options{}).Needs("4.21")
	w := cloud.Workspace().Configure(vpcWith("", block("cloudstack_static_route.it",
		"vpc_id = cloudstack_vpc.it.id", contract.Args("cidr", "172.16.0.0/16", "nexthop", "10.0.1.5"), `tags = { a = "1" }`)))
	w.Apply()
	w.PlansEmpty()
	acctest.Equal(cloud, "tagged routes", len(acctest.List[api.Named](cloud, "listStaticRoutes", "tags[0].key", "a", "tags[0].value", "1")), 1)
}
