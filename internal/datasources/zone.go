package datasources

import (
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/datasources/lookup"
	"terraform-provider-cloudstack/internal/service"
	"terraform-provider-cloudstack/internal/service/infrastructure"
)

type zone = cloudstack.Zone

var zones = &lookup.Kind[zone]{
	Name:  "zone",
	Finds: "Finds a zone.",
	Noun:  "zone",
	Search: func(ctx context.Context, c *service.Client, q lookup.Query) ([]*zone, error) {
		return c.Infrastructure.SearchZones(ctx, q.Search)
	},
	// A zone has no date, and 0.6.0 took the last one listed.
	LastWins: true,
	Fields: []lookup.Field[zone]{
		lookup.String("id", "ID of the zone.", func(z *zone) string { return z.Id }),
		lookup.String("name", "Name of the zone.", func(z *zone) string { return z.Name }),
		lookup.String("network_type", "`Basic` or `Advanced`.", func(z *zone) string { return z.Networktype }),
		lookup.String("allocation_state", "`Enabled` or `Disabled`.", func(z *zone) string { return z.Allocationstate }),
		lookup.String("dns1", "The first DNS server for guests.", func(z *zone) string { return z.Dns1 }),
		lookup.String("dns2", "The second DNS server for guests.", func(z *zone) string { return z.Dns2 }),
		lookup.String("internal_dns1", "The first DNS server for system instances.", func(z *zone) string { return z.Internaldns1 }),
		lookup.String("internal_dns2", "The second DNS server for system instances.", func(z *zone) string { return z.Internaldns2 }),
		lookup.String("ip6_dns1", "The first IPv6 DNS server.", func(z *zone) string { return z.Ip6dns1 }),
		lookup.String("ip6_dns2", "The second IPv6 DNS server.", func(z *zone) string { return z.Ip6dns2 }),
		lookup.String("dhcp_provider", "What serves DHCP.", func(z *zone) string { return z.Dhcpprovider }),
		lookup.String("domain", "The DNS domain of the zone's networks.", func(z *zone) string { return z.Domain }),
		lookup.String("domain_id", "The ID of the domain that the zone is dedicated to.", func(z *zone) string { return z.Domainid }),
		lookup.String("guest_cidr_address", "The default CIDR of guest networks.", func(z *zone) string { return z.Guestcidraddress }),
		lookup.Bool("local_storage_enabled", "Whether volumes may use hosts' own disks.", func(z *zone) bool { return z.Localstorageenabled }),
		lookup.Bool("security_group_enabled", "Whether the zone has security groups.", func(z *zone) bool { return z.Securitygroupsenabled }),
		lookup.Bool("is_edge", "Whether it is an edge zone.", infrastructure.IsEdge),
		lookup.Bool("ha_enabled", "Whether high availability works for its hosts.",
			func(z *zone) bool { return infrastructure.HighAvailability.IsOn(z.Resourcedetails) }),
		lookup.Bool("out_of_band_enabled", "Whether out-of-band management works for its hosts.",
			func(z *zone) bool { return infrastructure.OutOfBand.IsOn(z.Resourcedetails) }),
		accessGroups(func(z *zone) string { return z.Storageaccessgroups }),
	},
}
