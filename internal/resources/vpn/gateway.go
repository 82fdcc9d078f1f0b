package vpn

import (
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

type gatewayResource struct{ kit.Resource }

var (
	_ kit.NativeResource              = (*gatewayResource)(nil)
	_ resource.ResourceWithModifyPlan = (*gatewayResource)(nil)
)

// NewGateway returns the cloudstack_vpn_gateway resource.
func NewGateway() resource.Resource {
	return &gatewayResource{kit.Resource{Name: "vpn_gateway"}}
}

type gatewayModel struct {
	kit.TimeoutsModel
	ID       types.String `tfsdk:"id"`
	VPCID    types.String `tfsdk:"vpc_id"`
	PublicIP types.String `tfsdk:"public_ip"`
	Project  types.String `tfsdk:"project"`
}

func (r *gatewayResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "A VPC's own end of site-to-site VPNs. A VPC has at most one.",
		Attributes: map[string]schema.Attribute{
			"id":        attrs.ID(),
			"vpc_id":    attrs.ParentID("The ID of the VPC."),
			"public_ip": attrs.Computed("The address that the other site connects to."),
			"project":   attrs.Project(),
		},
		Blocks: map[string]schema.Block{"timeouts": attrs.Timeouts(ctx)},
	}
}

func gatewayProject(g *cloudstack.VpnGateway) (id, name string) { return g.Projectid, g.Project }

func (m *gatewayModel) fromAPI(g *cloudstack.VpnGateway) {
	m.ID, m.VPCID, m.PublicIP = types.StringValue(g.Id), types.StringValue(g.Vpcid), values.String(m.PublicIP, g.Publicip)
	m.Project = values.StableNameOrID(m.Project, api.Named{ID: g.Projectid, Name: g.Project})
}

func (r *gatewayResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	p := kit.NewPlanner[gatewayModel](ctx, r.Provider, req, resp)
	if p == nil {
		return
	}
	p.ChildProject(p.Prior.Project, &p.Plan.Project, p.Config.Project, kit.FindOnce(ctx, r.Client.VPN.VPNGateway, p.Prior.Project, p.Prior.ID).Field(gatewayProject))
	if p.Replacing() {
		p.WarnIfUsed("VPN gateway "+p.Prior.PublicIP.ValueString(), r.Client.VPN.TunnelsOf(ctx, p.Prior.Project.ValueString(), p.Prior.ID.ValueString()), kit.MustBeUnused)
	}
	p.Save(ctx)
}

func (r *gatewayResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	kit.RunCreate(ctx, &r.Resource, req, resp, r.create, r.read)
}

func (r *gatewayResource) create(ctx context.Context, m *gatewayModel) error {
	vpc, err := kit.InheritFromVPC(ctx, r.Client, &m.Project, m.VPCID)
	if err != nil {
		return err
	}
	creation, err := r.Client.VPN.CreateVPNGateway(ctx, vpc)
	g, err := kit.WaitForCreate(ctx, &m.ID, creation, err)
	if err == nil {
		m.fromAPI(g)
	}
	return err
}

func (r *gatewayResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, r.read)
}

func (r *gatewayResource) read(ctx context.Context, m *gatewayModel) error {
	g, err := r.Client.VPN.VPNGateway(ctx, m.Project.ValueString(), m.ID.ValueString())
	if err == nil {
		m.fromAPI(g)
	}
	return err
}

func (r *gatewayResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdate(ctx, &r.Resource, req, resp, kit.NoUpdate, r.read)
}

func (r *gatewayResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *gatewayModel) error {
		return r.Client.VPN.DeleteVPNGateway(ctx, m.Project.ValueString(), m.ID.ValueString())
	})
}
