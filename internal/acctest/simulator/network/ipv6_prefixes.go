package network

import (
	"encoding/binary"
	"net/netip"
	"reflect"
	"slices"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/offering"
)

const guestPrefixLength = 64

// ipv6Prefix is where a zone's dual-stack networks get their subnets. Its name is the prefix as it was given.
type ipv6Prefix struct {
	cloud.Record
	prefix netip.Prefix
}

var ipv6Prefixes = cloud.NewTable[*ipv6Prefix](&cloud.Kind{Name: "ipv6prefix", Noun: "guest network IPv6 prefix", KeepsRow: true, MissedByJob: true})

func ipv6PrefixPart() cloud.Part {
	return cloud.Part{
		Kinds: []*cloud.Kind{ipv6Prefixes.Kind},
		Commands: []cloud.Command{
			{Name: "createGuestNetworkIpv6Prefix", Since: "4.17.0.0", Admin: true, Class: "network.CreateGuestNetworkIpv6PrefixCmd",
				Params: "zoneid:zone! prefix!", Run: createIPv6Prefix},
			{Name: "deleteGuestNetworkIpv6Prefix", Since: "4.17.0.0", Admin: true, Class: "network.DeleteGuestNetworkIpv6PrefixCmd",
				Params: "id:ipv6prefix!", Run: deleteIPv6Prefix},
			{Name: "listGuestNetworkIpv6Prefixes", Admin: true, Since: "4.17.0", Params: cloud.PageParams + "id:ipv6prefix zoneid:zone", Run: listIPv6Prefixes},
		},
		Replies: cloud.Replies{"listGuestNetworkIpv6Prefixes": reflect.TypeFor[ipv6PrefixReply]()},
		Stock:   stockIPv6Prefix,
	}
}

type ipv6PrefixReply struct {
	ID        string `json:"id"`
	Prefix    string `json:"prefix"`
	ZoneID    string `json:"zoneid"`
	Used      int    `json:"usedsubnets"`
	Available int    `json:"availablesubnets"`
	Total     int    `json:"totalsubnets"`
	Created   string `json:"created"`
}

func (p *ipv6Prefix) users(c *cloud.Cloud) []*Network {
	return Networks.Where(c, func(n *Network) bool {
		return n.Zone == p.Zone && n.Offering.GuestType == offering.Isolated && p.prefix.Contains(n.IP6.Addr())
	})
}

func describeIPv6Prefix(c *cloud.Cloud, p *ipv6Prefix) ipv6PrefixReply {
	used, total := len(p.users(c)), 1<<(guestPrefixLength-p.prefix.Bits())
	return ipv6PrefixReply{p.ID, p.Name, p.Zone.ID, used, total - used, total, cloud.Stamp(p.Created)}
}

func createIPv6Prefix(r *cloud.Request) (cloud.Body, error) {
	zone := cloud.Arg[*cloud.Zone](r, "zoneid")
	prefix, err := netip.ParsePrefix(r.Text("prefix"))
	switch {
	case err != nil || !prefix.Addr().Is6():
		return nil, cloud.Uncaught("can not parse [%s]", r.Text("prefix"))
	case prefix.Bits() > guestPrefixLength:
		return nil, cloud.Invalid("IPv6 prefix must be /%d or less", guestPrefixLength)
	}
	if other := ipv6Prefixes.First(r, func(other *ipv6Prefix) bool { return other.Zone == zone && other.prefix.Overlaps(prefix) }); other != nil {
		return nil, cloud.Invalid("IPv6 prefix %s overlaps with the existing IPv6 prefix %s", prefix, other.prefix)
	}
	p := ipv6Prefixes.Insert(r, &ipv6Prefix{cloud.Record{Name: r.Text("prefix"), Zone: zone}, prefix.Masked()})
	// The command gives its result no name.
	return cloud.Wrap("null", describeIPv6Prefix(r.Cloud, p))
}

func deleteIPv6Prefix(r *cloud.Request) (cloud.Body, error) {
	p := cloud.Arg[*ipv6Prefix](r, "id")
	if len(p.users(r.Cloud)) > 0 {
		return nil, cloud.Uncaught("Unable to delete guest network IPv6 prefix ID: %s. Prefix subnets are in use.", p.ID)
	}
	ipv6Prefixes.Remove(r, p)
	return cloud.Success()
}

func listIPv6Prefixes(r *cloud.Request) (cloud.Body, error) {
	return cloud.Listing[*ipv6Prefix, ipv6PrefixReply]{
		Key: "guestnetworkipv6prefix", Rows: ipv6Prefixes.All(r), Reply: cloud.With(r.Cloud, describeIPv6Prefix),
	}.Answer(r)
}

// pickPrefix returns the gateway of a free /64 of the zone's prefixes. The server picks one at random. This takes a prefix's first last.
func pickPrefix(c *cloud.Cloud, zone *cloud.Zone) (netip.Prefix, error) {
	for _, p := range ipv6Prefixes.Where(c, func(p *ipv6Prefix) bool { return p.Zone == zone }) {
		users, total := p.users(c), uint64(1)<<(guestPrefixLength-p.prefix.Bits())
		for i := range total {
			gateway := p.prefix.Addr().Next().As16()
			binary.BigEndian.PutUint64(gateway[:], binary.BigEndian.Uint64(gateway[:])+(i+1)%total)
			next := netip.PrefixFrom(netip.AddrFrom16(gateway), guestPrefixLength)
			if !slices.ContainsFunc(users, func(n *Network) bool { return n.IP6 == next }) {
				return next, nil
			}
		}
	}
	return netip.Prefix{}, cloud.APIError(cloud.CodeLimit, "Unable to allocate IPv6 network")
}
