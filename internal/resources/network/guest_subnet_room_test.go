package network_test

import (
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/live"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

func TestAGuestSubnetIsNotReplacedByOneThatHasNoRoom(t *testing.T) {
	cloud := served(t, simulator.Admin, simulator.Options{}).Needs("4.20")
	const inParent = "parent_id = cloudstack_zone_ipv4_subnet.it.id"
	base := block("cloudstack_zone.it", contract.Args("name", live.NewPrefix()+"zone", "network_type", "Advanced",
		"dns1", "9.9.9.9", "internal_dns1", "9.9.9.9")) +
		block("cloudstack_zone_ipv4_subnet.it", "zone_id = cloudstack_zone.it.id", `subnet = "10.235.0.0/22"`) +
		block("cloudstack_guest_ipv4_subnet.second", inParent, `subnet = "10.235.1.0/26"`) +
		block("cloudstack_guest_ipv4_subnet.third", inParent, `subnet = "10.235.2.0/23"`)
	sized := func(size string) string {
		return base + block("cloudstack_guest_ipv4_subnet.it", inParent, "cidr_size = "+size,
			"depends_on = [cloudstack_guest_ipv4_subnet.second,"+
				" cloudstack_guest_ipv4_subnet.third]")
	}
	w := cloud.Workspace().Configure(base + block("cloudstack_guest_ipv4_subnet.it", inParent, `subnet = "10.235.0.0/25"`))
	w.Apply()
	w.Configure(sized("23")).Fails("plan", "10.235.0.0/22 has no room for a /23")
	// The only /24 is the one that the old subnet frees.
	w.Configure(sized("24")).Applies("1 added, 0 changed, 1 destroyed")
	acctest.Equal(cloud, "the subnet", w.Object("cloudstack_guest_ipv4_subnet.it").Text("subnet"), "10.235.0.0/24")
	w.Destroy()
}
