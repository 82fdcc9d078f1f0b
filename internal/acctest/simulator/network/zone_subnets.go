package network

import (
	"cmp"
	"net/netip"
	"reflect"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

// routingSince is the release that brought routed networks.
const routingSince = "4.20.0"

// zoneSubnet is where a zone's routed networks and VPCs get their subnets.
type zoneSubnet struct {
	cloud.Record
	dedication
	cidr netip.Prefix
}

var zoneSubnets = cloud.NewTable[*zoneSubnet](&cloud.Kind{Name: "zonesubnet", Noun: "zone IPv4 subnet", KeepsRow: true, MissedByJob: true})

// routingCommand is an asynchronous command of the operator's for routed networks.
func routingCommand(name, class, params string, run cloud.Handler) cloud.Command {
	return cloud.Command{Name: name, Since: routingSince, Admin: true, Class: "network." + class, Params: params, Run: run}
}

func zoneSubnetPart() cloud.Part {
	remove := routingCommand("deleteIpv4SubnetForZone", "DeleteIpv4SubnetForZoneCmd", "id:zonesubnet!", deleteZoneSubnet)
	remove.TakesRemoved = true
	return cloud.Part{
		Kinds: []*cloud.Kind{zoneSubnets.Kind},
		Commands: []cloud.Command{
			routingCommand("createIpv4SubnetForZone", "CreateIpv4SubnetForZoneCmd", cloud.OwnerParams+"zoneid:zone! subnet!", createZoneSubnet),
			routingCommand("updateIpv4SubnetForZone", "UpdateIpv4SubnetForZoneCmd", "id:zonesubnet! subnet!",
				changingZoneSubnet(func(r *cloud.Request, z *zoneSubnet) error { return z.resize(r) })),
			routingCommand("dedicateIpv4SubnetForZone", "DedicateIpv4SubnetForZoneCmd", cloud.OwnerParams+"id:zonesubnet!", changingZoneSubnet(rededicateZoneSubnet)),
			routingCommand("releaseIpv4SubnetForZone", "ReleaseDedicatedIpv4SubnetForZoneCmd", "id:zonesubnet!", changingZoneSubnet(rededicateZoneSubnet)),
			remove,
			{Name: "listIpv4SubnetsForZone", Since: routingSince, Admin: true, Params: cloud.PageParams + "id:zonesubnet zoneid:zone", Run: listZoneSubnets},
		},
		Replies: cloud.Replies{"listIpv4SubnetsForZone": reflect.TypeFor[zoneSubnetReply]()},
		Stock:   stockZoneSubnet,
		Hooks: goWithTheirTenant(func(c *cloud.Cloud, gone func(dedication) bool) {
			for _, z := range zoneSubnets.Where(c, func(z *zoneSubnet) bool { return gone(z.dedication) }) {
				z.remove(c)
			}
		}),
	}
}

type zoneSubnetReply struct {
	cloud.OwnerFields
	cloud.ZoneFields
	ID      string `json:"id"`
	Subnet  string `json:"subnet"`
	Created string `json:"created"`
}

func (z *zoneSubnet) reply() zoneSubnetReply {
	return zoneSubnetReply{z.fields(), z.Zone.Fields(), z.ID, z.cidr.String(), cloud.Stamp(z.Created)}
}

func (z *zoneSubnet) parts(c *cloud.Cloud) []*guestSubnet {
	return guestSubnets.Where(c, func(g *guestSubnet) bool { return g.parent == z })
}

func (z *zoneSubnet) users(c *cloud.Cloud) []*cloud.Record {
	users := cloud.Each(z.parts(c), func(g *guestSubnet) *cloud.Record { return g.user })
	return cloud.Without(users, nil)
}

func (z *zoneSubnet) remove(c *cloud.Cloud) {
	guestSubnets.Drop(c, func(g *guestSubnet) bool { return g.parent == z })
	zoneSubnets.Remove(c, z)
}

// requestedSubnet drops the host bits, as the server does.
func requestedSubnet(r *cloud.Request) (netip.Prefix, error) {
	cidr, err := netip.ParsePrefix(r.Text("subnet"))
	if err != nil || !cidr.Addr().Is4() {
		return cidr, cloud.Invalid("Invalid IPv4 subnet: %s", r.Text("subnet"))
	}
	return cidr.Masked(), nil
}

func (z *zoneSubnet) resize(r *cloud.Request) error {
	cidr, err := requestedSubnet(r)
	if err != nil {
		return err
	}
	if other := zoneSubnets.First(r, func(other *zoneSubnet) bool { return other != z && other.Zone == z.Zone && other.cidr.Overlaps(cidr) }); other != nil {
		return cloud.Invalid("Existing zone subnet %s has overlap with: %s", other.cidr, cidr)
	}
	if outside := cloud.First(z.parts(r.Cloud), func(g *guestSubnet) bool { return !Within(g.cidr, cidr) }); outside != nil {
		return cloud.Invalid("Used subnet for guest network %s is not within new cidr: %s", outside.cidr, cidr)
	}
	z.cidr = cidr
	return nil
}

func createZoneSubnet(r *cloud.Request) (cloud.Body, error) {
	z := &zoneSubnet{Record: cloud.Record{Zone: cloud.Arg[*cloud.Zone](r, "zoneid")}}
	if err := cmp.Or(z.resize(r), z.change(r, nil)); err != nil {
		return nil, err
	}
	return cloud.Wrap("zoneipv4subnet", zoneSubnets.Insert(r, z).reply())
}

// changingZoneSubnet makes the handler of a command that edits the subnet in id, and answers with it.
func changingZoneSubnet(edit func(*cloud.Request, *zoneSubnet) error) cloud.Handler {
	return func(r *cloud.Request) (cloud.Body, error) {
		z := cloud.Arg[*zoneSubnet](r, "id")
		if err := edit(r, z); err != nil {
			return nil, err
		}
		return cloud.Wrap("zoneipv4subnet", z.reply())
	}
}

// rededicateZoneSubnet serves a release too, which names nobody.
func rededicateZoneSubnet(r *cloud.Request, z *zoneSubnet) error {
	return z.change(r, z.users(r.Cloud))
}

func deleteZoneSubnet(r *cloud.Request) (cloud.Body, error) {
	z := cloud.Arg[*zoneSubnet](r, "id")
	if users := z.users(r.Cloud); len(users) > 0 {
		return nil, cloud.Invalid("The subnet is being used by %d guest networks.", len(users))
	}
	z.remove(r.Cloud)
	return cloud.Success()
}

func listZoneSubnets(r *cloud.Request) (cloud.Body, error) {
	return cloud.Listing[*zoneSubnet, zoneSubnetReply]{Key: "zoneipv4subnet", Rows: zoneSubnets.All(r), Reply: (*zoneSubnet).reply}.Answer(r)
}

// subnetsFor returns those that an owner may draw on in a zone: its own, then its domain's, then everybody's.
func subnetsFor(c *cloud.Cloud, owner *cloud.Account, zone *cloud.Zone) (usable []*zoneSubnet) {
	for _, to := range []dedication{{owner.Domain, owner}, {domain: owner.Domain}, {}} {
		usable = append(usable, zoneSubnets.Where(c, func(z *zoneSubnet) bool { return z.Zone == zone && z.dedication == to })...)
	}
	return usable
}
