package vpn

import (
	"context"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/sdkv2"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/core"
	"terraform-provider-cloudstack/internal/service/vpn"
)

type customerGatewayModel struct {
	lifecycle.IDModel
	traits.OwnerModel
	traits.TimeoutsModel
	Name               types.String `tfsdk:"name"`
	Gateway            types.String `tfsdk:"gateway"`
	CIDR               types.String `tfsdk:"cidr"`
	Key                types.String `tfsdk:"ipsec_psk"`
	KeyWriteOnly       types.String `tfsdk:"ipsec_psk_wo"`
	KeyVersion         types.Int64  `tfsdk:"ipsec_psk_wo_version"`
	IKEPolicy          types.String `tfsdk:"ike_policy"`
	ESPPolicy          types.String `tfsdk:"esp_policy"`
	IKELifetime        types.Int64  `tfsdk:"ike_lifetime"`
	ESPLifetime        types.Int64  `tfsdk:"esp_lifetime"`
	IKEVersion         types.String `tfsdk:"ike_version"`
	DPD                types.Bool   `tfsdk:"dpd"`
	ForceEncapsulation types.Bool   `tfsdk:"force_encapsulation"`
	SplitConnections   types.Bool   `tfsdk:"split_connections"`
}

var customerGateway = &lifecycle.Definition[customerGatewayModel, cloudstack.VpnCustomerGateway]{
	Name:   "vpn_customer_gateway",
	Schema: customerGatewaySchema,
	Arguments: args.Join(
		args.All(args.Facts{Edit: args.InPlace}, "name", "gateway", "cidr", "ike_policy", "esp_policy"),
		args.All(args.Facts{Edit: args.InPlace, Default: types.BoolValue(false)}, "dpd", "force_encapsulation", "split_connections"),
		args.Table{
			"ipsec_psk":    {Edit: args.InPlace, WriteOnly: true, Needed: true},
			"ike_lifetime": {Edit: args.InPlace, Default: types.Int64Value(86400)},
			"esp_lifetime": {Edit: args.InPlace, Default: types.Int64Value(3600)},
			"ike_version":  {Edit: args.InPlace, Default: types.StringValue("ike")},
		},
	),
	Commands: kit.Commands{
		Create: []string{"createVpnCustomerGateway", "listVpnCustomerGateways"}, Delete: []string{"deleteVpnCustomerGateway"},
		Edit: map[string][]string{"updateVpnCustomerGateway": {
			"name", "gateway", "cidr", "ipsec_psk", "ipsec_psk_wo_version", "ike_policy", "esp_policy",
			"ike_lifetime", "esp_lifetime", "ike_version", "dpd", "force_encapsulation", "split_connections",
		}},
	},
	Owner: func(g *cloudstack.VpnCustomerGateway) traits.Holder {
		return traits.Holder{ProjectID: g.Projectid, Project: g.Project, Account: g.Account, DomainID: g.Domainid}
	},
	Create: func(ctx context.Context, o *kit.Operation, m *customerGatewayModel) (*api.Creation[cloudstack.VpnCustomerGateway], error) {
		p := &cloudstack.CreateVpnCustomerGatewayParams{}
		m.edit(&customerGatewayModel{}, p, o.Secret("ipsec_psk", m.Key))
		o.Owner.Set(p)
		return o.Client.VPN.CreateCustomerGateway(ctx, p)
	},
	Find:    findCustomerGateway,
	FromAPI: (*customerGatewayModel).fromAPI,
	Complete: func(_ context.Context, o *kit.Operation, m *customerGatewayModel, g *cloudstack.VpnCustomerGateway) error {
		// A key that was sent write-only stays out of state.
		if o.Importing || values.IsSet(m.Key) {
			m.Key = values.String(m.Key, g.Ipsecpsk)
		}
		return nil
	},
	Update: func(ctx context.Context, o *kit.Operation, m, plan *customerGatewayModel) error {
		g, err := findCustomerGateway(ctx, o, m)
		if err != nil {
			return err
		}
		if p := vpn.CustomerGatewayUpdate(g); plan.edit(m, p, o.Secret("ipsec_psk", plan.Key)) {
			return o.Client.VPN.UpdateCustomerGateway(ctx, p)
		}
		return nil
	},
	Delete: func(ctx context.Context, o *kit.Operation, m *customerGatewayModel) error {
		g, err := findCustomerGateway(ctx, o, m)
		if err != nil {
			return err
		}
		return o.Client.VPN.DeleteCustomerGateway(ctx, g)
	},
	Plan:  planCustomerGateway,
	Users: &lifecycle.Users[customerGatewayModel]{Find: tunnelsTo, Consequence: planning.MustBeUnused},
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*cloudstack.VpnCustomerGateway, error) {
		return o.Client.VPN.SearchCustomerGateways(ctx, s)
	},
}

