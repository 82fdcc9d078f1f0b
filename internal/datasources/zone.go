package datasources

import (
	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/datasource"

	"terraform-provider-cloudstack/internal/service"
)

// NewZone returns the cloudstack_zone data source.
func NewZone() datasource.DataSource {
	return newSingle("zone", zones, "Finds a zone.")
}

type zone = cloudstack.Zone

var zones = &kind[zone]{
	noun:   "zone",
	search: plainly((*service.Client).SearchZones),
	// A zone has no date, and 0.6.0 took the last one listed.
	lastWins: true,
	fields: []field[zone]{
		text("id", "The ID.", func(z *zone) string { return z.Id }),
		text("name", "The name.", func(z *zone) string { return z.Name }),
		text("network_type", "`Basic` or `Advanced`.", func(z *zone) string { return z.Networktype }),
		text("allocation_state", "`Enabled` or `Disabled`.", func(z *zone) string { return z.Allocationstate }),
		text("dns1", "The first DNS server for guests.", func(z *zone) string { return z.Dns1 }),
		text("dns2", "The second DNS server for guests.", func(z *zone) string { return z.Dns2 }),
		text("internal_dns1", "The first DNS server for system machines.", func(z *zone) string { return z.Internaldns1 }),
		text("internal_dns2", "The second DNS server for system machines.", func(z *zone) string { return z.Internaldns2 }),
		text("ip6_dns1", "The first IPv6 DNS server.", func(z *zone) string { return z.Ip6dns1 }),
		text("ip6_dns2", "The second IPv6 DNS server.", func(z *zone) string { return z.Ip6dns2 }),
		text("dhcp_provider", "What serves DHCP.", func(z *zone) string { return z.Dhcpprovider }),
		text("domain", "The DNS domain of the zone's networks.", func(z *zone) string { return z.Domain }),
		text("domain_id", "The ID of the domain that the zone is dedicated to.", func(z *zone) string { return z.Domainid }),
		text("guest_cidr_address", "The default CIDR of guest networks.", func(z *zone) string { return z.Guestcidraddress }),
		flag("local_storage_enabled", "Whether volumes may use hosts' own disks.", func(z *zone) bool { return z.Localstorageenabled }),
		flag("security_group_enabled", "Whether the zone has security groups.", func(z *zone) bool { return z.Securitygroupsenabled }),
	},
}
