package infrastructure_test

import (
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

func TestARemovedArgumentGoesBackToItsDefault(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	const inZone = "zone_id = cloudstack_zone.west.id"
	config := func(ofZone, ofPod, ofNetwork string) string {
		return block("zone.west", args("name", "west", "network_type", "Advanced", "dns1", "9.9.9.9", "internal_dns1", "9.9.9.9"), ofZone) +
			block("pod.a", inZone, args("name", "a", "gateway", "10.20.0.1", "netmask", "255.255.254.0", "start_ip", "10.20.0.9"), ofPod) +
			block("physical_network.main", inZone, args("name", "main"), ofNetwork)
	}
	cidr := args("guest_cidr_address", "10.1.1.0/24")
	w.Configure(config(cidr+args("dns2", "8.8.8.8", "local_storage_enabled", "true"),
		args("end_ip", "10.20.0.99", "allocation_state", "Disabled"), args("tags", "guest", "state", "Enabled"))).Apply()
	w.Configure(config("", "", "")).Fails("plan", "`guest_cidr_address` cannot be removed")
	w.Configure(config("lifecycle { ignore_changes = [guest_cidr_address] }", "", "")).Applies("0 added, 3 changed, 0 destroyed")
	w.PlansEmpty()

	west := acctest.One[cloudstack.Zone](cloud, "listZones", "name", "west")
	pod := acctest.One[cloudstack.Pod](cloud, "listPods", "zoneid", west.Id)
	network := acctest.One[cloudstack.PhysicalNetwork](cloud, "listPhysicalNetworks", "zoneid", west.Id)
	acctest.Equal(cloud, "local storage", west.Localstorageenabled, false)
	acctest.Equal(cloud, "the rest", []string{west.Dns2, pod.Endip[0], pod.Allocationstate, network.Tags, network.State},
		[]string{"", "10.20.1.254", "Enabled", "", "Disabled"})
}