var isCIDRList = validate.Address("must be CIDRs joined by commas", func(list string) error {
	for cidr := range strings.SplitSeq(strings.TrimRight(list, ","), ",") {
		if prefix, err := netip.ParsePrefix(cidr); err != nil || !prefix.Addr().Is4() {
			return fmt.Errorf("%q is not an IPv4 CIDR; write a list such as 10.1.0.0/16,10.2.0.0/16, without spaces", cidr)
		}
	}
	return nil
})

// sameNetworks passes over host bits and a last comma, which the server drops from 4.21.
func sameNetworks(a, b string) bool {
	return slices.EqualFunc(values.SplitList(a), values.SplitList(b), func(a, b string) bool {
		first, _ := netip.ParsePrefix(a)
		second, _ := netip.ParsePrefix(b)
		return a == b || first.IsValid() && first.Masked() == second.Masked()
	})
}

func customerGatewaySchema() schema.Schema {
	lifetime := int64validator.Between(0, 86400)
	return schema.Schema{
		MarkdownDescription: "The far end of a site-to-site VPN. It changes in place, which restarts its connections.",
		Attributes: map[string]schema.Attribute{
			"name":    attrs.Required("Name of the gateway, unique in the account or project.", validate.NotEmpty),
			"gateway": attrs.Required("The public IP address or host name of the far end.", validate.NotEmpty),
			"cidr": attrs.WithPlanModifiers(attrs.Required("The networks behind the far end, as IPv4 CIDRs joined by commas.", validate.NotEmpty, isCIDRList),
				modify.UseStateIfEquivalent("Host bits make no difference.", sameNetworks)),
			"ipsec_psk":           sdkv2.Secret("The key that both ends share, which a new gateway needs.", validate.NotEmpty),
			"ike_policy":          attrs.Required("The phase 1 cipher, hash and group, such as `aes256-sha256;modp2048`.", validate.NotEmpty),
			"esp_policy":          attrs.Required("The phase 2 cipher, hash and optional group, such as `aes256-sha256`.", validate.NotEmpty),
			"ike_lifetime":        attrs.OptionalComputedInt64("How many seconds a phase 1 key lasts.", lifetime),
			"esp_lifetime":        attrs.OptionalComputedInt64("How many seconds a phase 2 key lasts.", lifetime),
			"ike_version":         attrs.OptionalComputed("`ikev1`, `ikev2`, or `ike` for either.", stringvalidator.OneOf("ike", "ikev1", "ikev2")),
			"dpd":                 attrs.OptionalComputedBool("Whether to use dead peer detection."),
			"force_encapsulation": attrs.OptionalComputedBool("Whether to wrap ESP in UDP even where no NAT is detected."),
			"split_connections":   attrs.OptionalComputedBool("Whether each network in `cidr` gets a connection of its own, as some IKEv2 peers need."),
		},
	}
}

func findCustomerGateway(ctx context.Context, o *kit.Operation, m *customerGatewayModel) (*cloudstack.VpnCustomerGateway, error) {
	return o.Client.VPN.CustomerGateway(ctx, m.Project.ValueString(), m.ID.ValueString())
}

