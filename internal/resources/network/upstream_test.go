package network_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/live"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
)

const (
	zoneSubnet  = "cloudstack_zone_ipv4_subnet.it"
	guestSubnet = "cloudstack_guest_ipv4_subnet.it"
	asnRange    = "cloudstack_asn_range.it"
	bgpPeer     = "cloudstack_bgp_peer.it"
)

// operated returns a cloud for a test that adds to the zone, and the argument that names that zone.
// The test is alone, since any network of the zone may draw on what it adds.
func operated(t *testing.T) (cloud *acctest.Cloud, w *acctest.Workspace, inZoneID string) {
	t.Helper()
	cloud = servedAlone(t, simulator.Admin).Needs("4.20")
	return cloud, cloud.Workspace(), contract.Args("zone_id", cloud.IDOf("listZones", simulator.Zone))
}

// dynamicOfferings makes one for networks and one for VPCs, and returns their IDs.
func dynamicOfferings(t *testing.T, cloud *acctest.Cloud, more ...string) (forNetworks, forVPCs string) {
	t.Helper()
	offering := func(kind string, params []string) string {
		id := cloud.Make("create"+kind, append(params, more...)...)
		t.Cleanup(func() { _, _ = cloud.TryAs(simulator.Admin, "delete"+kind, "id", id) })
		return id
	}
	name := live.NewPrefix() + "dynamic"
	return offering("NetworkOffering", routedOfferingParams(name, "VirtualRouter", routedNetworkServices, forIsolatedGuests...)),
		offering("VPCOffering", routedOfferingParams(name, "VpcVirtualRouter", routedVPCServices))
}

func TestDynamicRoutingFromTheZoneUp(t *testing.T) {
	acctest.SimulatorOnly(t, "the Simulator hypervisor cannot start a router that has BGP peers")
	cloud, w, zone := operated(t)
	forNetworks, forVPCs := dynamicOfferings(t, cloud)
	config := func(lastNumber, peerZone, peers string) string {
		const after = "depends_on = [" + asnRange + ", " + guestSubnet + "]"
		return block(zoneSubnet, zone, `subnet = "10.230.0.0/16"`) +
			block(guestSubnet, "parent_id = "+zoneSubnet+".id", `subnet = "10.230.7.0/26"`) +
			block(asnRange, zone, "start_asn = 4200000200", "end_asn = "+lastNumber) +
			block(bgpPeer, peerZone, contract.Args("as_number", "64510", "ip_address", "192.0.2.10")) +
			networkBlock("lan", forNetworks, "cidr = "+guestSubnet+".subnet", peers, after) + acctest.Instance("web", "lan") +
			block(vpc, inZone, contract.Args("name", "main", "vpc_offering", forVPCs), "cidr_size = 24", peers, after)
	}
	const named = "bgp_peer_ids = [" + bgpPeer + ".id]"
	w.Configure(config("4200000201", zone, named)).Apply()
	w.Applies("0 added, 0 changed, 0 destroyed")
	numbers := []string{w.Object(lan).Text("as_number"), w.Object(vpc).Text("as_number")}
	slices.Sort(numbers)
	acctest.Equal(cloud, "AS numbers", numbers, []string{"4200000200", "4200000201"})
	acctest.Equal(cloud, "the subnet's user", w.Object(guestSubnet).Text("network_id"), w.Object(lan).Text("id"))
	router := acctest.One[publicIP](cloud, "listPublicIpAddresses", "associatednetworkid", w.Object(lan).Text("id")).Ipaddress
	acctest.Equal(cloud, "route", w.Object(lan).Text("ip4_routes.0.subnet")+" via "+w.Object(lan).Text("ip4_routes.0.gateway"), "10.230.7.0/26 via "+router)

	says(t, w.Configure(config("4200000209", zone, named)).Run("plan"), `is in use, and will be replaced ... network "lan" (AS 42`)
	says(t, w.Configure(config("4200000201", "zone_id = terraform_data.later.output", named)+block("terraform_data.later", "input = timestamp()")).Run("plan"),
		`is in use, and will be replaced ... network "lan" ... VPC "main"`)

	// The subnet goes with its network, and the next network makes it anew.
	w.Configure(config("4200000201", zone, named)).Apply("-replace=" + lan)
	w.Applies("0 added, 0 changed, 0 destroyed")
	acctest.Equal(cloud, "the subnet's next user", w.Object(guestSubnet).Text("network_id"), w.Object(lan).Text("id"))

	w.Configure(config("4200000201", zone, "")).Applies("0 added, 2 changed, 0 destroyed")
	acctest.Equal(cloud, "peers", len(acctest.One[cloudstack.Network](cloud, "listNetworks", "id", w.Object(lan).Text("id")).Bgppeers), 0)
	w.Destroy()
}

