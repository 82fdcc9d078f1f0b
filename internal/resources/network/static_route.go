package network

import (
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/sdkv2"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

type routeModel struct {
	lifecycle.IDModel
	traits.ProjectModel
	traits.TagsModel
	traits.TimeoutsModel
	CIDR      types.String `tfsdk:"cidr"`
	GatewayID types.String `tfsdk:"gateway_id"`
	NextHop   types.String `tfsdk:"nexthop"`
	VPCID     types.String `tfsdk:"vpc_id"`
}

var staticRoute = &lifecycle.Definition[routeModel, cloudstack.StaticRoute]{
	Name:   "static_route",
	Schema: routeSchema,
	Arguments: args.Join(
		args.All(args.Facts{Edit: args.Replaces}, "cidr", "gateway_id", "vpc_id"),
		args.Table{"nexthop": {Edit: args.Replaces, Since: "4.21"}},
	),
	Commands: kit.Commands{Create: []string{"createStaticRoute", "listStaticRoutes"}, Delete: []string{"deleteStaticRoute"}},
	Owner: func(route *cloudstack.StaticRoute) traits.Holder {
		return traits.Holder{ProjectID: route.Projectid, Project: route.Project}
	},
	Inherits: true,
	Tags:     &traits.Tagging[cloudstack.StaticRoute]{Kind: "StaticRoute", Of: func(route *cloudstack.StaticRoute) []cloudstack.Tags { return route.Tags }},
	Create: func(ctx context.Context, o *kit.Operation, m *routeModel) (*api.Creation[cloudstack.StaticRoute], error) {
		projectID, vpcID, err := locateRoute(ctx, o, m)
		if err != nil {
			return nil, err
		}
		p := &cloudstack.CreateStaticRouteParams{}
		values.SetString(m.CIDR, p.SetCidr)
		values.SetString(m.GatewayID, p.SetGatewayid)
		values.SetString(m.NextHop, p.SetNexthop)
		values.SetString(m.VPCID, p.SetVpcid)
		return o.Client.Networks.CreateStaticRoute(ctx, projectID, vpcID, p)
	},
	Find: func(ctx context.Context, o *kit.Operation, m *routeModel) (*cloudstack.StaticRoute, error) {
		return o.Client.Networks.StaticRoute(ctx, m.Project.ValueString(), m.ID.ValueString())
	},
	FromAPI: (*routeModel).fromAPI,
	Complete: func(ctx context.Context, o *kit.Operation, m *routeModel, route *cloudstack.StaticRoute) error {
		if route.Nexthop != "" || values.IsSet(m.GatewayID) {
			return nil
		}
		gatewayID, err := o.Client.Networks.GatewayOfRoute(ctx, route)
		m.GatewayID = values.String(m.GatewayID, gatewayID)
		return err
	},
	Delete: func(ctx context.Context, o *kit.Operation, m *routeModel) error {
		return o.Client.Networks.DeleteStaticRoute(ctx, m.Project.ValueString(), m.ID.ValueString())
	},
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*cloudstack.StaticRoute, error) {
		return o.Client.Networks.SearchStaticRoutes(ctx, s)
	},
	Label: func(route *cloudstack.StaticRoute) string { return route.Cidr },
}

func routeSchema() schema.Schema {
	destination := attrs.Required("The destination, outside the VPC's own range.", validate.NotEmpty, isIPv4Subnet)
	return schema.Schema{
		MarkdownDescription: "A route of a VPC, through a private gateway or an address. The routes of one VPC cannot overlap.",
		Attributes: map[string]schema.Attribute{
			"cidr": attrs.WithPlanModifiers(destination, keepSameSubnet),
			"gateway_id": sdkv2.Optional("The ID of the private gateway to go through.",
				validate.NotEmpty, validate.ID, stringvalidator.ExactlyOneOf(path.MatchRoot("nexthop"))),
			"nexthop": sdkv2.Optional("The address to go through, in place of `gateway_id`: one in the VPC, or on its private or public"+
				" network. Needs `vpc_id`.", validate.NotEmpty, validate.IPv4, stringvalidator.AlsoRequires(path.MatchRoot("vpc_id"))),
			"vpc_id": sdkv2.Optional("The ID of the VPC, for `nexthop`.",
				validate.NotEmpty, validate.ID, stringvalidator.AlsoRequires(path.MatchRoot("nexthop"))),
		},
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
}

// locateRoute finds a new route's VPC, and inherits its project.
func locateRoute(ctx context.Context, o *kit.Operation, m *routeModel) (projectID, vpcID string, _ error) {
	if values.IsSet(m.VPCID) {
		vpc, err := traits.InheritFromVPC(ctx, o.Client, &m.Project, m.VPCID)
		if err != nil {
			return "", "", err
		}
		return vpc.Projectid, vpc.Id, nil
	}
	g, err := o.Client.Networks.PrivateGateway(ctx, m.Project.ValueString(), m.GatewayID.ValueString())
	if err != nil {
		return "", "", errs.OnAttribute("gateway_id", err)
	}
	return g.Projectid, g.Vpcid, traits.InheritProject(&m.Project, api.Named{ID: g.Projectid, Name: g.Project}, "private gateway")
}
