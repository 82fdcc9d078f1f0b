package network

import (
	"cmp"
	"net/netip"
	"reflect"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/identity"
	"terraform-provider-cloudstack/internal/acctest/simulator/infrastructure"
	"terraform-provider-cloudstack/internal/acctest/simulator/offering"
)

// PrivateGateway links a VPC to a network outside the cloud. Its address is its name.
type PrivateGateway struct {
	cloud.Record
	vpc        *VPC
	acl        *ACL
	subnet     netip.Prefix
	gateway    netip.Addr
	netmask    string
	vlan       string
	associated *Network
	sourceNAT  bool
	state      string
}

var privateGateways = cloud.NewTable[*PrivateGateway](&cloud.Kind{
	Name: "privategateway", Noun: "private gateway", InstanceType: "PrivateGateway", KeepsRow: true,
})

const gatewayReady = "Ready"

func privateGatewayPart() cloud.Part {
	return cloud.Part{
		Kinds: []*cloud.Kind{privateGateways.Kind},
		Commands: []cloud.Command{
			{Name: "createPrivateGateway", Since: "4.17.0", Class: "vpc.CreatePrivateGatewayCmd", Begin: createPrivateGateway, Params: `vpcid:vpc! gateway!
			ipaddress! netmask! aclid:acl associatednetworkid:network@4.17.0 networkofferingid:networkoffering sourcenatsupported:bool
			vlan bypassvlanoverlapcheck:bool^ physicalnetworkid:physicalnetwork^`},
			{Name: "deletePrivateGateway", Class: "vpc.DeletePrivateGatewayCmd", Subject: "id", Params: "id:privategateway!", Run: deletePrivateGateway},
			{Name: "listPrivateGateways", Params: cloud.ScopeParams + "id:privategateway vpcid:vpc ipaddress", Run: listPrivateGateways},
		},
		Replies: cloud.Replies{"listPrivateGateways": reflect.TypeFor[privateGatewayReply]()},
		Hooks: []cloud.Hook{DeletingVPC.Then(func(c *cloud.Cloud, v *VPC) {
			privateGateways.Drop(c, func(g *PrivateGateway) bool { return g.vpc == v })
		})},
	}
}

type privateGatewayReply struct {
	cloud.OwnerFields
	cloud.ZoneFields
	ID                string `json:"id"`
	Gateway           string `json:"gateway"`
	IPAddress         string `json:"ipaddress"`
	Netmask           string `json:"netmask"`
	VLAN              string `json:"vlan,omitempty"`
	PhysicalNetworkID string `json:"physicalnetworkid"`
	AssociatedID      string `json:"associatednetworkid,omitempty"`
	VPCID             string `json:"vpcid"`
	ACLID             string `json:"aclid"`
	SourceNAT         bool   `json:"sourcenatsupported"`
	State             string `json:"state"`
}

func describePrivateGateway(r *cloud.Request, g *PrivateGateway) privateGatewayReply {
	reply := privateGatewayReply{
		identity.FieldsWithAccount(g.Owner), g.Zone.Fields(), g.ID, g.gateway.String(), g.Name, g.netmask, "",
		infrastructure.PhysicalNetworkID(r, g.Zone), cloud.IDOf(g.associated), g.vpc.ID, g.acl.ID, g.sourceNAT, g.state,
	}
	if r.Caller.Admin {
		reply.VLAN = "vlan://" + g.vlan
	}
	return reply
}

