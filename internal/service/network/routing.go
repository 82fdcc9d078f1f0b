package network

import (
	"cmp"
	"context"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/core"
)

var (
	privateGateways = api.Finder[cloudstack.PrivateGateway]{
		Kind: "private gateway", List: api.Read(api.SDK.VPC.ListPrivateGateways, &cloudstack.ListPrivateGatewaysParams{}),
	}
	staticRoutes = api.Finder[cloudstack.StaticRoute]{Kind: "static route", List: api.Read(api.SDK.VPC.ListStaticRoutes, &cloudstack.ListStaticRoutesParams{})}
)

// PrivateGateway reads a VPC's link to a private network.
func (c *Client) PrivateGateway(ctx context.Context, project, id string) (*cloudstack.PrivateGateway, error) {
	return privateGateways.Find(ctx, c.API, project, id)
}

// CreatePrivateGateway links a VPC to a private network.
func (c *Client) CreatePrivateGateway(
	ctx context.Context, vpc *cloudstack.VPC, p *cloudstack.CreatePrivateGatewayParams,
) (*api.Creation[cloudstack.PrivateGateway], error) {
	req := api.Write(api.SDK.VPC.CreatePrivateGateway, p).With("vpcid", vpc.Id)
	address := req.Params.Get("ipaddress")
	return api.Create(ctx, c.API, req, api.Recovery[cloudstack.PrivateGateway]{
		Description: fmt.Sprintf("a private gateway of VPC %q at %s", vpc.Name, address),
		Candidates:  privateGateways.List.InProject(vpc.Projectid).With("vpcid", vpc.Id).With("ipaddress", address),
		Parent:      vpc.Id,
		Unique:      true,
	})
}

// SetPrivateGatewayACL puts a private gateway under another ACL list.
func (c *Client) SetPrivateGatewayACL(ctx context.Context, id, aclID string) error {
	return c.replaceACL(ctx, aclID, "gatewayid", id)
}

// DeletePrivateGateway deletes a private gateway that no route uses.
func (c *Client) DeletePrivateGateway(ctx context.Context, project, id string) error {
	return privateGateways.Remove(ctx, c.API, project, id, api.Write(api.SDK.VPC.DeletePrivateGateway, api.SDK.VPC.NewDeletePrivateGatewayParams(id)))
}

// RoutesThrough describes a private gateway's routes.
func (c *Client) RoutesThrough(ctx context.Context, project, gatewayID string) []string {
	projectID, _ := c.ProjectID(ctx, project)
	through := staticRoutes.List.InProject(projectID).With("gatewayid", gatewayID)
	return core.DescribeAll(ctx, c.Client, through, func(route *cloudstack.StaticRoute) string { return "the route to " + route.Cidr })
}

// StaticRoute reads a route.
func (c *Client) StaticRoute(ctx context.Context, project, id string) (*cloudstack.StaticRoute, error) {
	return staticRoutes.Find(ctx, c.API, project, id)
}

// GatewayOfRoute finds the private gateway that a route goes through, which no reply names before 4.21. It is empty if there is none.
func (c *Client) GatewayOfRoute(ctx context.Context, route *cloudstack.StaticRoute) (string, error) {
	gateways, err := api.List[cloudstack.PrivateGateway](ctx, c.API, privateGateways.List.InProject(route.Projectid).With("vpcid", route.Vpcid))
	for _, gateway := range gateways {
		found, err := c.API.Any(ctx, staticRoutes.List.InProject(route.Projectid).With("id", route.Id).With("gatewayid", gateway.Id))
		if found || err != nil {
			return gateway.Id, err
		}
	}
	return "", err
}

// CreateStaticRoute adds a route to a VPC.
func (c *Client) CreateStaticRoute(
	ctx context.Context, projectID, vpcID string, p *cloudstack.CreateStaticRouteParams,
) (*api.Creation[cloudstack.StaticRoute], error) {
	req := api.Write(api.SDK.VPC.CreateStaticRoute, p)
	cidr := req.Params.Get("cidr")
	return api.Create(ctx, c.API, req, api.Recovery[cloudstack.StaticRoute]{
		Description: fmt.Sprintf("a static route to %s in VPC %s", cidr, vpcID),
		Candidates:  staticRoutes.List.InProject(projectID).With("vpcid", vpcID),
		Matches:     func(route *cloudstack.StaticRoute) bool { return route.Cidr == cidr },
		Parent:      cmp.Or(req.Params.Get("gatewayid"), vpcID),
		Unique:      true,
	})
}

// DeleteStaticRoute deletes a route.
func (c *Client) DeleteStaticRoute(ctx context.Context, project, id string) error {
	return staticRoutes.Remove(ctx, c.API, project, id, api.Write(api.SDK.VPC.DeleteStaticRoute, api.SDK.VPC.NewDeleteStaticRouteParams(id)))
}

// SearchPrivateGateways lists private gateways. A gateway's name is its address.
func (c *Client) SearchPrivateGateways(ctx context.Context, s api.Search) ([]*cloudstack.PrivateGateway, error) {
	searcher := api.Searcher[cloudstack.PrivateGateway]{List: privateGateways.List, NameParam: "ipaddress", NameField: "ipaddress", Lacks: []string{"zoneid"}}
	return searcher.Search(ctx, c.API, s)
}

// SearchStaticRoutes lists routes. A route's name is its destination.
func (c *Client) SearchStaticRoutes(ctx context.Context, s api.Search) ([]*cloudstack.StaticRoute, error) {
	return api.Searcher[cloudstack.StaticRoute]{List: staticRoutes.List, NameField: "cidr", Lacks: []string{"name"}}.Search(ctx, c.API, s)
}
