package network

import (
	"cmp"
	"net/netip"
	"reflect"
	"slices"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

const multihopDetail = "EBGP_MultiHop"

// bgpPeer is an upstream router of a zone.
type bgpPeer struct {
	cloud.Record
	dedication
	asNumber           int
	ip4, ip6, multihop string
}

var bgpPeers = cloud.NewTable[*bgpPeer](&cloud.Kind{Name: "bgppeer", Noun: "BGP peer", KeepsRow: true, MissedByJob: true})

func bgpPeerPart() cloud.Part {
	const settings = "ipaddress ip6address password details:map "
	remove := routingCommand("deleteBgpPeer", "bgp.DeleteBgpPeerCmd", "id:bgppeer!", deleteBGPPeer)
	remove.TakesRemoved = true
	return cloud.Part{
		Kinds: []*cloud.Kind{bgpPeers.Kind},
		Commands: []cloud.Command{
			routingCommand("createBgpPeer", "bgp.CreateBgpPeerCmd", cloud.OwnerParams+settings+"zoneid:zone! asnumber:int!", createBGPPeer),
			routingCommand("updateBgpPeer", "bgp.UpdateBgpPeerCmd", settings+"id:bgppeer! asnumber:int cleanupdetails:bool", updateBGPPeer),
			routingCommand("dedicateBgpPeer", "bgp.DedicateBgpPeerCmd", cloud.OwnerParams+"id:bgppeer!", rededicateBGPPeer),
			routingCommand("releaseBgpPeer", "bgp.ReleaseDedicatedBgpPeerCmd", "id:bgppeer!", rededicateBGPPeer),
			remove,
			{Name: "listBgpPeers", Since: routingSince, Admin: true, Params: cloud.PageParams + "id:bgppeer zoneid:zone", Run: listBGPPeers},
			routingCommand("changeBgpPeersForNetwork", "bgp.ChangeBgpPeersForNetworkCmd", "networkid:network! bgppeerids:[]bgppeer", changeNetworkPeers),
			routingCommand("changeBgpPeersForVpc", "bgp.ChangeBgpPeersForVpcCmd", "vpcid:vpc! bgppeerids:[]bgppeer", changeVPCPeers),
		},
		Replies: cloud.Replies{"listBgpPeers": reflect.TypeFor[bgpPeerReply]()},
		Hooks: goWithTheirTenant(func(c *cloud.Cloud, gone func(dedication) bool) {
			bgpPeers.Drop(c, func(p *bgpPeer) bool { return gone(p.dedication) })
		}),
	}
}

type bgpPeerReply struct {
	cloud.OwnerFields
	cloud.ZoneFields
	ID       string            `json:"id"`
	ASNumber int               `json:"asnumber"`
	IP4      string            `json:"ipaddress,omitempty"`
	IP6      string            `json:"ip6address,omitempty"`
	Details  map[string]string `json:"details,omitempty"`
	Created  string            `json:"created"`
}

func (p *bgpPeer) reply() bgpPeerReply {
	reply := bgpPeerReply{p.fields(), p.Zone.Fields(), p.ID, p.asNumber, p.ip4, p.ip6, nil, cloud.Stamp(p.Created)}
	if p.multihop != "" {
		reply.Details = map[string]string{multihopDetail: p.multihop}
	}
	return reply
}

func (p *bgpPeer) users(c *cloud.Cloud) (users []*cloud.Record) {
	for user, routed := range routedIn(c, p.Zone) {
		if slices.Contains(routed.peers, p) {
			users = append(users, user)
		}
	}
	return users
}

// edit applies what both creating and updating take. An empty address clears it.
func (p *bgpPeer) edit(r *cloud.Request) error {
	next := *p
	next.asNumber = r.IntegerOr("asnumber", p.asNumber)
	r.SetText("ipaddress", &next.ip4)
	r.SetText("ip6address", &next.ip6)
	for name, value := range r.FirstEntry("details") {
		if next.multihop = value; !strings.EqualFold(name, multihopDetail) {
			return cloud.Invalid("Unsupported BGP peer detail %s", name)
		}
	}
	if r.Flag("cleanupdetails") {
		next.multihop = ""
	}
	ip4, _ := netip.ParseAddr(next.ip4)
	ip6, _ := netip.ParseAddr(next.ip6)
	isTwin := func(other *bgpPeer) bool {
		shared := ip4.IsValid() && other.ip4 == next.ip4 || ip6.IsValid() && other.ip6 == next.ip6
		return other != p && other.Zone == p.Zone && other.asNumber == next.asNumber && shared
	}
	switch {
	case next.ip4 == "" && next.ip6 == "":
		return cloud.Invalid("At least one of IPv4 and IPv6 address must be specified.")
	case next.ip4 != "" && !ip4.Is4(), next.ip6 != "" && !ip6.Is6():
		return cloud.Invalid("The IPv4 or IPv6 address is not valid.")
	case bgpPeers.Any(r, isTwin):
		return cloud.Invalid("There is already a BGP peer with same address and AS number in the zone.")
	}
	*p = next
	return nil
}

func createBGPPeer(r *cloud.Request) (cloud.Body, error) {
	p := &bgpPeer{Record: cloud.Record{Zone: cloud.Arg[*cloud.Zone](r, "zoneid")}}
	if err := cmp.Or(p.edit(r), p.change(r, nil)); err != nil {
		return nil, err
	}
	return cloud.Wrap("bgppeer", bgpPeers.Insert(r, p).reply())
}

func updateBGPPeer(r *cloud.Request) (cloud.Body, error) {
	p := cloud.Arg[*bgpPeer](r, "id")
	if err := p.edit(r); err != nil {
		return nil, err
	}
	return cloud.Wrap("bgppeer", p.reply())
}

// rededicateBGPPeer serves a release too, which names nobody.
func rededicateBGPPeer(r *cloud.Request) (cloud.Body, error) {
	p := cloud.Arg[*bgpPeer](r, "id")
	if err := p.change(r, p.users(r.Cloud)); err != nil {
		return nil, err
	}
	return cloud.Wrap("bgppeer", p.reply())
}

func deleteBGPPeer(r *cloud.Request) (cloud.Body, error) {
	p := cloud.Arg[*bgpPeer](r, "id")
	if users := p.users(r.Cloud); len(users) > 0 {
		return nil, cloud.Invalid("The BGP peer is being used by %d guest networks.", len(users))
	}
	bgpPeers.Remove(r, p)
	return cloud.Success()
}

func listBGPPeers(r *cloud.Request) (cloud.Body, error) {
	return cloud.Listing[*bgpPeer, bgpPeerReply]{Key: "bgppeer", Rows: bgpPeers.All(r), Reply: (*bgpPeer).reply}.Answer(r)
}

func changeNetworkPeers(r *cloud.Request) (cloud.Body, error) {
	n := cloud.Arg[*Network](r, "networkid")
	if n.VPC != nil {
		return nil, cloud.Invalid(tiersInheritPeers)
	}
	if err := n.choosePeers(r, n.Row(), n.routingMode()); err != nil {
		return nil, err
	}
	return cloud.Wrap("network", describeNetwork(r, n))
}

func changeVPCPeers(r *cloud.Request) (cloud.Body, error) {
	v := cloud.Arg[*VPC](r, "vpcid")
	if err := v.choosePeers(r, v.Row(), v.routingMode()); err != nil {
		return nil, err
	}
	return cloud.Wrap("vpc", describeVPC(r, v))
}