func createPrivateGateway(r *cloud.Request) (cloud.Work, error) {
	v := cloud.Arg[*VPC](r, "vpcid")
	g := &PrivateGateway{
		Record: cloud.Record{Name: r.Text("ipaddress"), Owner: v.Owner, Zone: v.Zone}, vpc: v, netmask: r.Text("netmask"),
		acl: cmp.Or(cloud.Arg[*ACL](r, "aclid"), ACLs.Named(r, nil, DenyACL)), vlan: strings.TrimPrefix(r.Text("vlan"), "vlan://"),
		associated: cloud.Arg[*Network](r, "associatednetworkid"), sourceNAT: r.Flag("sourcenatsupported"), state: "Creating",
	}
	var err error
	g.subnet, g.gateway, err = parseSubnet(r.Text("gateway"), g.netmask)
	if err := cmp.Or(err, g.checkLink(r), g.checkACL(g.acl)); err != nil {
		return cloud.Work{}, err
	}
	if address, err := netip.ParseAddr(g.Name); err != nil || !address.Is4() {
		return cloud.Work{}, cloud.Invalid("Invalid format for the ip address parameter")
	}
	if g.associated != nil {
		g.vlan = cmp.Or(g.associated.vlan, g.associated.borrowedVLAN())
	}
	if privateGateways.Any(r, func(other *PrivateGateway) bool {
		return other.vpc == v && other.vlan == g.vlan && other.subnet == g.subnet
	}) {
		return cloud.Work{}, cloud.Invalid("Private network for the vlan: %s and cidr %s already exists for Vpc %d", g.vlan, g.subnet, v.Number)
	}
	privateGateways.Insert(r, g)
	return cloud.Work{Created: g, Abandon: func() { privateGateways.Remove(r, g) }, Finish: func() (cloud.Body, error) {
		g.state = gatewayReady
		return cloud.Wrap("privategateway", describePrivateGateway(r, g))
	}}, nil
}

func (g *PrivateGateway) checkLink(r *cloud.Request) error {
	switch {
	case g.vlan != "" && !r.Caller.Admin:
		return cloud.Invalid("Only ROOT admin is allowed to specify vlanId or bypass vlan overlap check")
	case (g.vlan == "") == (g.associated == nil):
		return cloud.Invalid("One of vlanId and associatedNetworkId must be specified, and they are mutually exclusive")
	case g.associated != nil && g.associated.Offering.GuestType == offering.Shared:
		return cloud.Invalid("Associated network MUST be an Isolated or L2 network")
	case g.associated != nil && g.associated.GuestCIDR().Overlaps(g.subnet):
		return cloud.Invalid("The cidr overlaps with associated network: %s", g.associated.Name)
	case g.associated != nil:
		return nil
	}
	return checkVLANFree(r, g.Zone, g.vlan)
}

func (g *PrivateGateway) checkACL(list *ACL) error {
	if list.vpc != nil && list.vpc != g.vpc {
		return cloud.Invalid("Private gateway and network acl are not in the same vpc")
	}
	return nil
}

func deletePrivateGateway(r *cloud.Request) (cloud.Body, error) {
	g := cloud.Arg[*PrivateGateway](r, "id")
	if g.associated == nil && !r.Caller.Admin {
		return nil, cloud.Invalid("Can't delete private gateway %s: only ROOT admin may delete one that has a VLAN of its own", g.ID)
	}
	if routes := staticRoutes.Where(r, func(route *staticRoute) bool { return route.gateway == g }); len(routes) > 0 {
		return nil, cloud.Uncaught("Can't delete private gateway %s as it has %d static routes applied. Remove the routes first", g.ID, len(routes))
	}
	privateGateways.Remove(r, g)
	return cloud.Success()
}

func listPrivateGateways(r *cloud.Request) (cloud.Body, error) {
	return cloud.Listing[*PrivateGateway, privateGatewayReply]{
		Key: "privategateway", Rows: cloud.NewestFirst(privateGateways.All(r)), Reply: cloud.With(r, describePrivateGateway), Scope: cloud.ByOwner,
		Fields: cloud.Fields[*PrivateGateway]{
			"vpcid":     func(g *PrivateGateway) string { return g.vpc.ID },
			"ipaddress": func(g *PrivateGateway) string { return g.Name },
		},
	}.Answer(r)
}