func TestAZoneSubnetKeepsWhatIsSetAsideInIt(t *testing.T) {
	cloud, w, zone := operated(t)
	w.Configure(block(zoneSubnet, zone, `subnet = "10.231.0.0/16"`)).Apply()
	cloud.Do("createIpv4SubnetForGuestNetwork", "parentid", w.Object(zoneSubnet).Text("id"), "subnet", "10.231.4.0/24")
	w.Fails("destroy", "would also erase guest subnet 10.231.4.0/24")

	config := func(whole, part string) string {
		return block(zoneSubnet, zone, contract.Args("subnet", whole), "force_destroy = true") +
			block(guestSubnet, "parent_id = "+zoneSubnet+".id", contract.Args("subnet", part))
	}
	w.Configure(config("10.231.0.0/20", "10.231.5.0/24")).Apply()
	w.Configure(config("10.231.0.0/20", "10.231.4.0/23")).Fails("plan", "conflicts with 10.231.4.0/24")
	w.Configure(config("10.231.0.0/20", "10.231.99.0/24")).Fails("plan", "is outside its parent, 10.231.0.0/20")
	w.Configure(config("10.231.0.0/16", "10.231.99.0/24")).Applies("1 added, 1 changed, 1 destroyed")
	w.Destroy()
}

func TestAReplacementMustFitBesideItsNeighbours(t *testing.T) {
	_, w, zone := operated(t)
	config := func(prefix, lastNumber string) string {
		return block("cloudstack_ipv6_prefix.it", zone, contract.Args("prefix", prefix)) +
			block("cloudstack_ipv6_prefix.next", zone, `prefix = "2001:db8:a1::/56"`) +
			block(asnRange, zone, "start_asn = 4200000300", "end_asn = "+lastNumber) +
			block("cloudstack_asn_range.next", zone, "start_asn = 4200000305", "end_asn = 4200000306")
	}
	w.Configure(config("2001:db8:a0::/56", "4200000301")).Apply()
	w.Configure(config("2001:db8:a0::/47", "4200000305")).Fails("plan", "conflicts with 2001:db8:a1::/56", "conflicts with the range 4200000305-4200000306")
	w.Configure(config("2001:db8:a0::/80", "4200000299")).Fails("plan", "is too small", "comes before `start_asn`")
	w.Configure(config("2001:db8:a0::/56", "4200000301")).Destroy()
	w.Configure(block(asnRange, zone, "start_asn = 4200000000", "end_asn = 4294967294")).Fails("plan", "the server would stall")
	says(t, w.Configure(block("cloudstack_ipv6_prefix.it", zone, `prefix = "2001:db8::/32"`)).Run("plan"), "will slow the server down")
}

func TestADualStackNetworkHoldsItsPrefix(t *testing.T) {
	acctest.SimulatorOnly(t, "a stock zone has no public IPv6 range")
	cloud, w, zone := operated(t)
	cloud.Do("deleteGuestNetworkIpv6Prefix", "id", acctest.One[api.Named](cloud, "listGuestNetworkIpv6Prefixes").ID)
	config := func(prefix string) string {
		return block("cloudstack_ipv6_prefix.it", zone, contract.Args("prefix", prefix)) + acctest.Instance("web", "lan") +
			networkBlock("lan", simulator.DualStackNetworkOffering, "depends_on = [cloudstack_ipv6_prefix.it]") + `
data "cloudstack_network" "lan" { id = cloudstack_network.lan.id }`
	}
	w.Configure(config("2001:db8:b0::/64")).Apply()
	w.Applies("0 added, 0 changed, 0 destroyed")
	for _, address := range []string{lan, "data." + lan} {
		acctest.Equal(cloud, "the route of "+address, w.Object(address).Text("ip6_routes.0.subnet"), "2001:db8:b0::/64")
	}
	w.Configure(config("2001:db8:b1::/64")).Fails("apply", "It is used by 1 of the zone's networks", "Prefix subnets are in use")
}

