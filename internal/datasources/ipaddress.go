package datasources

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/datasources/lookup"
	"terraform-provider-cloudstack/internal/service"
	"terraform-provider-cloudstack/internal/service/network"
)

type address = cloudstack.PublicIpAddress

var addresses = &lookup.Kind[address]{
	Name:  "ipaddress",
	Finds: "Finds a public IP address that has been acquired.",
	Noun:  "public IP address",
	Search: func(ctx context.Context, c *service.Client, q lookup.Query) ([]*address, error) {
		return c.Networks.SearchPublicIPs(ctx, q.Search)
	},
	Created:    func(a *address) string { return a.Allocated },
	NameField:  "ip_address",
	OwnFilters: []lookup.Filter[address]{{Name: "tags", Texts: addressTags}},
	Fields: []lookup.Field[address]{
		lookup.String("id", "ID of the address.", func(a *address) string { return a.Id }),
		lookup.String("ip_address", "The address.", func(a *address) string { return a.Ipaddress }),
		lookup.String("network_id", "The ID of the public network that the address comes from. See `associated_network_id`.",
			func(a *address) string { return a.Networkid }),
		lookup.String("associated_network_id", "The ID of the guest network that it serves, which the resource calls `network_id`.",
			func(a *address) string { return a.Associatednetworkid }),
		lookup.String("vpc_id", "The ID of the VPC that it serves.", func(a *address) string { return a.Vpcid }),
		lookup.String("virtual_machine_id", "The ID of the instance that static NAT maps it to.", func(a *address) string { return a.Virtualmachineid }),
		lookup.Bool("is_portable", "Whether it can move between zones.", func(a *address) bool { return a.Isportable }),
		lookup.Bool("is_source_nat", "Whether outgoing traffic comes from it.", func(a *address) bool { return a.Issourcenat }),
		lookup.Bool("is_static_nat", "Whether it is mapped to one instance.", func(a *address) bool { return a.Isstaticnat }),
		lookup.String("allocated_at", "When it was acquired, in UTC.", network.AllocatedAt),
		lookup.String("zone_name", "The same as `zone`, but always a name.", func(a *address) string { return a.Zonename }),
		lookup.String("zone", "The name of the zone.", func(a *address) string { return a.Zonename }),
		lookup.String("zone_id", "The ID of the zone.", func(a *address) string { return a.Zoneid }),
		lookup.String("project", "The name of the owning project.", func(a *address) string { return a.Project }),
		lookup.String("project_id", "The ID of the owning project.", func(a *address) string { return a.Projectid }),
		lookup.String("account", "The owning account.", func(a *address) string { return a.Account }),
		lookup.Tags("tags", func(a *address) []cloudstack.Tags { return a.Tags }),
		lookup.Tags("tags_all", func(a *address) []cloudstack.Tags { return a.Tags }),
	},
}

// addressTags adds to key=value the text that 0.6.0 matched, for this type alone:
// all the tags' fields, as Go prints a list of maps.
func addressTags(a *address) []string {
	var printed []map[string]string
	if encoded, err := json.Marshal(a.Tags); err != nil || json.Unmarshal(encoded, &printed) != nil {
		return nil
	}
	return append(lookup.Map(a.Tags, func(tag cloudstack.Tags) string { return tag.Key + "=" + tag.Value }), fmt.Sprint(printed))
}
