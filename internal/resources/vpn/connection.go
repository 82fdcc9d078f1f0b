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
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/service/api"
)

type connectionModel struct {
	lifecycle.IDModel
	traits.ProjectModel
	traits.TimeoutsModel
	GatewayID         types.String `tfsdk:"vpn_gateway_id"`
	CustomerGatewayID types.String `tfsdk:"customer_gateway_id"`
	Passive           types.Bool   `tfsdk:"passive"`
	State             types.String `tfsdk:"state"`
}

var connection = &lifecycle.Definition[connectionModel, cloudstack.VpnConnection]{
	Name: "vpn_connection",
	Schema: func() schema.Schema {
		return schema.Schema{
			MarkdownDescription: "A site-to-site tunnel between a VPC and another site. Creating it does not wait for the other site to answer.",
			Attributes: map[string]schema.Attribute{
				"vpn_gateway_id":      attrs.RequiredID("The ID of the VPC's end, a `cloudstack_vpn_gateway`."),
				"customer_gateway_id": attrs.RequiredID("The ID of the far end, a `cloudstack_vpn_customer_gateway` of the same account or project."),
				"passive":             attrs.OptionalComputedBool("Whether to wait for the other site to connect."),
				"state":               attrs.Computed("The state when it was last read, such as `Connecting`, `Connected`, `Disconnected` or `Error`."),
			},
		}
	},
	Arguments: args.Table{
		"vpn_gateway_id":      {Edit: args.Replaces},
		"customer_gateway_id": {Edit: args.Replaces},
		"passive":             {Edit: args.Replaces, Default: types.BoolValue(false)},
	},
	Commands: kit.Commands{Create: []string{"createVpnConnection", "listVpnConnections", "listVpnGateways"}, Delete: []string{"deleteVpnConnection"}},
	Owner: func(c *cloudstack.VpnConnection) traits.Holder {
		return traits.Holder{ProjectID: c.Projectid, Project: c.Project}
	},
	Inherits: true,
	Create:   createConnection,
	Find: func(ctx context.Context, o *kit.Operation, m *connectionModel) (*cloudstack.VpnConnection, error) {
		return o.Client.VPN.VPNConnection(ctx, m.Project.ValueString(), m.ID.ValueString())
	},
	FromAPI: func(m *connectionModel, c *cloudstack.VpnConnection) {
		m.ID, m.GatewayID, m.CustomerGatewayID = types.StringValue(c.Id), types.StringValue(c.S2svpngatewayid), types.StringValue(c.S2scustomergatewayid)
		m.Passive, m.State = types.BoolValue(c.Passive), types.StringValue(c.State)
	},
	Delete: func(ctx context.Context, o *kit.Operation, m *connectionModel) error {
		return o.Client.VPN.DeleteVPNConnection(ctx, m.Project.ValueString(), m.ID.ValueString())
	},
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*cloudstack.VpnConnection, error) {
		return o.Client.VPN.SearchVPNConnections(ctx, s)
	},
	Label: func(c *cloudstack.VpnConnection) string { return c.Publicip + " to " + c.Gateway },
}

func createConnection(ctx context.Context, o *kit.Operation, m *connectionModel) (*api.Creation[cloudstack.VpnConnection], error) {
	near, err := o.Client.VPN.VPNGateway(ctx, m.Project.ValueString(), m.GatewayID.ValueString())
	if err != nil {
		return nil, errs.OnAttribute("vpn_gateway_id", err)
	}
	if err := traits.InheritProject(&m.Project, api.Named{ID: near.Projectid, Name: near.Project}, "VPN gateway"); err != nil {
		return nil, err
	}
	creation, err := o.Client.VPN.CreateVPNConnection(ctx, near, m.CustomerGatewayID.ValueString(), m.Passive.ValueBool())
	if api.IsRefusal(err, "same account") {
		return nil, errs.OnAttribute("customer_gateway_id", fmt.Errorf("%w Give the customer gateway the same `project` or `account` as the VPC", err))
	}
	return creation, err
}
