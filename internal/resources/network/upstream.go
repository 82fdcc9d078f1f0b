package network

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/listplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/setplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/network"
)

// upstreamModel is embedded by the network and the VPC. It says how the routers outside the cloud learn the way to their subnets.
type upstreamModel struct {
	ASNumber   types.Int64 `tfsdk:"as_number"`
	PeerIDs    types.Set   `tfsdk:"bgp_peer_ids"`
	IPv4Routes types.List  `tfsdk:"ip4_routes"`
	IPv6Routes types.List  `tfsdk:"ip6_routes"`
}

var (
	upstreamArguments = args.Table{
		"as_number":    {Edit: args.Replaces, Omitted: args.ServerChooses, Since: "4.20"},
		"bgp_peer_ids": {Edit: args.InPlace, Default: types.SetValueMust(types.StringType, nil), Since: "4.20"},
	}
	routeType = types.ObjectType{AttrTypes: map[string]attr.Type{"subnet": types.StringType, "gateway": types.StringType}}
)

// upstreamAttributes takes a note for the two arguments.
func upstreamAttributes(note string) map[string]schema.Attribute {
	routes := func(description string) schema.ListAttribute {
		return schema.ListAttribute{
			MarkdownDescription: description + " Each has a `subnet`, and the router's public address as its `gateway`." +
				" A route is listed once the router has that address, which an isolated network's gets with its first instance.",
			ElementType: routeType, Computed: true, PlanModifiers: []planmodifier.List{listplanmodifier.UseStateForUnknown()},
		}
	}
	peers := attrs.OptionalSet("The IDs of the BGP peers to announce the subnets to, under an offering with dynamic routing. With none, all peers that"+
		" the owner may use are taken. Only a root administrator can set or see them."+note, validate.NotEmpty, validate.ID)
	peers.Computed, peers.PlanModifiers = true, []planmodifier.Set{setplanmodifier.UseStateForUnknown()}
	return map[string]schema.Attribute{
		"as_number": attrs.OptionalComputedInt64("The AS number, under an offering with dynamic routing. The server picks it from the zone's ranges,"+
			" unless the offering has `specify_as_number`."+note, isASNumber),
		"bgp_peer_ids": peers,
		"ip4_routes":   routes("The IPv4 routes that the upstream router needs under a routed offering."),
		"ip6_routes":   routes("The IPv6 routes that the upstream router needs under a dual-stack offering."),
	}
}

// readUpstream leaves the peers alone for a caller who is not shown them.
func (m *upstreamModel) readUpstream(ctx context.Context, o *kit.Operation, held network.Routing) {
	m.ASNumber, m.IPv4Routes, m.IPv6Routes = values.NonZero(types.Int64Value(held.ASNumber)), routeList(held.IPv4), routeList(held.IPv6)
	if len(held.PeerIDs) > 0 || !values.IsSet(m.PeerIDs) || !o.Client.BelowRootAdmin(ctx) {
		m.PeerIDs = values.StringSet(m.PeerIDs, held.PeerIDs)
	}
}

func routeList(routes []network.Route) types.List {
	elements := make([]attr.Value, len(routes))
	for i, route := range routes {
		fields := map[string]attr.Value{"subnet": types.StringValue(route.Subnet), "gateway": types.StringValue(route.Gateway)}
		elements[i] = types.ObjectValueMust(routeType.AttrTypes, fields)
	}
	return types.ListValueMust(routeType, elements)
}

// upstreamParams is the SDK's parameters of a command that makes a network or a VPC.
type upstreamParams interface {
	GetZoneid() (string, bool)
	SetAsnumber(int64)
	SetBgppeerids([]string)
}

// setUpstream completes a request that has its zone.
func (m *upstreamModel) setUpstream(ctx context.Context, o *kit.Operation, p upstreamParams) error {
	if values.IsSet(m.PeerIDs) {
		p.SetBgppeerids(values.ToSlice(m.PeerIDs))
	}
	if !values.IsKnown(m.ASNumber) {
		return nil
	}
	p.SetAsnumber(m.ASNumber.ValueInt64())
	zoneID, _ := p.GetZoneid()
	return errs.OnAttribute("as_number", o.Client.Networks.CheckASNumberFree(ctx, zoneID, m.ASNumber.ValueInt64()))
}

// updatePeers takes the call that sets those of a network or of a VPC.
func (m *upstreamModel) updatePeers(ctx context.Context, plan *upstreamModel, id string, set func(context.Context, string, []string) error) error {
	if !values.HasChange(m.PeerIDs, plan.PeerIDs) {
		return nil
	}
	return errs.OnAttribute("bgp_peer_ids", set(ctx, id, values.ToSlice(plan.PeerIDs)))
}

// checkUpstream refuses the arguments of a new object that its offering would refuse or ignore.
func (r routing) checkUpstream(config *upstreamModel) error {
	switch {
	case values.IsSet(config.PeerIDs) && r.tier:
		return errs.OnAttribute("bgp_peer_ids", errors.New("a tier has the BGP peers of its VPC; set them on the `cloudstack_vpc`"))
	case values.IsSet(config.PeerIDs) && !r.dynamic:
		return errs.OnAttribute("bgp_peer_ids", fmt.Errorf("offering %q has no dynamic routing, so it takes no BGP peers", r.offering))
	case values.IsKnown(config.ASNumber) && !r.namesASNumber:
		return errs.OnAttribute("as_number", fmt.Errorf("offering %q lacks `specify_as_number`, so the server would ignore the number: omit it", r.offering))
	case config.ASNumber.IsNull() && r.namesASNumber:
		return errs.OnAttribute("as_number", fmt.Errorf("offering %q has `specify_as_number`, so it needs `as_number`", r.offering))
	}
	return nil
}

// planUpstream refuses peers that the caller cannot set, and for a replacement those peers and numbers that the zone does not have.
func planUpstream[M any](ctx context.Context, p *planning.Planner[M], config, prior, plan *upstreamModel, zone types.String) {
	if values.IsKnown(plan.PeerIDs) && values.HasChange(prior.PeerIDs, plan.PeerIDs) && p.Client.BelowRootAdmin(ctx) {
		p.AddError(errs.OnAttribute("bgp_peer_ids", errors.New("only a root administrator may choose the BGP peers")))
	}
	if !p.Replacing() || !values.IsSet(zone) || p.Diagnostics.HasError() {
		return
	}
	zoneID, err := p.Client.Infrastructure.ZoneID(ctx, zone.ValueString())
	if err != nil {
		return
	}
	if values.IsKnown(config.ASNumber) && !config.ASNumber.Equal(prior.ASNumber) {
		p.AddError(errs.OnAttribute("as_number", p.Client.Networks.CheckASNumberFree(ctx, zoneID, config.ASNumber.ValueInt64())))
	}
	for _, id := range values.ToSlice(config.PeerIDs) {
		peer, err := p.Client.Networks.BGPPeer(ctx, id)
		if err == nil && peer.Zoneid != zoneID {
			err = fmt.Errorf("the BGP peer %s is in another zone, %s", id, peer.Zonename)
		}
		p.AddError(errs.OnAttribute("bgp_peer_ids", err))
	}
}