func tunnelsTo(ctx context.Context, o *kit.Operation, m *customerGatewayModel) []string {
	return o.Client.VPN.TunnelsOf(ctx, m.Project.ValueString(), m.ID.ValueString())
}

func (m *customerGatewayModel) fromAPI(g *cloudstack.VpnCustomerGateway) {
	if !sameNetworks(m.CIDR.ValueString(), g.Cidrlist) {
		m.CIDR = types.StringValue(g.Cidrlist)
	}
	m.ID, m.Name, m.Gateway = types.StringValue(g.Id), types.StringValue(g.Name), types.StringValue(g.Gateway)
	m.IKEPolicy, m.ESPPolicy, m.IKEVersion = types.StringValue(g.Ikepolicy), types.StringValue(g.Esppolicy), values.String(m.IKEVersion, g.Ikeversion)
	m.IKELifetime, m.ESPLifetime = types.Int64Value(g.Ikelifetime), types.Int64Value(g.Esplifetime)
	m.DPD, m.ForceEncapsulation, m.SplitConnections = types.BoolValue(g.Dpd), types.BoolValue(g.Forceencap), types.BoolValue(g.Splitconnections)
}

func planCustomerGateway(ctx context.Context, p *planning.Planner[customerGatewayModel]) {
	prior, plan := &p.Prior, &p.Plan
	plan.IKELifetime, plan.ESPLifetime = values.ZeroIsOmitted(prior.IKELifetime, plan.IKELifetime), values.ZeroIsOmitted(prior.ESPLifetime, plan.ESPLifetime)
	// Generated configuration lacks the key that an import has read.
	if p.Config.Key.IsNull() && plan.KeyVersion.IsNull() {
		plan.Key = prior.Key
	}
	if p.Creating || p.Replacing() || !plan.edit(prior, &cloudstack.UpdateVpnCustomerGatewayParams{}, plan.Key) {
		return
	}
	if restarted := tunnelsTo(ctx, p.Operation, prior); len(restarted) > 0 {
		p.Warn("The tunnels to "+prior.Name.String()+" will restart", "Any edit of a customer gateway interrupts "+core.Enumerate(restarted)+".")
	}
}

// peerParams is what the SDK's parameters for creating and for updating have in common.
type peerParams interface {
	SetName(string)
	SetGateway(string)
	SetCidrlist(string)
	SetIpsecpsk(string)
	SetIkepolicy(string)
	SetEsppolicy(string)
	SetIkeversion(string)
	SetIkelifetime(int64)
	SetEsplifetime(int64)
	SetDpd(bool)
	SetForceencap(bool)
	SetSplitconnections(bool)
}

// edit sets what differs from the prior model, and reports whether anything does.
func (m *customerGatewayModel) edit(prior *customerGatewayModel, p peerParams, key types.String) bool {
	var edits values.Changes
	edits.String(prior.Name, m.Name, p.SetName)
	edits.String(prior.Gateway, m.Gateway, p.SetGateway)
	edits.String(prior.CIDR, m.CIDR, p.SetCidrlist)
	edits.String(prior.IKEPolicy, m.IKEPolicy, p.SetIkepolicy)
	edits.String(prior.ESPPolicy, m.ESPPolicy, p.SetEsppolicy)
	edits.String(prior.IKEVersion, m.IKEVersion, p.SetIkeversion)
	values.SetChangedInt(&edits, prior.IKELifetime, values.NonZero(m.IKELifetime), p.SetIkelifetime)
	values.SetChangedInt(&edits, prior.ESPLifetime, values.NonZero(m.ESPLifetime), p.SetEsplifetime)
	edits.Bool(prior.DPD, m.DPD, p.SetDpd)
	edits.Bool(prior.ForceEncapsulation, m.ForceEncapsulation, p.SetForceencap)
	edits.Bool(prior.SplitConnections, m.SplitConnections, p.SetSplitconnections)
	if values.HasChange(prior.Key, m.Key) || !prior.KeyVersion.Equal(m.KeyVersion) {
		edits.Any = true
		values.SetString(key, p.SetIpsecpsk)
	}
	return edits.Any
}
