package network

import (
	"encoding/binary"
	"net/netip"
	"slices"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

const noFreeSubnet = "Failed to automatically allocate a subnet with specified cidrsize"

// The stock limits of cidrsize.
const (
	minNetworkSize, maxNetworkSize = 24, 30
	minVPCSize, maxVPCSize         = 22, 28
)

func checkSubnetSize(r *cloud.Request, n *Network) error {
	chosen, size := r.Has("gateway") && r.Has("netmask"), r.Optional("cidrsize")
	switch {
	case chosen && size != nil:
		return cloud.Invalid("network cidr and cidr size are mutually exclusive")
	case !n.Offering.Routed() && size != nil:
		return cloud.Invalid("network cidr size is only applicable on Isolated networks with ROUTED mode: %d", *size)
	case !n.Offering.Routed(), chosen && (n.Offering.ForVPC || r.Caller.Admin):
		return nil
	case chosen:
		return cloud.Invalid("Only root admin can set the gateway/netmask of Isolated networks with ROUTED mode")
	case size == nil:
		return cloud.Invalid("network cidr or cidr size is required for Isolated networks with ROUTED mode")
	}
	return checkSizeLimits("network", *size, minNetworkSize, maxNetworkSize)
}

func checkSizeLimits(of string, size, least, most int) error {
	switch {
	case size > most:
		return cloud.Invalid("%s cidr size cannot be bigger than maximum cidr size %d", of, most)
	case size < least:
		return cloud.Invalid("%s cidr size cannot be smaller than minimum cidr size %d", of, least)
	}
	return nil
}

// rangeOfVPC is the range that a new VPC was given, or else one that the server picks.
func rangeOfVPC(r *cloud.Request, v *VPC) (netip.Prefix, error) {
	routed := v.offering.Routed()
	cidr, err := netip.ParsePrefix(r.Text("cidr"))
	switch {
	case !r.HasAny("cidr", "cidrsize"):
		return cidr, cloud.Invalid("VPC cidr or cidr size must be specified")
	case r.Has("cidr") && r.Has("cidrsize"):
		return cidr, cloud.Invalid("VPC cidr and cidr size are mutually exclusive")
	case r.Has("cidrsize") && !routed:
		return cidr, cloud.Invalid("VPC cidr size is only applicable on VPC with Routed mode")
	case r.Has("cidrsize"):
		if err := checkSizeLimits("VPC", r.Integer("cidrsize"), minVPCSize, maxVPCSize); err != nil {
			return cidr, err
		}
		return pickInZone(r.Cloud, v.Row(), r.Integer("cidrsize"))
	case routed && !r.Caller.Admin:
		return cidr, cloud.Invalid("Only root admin can set the gateway/netmask of VPC with ROUTED mode")
	case err != nil || !cidr.Addr().Is4():
		return cidr, cloud.Invalid("Invalid CIDR specified %s", r.Text("cidr"))
	}
	return cidr, nil
}

// pickSubnet finds a free subnet of a size for a network: in its VPC or, without one, in the zone.
func pickSubnet(c *cloud.Cloud, n *Network, size int) (netip.Prefix, error) {
	if n.VPC == nil {
		return pickInZone(c, n.Row(), size)
	}
	cidr, found := firstFreeIn(n.VPC.CIDR.Masked(), size, func(next netip.Prefix) bool {
		return slices.ContainsFunc(tiersOf(c, n.VPC), func(tier *Network) bool { return tier.CIDR.Overlaps(next) })
	})
	if !found {
		return cidr, cloud.Uncaught(noFreeSubnet)
	}
	return cidr, nil
}

func firstFreeIn(space netip.Prefix, size int, taken func(netip.Prefix) bool) (netip.Prefix, bool) {
	for next := netip.PrefixFrom(space.Addr(), size); Within(next, space); next = following(next) {
		if !taken(next) {
			return next, true
		}
	}
	return netip.Prefix{}, false
}

func following(subnet netip.Prefix) netip.Prefix {
	first := subnet.Addr().As4()
	binary.BigEndian.PutUint32(first[:], binary.BigEndian.Uint32(first[:])+1<<(32-subnet.Bits()))
	return netip.PrefixFrom(netip.AddrFrom4(first), subnet.Bits())
}
