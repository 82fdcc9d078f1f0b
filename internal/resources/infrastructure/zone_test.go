package infrastructure_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

func zone(state string) string {
	return block("zone.west", args("name", "west", "network_type", "Advanced", "dns1", "9.9.9.9", "internal_dns1", "9.9.9.9", "allocation_state", state))
}

var physicalNetwork = block("physical_network.main", `name = "main"`, "zone_id = cloudstack_zone.west.id")

func traffic(kind string, more ...string) string {
	return block("traffic_type."+kind, append(more, "physical_network_id = cloudstack_physical_network.main.id", args("traffic_type", kind))...)
}

func stateOfWest(cloud *acctest.Cloud) string {
	return acctest.One[cloudstack.Zone](cloud, "listZones", "name", "west").Allocationstate
}

func TestAZoneIsEnabledOnceItHasItsTraffic(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	w.Configure(zone("Enabled") + physicalNetwork + traffic("Management")).Apply()
	acctest.Equal(cloud, "state without public traffic", stateOfWest(cloud), "Disabled")

	// The server adds storage traffic when the zone is enabled, which is before ours is made.
	storage := traffic("Storage", `kvm_network_label = "cloudbr2"`, "depends_on = [cloudstack_traffic_type.Public]")
	w.Configure(zone("Enabled") + physicalNetwork + traffic("Management") + traffic("Public") + storage)
	cloud.Says(w.Apply(), "waits for its traffic types")
	acctest.Equal(cloud, "state", stateOfWest(cloud), "Enabled")
	w.PlansEmpty()
}

func TestAZonesStateIsWhatTheServerHolds(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	w.Configure(zone("Disabled")).Apply()
	cloud.Says(w.Configure(zone("Enabled")+physicalNetwork).Apply(), "waits for its traffic types")
	recorded := w.Object("cloudstack_zone.west").Text("allocation_state")
	acctest.Equal(cloud, "the server and state", []string{stateOfWest(cloud), recorded}, []string{"Disabled", "Disabled"})
	cloud.Says(w.Run("plan", "-refresh=false"), `"Disabled" -> "Enabled"`)
}

func TestAZoneThatHasHostsIsNotDisabledForANetwork(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	w.Configure(block("physical_network.more", args("name", "more", "zone_id", cloud.IDOf("listZones", acctest.Zone))))
	w.Fails("apply", "Set the zone's `allocation_state` to `Disabled`")
	acctest.Equal(cloud, "zone updates", slices.Contains(cloud.Changes(), "updateZone"), false)
}

func TestAnotherParentOrNameDestroysNothing(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{Version: "4.18.2.5"})
	config := func(zoneID, name string) string {
		return block("pod.a", args("name", "a", "zone_id", zoneID, "allocation_state", "Enabled", "gateway", "10.20.0.1", "netmask", "255.255.255.0",
			"start_ip", "10.20.0.9")) +
			block("secondary_storage.a", args("name", name, "storage_provider", "NFS", "url", "nfs://10.0.0.1/a"))
	}
	w.Configure(config(in(cloud).zone(), "one")).Legacy().Apply()
	w.Configure(config(cloud.IDOf("listZones", acctest.Zone), "two"))
	cloud.Says(w.Run("plan"), "No changes", "`zone_id` stays", "`name` stays")
}

func TestAPodKeepsToItsOwnSubnet(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	zoneID := in(cloud).zone()
	pod := func(netmask, start, end string) *acctest.Workspace {
		return w.Configure(block("pod.a", args("name", "a", "zone_id", zoneID, "gateway", "10.20.0.5", "netmask", netmask, "start_ip", start, "end_ip", end)))
	}
	pod("255.0.255.0", "10.20.0.9", "").Fails("plan", "is not a netmask")
	pod("255.255.255.0", "10.20.1.9", "").Fails("plan", "outside the gateway's subnet, 10.20.0.0/24")
	pod("255.255.255.0", "10.20.0.9", "10.20.0.8").Fails("plan", "before it starts")
	pod("255.255.255.0", "10.20.0.2", "10.20.0.8").Fails("plan", "10.20.0.5 is inside the range")
	pod("255.255.0.0", "10.20.1.9", "10.20.1.99").Apply()
	// A narrower subnet fits only after the range has moved.
	pod("255.255.255.0", "10.20.0.9", "10.20.0.99").Applies("0 added, 1 changed, 0 destroyed")
	w.Write("main.tf", strings.ReplaceAll(w.Read("main.tf"), "10.20.", "10.30."))
	cloud.Says(w.Run("plan"), "cannot move to another subnet")
	w.Apply("-replace=cloudstack_pod.a")
}

