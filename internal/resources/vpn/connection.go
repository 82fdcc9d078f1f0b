package vpn

import (
	"context"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

type connectionResource struct{ kit.Resource }

var (
	_ kit.NativeResource              = (*connectionResource)(nil)
	_ resource.ResourceWithModifyPlan = (*connectionResource)(nil)
)

// NewConnection returns the cloudstack_vpn_connection resource.
func NewConnection() resource.Resource {
	return &connectionResource{kit.Resource{Name: "vpn_connection"}}
}

type connectionModel struct {
	kit.TimeoutsModel
	ID                types.String `tfsdk:"id"`
	GatewayID         types.String `tfsdk:"vpn_gateway_id"`
	CustomerGatewayID types.String `tfsdk:"customer_gateway_id"`
	Passive           types.Bool   `tfsdk:"passive"`
	State             types.String `tfsdk:"state"`
	Project           types.String `tfsdk:"project"`
}

func (r *connectionResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "A site-to-site tunnel between a VPC and another site. Creating it does not wait for the other site to answer.",
		Attributes: map[string]schema.Attribute{
			"id":                  attrs.ID(),
			"vpn_gateway_id":      attrs.ParentID("The ID of the VPC's end, a `cloudstack_vpn_gateway`."),
			"customer_gateway_id": attrs.ParentID("The ID of the far end, a `cloudstack_vpn_customer_gateway` of the same account or project."),
			"passive":             attrs.BoolRequiresReplace(attrs.OptionalComputedBool("Whether to wait for the other site to connect. Defaults to `false`.")),
			"state":               attrs.Computed("The state when it was last read, such as `Connecting`, `Connected`, `Disconnected` or `Error`."),
			"project":             attrs.Project(),
		},
		Blocks: map[string]schema.Block{"timeouts": attrs.Timeouts(ctx)},
	}
}

func (m *connectionModel) fromAPI(c *cloudstack.VpnConnection) {
	m.ID, m.GatewayID, m.CustomerGatewayID = types.StringValue(c.Id), types.StringValue(c.S2svpngatewayid), types.StringValue(c.S2scustomergatewayid)
	m.Passive, m.State = types.BoolValue(c.Passive), types.StringValue(c.State)
	m.Project = values.StableNameOrID(m.Project, api.Named{ID: c.Projectid, Name: c.Project})
}

func (r *connectionResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	p := kit.NewPlanner[connectionModel](ctx, r.Provider, req, resp)
	if p == nil {
		return
	}
	p.ChildProject(p.Prior.Project, &p.Plan.Project, p.Config.Project, kit.FindOnce(ctx, r.Client.VPN.VPNGateway, p.Prior.Project, p.Prior.GatewayID).Field(gatewayProject))
	p.Save(ctx)
}

func (r *connectionResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	kit.RunCreate(ctx, &r.Resource, req, resp, r.create, r.read)
}

func (r *connectionResource) create(ctx context.Context, m *connectionModel) error {
	near, err := r.Client.VPN.VPNGateway(ctx, m.Project.ValueString(), m.GatewayID.ValueString())
	if err != nil {
		return errs.OnAttribute("vpn_gateway_id", err)
	}
	if err := kit.InheritProject(&m.Project, api.Named{ID: near.Projectid, Name: near.Project}, "VPN gateway"); err != nil {
		return err
	}
	creation, err := r.Client.VPN.CreateVPNConnection(ctx, near, m.CustomerGatewayID.ValueString(), m.Passive.ValueBool())
	if api.IsRefusal(err, "same account") {
		return errs.OnAttribute("customer_gateway_id", fmt.Errorf("%w Give the customer gateway the same `project` as the VPC", err))
	}
	tunnel, err := kit.WaitForCreate(ctx, &m.ID, creation, err)
	if err == nil {
		m.fromAPI(tunnel)
	}
	return err
}

func (r *connectionResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, r.read)
}

func (r *connectionResource) read(ctx context.Context, m *connectionModel) error {
	tunnel, err := r.Client.VPN.VPNConnection(ctx, m.Project.ValueString(), m.ID.ValueString())
	if err == nil {
		m.fromAPI(tunnel)
	}
	return err
}

func (r *connectionResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdate(ctx, &r.Resource, req, resp, kit.NoUpdate, r.read)
}

func (r *connectionResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *connectionModel) error {
		return r.Client.VPN.DeleteVPNConnection(ctx, m.Project.ValueString(), m.ID.ValueString())
	})
}
