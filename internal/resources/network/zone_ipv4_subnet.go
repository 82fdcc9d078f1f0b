package network

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/listing"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/network"
)

// resizedZoneSubnet announces, by its ID, a zone's subnet whose addresses this plan changes.
const resizedZoneSubnet = "resized zone subnet"

type zoneSubnetModel struct {
	lifecycle.IDModel
	lifecycle.ForceModel
	traits.TimeoutsModel
	dedicationModel
	ZoneID types.String `tfsdk:"zone_id"`
	Subnet types.String `tfsdk:"subnet"`
}

var zoneSubnet = &lifecycle.Definition[zoneSubnetModel, network.ZoneSubnet]{
	Name:  "zone_ipv4_subnet",
	Since: "4.20",
	Schema: func() schema.Schema {
		subnet := attrs.Required("The addresses, as a CIDR. It must hold all its guest subnets, and overlap no other subnet of the zone.",
			validate.NotEmpty, isIPv4Subnet)
		return schema.Schema{
			MarkdownDescription: "IPv4 addresses of a zone, from which routed networks and VPCs get their subnets." + dedicationNote,
			Attributes: withDedication(map[string]schema.Attribute{
				"zone_id": attrs.RequiredID("The ID of the zone."),
				"subnet":  attrs.WithPlanModifiers(subnet, keepSameSubnet),
			}),
		}
	},
	Arguments: args.Join(dedicationArguments, args.Table{"zone_id": {Edit: args.Replaces}, "subnet": {Edit: args.InPlace}}),
	Commands: kit.Commands{
		Create: []string{"createIpv4SubnetForZone", "listIpv4SubnetsForZone"}, Delete: []string{"deleteIpv4SubnetForZone"},
		Edit: map[string][]string{"updateIpv4SubnetForZone": {"subnet"}},
	},
	Validate: func(config *zoneSubnetModel, diags *diag.Diagnostics) {
		errs.Add(diags, "Invalid dedication", config.checkDedication())
	},
	Create: func(ctx context.Context, o *kit.Operation, m *zoneSubnetModel) (*api.Creation[network.ZoneSubnet], error) {
		return o.Client.Networks.CreateZoneSubnet(ctx, m.ZoneID.ValueString(), prefixOf(m.Subnet.ValueString()).String(), m.owner())
	},
	Find: func(ctx context.Context, o *kit.Operation, m *zoneSubnetModel) (*network.ZoneSubnet, error) {
		return o.Client.Networks.ZoneSubnet(ctx, m.ID.ValueString())
	},
	FromAPI: func(m *zoneSubnetModel, held *network.ZoneSubnet) {
		m.ID, m.ZoneID, m.Subnet = types.StringValue(held.Id), types.StringValue(held.Zoneid), sameAs(m.Subnet, held.Subnet, sameSubnet)
		m.readDedication(api.Owner{ProjectID: held.Projectid, Account: held.Account, DomainID: held.Domainid})
	},
	Update: updateZoneSubnet,
	Delete: func(ctx context.Context, o *kit.Operation, m *zoneSubnetModel) error {
		return o.Client.Networks.DeleteZoneSubnet(ctx, m.ID.ValueString())
	},
	Plan: planZoneSubnet,
	TakesAlong: func(ctx context.Context, o *kit.Operation, m *zoneSubnetModel) ([]string, error) {
		_, free, err := partsOf(ctx, o, m)
		return free, err
	},
	Users: &lifecycle.Users[zoneSubnetModel]{
		Find: func(ctx context.Context, o *kit.Operation, m *zoneSubnetModel) []string {
			users, _, _ := partsOf(ctx, o, m)
			return users
		},
		Consequence: mustBeDestroyedFirst,
	},
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*network.ZoneSubnet, error) {
		return o.Client.Networks.SearchZoneSubnets(ctx, s)
	},
	Label:   func(held *network.ZoneSubnet) string { return held.Subnet },
	Narrows: listing.WithinZone,
}

// partsOf describes the users of a zone's subnet, and the guest subnets in it that are free.
func partsOf(ctx context.Context, o *kit.Operation, m *zoneSubnetModel) (users, free []string, _ error) {
	held, err := o.Client.Networks.ZoneSubnet(ctx, m.ID.ValueString())
	if err != nil {
		return nil, nil, err
	}
	parts, err := o.Client.Networks.GuestSubnetsIn(ctx, held.Id)
	for _, part := range parts {
		if user := network.UserOfSubnet(part); user != "" {
			users = append(users, user)
		} else {
			free = append(free, "guest subnet "+part.Subnet)
		}
	}
	return users, free, err
}

func planZoneSubnet(ctx context.Context, p *planning.Planner[zoneSubnetModel]) {
	planDedication(ctx, p, &p.Prior.dedicationModel, &p.Plan.dedicationModel)
	if p.Replacing() {
		refuseClash(p, "subnet", neighboursIn(ctx, p.Plan.ZoneID, p.Client.Networks.SearchZoneSubnets), func(other *network.ZoneSubnet) string {
			return overlapping(p.Prior.ID, p.Plan.Subnet, other.Id, other.Subnet)
		})
	} else if !p.Creating && values.HasChange(p.Prior.Subnet, p.Plan.Subnet) {
		p.Names.Announce(resizedZoneSubnet, p.Prior.ID.ValueString(), "")
	}
}

func updateZoneSubnet(ctx context.Context, o *kit.Operation, m, plan *zoneSubnetModel) error {
	id, networks := m.ID.ValueString(), o.Client.Networks
	return m.rededicate(&plan.dedicationModel, func(to api.Owner) error { return networks.DedicateZoneSubnet(ctx, id, to) }, func() error {
		if !values.HasChange(m.Subnet, plan.Subnet) {
			return nil
		}
		return errs.OnAttribute("subnet", networks.ResizeZoneSubnet(ctx, id, prefixOf(plan.Subnet.ValueString()).String()))
	})
}
