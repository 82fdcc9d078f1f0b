package network

import (
	"cmp"
	"fmt"
	"net/netip"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

const (
	staticRouting, dynamicRouting = "Static", "Dynamic"

	upstreamParams    = " asnumber:int@4.20.0 bgppeerids:[]bgppeer^@4.20.0 "
	tiersInheritPeers = "The BGP peers of VPC tiers will inherit from the VPC, do not add separately."
)

// upstream is what a network or a VPC with dynamic routing has.
type upstream struct {
	asNumber int
	peers    []*bgpPeer
}

// routingMode is empty for one that is not routed.
func routingMode(routed bool, mode string) string {
	if !routed {
		return ""
	}
	return cmp.Or(mode, staticRouting)
}

func (n *Network) routingMode() string {
	return routingMode(n.Offering.Routed(), n.Offering.RoutingMode)
}

func (v *VPC) routingMode() string { return routingMode(v.offering.Routed(), v.offering.RoutingMode) }

// routedIn returns what the networks and VPCs of a zone have.
func routedIn(c *cloud.Cloud, zone *cloud.Zone) map[*cloud.Record]upstream {
	all := map[*cloud.Record]upstream{}
	for _, n := range Networks.Where(c, func(n *Network) bool { return n.Zone == zone }) {
		all[n.Row()] = n.upstream
	}
	for _, v := range VPCs.Where(c, func(v *VPC) bool { return v.Zone == zone }) {
		all[v.Row()] = v.upstream
	}
	return all
}

func (u *upstream) choosePeers(r *cloud.Request, user *cloud.Record, mode string) error {
	peers := cloud.Args[*bgpPeer](r, "bgppeerids")
	if len(peers) > 0 && mode != dynamicRouting {
		return cloud.Invalid("The offering does not support Dynamic routing")
	}
	if foreign := cloud.First(peers, func(p *bgpPeer) bool { return p.Zone != user.Zone || !p.admits(user.Owner) }); foreign != nil {
		return cloud.Invalid("BGP peer (ID: %s) belongs to a different zone, domain or account", foreign.ID)
	}
	u.peers = peers
	return nil
}

// connect gives a new network or VPC its peers, its AS number and its place among the zone's subnets. It is the last step that can fail.
func (u *upstream) connect(r *cloud.Request, user *cloud.Record, cidr netip.Prefix, mode string, namesNumber bool) error {
	if err := u.choosePeers(r, user, mode); err != nil || mode == "" {
		return err
	}
	g, err := subnetFor(r.Cloud, user, cidr.Masked())
	if err == nil && mode == dynamicRouting {
		u.asNumber, err = pickASNumber(r, user.Zone, namesNumber)
	}
	if err == nil {
		g.allocate(r.Cloud, user)
	}
	return err
}

func (n *Network) connectUpstream(r *cloud.Request) error {
	switch {
	case n.VPC == nil:
		return n.connect(r, n.Row(), n.CIDR, n.routingMode(), n.Offering.SpecifyASNumber)
	case r.Text("bgppeerids") != "":
		return cloud.Invalid(tiersInheritPeers)
	}
	return nil
}

type upstreamRoute struct {
	Subnet  string `json:"subnet"`
	Gateway string `json:"gateway"`
}

type upstreamFields struct {
	Routing    string          `json:"ip4routing,omitempty"`
	ASNumber   int             `json:"asnumber,omitempty"`
	Peers      []bgpPeerReply  `json:"bgppeers,omitempty"`
	IPv4Routes []upstreamRoute `json:"ip4routes,omitempty"`
	IPv6Routes []upstreamRoute `json:"ip6routes,omitempty"`
}

// describe takes the networks behind one router. It shows the peers only to a root admin.
func (u *upstream) describe(r *cloud.Request, mode string, behind ...*Network) upstreamFields {
	fields := upstreamFields{Routing: mode, ASNumber: u.asNumber}
	if r.Caller.Admin {
		fields.Peers = cloud.Each(u.peers, (*bgpPeer).reply)
	}
	for _, n := range behind {
		if n.implemented && n.Offering.DualStack() {
			fields.IPv6Routes = append(fields.IPv6Routes, upstreamRoute{cloud.PrefixText(n.IP6), fmt.Sprintf("fd00:10::%x", n.Number)})
		}
		if mode == "" {
			continue
		}
		if a := SourceNATOf(r.Cloud, n, n.VPC); a != nil {
			fields.IPv4Routes = append(fields.IPv4Routes, upstreamRoute{n.CIDRText, a.Name})
		}
	}
	return fields
}
