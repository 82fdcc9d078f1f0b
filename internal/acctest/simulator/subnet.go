package simulator

import (
	"net"
	"net/netip"
	"strconv"
)

// Protocols.
const (
	tcp          = "tcp"
	udp          = "udp"
	icmp         = "icmp"
	allProtocols = "all"
)

const (
	maxPort  = 65535
	anywhere = "0.0.0.0/0"
)

// subnet hands out a guest network's IPv4 addresses. It is the zero value on layer 2.
type subnet struct {
	cidr                netip.Prefix
	gateway             netip.Addr
	lowest, highest, at netip.Addr
	taken               map[netip.Addr]bool

	cidrText, gatewayText, netmask string // printed once, since every NIC's reply has them
}

func (s *subnet) setSubnet(cidr netip.Prefix, gateway netip.Addr) {
	mask := net.CIDRMask(cidr.Bits(), 32)
	broadcast := cidr.Addr().As4()
	for i := range broadcast {
		broadcast[i] |= ^mask[i]
	}
	*s = subnet{
		cidr: cidr, gateway: gateway, lowest: cidr.Addr().Next(), highest: netip.AddrFrom4(broadcast).Prev(),
		taken: map[netip.Addr]bool{gateway: true}, cidrText: cidr.String(), gatewayText: gateway.String(), netmask: net.IP(mask).String(),
	}
}

func (s *subnet) free(ip netip.Addr) bool {
	return !s.taken[ip] && !ip.Less(s.lowest) && !s.highest.Less(ip)
}

// pickAddress returns the wanted address, or any free one, without taking it. Like the server's
// random choice, it does not hand a released address straight out again.
func (n *network) pickAddress(wanted string) (netip.Addr, error) {
	if !n.cidr.IsValid() {
		return netip.Addr{}, nil
	}
	exhausted := apiError(codeCapacity, "Unable to acquire Guest IP address for network %s", n.id)
	if wanted != "" {
		ip, err := netip.ParseAddr(wanted)
		switch {
		case err != nil || !ip.Is4():
			return ip, invalid("Invalid specified IPv4 address %s", wanted)
		case !n.cidr.Contains(ip):
			return ip, invalid("The requested IP address %s is not in the network's CIDR %s", wanted, n.cidr)
		case !n.free(ip):
			return ip, exhausted
		}
		return ip, nil
	}
	for range 1 << (32 - n.cidr.Bits()) {
		// Counting down keeps clear of the low addresses that configurations like to fix.
		if n.at = n.at.Prev(); !n.at.IsValid() || n.at.Less(n.lowest) {
			n.at = n.highest
		}
		if n.free(n.at) {
			return n.at, nil
		}
	}
	return netip.Addr{}, exhausted
}

func parseSubnet(gateway, netmask string) (netip.Prefix, netip.Addr, error) {
	ip, err := netip.ParseAddr(gateway)
	if err != nil || !ip.Is4() {
		return netip.Prefix{}, ip, invalid("Invalid gateway")
	}
	bits, width := net.IPMask(net.ParseIP(netmask).To4()).Size()
	if width == 0 {
		return netip.Prefix{}, ip, invalid("Invalid netmask")
	}
	return netip.PrefixFrom(ip, bits).Masked(), ip, nil
}

func within(inner, outer netip.Prefix) bool {
	return outer.Bits() <= inner.Bits() && outer.Contains(inner.Addr())
}

func prefixText(prefix netip.Prefix) string {
	if !prefix.IsValid() {
		return ""
	}
	return prefix.Masked().String()
}

func addressText(ip netip.Addr) string {
	if !ip.IsValid() {
		return ""
	}
	return ip.String()
}

func checkCIDRs(cidrs []string) error {
	for _, cidr := range cidrs {
		if _, err := netip.ParsePrefix(cidr); err != nil {
			return apiError(codeInvalid, "Source cidrs formatting error %s", cidr)
		}
	}
	return nil
}

func isProtocolNumber(protocol string) bool {
	_, err := strconv.ParseUint(protocol, 10, 8)
	return err == nil
}
