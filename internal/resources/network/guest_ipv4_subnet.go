package network

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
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
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/network"
)

type guestSubnetModel struct {
	lifecycle.IDModel
	traits.TimeoutsModel
	ParentID  types.String `tfsdk:"parent_id"`
	Subnet    types.String `tfsdk:"subnet"`
	Size      types.Int64  `tfsdk:"cidr_size"`
	ZoneID    types.String `tfsdk:"zone_id"`
	NetworkID types.String `tfsdk:"network_id"`
	VPCID     types.String `tfsdk:"vpc_id"`
}

var guestSubnet = &lifecycle.Definition[guestSubnetModel, network.GuestSubnet]{
	Name:   "guest_ipv4_subnet",
	Since:  "4.20",
	Schema: guestSubnetSchema,
	Arguments: args.Table{
		"parent_id": {Edit: args.Replaces},
		"subnet":    {Edit: args.Replaces, Omitted: args.ServerChooses},
		"cidr_size": {Edit: args.Decided},
	},
	Commands: kit.Commands{
		Create: []string{"createIpv4SubnetForGuestNetwork", "listIpv4SubnetsForGuestNetwork"}, Delete: []string{"deleteIpv4SubnetForGuestNetwork"},
	},
	Validate: func(config *guestSubnetModel, diags *diag.Diagnostics) {
		if values.IsEmpty(config.Subnet) && config.Size.IsNull() || values.IsSet(config.Subnet) && values.IsKnown(config.Size) {
			errs.Add(diags, "Invalid subnet", errs.OnAttribute("subnet", errors.New("set either `subnet` or `cidr_size`")))
		}
	},
	Create: func(ctx context.Context, o *kit.Operation, m *guestSubnetModel) (*api.Creation[network.GuestSubnet], error) {
		subnet := ""
		if values.IsSet(m.Subnet) {
			subnet = prefixOf(m.Subnet.ValueString()).String()
		}
		return o.Client.Networks.CreateGuestSubnet(ctx, m.ParentID.ValueString(), subnet, int(m.Size.ValueInt64()))
	},
	Find: findGuestSubnet,
	FromAPI: func(m *guestSubnetModel, held *network.GuestSubnet) {
		m.ID, m.ParentID, m.Subnet = types.StringValue(held.Id), types.StringValue(held.Parentid), sameAs(m.Subnet, held.Subnet, sameSubnet)
		m.ZoneID, m.NetworkID, m.VPCID = types.StringValue(held.Zoneid), values.String(m.NetworkID, held.Networkid), values.String(m.VPCID, held.Vpcid)
	},
	Delete: func(ctx context.Context, o *kit.Operation, m *guestSubnetModel) error {
		return o.Client.Networks.DeleteGuestSubnet(ctx, m.ID.ValueString())
	},
	Plan: planGuestSubnet,
	Users: &lifecycle.Users[guestSubnetModel]{
		Find: func(ctx context.Context, o *kit.Operation, m *guestSubnetModel) []string {
			if held, err := findGuestSubnet(ctx, o, m); err == nil && network.UserOfSubnet(held) != "" {
				return []string{network.UserOfSubnet(held)}
			}
			return nil
		},
		Consequence: mustBeDestroyedFirst,
	},
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*network.GuestSubnet, error) {
		return o.Client.Networks.SearchGuestSubnets(ctx, s)
	},
	Label:   func(held *network.GuestSubnet) string { return held.Subnet },
	Narrows: listing.WithinZone,
}

func guestSubnetSchema() schema.Schema {
	subnet := attrs.OptionalComputed("The subnet, as a CIDR inside the parent. Required, unless `cidr_size` is set.", isIPv4Subnet)
	return schema.Schema{
		MarkdownDescription: "A part of a zone's IPv4 subnet that is set aside for a routed network or VPC. One that asks for a subnet of" +
			" this size gets it before the server cuts a new one. CloudStack deletes it along with the network or VPC that took it," +
			" and the next apply makes it again. It cannot be deleted while it is in use.",
		Attributes: map[string]schema.Attribute{
			"parent_id": attrs.RequiredID("The ID of the `cloudstack_zone_ipv4_subnet`."),
			"subnet":    attrs.WithPlanModifiers(subnet, keepSameSubnet),
			"cidr_size": attrs.OptionalInt64("The prefix length of a free subnet that the server picks, in place of `subnet`."+
				" Changing it to another length than the subnet has forces a replacement.", int64validator.Between(1, 32)),
			"zone_id":    attrs.Computed("The ID of the zone."),
			"network_id": attrs.Computed("The ID of the network that has taken it, if any."),
			"vpc_id":     attrs.Computed("The ID of the VPC that has taken it, if any."),
		},
	}
}

