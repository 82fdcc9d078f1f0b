package datasources

import (
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/datasource"

	"terraform-provider-cloudstack/internal/service"
)

// NewVPC returns the cloudstack_vpc data source.
func NewVPC() datasource.DataSource {
	return newSingle("vpc", vpcs, "Finds a VPC.")
}

type vpc struct {
	*cloudstack.VPC
	sourceNAT address
}

var vpcs = &kind[vpc]{
	noun:     "VPC",
	search:   searchVPCs,
	complete: completeVPCs,
	created:  func(v *vpc) string { return v.Created },
	fields: []field[vpc]{
		text("id", "The ID.", func(v *vpc) string { return v.Id }),
		text("name", "The name.", func(v *vpc) string { return v.Name }),
		text("display_text", "The description.", func(v *vpc) string { return v.Displaytext }),
		text("cidr", "The range that holds all its tiers.", func(v *vpc) string { return v.Cidr }),
		text("vpc_offering", "The name of the VPC offering.", func(v *vpc) string { return v.Vpcofferingname }),
		text("vpc_offering_name", "The same as `vpc_offering`.", func(v *vpc) string { return v.Vpcofferingname }),
		text("vpc_offering_id", "The ID of the VPC offering.", func(v *vpc) string { return v.Vpcofferingid }),
		text("network_domain", "The DNS domain of its tiers.", func(v *vpc) string { return v.Networkdomain }),
		text("dns1", "The first DNS server.", func(v *vpc) string { return v.Dns1 }),
		text("dns2", "The second DNS server.", func(v *vpc) string { return v.Dns2 }),
		text("state", "`Enabled` or `Inactive`.", func(v *vpc) string { return v.State }),
		text("source_nat_ip", "The public address that outgoing traffic comes from.", func(v *vpc) string { return v.sourceNAT.Ipaddress }).completed(),
		text("source_nat_ip_id", "The ID of that address.", func(v *vpc) string { return v.sourceNAT.Id }).completed(),
		text("zone_name", "The same as `zone`, but always a name.", func(v *vpc) string { return v.Zonename }),
		text("created", "When it was created.", func(v *vpc) string { return v.Created }),
		text("zone", "The name of the zone.", func(v *vpc) string { return v.Zonename }),
		text("zone_id", "The ID of the zone.", func(v *vpc) string { return v.Zoneid }),
		text("project", "The name of the owning project.", func(v *vpc) string { return v.Project }),
		text("project_id", "The ID of the owning project.", func(v *vpc) string { return v.Projectid }),
		text("account", "The owning account.", func(v *vpc) string { return v.Account }),
		tags("tags", func(v *vpc) []cloudstack.Tags { return v.Tags }),
		tags("tags_all", func(v *vpc) []cloudstack.Tags { return v.Tags }),
	},
}

func searchVPCs(ctx context.Context, c *service.Client, q query) ([]*vpc, error) {
	found, err := c.SearchVPCs(ctx, q.Search)
	return each(found, func(listed *cloudstack.VPC) *vpc { return &vpc{VPC: listed} }), err
}

func completeVPCs(ctx context.Context, c *service.Client, chosen []*vpc) error {
	found, err := c.SourceNATOfVPCs(ctx, parents(chosen, func(v *vpc) (string, string) { return v.Projectid, v.Id }))
	for _, v := range chosen {
		v.sourceNAT = found[v.Id]
	}
	return err
}
