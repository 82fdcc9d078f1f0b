package network

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/listing"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/network"
)

const (
	// guestPrefixLength is that of the subnet which each network gets.
	guestPrefixLength = 64
	// slowPrefixLength is the longest prefix whose subnets the server takes long to count, which it does one by one for each reply.
	slowPrefixLength = 39
)

type ipv6PrefixModel struct {
	lifecycle.IDModel
	traits.TimeoutsModel
	ZoneID types.String `tfsdk:"zone_id"`
	Prefix types.String `tfsdk:"prefix"`
}

var ipv6Prefix = &lifecycle.Definition[ipv6PrefixModel, network.IPv6Prefix]{
	Name: "ipv6_prefix",
	Schema: func() schema.Schema {
		prefix := attrs.Required("The prefix, of length 64 or less, such as `2001:db8:100::/48`.", validate.NotEmpty, isIPv6Subnet, holdsGuestPrefix)
		return schema.Schema{
			MarkdownDescription: "An IPv6 prefix of a zone, from which each dual-stack network or tier gets a /64." +
				" The prefixes of a zone cannot overlap, and one cannot be deleted while a network uses it.",
			Attributes: map[string]schema.Attribute{
				"zone_id": attrs.RequiredID("The ID of the zone."),
				"prefix":  attrs.WithPlanModifiers(prefix, keepSameSubnet),
			},
		}
	},
	Arguments: args.All(args.Facts{Edit: args.Replaces}, "zone_id", "prefix"),
	Commands: kit.Commands{
		Create: []string{"createGuestNetworkIpv6Prefix", "listGuestNetworkIpv6Prefixes"}, Delete: []string{"deleteGuestNetworkIpv6Prefix"},
	},
	Create: func(ctx context.Context, o *kit.Operation, m *ipv6PrefixModel) (*api.Creation[network.IPv6Prefix], error) {
		return o.Client.Networks.CreateIPv6Prefix(ctx, m.ZoneID.ValueString(), prefixOf(m.Prefix.ValueString()).String())
	},
	Find: func(ctx context.Context, o *kit.Operation, m *ipv6PrefixModel) (*network.IPv6Prefix, error) {
		return o.Client.Networks.IPv6Prefix(ctx, m.ID.ValueString())
	},
	FromAPI: func(m *ipv6PrefixModel, held *network.IPv6Prefix) {
		m.ID, m.ZoneID, m.Prefix = types.StringValue(held.ID), types.StringValue(held.ZoneID), sameAs(m.Prefix, held.Prefix, sameSubnet)
	},
	Delete: func(ctx context.Context, o *kit.Operation, m *ipv6PrefixModel) error {
		return o.Client.Networks.DeleteIPv6Prefix(ctx, m.ID.ValueString())
	},
	Plan: planIPv6Prefix,
	Users: &lifecycle.Users[ipv6PrefixModel]{
		Find: func(ctx context.Context, o *kit.Operation, m *ipv6PrefixModel) []string {
			if held, err := o.Client.Networks.IPv6Prefix(ctx, m.ID.ValueString()); err == nil && held.Used > 0 {
				return []string{fmt.Sprintf("%d of the zone's networks", held.Used)}
			}
			return nil
		},
		Consequence: mustBeDestroyedFirst,
	},
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*network.IPv6Prefix, error) {
		return o.Client.Networks.SearchIPv6Prefixes(ctx, s)
	},
	Label:   func(held *network.IPv6Prefix) string { return held.Prefix },
	Narrows: listing.WithinZone,
}

var holdsGuestPrefix = validate.Address("must have a length of 64 or less", func(value string) error {
	if prefixOf(value).Bits() > guestPrefixLength {
		return fmt.Errorf("%s is too small, since each network gets a /%d of it", value, guestPrefixLength)
	}
	return nil
})

func planIPv6Prefix(ctx context.Context, p *planning.Planner[ipv6PrefixModel]) {
	if prefix := prefixOf(p.Plan.Prefix.ValueString()); p.Creating && prefix.IsValid() && prefix.Bits() <= slowPrefixLength {
		p.Warn("The prefix "+prefix.String()+" will slow the server down",
			"CloudStack counts the /64 subnets of a prefix one by one, each time that it lists it. Give the zone a part of it, such as a /48.")
	}
	if p.Replacing() {
		refuseClash(p, "prefix", neighboursIn(ctx, p.Plan.ZoneID, p.Client.Networks.SearchIPv6Prefixes), func(other *network.IPv6Prefix) string {
			return overlapping(p.Prior.ID, p.Plan.Prefix, other.ID, other.Prefix)
		})
	}
}
