package vpn

import (
	"reflect"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/identity"
	"terraform-provider-cloudstack/internal/acctest/simulator/network"
)

// gateway is a VPC's end of its tunnels.
type gateway struct {
	cloud.Record
	vpc     *network.VPC
	address *network.Address
}

var gateways = cloud.NewTable[*gateway](&cloud.Kind{Name: "vpngateway", Noun: "vpn gateway", KeepsRow: true, MissedByJob: true})

func gatewayPart() cloud.Part {
	return cloud.Part{
		Kinds: []*cloud.Kind{gateways.Kind},
		Commands: []cloud.Command{
			{Name: "createVpnGateway", Class: "vpn.CreateVpnGatewayCmd", Params: "vpcid:vpc! ipaddressid:address@4.21.0", Begin: createGateway},
			{Name: "deleteVpnGateway", Class: "vpn.DeleteVpnGatewayCmd", Params: "id:vpngateway!", Run: deleteGateway},
			{Name: "listVpnGateways", Params: cloud.ScopeParams + "id:vpngateway vpcid:vpc", Run: func(r *cloud.Request) (cloud.Body, error) {
				return cloud.Listing[*gateway, gatewayReply]{
					Key: "vpngateway", Rows: gateways.All(r), Reply: (*gateway).reply, Scope: cloud.ByOwner,
					Fields: cloud.Fields[*gateway]{"vpcid": func(g *gateway) string { return g.vpc.ID }},
				}.Answer(r)
			}},
		},
		Replies: cloud.Replies{"listVpnGateways": reflect.TypeFor[gatewayReply]()},
		Hooks: []cloud.Hook{network.DeletingVPC.Then(func(c *cloud.Cloud, v *network.VPC) {
			connections.Drop(c, func(tunnel *connection) bool { return tunnel.near.vpc == v })
			gateways.Drop(c, func(g *gateway) bool { return g.vpc == v })
		})},
	}
}

type gatewayReply struct {
	cloud.OwnerFields
	ID       string `json:"id"`
	PublicIP string `json:"publicip"`
	VPCID    string `json:"vpcid"`
	VPCName  string `json:"vpcname"`
}

func (g *gateway) reply() gatewayReply {
	return gatewayReply{identity.FieldsWithAccount(g.Owner), g.ID, g.address.Name, g.vpc.ID, g.vpc.Name}
}

func createGateway(r *cloud.Request) (cloud.Work, error) {
	v := cloud.Arg[*network.VPC](r, "vpcid")
	g := &gateway{cloud.Record{Owner: v.Owner}, v, network.SourceNATOf(r.Cloud, nil, v)}
	switch {
	case gateways.Any(r, func(other *gateway) bool { return other.vpc == v }):
		return cloud.Work{}, cloud.Invalid("The VPN gateway of VPC %d already existed!", v.Number)
	case g.address == nil:
		return cloud.Work{}, cloud.Uncaught("Cannot found source nat ip of vpc %d", v.Number)
	case r.Has("ipaddressid") && r.Text("ipaddressid") != g.address.ID:
		return cloud.Work{}, cloud.Uncaught("Cannot use requested IP %s as it is not the Source NAT IP", cloud.Arg[*network.Address](r, "ipaddressid").Name)
	}
	gateways.Insert(r, g)
	return cloud.Work{Created: g, Finish: func() (cloud.Body, error) { return cloud.Wrap("vpngateway", g.reply()) }}, nil
}

func deleteGateway(r *cloud.Request) (cloud.Body, error) {
	g := cloud.Arg[*gateway](r, "id")
	if connections.Any(r, func(tunnel *connection) bool { return tunnel.near == g }) {
		return nil, cloud.Invalid("Unable to delete VPN gateway %d because there is still related VPN connections!", g.Number)
	}
	gateways.Remove(r, g)
	return cloud.Success()
}
