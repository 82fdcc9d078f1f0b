package vpn

import (
	"net/netip"
	"reflect"
	"slices"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/identity"
)

type connection struct {
	cloud.Record
	near    *gateway
	far     *customerGateway
	passive bool
	state   string
}

var connections = cloud.NewTable[*connection](&cloud.Kind{Name: "vpnconnection", Noun: "site to site VPN connection", KeepsRow: true, MissedByJob: true})

const maxConnections = 4

func connectionPart() cloud.Part {
	return cloud.Part{
		Kinds: []*cloud.Kind{connections.Kind},
		Commands: []cloud.Command{
			{Name: "createVpnConnection", Class: "vpn.CreateVpnConnectionCmd", Begin: createConnection,
				Params: "s2svpngatewayid:vpngateway! s2scustomergatewayid:customergateway! passive:bool"},
			{Name: "deleteVpnConnection", Class: "vpn.DeleteVpnConnectionCmd", Params: "id:vpnconnection!", Run: func(r *cloud.Request) (cloud.Body, error) {
				connections.Remove(r, cloud.Arg[*connection](r, "id"))
				return cloud.Success()
			}},
			{Name: "resetVpnConnection", Class: "vpn.ResetVpnConnectionCmd", Params: "id:vpnconnection!", Run: func(r *cloud.Request) (cloud.Body, error) {
				return cloud.Wrap("vpnconnection", cloud.Arg[*connection](r, "id").reply())
			}},
			{Name: "listVpnConnections", Params: cloud.ScopeParams + "id:vpnconnection vpcid:vpc", Run: func(r *cloud.Request) (cloud.Body, error) {
				return cloud.Listing[*connection, connectionReply]{
					Key: "vpnconnection", Rows: cloud.NewestFirst(connections.All(r)), Reply: (*connection).reply, Scope: cloud.ByOwner,
					Fields: cloud.Fields[*connection]{"vpcid": func(c *connection) string { return c.near.vpc.ID }},
				}.Answer(r)
			}},
		},
		Replies: cloud.Replies{"listVpnConnections": reflect.TypeFor[connectionReply]()},
	}
}

type connectionReply struct {
	cloud.OwnerFields
	peerFields
	ID       string `json:"id"`
	NearID   string `json:"s2svpngatewayid"`
	FarID    string `json:"s2scustomergatewayid"`
	PublicIP string `json:"publicip"`
	Passive  bool   `json:"passive"`
	State    string `json:"state"`
	Created  string `json:"created"`
}

func (c *connection) reply() connectionReply {
	return connectionReply{
		identity.FieldsWithAccount(c.Owner), c.far.peerFields, c.ID, c.near.ID, c.far.ID,
		c.near.address.Name, c.passive, c.state, cloud.Stamp(c.Created),
	}
}

func createConnection(r *cloud.Request) (cloud.Work, error) {
	c := &connection{
		near: cloud.Arg[*gateway](r, "s2svpngatewayid"), far: cloud.Arg[*customerGateway](r, "s2scustomergatewayid"),
		passive: r.Flag("passive"), state: "Pending",
	}
	siblings := connections.Where(r, func(other *connection) bool { return other.near == c.near })
	reaches := func(subnet netip.Prefix) bool { return slices.ContainsFunc(c.far.subnets, subnet.Overlaps) }
	switch {
	case c.near.Owner != c.far.Owner:
		return cloud.Work{}, cloud.Invalid("VPN connection can only be esitablished between same account's VPN gateway and customer gateway!")
	case slices.ContainsFunc(siblings, func(other *connection) bool { return other.far == c.far }):
		return cloud.Work{}, cloud.Invalid("The vpn connection with customer gateway id %d and vpn gateway id %d already existed!", c.far.Number, c.near.Number)
	case reaches(c.near.vpc.CIDR):
		return cloud.Work{}, cloud.Invalid("The subnets of customer gateway %d is overlapped with VPC cidr %s!", c.far.Number, c.near.vpc.CIDR)
	case len(siblings) >= maxConnections:
		return cloud.Work{}, cloud.Invalid("There are too many VPN connections with current VPN gateway! The limit is %d", maxConnections)
	case slices.ContainsFunc(siblings, func(other *connection) bool { return slices.ContainsFunc(other.far.subnets, reaches) }):
		return cloud.Work{}, cloud.Invalid("The new connection's remote subnet is overlapped with existed VPN connection")
	}
	c.Owner = c.near.Owner
	connections.Insert(r, c)
	// A failed job leaves the row.
	return cloud.Work{Created: c, Abandon: func() { c.state = "Error" }, Finish: func() (cloud.Body, error) {
		// No far end ever answers.
		if c.state = "Connecting"; c.passive {
			c.state = "Disconnected"
		}
		return cloud.Wrap("vpnconnection", c.reply())
	}}, nil
}
