package vpn

import (
	"context"
	"fmt"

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
)

type gatewayModel struct {
	lifecycle.IDModel
	traits.ProjectModel
	traits.TimeoutsModel
	VPCID     types.String `tfsdk:"vpc_id"`
	AddressID types.String `tfsdk:"ip_address_id"`
	PublicIP  types.String `tfsdk:"public_ip"`
}

var gateway = &lifecycle.Definition[gatewayModel, cloudstack.VpnGateway]{
	Name: "vpn_gateway",
	Schema: func() schema.Schema {
		return schema.Schema{
			MarkdownDescription: "A VPC's own end of site-to-site VPNs. A VPC has at most one.",
			Attributes: map[string]schema.Attribute{
				"vpc_id": attrs.RequiredID("The ID of the VPC."),
				"ip_address_id": attrs.Optional("The ID of the VPC's address that the gateway takes. Only a VPC whose source NAT is not done by its virtual router,"+
					" as under NSX or Netris, has a choice. Any other uses its source NAT address."+
					" Naming another address than `public_ip` forces a replacement.", validate.ID),
				"public_ip": attrs.Computed("The address that the other site connects to."),
			},
		}
	},
	Arguments: args.Table{"vpc_id": {Edit: args.Replaces}, "ip_address_id": {Edit: args.Decided, Unreported: true, Since: "4.21"}},
	Commands:  kit.Commands{Create: []string{"createVpnGateway", "listVpnGateways"}, Delete: []string{"deleteVpnGateway"}},
	Owner: func(g *cloudstack.VpnGateway) traits.Holder {
		return traits.Holder{ProjectID: g.Projectid, Project: g.Project}
	},
	Inherits: true,
	Create: func(ctx context.Context, o *kit.Operation, m *gatewayModel) (*api.Creation[cloudstack.VpnGateway], error) {
		vpc, err := traits.InheritFromVPC(ctx, o.Client, &m.Project, m.VPCID)
		if err != nil {
			return nil, err
		}
		return o.Client.VPN.CreateVPNGateway(ctx, vpc, m.AddressID.ValueString())
	},
	Find: func(ctx context.Context, o *kit.Operation, m *gatewayModel) (*cloudstack.VpnGateway, error) {
		return o.Client.VPN.VPNGateway(ctx, m.Project.ValueString(), m.ID.ValueString())
	},
	FromAPI: func(m *gatewayModel, g *cloudstack.VpnGateway) {
		m.ID, m.VPCID, m.PublicIP = types.StringValue(g.Id), types.StringValue(g.Vpcid), values.String(m.PublicIP, g.Publicip)
	},
	Delete: func(ctx context.Context, o *kit.Operation, m *gatewayModel) error {
		return o.Client.VPN.DeleteVPNGateway(ctx, m.Project.ValueString(), m.ID.ValueString())
	},
	Plan: planGateway,
	Users: &lifecycle.Users[gatewayModel]{
		Find: func(ctx context.Context, o *kit.Operation, m *gatewayModel) []string {
			return o.Client.VPN.TunnelsOf(ctx, m.Project.ValueString(), m.ID.ValueString())
		},
		Consequence: planning.MustBeUnused,
	},
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*cloudstack.VpnGateway, error) {
		return o.Client.VPN.SearchVPNGateways(ctx, s)
	},
	Label: func(g *cloudstack.VpnGateway) string { return g.Publicip },
}

// planGateway compares addresses, since no reply has the ID of the gateway's.
func planGateway(ctx context.Context, p *planning.Planner[gatewayModel]) {
	plan := &p.Plan
	if p.Creating || values.IsEmpty(plan.AddressID) || !values.HasChange(p.Prior.AddressID, plan.AddressID) && !p.Replacing() {
		return
	}
	if plan.AddressID.IsUnknown() {
		p.RequiresReplaceIf(true, "ip_address_id")
		return
	}
	a, err := p.Client.Networks.PublicIP(ctx, p.Prior.Project.ValueString(), plan.AddressID.ValueString())
	if err == nil && values.IsSet(plan.VPCID) && a.Vpcid != plan.VPCID.ValueString() {
		err = fmt.Errorf("%s is no address of the VPC", a.Ipaddress)
	}
	if err == nil {
		err = p.Client.VPN.CheckGatewayAddress(ctx, a)
	}
	if !p.AddError(errs.OnAttribute("ip_address_id", err)) {
		p.RequiresReplaceIf(a.Ipaddress != p.Prior.PublicIP.ValueString(), "ip_address_id")
	}
}
