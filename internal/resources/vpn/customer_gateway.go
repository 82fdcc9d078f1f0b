package vpn

import (
	"context"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"terraform-provider-cloudstack/internal/kit/sdkv2"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/core"
	"terraform-provider-cloudstack/internal/service/vpn"
)

type customerGatewayResource struct{ kit.Resource }

var (
	_ kit.NativeResource              = (*customerGatewayResource)(nil)
	_ resource.ResourceWithModifyPlan = (*customerGatewayResource)(nil)
)

// NewCustomerGateway returns the cloudstack_vpn_customer_gateway resource.
func NewCustomerGateway() resource.Resource {
	return &customerGatewayResource{kit.Resource{Name: "vpn_customer_gateway"}}
}

type customerGatewayModel struct {
	kit.TimeoutsModel
	ID                 types.String `tfsdk:"id"`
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
	Project            types.String `tfsdk:"project"`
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

func (r *customerGatewayResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	lifetime := int64validator.Between(0, 86400)
	resp.Schema = schema.Schema{
		MarkdownDescription: "The far end of a site-to-site VPN. It changes in place, which restarts its connections. An omitted setting is left as it is.",
		Attributes: map[string]schema.Attribute{
			"id":      attrs.ID(),
			"name":    attrs.Required("The name, unique in the account or project.", validate.NotEmpty),
			"gateway": attrs.Required("The public IP address or host name of the far end.", validate.NotEmpty),
			"cidr": attrs.WithPlanModifiers(attrs.Required("The networks behind the far end, as IPv4 CIDRs joined by commas.", validate.NotEmpty, isCIDRList),
				modify.UseStateIfEquivalent("Host bits make no difference.", sameNetworks)),
			"ipsec_psk":            sdkv2.Secret("The key that both ends share, which a new gateway needs.", validate.NotEmpty),
			"ipsec_psk_wo":         attrs.WriteOnly("ipsec_psk"),
			"ipsec_psk_wo_version": attrs.WriteOnlyVersion("ipsec_psk", "restarts the connections"),
			"ike_policy":           attrs.Required("The phase 1 cipher, hash and group, such as `aes256-sha256;modp2048`.", validate.NotEmpty),
			"esp_policy":           attrs.Required("The phase 2 cipher, hash and optional group, such as `aes256-sha256`.", validate.NotEmpty),
			"ike_lifetime":         attrs.OptionalComputedInt64("How many seconds a phase 1 key lasts. Defaults to 86400.", lifetime),
			"esp_lifetime":         attrs.OptionalComputedInt64("How many seconds a phase 2 key lasts. Defaults to 3600.", lifetime),
			"ike_version":          attrs.OptionalComputed("`ikev1`, `ikev2`, or `ike` for either, which is the default.", stringvalidator.OneOf("ike", "ikev1", "ikev2")),
			"dpd":                  attrs.OptionalComputedBool("Whether to use dead peer detection."),
			"force_encapsulation":  attrs.OptionalComputedBool("Whether to wrap ESP in UDP even where no NAT is detected."),
			"split_connections":    attrs.OptionalComputedBool("Whether each of the networks in `cidr` gets a connection of its own, as some IKEv2 peers need."),
			"project":              attrs.Project(),
		},
		Blocks: map[string]schema.Block{"timeouts": attrs.Timeouts(ctx)},
	}
}

func (m *customerGatewayModel) fromAPI(g *cloudstack.VpnCustomerGateway) {
	// A key that was sent write-only stays out of state.
	if importing := m.Name.IsNull(); importing || values.IsSet(m.Key) {
		m.Key = values.String(m.Key, g.Ipsecpsk)
	}
	if !sameNetworks(m.CIDR.ValueString(), g.Cidrlist) {
		m.CIDR = types.StringValue(g.Cidrlist)
	}
	m.ID, m.Name, m.Gateway = types.StringValue(g.Id), types.StringValue(g.Name), types.StringValue(g.Gateway)
	m.IKEPolicy, m.ESPPolicy, m.IKEVersion = types.StringValue(g.Ikepolicy), types.StringValue(g.Esppolicy), values.String(m.IKEVersion, g.Ikeversion)
	m.IKELifetime, m.ESPLifetime = types.Int64Value(g.Ikelifetime), types.Int64Value(g.Esplifetime)
	m.DPD, m.ForceEncapsulation, m.SplitConnections = types.BoolValue(g.Dpd), types.BoolValue(g.Forceencap), types.BoolValue(g.Splitconnections)
	m.Project = values.StableNameOrID(m.Project, api.Named{ID: g.Projectid, Name: g.Project})
}

func (r *customerGatewayResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	p := kit.NewPlanner[customerGatewayModel](ctx, r.Provider, req, resp)
	if p == nil {
		return
	}
	prior, plan := &p.Prior, &p.Plan
	current := kit.FindOnce(ctx, r.Client.VPN.CustomerGateway, prior.Project, prior.ID)
	p.Project(prior.Project, &plan.Project, p.Config.Project, current.Field(func(g *cloudstack.VpnCustomerGateway) (string, string) { return g.Projectid, g.Project }))
	plan.IKELifetime, plan.ESPLifetime = values.ZeroIsOmitted(prior.IKELifetime, plan.IKELifetime), values.ZeroIsOmitted(prior.ESPLifetime, plan.ESPLifetime)
	if p.RequireSecret("ipsec_psk", p.Config.Key, p.Config.KeyWriteOnly); p.Config.Key.IsNull() && plan.KeyVersion.IsNull() {
		plan.Key = prior.Key
	}
	tunnels := func() []string {
		return r.Client.VPN.TunnelsOf(ctx, prior.Project.ValueString(), prior.ID.ValueString())
	}
	if p.Replacing() {
		p.WarnIfUnresolved(ctx, "project", plan.Project, r.Client.ProjectID)
		p.WarnIfUsed("VPN customer gateway "+prior.Name.String(), tunnels(), kit.MustBeUnused)
	} else if !p.Creating && plan.edit(prior, &cloudstack.UpdateVpnCustomerGatewayParams{}, plan.Key) {
		if restarted := tunnels(); len(restarted) > 0 {
			p.Warn("The tunnels to "+prior.Name.String()+" will restart", "Any edit of a customer gateway interrupts "+core.Enumerate(restarted)+".")
		}
	}
	p.Save(ctx)
}

func (r *customerGatewayResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	writeOnly := kit.Argument[types.String](ctx, req.Config, &resp.Diagnostics, "ipsec_psk_wo")
	kit.RunCreate(ctx, &r.Resource, req, resp, func(ctx context.Context, m *customerGatewayModel) error {
		return r.create(ctx, m, values.Coalesce(writeOnly, m.Key))
	}, r.read)
}

func (r *customerGatewayResource) create(ctx context.Context, m *customerGatewayModel, key types.String) error {
	p := &cloudstack.CreateVpnCustomerGatewayParams{}
	m.edit(&customerGatewayModel{}, p, key)
	if _, err := kit.Resolve(ctx, "project", m.Project, r.Client.ProjectID, p.SetProjectid); err != nil {
		return err
	}
	creation, err := r.Client.VPN.CreateCustomerGateway(ctx, p)
	g, err := kit.WaitForCreate(ctx, &m.ID, creation, err)
	if err == nil {
		m.fromAPI(g)
	}
	return err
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

func (r *customerGatewayResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, r.read)
}

func (r *customerGatewayResource) read(ctx context.Context, m *customerGatewayModel) error {
	g, err := r.Client.VPN.CustomerGateway(ctx, m.Project.ValueString(), m.ID.ValueString())
	if err == nil {
		m.fromAPI(g)
	}
	return err
}

func (r *customerGatewayResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	writeOnly := kit.Argument[types.String](ctx, req.Config, &resp.Diagnostics, "ipsec_psk_wo")
	kit.RunUpdate(ctx, &r.Resource, req, resp, func(ctx context.Context, m, plan *customerGatewayModel) error {
		g, err := r.Client.VPN.CustomerGateway(ctx, m.Project.ValueString(), m.ID.ValueString())
		if err != nil {
			return err
		}
		if p := vpn.CustomerGatewayUpdate(g); plan.edit(m, p, values.Coalesce(writeOnly, plan.Key)) {
			return r.Client.VPN.UpdateCustomerGateway(ctx, p)
		}
		return nil
	}, r.read)
}

func (r *customerGatewayResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *customerGatewayModel) error {
		g, err := r.Client.VPN.CustomerGateway(ctx, m.Project.ValueString(), m.ID.ValueString())
		if err != nil {
			return err
		}
		return r.Client.VPN.DeleteCustomerGateway(ctx, g)
	})
}
