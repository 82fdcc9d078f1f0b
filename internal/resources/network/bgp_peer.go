package network

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/apache/cloudstack-go/v2/cloudstack"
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
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/network"
)

type bgpPeerModel struct {
	lifecycle.IDModel
	traits.TimeoutsModel
	dedicationModel
	ZoneID            types.String `tfsdk:"zone_id"`
	ASNumber          types.Int64  `tfsdk:"as_number"`
	Address           types.String `tfsdk:"ip_address"`
	Address6          types.String `tfsdk:"ip6_address"`
	Multihop          types.Int64  `tfsdk:"ebgp_multihop"`
	Password          types.String `tfsdk:"password"`
	PasswordWriteOnly types.String `tfsdk:"password_wo"`
	PasswordVersion   types.Int64  `tfsdk:"password_wo_version"`
}

var bgpPeer = &lifecycle.Definition[bgpPeerModel, cloudstack.BgpPeer]{
	Name:   "bgp_peer",
	Since:  "4.20",
	Schema: bgpPeerSchema,
	Arguments: args.Join(
		dedicationArguments,
		args.All(args.Facts{Edit: args.InPlace}, "as_number", "ip_address", "ip6_address", "ebgp_multihop"),
		args.Table{"zone_id": {Edit: args.Replaces}, "password": {Edit: args.InPlace, Unreported: true, WriteOnly: true}},
	),
	Commands: kit.Commands{
		Create: []string{"createBgpPeer", "listBgpPeers"}, Delete: []string{"deleteBgpPeer"},
		Edit: map[string][]string{"updateBgpPeer": {"as_number", "ip_address", "ip6_address", "ebgp_multihop", "password", "password_wo_version"}},
	},
	Validate: func(config *bgpPeerModel, diags *diag.Diagnostics) {
		errs.Add(diags, "Invalid dedication", config.checkDedication())
		if values.IsEmpty(config.Address) && values.IsEmpty(config.Address6) {
			errs.Add(diags, "Missing address", errs.OnAttribute("ip_address", errors.New("a peer needs `ip_address`, `ip6_address` or both")))
		}
	},
	Create: func(ctx context.Context, o *kit.Operation, m *bgpPeerModel) (*api.Creation[cloudstack.BgpPeer], error) {
		p := &cloudstack.CreateBgpPeerParams{}
		p.SetZoneid(m.ZoneID.ValueString())
		m.edit(&bgpPeerModel{}, p, o.Secret("password", m.Password))
		return o.Client.Networks.CreateBGPPeer(ctx, p, m.owner())
	},
	Find: func(ctx context.Context, o *kit.Operation, m *bgpPeerModel) (*cloudstack.BgpPeer, error) {
		return o.Client.Networks.BGPPeer(ctx, m.ID.ValueString())
	},
	FromAPI: func(m *bgpPeerModel, peer *cloudstack.BgpPeer) {
		m.ID, m.ZoneID, m.ASNumber = types.StringValue(peer.Id), types.StringValue(peer.Zoneid), types.Int64Value(peer.Asnumber)
		m.Address, m.Address6 = values.String(m.Address, peer.Ipaddress), addressAsWritten(m.Address6, peer.Ip6address)
		m.Multihop = values.Int64(m.Multihop, network.Multihop(peer))
		m.readDedication(api.Owner{ProjectID: peer.Projectid, Account: peer.Account, DomainID: peer.Domainid})
	},
	Update: updateBGPPeer,
	Delete: func(ctx context.Context, o *kit.Operation, m *bgpPeerModel) error {
		return o.Client.Networks.DeleteBGPPeer(ctx, m.ID.ValueString())
	},
	Plan: planBGPPeer,
	Users: &lifecycle.Users[bgpPeerModel]{
		Find: func(ctx context.Context, o *kit.Operation, m *bgpPeerModel) []string {
			return o.Client.Networks.BGPPeerUsers(ctx, m.ZoneID.ValueString(), m.ID.ValueString())
		},
		Consequence: mustBeDestroyedFirst,
	},
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*cloudstack.BgpPeer, error) {
		return o.Client.Networks.SearchBGPPeers(ctx, s)
	},
	Label:   bgpPeerLabel,
	Narrows: listing.WithinZone,
}

func bgpPeerSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "An upstream router, to which networks and VPCs with dynamic routing announce their subnets." + dedicationNote +
			" CloudStack does not pass an edit on to the routers that are running: restart their networks or VPCs." +
			" A peer cannot be deleted while it is in any `bgp_peer_ids`.",
		Attributes: withDedication(map[string]schema.Attribute{
			"zone_id":     attrs.RequiredID("The ID of the zone."),
			"as_number":   attrs.RequiredInt64("The peer's AS number.", isASNumber),
			"ip_address":  attrs.Optional("The peer's IPv4 address. Required, unless `ip6_address` is set.", validate.IPv4),
			"ip6_address": attrs.WithPlanModifiers(attrs.Optional("The peer's IPv6 address.", validate.IPv6), keepSameAddress),
			"ebgp_multihop": attrs.OptionalInt64("How many hops away the peer may be. Omit it for a peer on the routers' public subnet.",
				int64validator.Between(1, math.MaxUint8)),
			"password": attrs.Secret("The password of the BGP sessions, if the peer has one.", validate.FitsParameter),
		}),
	}
}

func bgpPeerLabel(peer *cloudstack.BgpPeer) string {
	return fmt.Sprintf("%s in AS %d", cmp.Or(peer.Ipaddress, peer.Ip6address), peer.Asnumber)
}

// bgpPeerParams is what the SDK's parameters for creating and for updating have in common.
type bgpPeerParams interface {
	SetAsnumber(int64)
	SetIpaddress(string)
	SetIp6address(string)
	SetPassword(string)
	SetDetails(map[string]string)
}

// edit sets what differs from the prior model, and reports whether anything does. An empty address or password clears it.
func (m *bgpPeerModel) edit(prior *bgpPeerModel, p bgpPeerParams, password types.String) bool {
	var edits values.Changes
	values.SetChangedInt(&edits, prior.ASNumber, m.ASNumber, p.SetAsnumber)
	edits.String(prior.Address, m.Address, p.SetIpaddress)
	edits.String(prior.Address6, m.Address6, p.SetIp6address)
	values.SetChangedInt(&edits, prior.Multihop, m.Multihop, func(hops int64) { p.SetDetails(network.MultihopDetails(hops)) })
	if values.HasChange(prior.Password, m.Password) || !prior.PasswordVersion.Equal(m.PasswordVersion) {
		edits.Any = true
		p.SetPassword(password.ValueString())
	}
	return edits.Any
}

func updateBGPPeer(ctx context.Context, o *kit.Operation, m, plan *bgpPeerModel) error {
	id, networks := m.ID.ValueString(), o.Client.Networks
	p := &cloudstack.UpdateBgpPeerParams{}
	p.SetId(id)
	edited := plan.edit(m, p, o.Secret("password", plan.Password))
	if plan.Multihop.IsNull() && !m.Multihop.IsNull() {
		edited = true
		p.SetCleanupdetails(true)
	}
	return m.rededicate(&plan.dedicationModel, func(to api.Owner) error { return networks.DedicateBGPPeer(ctx, id, to) }, func() error {
		if !edited {
			return nil
		}
		return networks.UpdateBGPPeer(ctx, p)
	})
}

func planBGPPeer(ctx context.Context, p *planning.Planner[bgpPeerModel]) {
	plan := &p.Plan
	if planDedication(ctx, p, &p.Prior.dedicationModel, &plan.dedicationModel); !p.Replacing() {
		return
	}
	refuseClash(p, "ip_address", neighboursIn(ctx, plan.ZoneID, p.Client.Networks.SearchBGPPeers), func(other *cloudstack.BgpPeer) string {
		shared := values.SameAddress(plan.Address.ValueString(), other.Ipaddress) || values.SameAddress(plan.Address6.ValueString(), other.Ip6address)
		if other.Id == p.Prior.ID.ValueString() || other.Asnumber != plan.ASNumber.ValueInt64() || !shared {
			return ""
		}
		return fmt.Sprintf("the peer %s (%s)", bgpPeerLabel(other), other.Id)
	})
}
