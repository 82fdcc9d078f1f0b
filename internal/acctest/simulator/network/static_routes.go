package network

import (
	"net/netip"
	"reflect"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/identity"
)

type staticRoute struct {
	cloud.Record
	vpc     *VPC
	gateway *PrivateGateway // nil for a route through a next hop
	cidr    netip.Prefix
	nextHop string
	state   string
}

var staticRoutes = cloud.NewTable[*staticRoute](&cloud.Kind{Name: "staticroute", Noun: "static route", InstanceType: "StaticRoute", TagType: "StaticRoute"})

var linkLocal = netip.MustParsePrefix("169.254.0.0/16")

func staticRoutePart() cloud.Part {
	return cloud.Part{
		Kinds: []*cloud.Kind{staticRoutes.Kind},
		Commands: []cloud.Command{
			{Name: "createStaticRoute", Class: "vpc.CreateStaticRouteCmd", Begin: createStaticRoute,
				Params: "cidr! gatewayid:privategateway!<4.21 nexthop@4.21.0 vpcid:vpc@4.21.0"},
			{Name: "deleteStaticRoute", Class: "vpc.DeleteStaticRouteCmd", Subject: "id", Params: "id:staticroute!", Run: deleteStaticRoute},
			{Name: "listStaticRoutes", Params: cloud.TaggedParams + "id:staticroute vpcid:vpc gatewayid:privategateway", Run: listStaticRoutes},
		},
		Replies: cloud.Replies{"listStaticRoutes": reflect.TypeFor[routeReply]()},
		Hooks: []cloud.Hook{DeletingVPC.Then(func(c *cloud.Cloud, v *VPC) {
			staticRoutes.Drop(c, func(route *staticRoute) bool { return route.vpc == v })
		})},
	}
}

type routeReply struct {
	cloud.OwnerFields
	ID        string           `json:"id"`
	CIDR      string           `json:"cidr"`
	VPCID     string           `json:"vpcid"`
	GatewayID string           `json:"vpcgatewayid,omitempty"`
	NextHop   string           `json:"nexthop,omitempty"`
	State     string           `json:"state"`
	Tags      []cloud.TagReply `json:"tags"`
}

func describeRoute(c *cloud.Cloud, route *staticRoute) routeReply {
	reply := routeReply{
		identity.FieldsWithAccount(route.Owner), route.ID, route.cidr.String(), route.vpc.ID, cloud.IDOf(route.gateway), route.nextHop,
		route.state, route.TagReplies(),
	}
	// Older releases declare a field for the gateway, and never fill it.
	if !c.Knows("4.21") {
		reply.GatewayID = ""
	}
	return reply
}

func createStaticRoute(r *cloud.Request) (cloud.Work, error) {
	route := &staticRoute{vpc: cloud.Arg[*VPC](r, "vpcid"), gateway: cloud.Arg[*PrivateGateway](r, "gatewayid"), nextHop: r.Text("nexthop"), state: RuleAdding}
	if err := route.aim(r); err != nil {
		return cloud.Work{}, err
	}
	var err error
	if route.cidr, err = netip.ParsePrefix(r.Text("cidr")); err != nil || !route.cidr.Addr().Is4() {
		return cloud.Work{}, cloud.Invalid("Invalid format for cidr %s", r.Text("cidr"))
	}
	if route.cidr.Overlaps(route.vpc.CIDR) || route.cidr.Overlaps(linkLocal) {
		return cloud.Work{}, cloud.Invalid("CIDR should be outside of VPC cidr %s and of link local cidr %s", route.vpc.CIDR, linkLocal)
	}
	if other := staticRoutes.First(r, func(other *staticRoute) bool { return other.vpc == route.vpc && other.cidr.Overlaps(route.cidr) }); other != nil {
		return cloud.Work{}, cloud.APIError(cloud.CodeRuleConflict, "New static route cidr conflicts with existing route %s", other.ID)
	}
	route.Owner = route.vpc.Owner
	staticRoutes.Insert(r, route)
	return cloud.Work{Created: route, Abandon: func() { staticRoutes.Remove(r, route) }, Finish: func() (cloud.Body, error) {
		route.state = RuleActive
		return cloud.Wrap("staticroute", describeRoute(r.Cloud, route))
	}}, nil
}

// aim checks where a route leads, and finds its VPC.
func (route *staticRoute) aim(r *cloud.Request) error {
	switch {
	case (route.gateway == nil) == (route.nextHop == ""):
		return cloud.Invalid("one of gatewayId and nextHop must be specified, and only one")
	case route.gateway != nil && route.gateway.state != gatewayReady:
		return cloud.Invalid("Gateway is not in the Ready state: %s", route.gateway.state)
	case route.gateway != nil:
		route.vpc = route.gateway.vpc
		return nil
	case route.vpc == nil:
		return cloud.Invalid("vpcId must be specified")
	}
	hop, _ := netip.ParseAddr(route.nextHop)
	if !route.vpc.CIDR.Contains(hop) && !privateGateways.Any(r, func(g *PrivateGateway) bool { return g.vpc == route.vpc && g.subnet.Contains(hop) }) &&
		!Addresses.Any(r, func(a *Address) bool {
			return a.VPC == route.vpc && netip.PrefixFrom(netip.MustParseAddr(a.Name), 24).Contains(hop)
		}) {
		return cloud.Invalid("Next hop %s is invalid. It must be within VPC CIDR or on the same public or private network", route.nextHop)
	}
	return nil
}

func deleteStaticRoute(r *cloud.Request) (cloud.Body, error) {
	staticRoutes.Remove(r, cloud.Arg[*staticRoute](r, "id"))
	return cloud.Success()
}

func listStaticRoutes(r *cloud.Request) (cloud.Body, error) {
	return cloud.Listing[*staticRoute, routeReply]{
		Key: "staticroute", Rows: cloud.NewestFirst(staticRoutes.All(r)), Reply: cloud.With(r.Cloud, describeRoute), Scope: cloud.ByOwner,
		Fields: cloud.Fields[*staticRoute]{
			"vpcid":     func(route *staticRoute) string { return route.vpc.ID },
			"gatewayid": func(route *staticRoute) string { return cloud.IDOf(route.gateway) },
		},
	}.Answer(r)
}