// findGuestSubnet follows the subnet through the replacement of its network. The server deletes it with the old network, and makes
// it anew for the next. That one cannot be deleted, and goes with its network too, so to claim it takes nothing from anybody.
func findGuestSubnet(ctx context.Context, o *kit.Operation, m *guestSubnetModel) (*network.GuestSubnet, error) {
	held, err := o.Client.Networks.GuestSubnet(ctx, m.ID.ValueString())
	if err == nil && held.Parentid == "" {
		return nil, fmt.Errorf("%s lies outside the subnets of all zones. The server keeps it only as a record of its network or VPC", held.Subnet)
	}
	if !api.IsNotFound(err) || !values.IsSet(m.ParentID) || !values.IsSet(m.Subnet) {
		return held, err
	}
	parts, unread := o.Client.Networks.GuestSubnetsIn(ctx, m.ParentID.ValueString())
	for _, part := range parts {
		if sameSubnet(part.Subnet, m.Subnet.ValueString()) && network.UserOfSubnet(part) != "" {
			return part, nil
		}
	}
	return nil, cmp.Or(unread, err)
}

func planGuestSubnet(ctx context.Context, p *planning.Planner[guestSubnetModel]) {
	config := &p.Config
	p.RequiresReplaceIf(asksAnotherSize(p.Prior.Subnet, p.Plan.Size), "cidr_size")
	if !p.Replacing() || !values.IsSet(config.ParentID) {
		return
	}
	parent, err := p.Client.Networks.ZoneSubnet(ctx, config.ParentID.ValueString())
	if p.AddError(errs.OnAttribute("parent_id", err)) {
		return
	}
	parts, _ := p.Client.Networks.GuestSubnetsIn(ctx, parent.Id)
	switch whole := prefixOf(parent.Subnet); {
	case p.Names.Announced(resizedZoneSubnet, parent.Id):
	case values.IsSet(config.Subnet) && !holds(whole, prefixOf(config.Subnet.ValueString())):
		p.AddError(errs.OnAttribute("subnet", fmt.Errorf("%s is outside its parent, %s", config.Subnet.ValueString(), whole)))
	case values.IsKnown(config.Size) && config.Size.ValueInt64() < int64(whole.Bits()):
		p.AddError(errs.OnAttribute("cidr_size", fmt.Errorf("a /%d does not fit in its parent, %s", config.Size.ValueInt64(), whole)))
	case values.IsKnown(config.Size) && !hasRoom(whole, int(config.Size.ValueInt64()), takenBy(parts, p.Prior.ID.ValueString())):
		p.AddError(errs.OnAttribute("cidr_size", fmt.Errorf("%s has no room for a /%d, so the replacement would fail after this subnet is destroyed."+
			" Choose a smaller size, or make room in an earlier apply", whole, config.Size.ValueInt64())))
	}
	refuseClash(p, "subnet", parts, func(other *network.GuestSubnet) string {
		return overlapping(p.Prior.ID, config.Subnet, other.Id, other.Subnet)
	})
}

// takenBy returns the addresses of all subnets but one.
func takenBy(parts []*network.GuestSubnet, exceptID string) (taken []netip.Prefix) {
	for _, part := range parts {
		if part.Id != exceptID {
			taken = append(taken, prefixOf(part.Subnet))
		}
	}
	return taken
}

// hasRoom reports whether some subnet of that prefix length in whole is free. Subnets are nested or apart, so it counts those that are spoiled.
func hasRoom(whole netip.Prefix, bits int, taken []netip.Prefix) bool {
	free, counted := int64(1)<<(bits-whole.Bits()), map[netip.Prefix]bool{}
	for _, part := range taken {
		if spoiled := netip.PrefixFrom(part.Addr(), min(part.Bits(), bits)).Masked(); !counted[spoiled] {
			free, counted[spoiled] = free-int64(1)<<(bits-spoiled.Bits()), true
		}
	}
	return free > 0
}
