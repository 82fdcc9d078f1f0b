package network

import (
	"cmp"
	"net/netip"
	"reflect"
	"time"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

// guestSubnet is the addresses of one routed network or VPC. It has no parent if it lies outside the zone's subnets.
type guestSubnet struct {
	cloud.Record
	parent *zoneSubnet
	cidr   netip.Prefix
	// user is a network or a VPC, and nil while the subnet is only set aside.
	user      *cloud.Record
	allocated time.Time
}

var guestSubnets = cloud.NewTable[*guestSubnet](&cloud.Kind{Name: "guestsubnet", Noun: "guest IPv4 subnet", KeepsRow: true, MissedByJob: true})

func guestSubnetPart() cloud.Part {
	remove := routingCommand("deleteIpv4SubnetForGuestNetwork", "DeleteIpv4SubnetForGuestNetworkCmd", "id:guestsubnet!", deleteGuestSubnet)
	remove.TakesRemoved = true
	return cloud.Part{
		Kinds: []*cloud.Kind{guestSubnets.Kind},
		Commands: []cloud.Command{
			routingCommand("createIpv4SubnetForGuestNetwork", "CreateIpv4SubnetForGuestNetworkCmd", "parentid:zonesubnet! subnet cidrsize:int", createGuestSubnet),
			remove,
			{Name: "listIpv4SubnetsForGuestNetwork", Since: routingSince, Admin: true, Run: listGuestSubnets,
				Params: cloud.PageParams + "id:guestsubnet parentid:zonesubnet zoneid:zone"},
		},
		Replies: cloud.Replies{"listIpv4SubnetsForGuestNetwork": reflect.TypeFor[guestSubnetReply]()},
		Hooks: []cloud.Hook{
			Deleting.Then(func(c *cloud.Cloud, n *Network) {
				guestSubnets.Drop(c, func(g *guestSubnet) bool { return g.user == n.Row() })
			}),
			DeletingVPC.Then(func(c *cloud.Cloud, v *VPC) {
				guestSubnets.Drop(c, func(g *guestSubnet) bool { return g.user == v.Row() })
			}),
			cloud.PurgingAccount.Then(func(c *cloud.Cloud, a *cloud.Account) {
				guestSubnets.Drop(c, func(g *guestSubnet) bool { return g.user != nil && g.user.Owner == a })
			}),
		},
	}
}

type guestSubnetReply struct {
	cloud.ZoneFields
	ID           string `json:"id"`
	Subnet       string `json:"subnet"`
	State        string `json:"state"`
	ParentID     string `json:"parentid,omitempty"`
	ParentSubnet string `json:"parentsubnet,omitempty"`
	NetworkID    string `json:"networkid,omitempty"`
	NetworkName  string `json:"networkname,omitempty"`
	VPCID        string `json:"vpcid,omitempty"`
	VPCName      string `json:"vpcname,omitempty"`
	Created      string `json:"created"`
	Allocated    string `json:"allocated,omitempty"`
}

func (g *guestSubnet) reply() guestSubnetReply {
	reply := guestSubnetReply{ZoneFields: g.Zone.Fields(), ID: g.ID, Subnet: g.cidr.String(), State: "Free", Created: cloud.Stamp(g.Created)}
	if g.parent != nil {
		reply.ParentID, reply.ParentSubnet = g.parent.ID, g.parent.cidr.String()
	}
	if g.user == nil {
		return reply
	}
	reply.State, reply.Allocated = allocated, cloud.Stamp(g.allocated)
	if g.user.Kind == VPCs.Kind {
		reply.VPCID, reply.VPCName = g.user.ID, g.user.Name
	} else {
		reply.NetworkID, reply.NetworkName = g.user.ID, g.user.Name
	}
	return reply
}

func checkNoOverlap(c *cloud.Cloud, parent *zoneSubnet, cidr netip.Prefix) error {
	if other := guestSubnets.First(c, func(g *guestSubnet) bool { return g.parent == parent && g.cidr.Overlaps(cidr) }); other != nil {
		return cloud.Invalid("Existing subnet %s has overlap with: %s", other.cidr, cidr)
	}
	return nil
}

func (z *zoneSubnet) firstFree(c *cloud.Cloud, size int) (netip.Prefix, bool) {
	return firstFreeIn(z.cidr, size, func(next netip.Prefix) bool { return checkNoOverlap(c, z, next) != nil })
}

func requestedPart(r *cloud.Request, parent *zoneSubnet) (netip.Prefix, error) {
	if r.Has("subnet") == r.Has("cidrsize") {
		return netip.Prefix{}, cloud.Invalid("One of subnet and cidrsize must be specified, and they are mutually exclusive")
	}
	if r.Has("cidrsize") {
		cidr, found := parent.firstFree(r.Cloud, r.Integer("cidrsize"))
		if !found {
			return cidr, cloud.Invalid(noFreeSubnet)
		}
		return cidr, nil
	}
	cidr, err := requestedSubnet(r)
	if err == nil && !Within(cidr, parent.cidr) {
		err = cloud.Invalid("networkCidr %s is not within parent cidr: %s", cidr, parent.cidr)
	}
	return cidr, cmp.Or(err, checkNoOverlap(r.Cloud, parent, cidr))
}

func createGuestSubnet(r *cloud.Request) (cloud.Body, error) {
	parent := cloud.Arg[*zoneSubnet](r, "parentid")
	cidr, err := requestedPart(r, parent)
	if err != nil {
		return nil, err
	}
	g := guestSubnets.Insert(r, &guestSubnet{Record: cloud.Record{Zone: parent.Zone}, parent: parent, cidr: cidr})
	return cloud.Wrap("ipv4subnetforguestnetwork", g.reply())
}

func deleteGuestSubnet(r *cloud.Request) (cloud.Body, error) {
	g := cloud.Arg[*guestSubnet](r, "id")
	if g.user != nil && !g.Removed {
		return nil, cloud.Invalid("Cannot delete the subnet which is in use")
	}
	guestSubnets.Remove(r, g)
	return cloud.Success()
}

func listGuestSubnets(r *cloud.Request) (cloud.Body, error) {
	return cloud.Listing[*guestSubnet, guestSubnetReply]{
		Key: "ipv4subnetforguestnetwork", Rows: guestSubnets.All(r), Reply: (*guestSubnet).reply,
		Keep:   func(g *guestSubnet) bool { return g.parent != nil || !r.Has("zoneid") },
		Fields: cloud.Fields[*guestSubnet]{"parentid": func(g *guestSubnet) string { return cloud.IDOf(g.parent) }},
	}.Answer(r)
}

// pickInZone prefers a subnet of the size that is set aside to a new one.
func pickInZone(c *cloud.Cloud, user *cloud.Record, size int) (netip.Prefix, error) {
	parents := subnetsFor(c, user.Owner, user.Zone)
	for _, z := range parents {
		if aside := cloud.First(z.parts(c), func(g *guestSubnet) bool { return g.user == nil && g.cidr.Bits() == size }); aside != nil {
			return aside.cidr, nil
		}
	}
	for _, z := range parents {
		if cidr, found := z.firstFree(c, size); found {
			return cidr, nil
		}
	}
	return netip.Prefix{}, cloud.Uncaught(noFreeSubnet)
}

// subnetFor returns the subnet that a new routed network or VPC is to take. One that was not set aside is not stored yet.
func subnetFor(c *cloud.Cloud, user *cloud.Record, cidr netip.Prefix) (*guestSubnet, error) {
	g := guestSubnets.First(c, func(g *guestSubnet) bool { return g.cidr == cidr })
	if g == nil {
		parent := zoneSubnets.First(c, func(z *zoneSubnet) bool { return z.Zone == user.Zone && z.cidr.Overlaps(cidr) })
		if parent != nil && !Within(cidr, parent.cidr) {
			return nil, cloud.Invalid("Existing zone subnet %s has overlap with: %s", parent.cidr, cidr)
		}
		if err := checkNoOverlap(c, parent, cidr); err != nil {
			return nil, err
		}
		g = &guestSubnet{Record: cloud.Record{Zone: user.Zone}, parent: parent, cidr: cidr}
	}
	switch {
	case g.user != nil:
		return nil, cloud.Invalid("The subnet is in use")
	case g.parent != nil && !g.parent.admits(user.Owner):
		return nil, cloud.Invalid("The owner of the network has no permission to access the subnet")
	}
	return g, nil
}

func (g *guestSubnet) allocate(c *cloud.Cloud, user *cloud.Record) {
	if g.user, g.allocated = user, c.Now(); g.ID == "" {
		guestSubnets.Insert(c, g)
	}
}