func TestAnASNumberMustBeFree(t *testing.T) {
	acctest.SimulatorOnly(t, needsNSX)
	cloud, w, zone := operated(t)
	naming, _ := dynamicOfferings(t, cloud, "provider", "NSX", "specifyasnumber", "true")
	routed := func(name, cidr, number string) string {
		return networkBlock(name, naming, contract.Args("cidr", cidr), "as_number = "+number)
	}
	numbers := block(asnRange, zone, "start_asn = 64600", "end_asn = 64609")
	w.Configure(numbers).Apply()
	w.Configure(numbers+routed("lan", "10.1.1.0/24", "null")).Fails("plan", "so it needs `as_number`")
	w.Configure(numbers + routed("lan", "10.1.1.0/24", "64605")).Apply()
	acctest.Equal(cloud, "number", acctest.One[cloudstack.Network](cloud, "listNetworks", "keyword", "lan").Asnumber, 64605)
	w.Configure(numbers+routed("lan", "10.1.1.0/24", "64700")).Fails("plan", "AS number 64700 is in use, or in none")
	w.Configure(numbers+routed("lan", "10.1.1.0/24", "64605")+routed("twin", "10.1.2.0/24", "64605")).Fails("apply", "AS number 64605 is in use")
}

func TestANetworkIsRefusedWhatItsOfferingOrItsCallerCannotHave(t *testing.T) {
	cloud := served(t, simulator.User, simulator.Options{}).Needs("4.20")
	const someID = `"6f1c2b7e-3d4a-4c58-9e0b-8a7d5c3f2e19"`
	var config strings.Builder
	refusals := map[string]string{
		"as_number = 64600":                   "lacks `specify_as_number`",
		"bgp_peer_ids = [" + someID + "]":     "has no dynamic routing",
		"physical_network_id = " + someID:     "take no `physical_network_id`",
		"associated_network_id = " + someID:   "take no `associated_network_id`",
		"shared_domain_id = " + someID:        "take no `shared_domain_id`",
		"subdomain_access = true":             "needs `shared_domain_id`",
		"isolated_pvlan = 5":                  "cannot be private VLANs",
		"hide_ip_address_usage = true":        "only a root administrator may change",
		`source_nat_ip_address = "192.0.2.1"`: "needs `source_nat_ip = true`",
	}
	for i, argument := range slices.Sorted(maps.Keys(refusals)) {
		config.WriteString(networkBlock(fmt.Sprint("n", i), simulator.IsolatedNetworkOffering, argument))
	}
	cloud.Workspace().Configure(config.String()).Fails("plan", append(slices.Collect(maps.Values(refusals)), "only a root administrator may choose the BGP")...)
}

func TestASharedNetworkOnAPrivateVLANOfOneDomain(t *testing.T) {
	cloud := served(t, simulator.Admin, simulator.Options{})
	domain := cloud.Make("createDomain", "name", live.NewPrefix()+"lab")
	defer cloud.Do("deleteDomain", "id", domain)
	zoneID := cloud.IDOf("listZones", simulator.Zone)
	if !acctest.Live() {
		// The simulator's zone has none, and takes one only while it is disabled. A root administrator can still use it then.
		cloud.Do("updateZone", "id", zoneID, "allocationstate", "Disabled")
		cloud.Do("createPhysicalNetwork", "zoneid", zoneID, "name", "guests")
	}
	physical := acctest.One[api.Named](cloud, "listPhysicalNetworks", "zoneid", zoneID).ID
	config := func(hidden string) string {
		return networkBlock("lan", simulator.SharedNetworkOffering, contract.Args("cidr", "10.232.0.0/24", "vlan", "3031", "isolated_pvlan", "3032",
			"isolated_pvlan_type", "community", "physical_network_id", physical, "shared_domain_id", domain, "subdomain_access", "false"), hidden)
	}
	w := cloud.Workspace().Configure(config("hide_ip_address_usage = true"))
	doesNotSay(t, w.Apply(), "ignored")
	w.PlansEmpty()
	held := func() string {
		n := acctest.One[cloudstack.Network](cloud, "listNetworks", "id", w.Object(lan).Text("id"), "listall", "true")
		return fmt.Sprintln(n.Broadcastdomaintype, n.Domainid == domain, n.Subdomainaccess, n.Details["hideIpAddressUsage"] == "true")
	}
	acctest.Equal(cloud, "the network", held(), "Pvlan true false true\n")
	w.Configure(config("")).Applies("0 added, 1 changed, 0 destroyed")
	acctest.Equal(cloud, "the network that shows its usage", held(), "Pvlan true false false\n")
	w.Destroy()
}
