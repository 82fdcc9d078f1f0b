package network

import (
	"context"

	"terraform-provider-cloudstack/internal/kit/sdkv2"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

type routeResource struct{ kit.Resource }

var (
	_ kit.NativeResource              = (*routeResource)(nil)
	_ resource.ResourceWithModifyPlan = (*routeResource)(nil)
)

// NewStaticRoute returns the cloudstack_static_route resource.
func NewStaticRoute() resource.Resource {
	return &routeResource{kit.Resource{Name: "static_route"}}
}

type routeModel struct {
	kit.TimeoutsModel
	ID        types.String `tfsdk:"id"`
	CIDR      types.String `tfsdk:"cidr"`
	GatewayID types.String `tfsdk:"gateway_id"`
	NextHop   types.String `tfsdk:"nexthop"`
	VPCID     types.String `tfsdk:"vpc_id"`
	Project   types.String `tfsdk:"project"`
}

func (r *routeResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "A route of a VPC, through a private gateway or an address. The routes of one VPC cannot overlap.",
		Attributes: map[string]schema.Attribute{
			"id":   attrs.ID(),
			"cidr": attrs.RequiresReplace(attrs.WithPlanModifiers(attrs.Required("The destination, outside the VPC's own range.", validate.NotEmpty, isIPv4Subnet), keepSameSubnet)),
			"gateway_id": attrs.RequiresReplace(sdkv2.Optional("The ID of the private gateway to go through.", validate.NotEmpty, validate.ID,
				stringvalidator.ExactlyOneOf(path.MatchRoot("nexthop")))),
			"nexthop": attrs.RequiresReplace(sdkv2.Optional("The address to go through, in place of `gateway_id`: one in the VPC, or on its private or public"+
				" network. Needs `vpc_id` and CloudStack 4.21.", validate.NotEmpty, validate.IPv4, stringvalidator.AlsoRequires(path.MatchRoot("vpc_id")))),
			"vpc_id":  attrs.RequiresReplace(sdkv2.Optional("The ID of the VPC, for `nexthop`.", validate.NotEmpty, validate.ID, stringvalidator.AlsoRequires(path.MatchRoot("nexthop")))),
			"project": attrs.Project(),
		},
		Blocks: map[string]schema.Block{"timeouts": attrs.Timeouts(ctx)},
	}
}

func (m *routeModel) fromAPI(route *cloudstack.StaticRoute) {
	m.ID, m.CIDR = types.StringValue(route.Id), sameAs(m.CIDR, route.Cidr, sameSubnet)
	switch {
	case route.Vpcgatewayid != "":
		m.GatewayID, m.VPCID = types.StringValue(route.Vpcgatewayid), types.StringNull()
	case route.Nexthop != "":
		m.NextHop, m.VPCID = values.String(m.NextHop, route.Nexthop), types.StringValue(route.Vpcid)
	default:
		// Before 4.21 no reply names the gateway, which cannot change.
		m.VPCID = types.StringNull()
	}
	m.Project = values.StableNameOrID(m.Project, api.Named{ID: route.Projectid, Name: route.Project})
}

func (r *routeResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	p := kit.NewPlanner[routeModel](ctx, r.Provider, req, resp)
	if p == nil {
		return
	}
	current := kit.FindOnce(ctx, r.Client.Networks.StaticRoute, p.Prior.Project, p.Prior.ID)
	p.ChildProject(p.Prior.Project, &p.Plan.Project, p.Config.Project, current.Field(func(route *cloudstack.StaticRoute) (string, string) {
		return route.Projectid, route.Project
	}))
	if p.Creating && !p.Config.NextHop.IsNull() {
		r.RequireVersion(ctx, &resp.Diagnostics, path.Root("nexthop"), "4.21")
	}
	p.Save(ctx)
}

func (r *routeResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	kit.RunCreate(ctx, &r.Resource, req, resp, r.create, r.read)
}

func (r *routeResource) create(ctx context.Context, m *routeModel) error {
	projectID, vpcID, err := r.locate(ctx, m)
	if err != nil {
		return err
	}
	p := &cloudstack.CreateStaticRouteParams{}
	values.SetString(m.CIDR, p.SetCidr)
	values.SetString(m.GatewayID, p.SetGatewayid)
	values.SetString(m.NextHop, p.SetNexthop)
	values.SetString(m.VPCID, p.SetVpcid)
	creation, err := r.Client.Networks.CreateStaticRoute(ctx, projectID, vpcID, p)
	route, err := kit.WaitForCreate(ctx, &m.ID, creation, err)
	if err == nil {
		m.fromAPI(route)
	}
	return err
}

// locate finds a new route's VPC, and inherits its project.
func (r *routeResource) locate(ctx context.Context, m *routeModel) (projectID, vpcID string, _ error) {
	if values.IsSet(m.VPCID) {
		vpc, err := kit.InheritFromVPC(ctx, r.Client, &m.Project, m.VPCID)
		if err != nil {
			return "", "", err
		}
		return vpc.Projectid, vpc.Id, nil
	}
	g, err := r.Client.Networks.PrivateGateway(ctx, m.Project.ValueString(), m.GatewayID.ValueString())
	if err != nil {
		return "", "", errs.OnAttribute("gateway_id", err)
	}
	return g.Projectid, g.Vpcid, kit.InheritProject(&m.Project, api.Named{ID: g.Projectid, Name: g.Project}, "private gateway")
}

func (r *routeResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, r.read)
}

func (r *routeResource) read(ctx context.Context, m *routeModel) error {
	route, err := r.Client.Networks.StaticRoute(ctx, m.Project.ValueString(), m.ID.ValueString())
	if err == nil && route.Vpcgatewayid == "" && route.Nexthop == "" && !values.IsSet(m.GatewayID) {
		route.Vpcgatewayid, err = r.Client.Networks.GatewayOfRoute(ctx, route)
	}
	if err == nil {
		m.fromAPI(route)
	}
	return err
}

func (r *routeResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdate(ctx, &r.Resource, req, resp, kit.NoUpdate, r.read)
}

func (r *routeResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *routeModel) error {
		return r.Client.Networks.DeleteStaticRoute(ctx, m.Project.ValueString(), m.ID.ValueString())
	})
}
