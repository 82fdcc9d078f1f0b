package vpn

import (
	"context"
	"fmt"
	"net/netip"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/vpn"
)

type remoteAccessModel struct {
	lifecycle.IDModel
	traits.ProjectModel
	traits.TagsModel
	traits.TimeoutsModel
	AddressID    types.String `tfsdk:"ip_address_id"`
	Range        types.String `tfsdk:"ip_range"`
	OpenFirewall types.Bool   `tfsdk:"open_firewall"`
	PublicIP     types.String `tfsdk:"public_ip"`
	Key          types.String `tfsdk:"preshared_key"`
	StoreKey     types.Bool   `tfsdk:"store_preshared_key"`
}

var remoteAccess = &lifecycle.Definition[remoteAccessModel, vpn.RemoteAccess]{
	Name: "remote_access_vpn",
	Schema: func() schema.Schema {
		return schema.Schema{
			MarkdownDescription: "An L2TP/IPsec server through which laptops reach a network or a VPC. `cloudstack_vpn_user` gives them their logins.",
			Attributes: map[string]schema.Attribute{
				"ip_address_id": attrs.RequiredID("The ID of the source NAT address of the network or VPC."),
				"ip_range": attrs.OptionalComputed("The addresses inside the tunnels, which must lie outside the network or the whole VPC."+
					" The VPN server uses the first address itself. A stock server defaults to `10.1.2.1-10.1.2.8`.", isRange),
				"open_firewall": attrs.OptionalComputedBool("Whether the server opens UDP 500, 1701 and 4500 to everyone. Turn it off to open them" +
					" with `cloudstack_firewall`, whose `managed = true` would delete the server's rules. A VPC ignores it."),
				"public_ip":     attrs.Computed("The address that clients connect to."),
				"preshared_key": attrs.Sensitive(attrs.Computed("The IPsec key, which the server generates. It is null without `store_preshared_key`.")),
				"store_preshared_key": attrs.BoolWithDefault("Whether `preshared_key` is kept in state. The ephemeral resource"+
					" `cloudstack_remote_access_vpn_key` reads it either way. Defaults to `true`.", true),
			},
		}
	},
	Arguments: args.Table{
		"ip_address_id":       {Edit: args.Replaces},
		"store_preshared_key": {Edit: args.Local},
		"ip_range":            {Edit: args.Replaces, Omitted: args.ServerChooses},
		"open_firewall":       {Edit: args.Replaces, Default: types.BoolValue(true), Unreported: true},
	},
	Commands: kit.Commands{
		Create: []string{"createRemoteAccessVpn", "listRemoteAccessVpns", "listPublicIpAddresses"}, Delete: []string{"deleteRemoteAccessVpn"},
	},
	Owner: func(held *vpn.RemoteAccess) traits.Holder {
		return traits.Holder{ProjectID: held.Projectid, Project: held.Project}
	},
	Inherits: true,
	Tags:     &traits.Tagging[vpn.RemoteAccess]{Kind: vpn.RemoteAccessTagType, Of: func(held *vpn.RemoteAccess) []cloudstack.Tags { return held.Tags }},
	Create:   createRemoteAccess,
	Find:     findRemoteAccess,
	FromAPI: func(m *remoteAccessModel, held *vpn.RemoteAccess) {
		m.ID, m.AddressID, m.PublicIP = types.StringValue(held.Id), types.StringValue(held.Publicipid), types.StringValue(held.Publicip)
		m.Range, m.Key = types.StringValue(held.RangeAsGiven()), values.StoredSecret(&m.StoreKey, held.Presharedkey)
	},
	// It is read first, since the command names only the address, which may have another's server by now.
	Delete: func(ctx context.Context, o *kit.Operation, m *remoteAccessModel) error {
		held, err := findRemoteAccess(ctx, o, m)
		if err != nil {
			return err
		}
		return o.Client.VPN.DeleteRemoteAccessVPN(ctx, held.Publicipid)
	},
	Plan: func(ctx context.Context, p *planning.Planner[remoteAccessModel]) {
		p.Plan.Key = values.PlanStoredSecret(p.Prior.StoreKey, p.Plan.StoreKey, p.Plan.Key)
		if p.Creating && p.Config.OpenFirewall.IsNull() {
			p.Plan.OpenFirewall = types.BoolValue(true)
		}
		if p.Replacing() {
			p.Warn("The VPN on "+p.Prior.PublicIP.ValueString()+" gets a new key", "Its clients are disconnected, and each needs the new `preshared_key`.")
			p.AddError(errs.OnAttribute("ip_range", checkRange(ctx, p.Operation, &p.Config)))
		}
	},
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*vpn.RemoteAccess, error) {
		return o.Client.VPN.SearchRemoteAccessVPNs(ctx, s)
	},
	Label: func(held *vpn.RemoteAccess) string { return held.Publicip },
}

// parseRange returns the zero address for an end that is not one.
func parseRange(value string) (first, last netip.Addr) {
	from, to, _ := strings.Cut(value, "-")
	first, _ = netip.ParseAddr(from)
	last, _ = netip.ParseAddr(to)
	return first, last
}

var isRange = validate.Address("must be a range of IPv4 addresses", func(value string) error {
	if first, last := parseRange(value); !first.Is4() || !last.Is4() || !first.Less(last) {
		return fmt.Errorf("%q is not a range of at least two IPv4 addresses, such as 10.1.2.1-10.1.2.8", value)
	}
	return nil
})

// checkRange refuses what the server would once the old VPN is gone. What cannot be read is left to the server.
func checkRange(ctx context.Context, o *kit.Operation, m *remoteAccessModel) error {
	if !values.IsSet(m.Range) || !values.IsSet(m.AddressID) {
		return nil
	}
	guests, known := o.Client.VPN.GuestsBehind(ctx, m.Project.ValueString(), m.AddressID.ValueString())
	if first, last := parseRange(m.Range.ValueString()); known && !last.Less(guests.Addr()) && (first.Less(guests.Addr()) || guests.Contains(first)) {
		return fmt.Errorf("%s must lie outside %s, which the VPN leads to", m.Range.ValueString(), guests)
	}
	return nil
}

func findRemoteAccess(ctx context.Context, o *kit.Operation, m *remoteAccessModel) (*vpn.RemoteAccess, error) {
	return o.Client.VPN.RemoteAccessVPN(ctx, m.Project.ValueString(), m.ID.ValueString())
}

func createRemoteAccess(ctx context.Context, o *kit.Operation, m *remoteAccessModel) (*api.Creation[vpn.RemoteAccess], error) {
	address, err := o.Client.Networks.PublicIP(ctx, m.Project.ValueString(), m.AddressID.ValueString())
	if err != nil {
		return nil, errs.OnAttribute("ip_address_id", err)
	}
	if err := traits.InheritProject(&m.Project, api.Named{ID: address.Projectid, Name: address.Project}, "address"); err != nil {
		return nil, err
	}
	creation, err := o.Client.VPN.CreateRemoteAccessVPN(ctx, address, m.Range.ValueString(), m.OpenFirewall.ValueBool())
	if api.IsRefusal(err, "overlaps with guest ip range") {
		return nil, errs.OnAttribute("ip_range", fmt.Errorf("%w. Set `ip_range` to addresses outside it", err))
	}
	return creation, err
}
