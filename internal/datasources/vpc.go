package datasources

import (
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/datasources/lookup"
	"terraform-provider-cloudstack/internal/service"
	"terraform-provider-cloudstack/internal/service/network"
)

type vpc struct {
	*cloudstack.VPC
	sourceNAT address
}

var vpcs = &lookup.Kind[vpc]{
	Name:     "vpc",
	Finds:    "Finds a VPC.",
	Noun:     "VPC",
	Search:   searchVPCs,
	Complete: completeVPCs,
	Created:  func(v *vpc) string { return v.Created },
	Fields: append(upstreamFields(func(v *vpc) network.Routing { return network.RoutingOfVPC(v.VPC) }),
		lookup.String("id", "ID of the VPC.", func(v *vpc) string { return v.Id }),
		lookup.String("name", "Name of the VPC.", func(v *vpc) string { return v.Name }),
		lookup.String("display_text", "Description of the VPC.", func(v *vpc) string { return v.Displaytext }),
		lookup.String("cidr", "The range that holds all its tiers.", func(v *vpc) string { return v.Cidr }),
		lookup.String("vpc_offering", "The name of the VPC offering.", func(v *vpc) string { return v.Vpcofferingname }),
		lookup.String("vpc_offering_name", "The same as `vpc_offering`.", func(v *vpc) string { return v.Vpcofferingname }),
		lookup.String("vpc_offering_id", "The ID of the VPC offering.", func(v *vpc) string { return v.Vpcofferingid }),
		lookup.String("network_domain", "The DNS domain of its tiers.", func(v *vpc) string { return v.Networkdomain }),
		lookup.String("dns1", "The first DNS server.", func(v *vpc) string { return v.Dns1 }),
		lookup.String("dns2", "The second DNS server.", func(v *vpc) string { return v.Dns2 }),
		lookup.String("state", "`Enabled` or `Inactive`.", func(v *vpc) string { return v.State }),
		lookup.String("source_nat_ip", "The public IP address that outgoing traffic comes from.",
			func(v *vpc) string { return v.sourceNAT.Ipaddress }).NotFilterable(),
		lookup.String("source_nat_ip_id", "The ID of that address.", func(v *vpc) string { return v.sourceNAT.Id }).NotFilterable(),
		lookup.String("zone_name", "The same as `zone`, but always a name.", func(v *vpc) string { return v.Zonename }),
		lookup.Bool("restart_required", "Whether the server has marked it as needing a restart.", func(v *vpc) bool { return v.Restartrequired }),
		lookup.String("created", "When it was created.", func(v *vpc) string { return v.Created }),
		lookup.String("zone", "The name of the zone.", func(v *vpc) string { return v.Zonename }),
		lookup.String("zone_id", "The ID of the zone.", func(v *vpc) string { return v.Zoneid }),
		lookup.String("project", "The name of the owning project.", func(v *vpc) string { return v.Project }),
		lookup.String("project_id", "The ID of the owning project.", func(v *vpc) string { return v.Projectid }),
		lookup.String("account", "The owning account.", func(v *vpc) string { return v.Account }),
		lookup.Tags("tags", func(v *vpc) []cloudstack.Tags { return v.Tags }),
		lookup.Tags("tags_all", func(v *vpc) []cloudstack.Tags { return v.Tags }),
	),
}

func searchVPCs(ctx context.Context, c *service.Client, q lookup.Query) ([]*vpc, error) {
	found, err := c.Networks.SearchVPCs(ctx, q.Search)
	return lookup.Map(found, func(listed *cloudstack.VPC) *vpc { return &vpc{VPC: listed} }), err
}

func completeVPCs(ctx context.Context, c *service.Client, chosen []*vpc) error {
	found, err := c.Networks.SourceNATOfVPCs(ctx, lookup.Parents(chosen, func(v *vpc) (string, string) { return v.Projectid, v.Id }))
	for _, v := range chosen {
		v.sourceNAT = found[v.Id]
	}
	return err
}
