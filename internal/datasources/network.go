package datasources

import (
	"context"
	"strconv"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/datasources/lookup"
	"terraform-provider-cloudstack/internal/service"
	"terraform-provider-cloudstack/internal/service/network"
)

const otherAccounts = " An administrator reaches other accounts' networks by ID, or with a filter on `account`."

type foundNetwork struct {
	*cloudstack.Network
	sourceNAT address
}

var networks = &lookup.Kind[foundNetwork]{
	Name:     "network",
	Finds:    "Finds a network, which may be a shared one that the account or project can use." + otherAccounts,
	Lists:    "Lists networks, including the shared ones that the account or project can use." + otherAccounts,
	Spelt:    true,
	Noun:     "network",
	Search:   searchNetworks,
	Complete: completeNetworks,
	Created:  func(n *foundNetwork) string { return n.Created },
	Fields: append(upstreamFields(func(n *foundNetwork) network.Routing { return network.RoutingOfNetwork(n.Network) }),
		lookup.String("id", "ID of the network.", func(n *foundNetwork) string { return n.Id }),
		lookup.String("name", "Name of the network.", func(n *foundNetwork) string { return n.Name }),
		lookup.String("display_text", "Description of the network.", func(n *foundNetwork) string { return n.Displaytext }),
		lookup.String("type", "`Isolated`, `Shared` or `L2`.", func(n *foundNetwork) string { return n.Type }),
		lookup.String("state", "The state, such as `Allocated` or `Implemented`.", func(n *foundNetwork) string { return n.State }),
		lookup.String("cidr", "The IPv4 subnet, including any part that is reserved.", func(n *foundNetwork) string { return network.NetworkCIDR(n.Network) }),
		lookup.String("gateway", "The IPv4 gateway.", func(n *foundNetwork) string { return n.Gateway }),
		lookup.String("netmask", "The IPv4 netmask.", func(n *foundNetwork) string { return n.Netmask }),
		lookup.String("ip6cidr", "The IPv6 prefix.", func(n *foundNetwork) string { return n.Ip6cidr }),
		lookup.String("ip6gateway", "The IPv6 gateway.", func(n *foundNetwork) string { return n.Ip6gateway }),
		lookup.String("dns1", "The first DNS server.", func(n *foundNetwork) string { return n.Dns1 }),
		lookup.String("dns2", "The second DNS server.", func(n *foundNetwork) string { return n.Dns2 }),
		lookup.String("network_domain", "The DNS domain of its instances.", func(n *foundNetwork) string { return n.Networkdomain }),
		lookup.String("network_offering", "The name of the network offering.", func(n *foundNetwork) string { return n.Networkofferingname }),
		lookup.String("network_offering_id", "The ID of the network offering.", func(n *foundNetwork) string { return n.Networkofferingid }),
		lookup.String("egress_default_policy", "`allow` or `deny`, for an isolated network outside a VPC.",
			func(n *foundNetwork) string { return network.EgressPolicy(n.Network) }),
		lookup.Int64("vlan", "The VLAN's number, or 0 if it has none or the server does not say.", vlanNumber),
		lookup.String("vpc_id", "The ID of the VPC that it is a tier of.", func(n *foundNetwork) string { return n.Vpcid }),
		lookup.String("acl_id", "The ID of the tier's ACL.", func(n *foundNetwork) string { return n.Aclid }),
		lookup.Bool("source_nat_ip", "Whether it has a source NAT address of its own that the caller may see.",
			func(n *foundNetwork) bool { return n.sourceNAT.Id != "" }).NotFilterable(),
		lookup.String("source_nat_ip_address", "The public IP address that outgoing traffic comes from.",
			func(n *foundNetwork) string { return n.sourceNAT.Ipaddress }).NotFilterable(),
		lookup.String("source_nat_ip_id", "The ID of that address.", func(n *foundNetwork) string { return n.sourceNAT.Id }).NotFilterable(),
		lookup.Bool("restart_required", "Whether the server has marked it as needing a restart.", func(n *foundNetwork) bool { return n.Restartrequired }),
		lookup.String("created", "When it was created.", func(n *foundNetwork) string { return n.Created }),
		lookup.String("zone", "The name of the zone.", func(n *foundNetwork) string { return n.Zonename }),
		lookup.String("zone_id", "The ID of the zone.", func(n *foundNetwork) string { return n.Zoneid }),
		lookup.String("project", "The name of the owning project.", func(n *foundNetwork) string { return n.Project }),
		lookup.String("project_id", "The ID of the owning project.", func(n *foundNetwork) string { return n.Projectid }),
		lookup.String("account", "The owning account.", func(n *foundNetwork) string { return n.Account }),
		lookup.Tags("tags", func(n *foundNetwork) []cloudstack.Tags { return n.Tags }),
		lookup.Tags("tags_all", func(n *foundNetwork) []cloudstack.Tags { return n.Tags }),
	),
}

func searchNetworks(ctx context.Context, c *service.Client, q lookup.Query) ([]*foundNetwork, error) {
	q.AllAccounts = q.AllAccounts || q.FiltersOn("id", "account")
	found, err := c.Networks.SearchNetworks(ctx, q.Search)
	return lookup.Map(found, func(listed *cloudstack.Network) *foundNetwork { return &foundNetwork{Network: listed} }), err
}

func completeNetworks(ctx context.Context, c *service.Client, chosen []*foundNetwork) error {
	found, err := c.Networks.SourceNATOfNetworks(ctx, lookup.Parents(chosen, func(n *foundNetwork) (string, string) { return n.Projectid, n.Id }))
	for _, n := range chosen {
		n.sourceNAT = found[n.Id]
	}
	return err
}

func vlanNumber(n *foundNetwork) int {
	vlan, _ := strconv.Atoi(n.Vlan)
	return vlan
}