func TestABuiltInProviderIsConfiguredAndOnlyDisabled(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	networkID := in(cloud).physicalNetwork(in(cloud).zone())
	named := func(name string, more ...string) string {
		return block("network_service_provider."+name, append(more, args("name", name, "physical_network_id", networkID, "state", "Enabled"))...)
	}
	router := func() string {
		held := acctest.One[provider](cloud, "listNetworkServiceProviders", "physicalnetworkid", networkID, "name", "VirtualRouter")
		return fmt.Sprint(held.State, held.Servicelist)
	}
	w.Configure(named("VirtualRouter", `service_list = ["Dhcp", "Dns"]`) + named("SecurityGroupProvider", `service_list = ["Dhcp"]`) +
		named("VpcVirtualRouter", `service_list = ["Dhcp", "NetworkACL"]`)).Apply()
	w.PlansEmpty()
	acctest.Equal(cloud, "the router", router(), "Enabled[Dhcp Dns]")
	cloud.Says(w.Destroy(), "will stop serving")
	acctest.Equal(cloud, "the router after the destroy", router(), "Disabled[Dhcp Dns]")

	if _, err := cloud.TryAs(simulator.Admin, "addNetworkServiceProvider", "name", "Netscaler", "physicalnetworkid", networkID); err != nil && acctest.Live() {
		t.Skip("needs the Netscaler plugin for its last step")
	}
	w.Configure(named("Netscaler")).Fails("apply", "import it")
}

func TestDataSourcesAnswerAsThoseOfTheLegacyProvider(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	in(cloud).physicalNetwork(in(cloud).zone())
	var config string
	for _, each := range [][3]string{
		{"pod", simulator.Pod, "id pod_id zone_name start_ip end_ip vlan_id ip_ranges capacity"},
		{"cluster", "^C0", "id cluster_name hypervisor pod_name managed_state url capacity"},
		{"physical_network", "parent", "id zone broadcast_domain_range vlan"},
	} {
		config += fmt.Sprintf("data \"cloudstack_%s\" \"it\" {\nfilter {\n%s}\n}\n", each[0], args("name", "name", "value", each[1]))
		for attribute := range strings.FieldsSeq(each[2]) {
			config += fmt.Sprintf("output \"%[1]s_%[2]s\" { value = data.cloudstack_%[1]s.it.%[2]s }\n", each[0], attribute)
		}
	}
	w.Configure(config).Legacy().Apply()
	w.PlansEmpty()
}

func TestAZoneIsDedicatedAndReleasedInPlace(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	dedicated := func(to string) string {
		return block("domain.a", `name = "a"`) + block("domain.b", `name = "b"`) + strings.Replace(zone("Disabled"), "{", "{\n"+to, 1)
	}
	w.Configure(dedicated("")).Apply()
	for _, domain := range []string{"cloudstack_domain.a", "cloudstack_domain.b"} {
		w.Configure(dedicated("domain_id = " + domain + ".id")).Applies("0 added, 1 changed, 0 destroyed")
		acctest.Equal(cloud, "domain", acctest.One[cloudstack.Zone](cloud, "listZones", "name", "west").Domainid, w.Object(domain).Text("id"))
	}
	w.Configure(dedicated("")).Applies("0 added, 1 changed, 0 destroyed")
	acctest.Equal(cloud, "domain", acctest.One[cloudstack.Zone](cloud, "listZones", "name", "west").Domainid, "")
	w.PlansEmpty()
}

func TestAZoneWithInstancesKeepsItsManagementTraffic(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	w.Configure(zone("Disabled") + physicalNetwork + traffic("Management")).Apply()
	emptied := cloud.Inject(simulator.Fault{Match: simulator.Command("listVirtualMachines"), Handler: func(reply http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(reply, `{"listvirtualmachinesresponse":{"count":1,"virtualmachine":[{"id":"3f0c7a52-8d1e-4b7a-9a55-0c2d6f1e9b44"}]}}`)
	}})
	cloud.ResetCalls()
	w.Configure(zone("Disabled")+physicalNetwork).Fails("apply", "the zone has instances, whose routers and system VMs need its Management traffic")
	acctest.Equal(cloud, "changes", cloud.Changes(), nil)
	emptied()
	w.Applies("0 added, 0 changed, 1 destroyed")
}
