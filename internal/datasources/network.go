package datasources

import (
	"context"
	"strconv"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/datasource"

	"terraform-provider-cloudstack/internal/service"
)

// NewNetwork returns the cloudstack_network data source.
func NewNetwork() datasource.DataSource {
	return newSingle("network", networks, "Finds a network, which may be a shared one that the account or project can use.")
}

// NewNetworks returns the cloudstack_networks data source.
func NewNetworks() datasource.DataSource {
	return newPlural("networks", networks, "Lists networks, including the shared ones that the account or project can use.")
}

type network struct {
	*cloudstack.Network
	sourceNAT address
}

var networks = &kind[network]{
	noun:     "network",
	search:   searchNetworks,
	complete: completeNetworks,
	created:  func(n *network) string { return n.Created },
	fields: []field[network]{
		text("id", "The ID.", func(n *network) string { return n.Id }),
		text("name", "The name.", func(n *network) string { return n.Name }),
		text("display_text", "The description.", func(n *network) string { return n.Displaytext }),
		text("type", "`Isolated`, `Shared` or `L2`.", func(n *network) string { return n.Type }),
		text("state", "The state, such as `Allocated` or `Implemented`.", func(n *network) string { return n.State }),
		text("cidr", "The IPv4 range.", func(n *network) string { return n.Cidr }),
		text("gateway", "The IPv4 gateway.", func(n *network) string { return n.Gateway }),
		text("netmask", "The IPv4 netmask.", func(n *network) string { return n.Netmask }),
		text("ip6cidr", "The IPv6 prefix.", func(n *network) string { return n.Ip6cidr }),
		text("ip6gateway", "The IPv6 gateway.", func(n *network) string { return n.Ip6gateway }),
		text("dns1", "The first DNS server.", func(n *network) string { return n.Dns1 }),
		text("dns2", "The second DNS server.", func(n *network) string { return n.Dns2 }),
		text("network_domain", "The DNS domain of its machines.", func(n *network) string { return n.Networkdomain }),
		text("network_offering", "The name of the network offering.", func(n *network) string { return n.Networkofferingname }),
		text("network_offering_id", "The ID of the network offering.", func(n *network) string { return n.Networkofferingid }),
		number("vlan", "The VLAN's number, or 0 if it has none or the server does not say.", vlanNumber),
		text("vpc_id", "The ID of the VPC that it is a tier of.", func(n *network) string { return n.Vpcid }),
		text("acl_id", "The ID of the tier's ACL.", func(n *network) string { return n.Aclid }),
		flag("source_nat_ip", "Whether it has a source NAT address of its own.", func(n *network) bool { return n.sourceNAT.Id != "" }).completed(),
		text("source_nat_ip_address", "The public address that outgoing traffic comes from.",
			func(n *network) string { return n.sourceNAT.Ipaddress }).completed(),
		text("source_nat_ip_id", "The ID of that address.", func(n *network) string { return n.sourceNAT.Id }).completed(),
		text("created", "When it was created.", func(n *network) string { return n.Created }),
		text("zone", "The name of the zone.", func(n *network) string { return n.Zonename }),
		text("zone_id", "The ID of the zone.", func(n *network) string { return n.Zoneid }),
		text("project", "The name of the owning project.", func(n *network) string { return n.Project }),
		text("project_id", "The ID of the owning project.", func(n *network) string { return n.Projectid }),
		text("account", "The owning account.", func(n *network) string { return n.Account }),
		tags("tags", func(n *network) []cloudstack.Tags { return n.Tags }),
		tags("tags_all", func(n *network) []cloudstack.Tags { return n.Tags }),
	},
}

func searchNetworks(ctx context.Context, c *service.Client, q query) ([]*network, error) {
	found, err := c.SearchNetworks(ctx, q.Search)
	return each(found, func(listed *cloudstack.Network) *network { return &network{Network: listed} }), err
}

func completeNetworks(ctx context.Context, c *service.Client, chosen []*network) error {
	found, err := c.SourceNATOfNetworks(ctx, parents(chosen, func(n *network) (string, string) { return n.Projectid, n.Id }))
	for _, n := range chosen {
		n.sourceNAT = found[n.Id]
	}
	return err
}

func vlanNumber(n *network) int {
	vlan, _ := strconv.Atoi(n.Vlan)
	return vlan
}
