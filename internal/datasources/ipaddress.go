package datasources

import (
	"encoding/json"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/datasource"

	"terraform-provider-cloudstack/internal/service"
)

// NewIPAddress returns the cloudstack_ipaddress data source.
func NewIPAddress() datasource.DataSource {
	return newSingle("ipaddress", addresses, "Finds a public address that has been acquired.")
}

type address = cloudstack.PublicIpAddress

var addresses = &kind[address]{
	noun:       "public address",
	search:     plainly((*service.Client).SearchAddresses),
	created:    func(a *address) string { return a.Allocated },
	nameField:  "ip_address",
	ownFilters: []filterable[address]{{"tags", addressTags}},
	fields: []field[address]{
		text("id", "The ID.", func(a *address) string { return a.Id }),
		text("ip_address", "The address.", func(a *address) string { return a.Ipaddress }),
		text("network_id", "The ID of the public network that the address comes from. See `associated_network_id`.",
			func(a *address) string { return a.Networkid }),
		text("associated_network_id", "The ID of the guest network that it serves, which the resource calls `network_id`.",
			func(a *address) string { return a.Associatednetworkid }),
		text("vpc_id", "The ID of the VPC that it serves.", func(a *address) string { return a.Vpcid }),
		text("virtual_machine_id", "The ID of the machine that static NAT maps it to.", func(a *address) string { return a.Virtualmachineid }),
		flag("is_portable", "Whether it can move between zones.", func(a *address) bool { return a.Isportable }),
		flag("is_source_nat", "Whether outgoing traffic comes from it.", func(a *address) bool { return a.Issourcenat }),
		flag("is_static_nat", "Whether it is mapped to one machine.", func(a *address) bool { return a.Isstaticnat }),
		text("allocated_at", "When it was acquired, in UTC.", service.AllocatedAt),
		text("zone_name", "The same as `zone`, but always a name.", func(a *address) string { return a.Zonename }),
		text("zone", "The name of the zone.", func(a *address) string { return a.Zonename }),
		text("zone_id", "The ID of the zone.", func(a *address) string { return a.Zoneid }),
		text("project", "The name of the owning project.", func(a *address) string { return a.Project }),
		text("project_id", "The ID of the owning project.", func(a *address) string { return a.Projectid }),
		text("account", "The owning account.", func(a *address) string { return a.Account }),
		tags("tags", func(a *address) []cloudstack.Tags { return a.Tags }),
		tags("tags_all", func(a *address) []cloudstack.Tags { return a.Tags }),
	},
}

// addressTags adds to key=value the text that 0.6.0 matched, for this type alone:
// all the tags' fields, as Go prints a list of maps.
func addressTags(a *address) []string {
	var printed []map[string]string
	if encoded, err := json.Marshal(a.Tags); err != nil || json.Unmarshal(encoded, &printed) != nil {
		return nil
	}
	return append(each(a.Tags, func(tag cloudstack.Tags) string { return tag.Key + "=" + tag.Value }), fmt.Sprint(printed))
}
