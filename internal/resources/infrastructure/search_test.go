package infrastructure_test

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

func TestAQueryFindsAllThatAZoneIsBuiltOf(t *testing.T) {
	acctest.TerraformOnly(t, "query command")
	cloud, w := withHardware(t)
	const onNetwork = "physical_network_id = cloudstack_physical_network.main.id"
	w.Configure(wholeZone() +
		block("network_service_provider.a", onNetwork, args("name", "VirtualRouter")) +
		block("network_service_provider_state.a", onNetwork, args("name", "InternalLbVm", "enabled", "true")) +
		block("storage_network_ip_range.a", "pod_id = cloudstack_pod.a.id",
			args("gateway", "10.21.0.1", "netmask", "255.255.255.0", "start_ip", "10.21.0.10"))).Apply()
	addresses := strings.Fields(`pod.a cluster.a host.a physical_network.main traffic_type.Public network_service_provider.a
		network_service_provider_state.a vlan_ip_range.a storage_network_ip_range.a storage_pool.a secondary_storage.a`)
	query := func(zone, more string) string {
		for _, address := range addresses {
			kind, _, _ := strings.Cut(address, ".")
			more += fmt.Sprintf("list \"cloudstack_%s\" \"all\" {\nprovider = cloudstack\ninclude_resource = true\nconfig { zone = %q }\n}\n", kind, zone)
		}
		asking := cloud.Workspace().Configure("")
		asking.Write("main.tfquery.hcl", more)
		return asking.Run("query")
	}
	here, elsewhere := query("west", `list "cloudstack_zone" "all" { provider = cloudstack }`+"\n"), query(simulator.BasicZone, "")
	for _, address := range append(addresses, "zone.west") {
		id := w.Object("cloudstack_" + address).Text("id")
		acctest.Equal(cloud, address+" in its zone and in another", []bool{strings.Contains(here, id), strings.Contains(elsewhere, id)}, []bool{true, false})
	}
	dropCopies(cloud, w.Object("cloudstack_zone.west").Text("id"))
}
