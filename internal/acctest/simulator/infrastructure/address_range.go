package infrastructure

import (
	"cmp"
	"encoding/binary"
	"net"
	"net/netip"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

// addressRange is a part of an IPv4 subnet.
type addressRange struct{ gateway, netmask, start, end string }

func address(text string) netip.Addr {
	parsed, _ := netip.ParseAddr(text)
	return parsed
}

func (a addressRange) subnet() netip.Prefix {
	bits, _ := net.IPMask(net.ParseIP(a.netmask).To4()).Size()
	return netip.PrefixFrom(address(a.gateway), bits).Masked()
}

// last is the subnet's last address but for its broadcast address.
func (a addressRange) last() string {
	if !a.subnet().Addr().Is4() {
		return ""
	}
	bytes := a.subnet().Addr().As4()
	binary.BigEndian.PutUint32(bytes[:], binary.BigEndian.Uint32(bytes[:])|(1<<(32-a.subnet().Bits())-2))
	return netip.AddrFrom4(bytes).String()
}

func (a addressRange) holds(ip string) bool {
	return !address(ip).Less(address(a.start)) && !address(a.end).Less(address(ip))
}

// without lists the addresses that another range lacks.
func (a addressRange) without(other addressRange) (ips []string) {
	for ip := address(a.start); ip.IsValid() && a.holds(ip.String()); ip = ip.Next() {
		if !other.holds(ip.String()) {
			ips = append(ips, ip.String())
		}
	}
	return ips
}

func (a addressRange) overlaps(other addressRange) bool {
	return a.holds(other.start) || other.holds(a.start)
}

func (a addressRange) check() error {
	switch subnet := a.subnet(); {
	case subnet.Bits() <= 0 || !subnet.Contains(address(a.start)) || !subnet.Contains(address(a.end)):
		return cloud.Invalid("The start and end IP addresses must be in the subnet of the gateway and the netmask.")
	case address(a.end).Less(address(a.start)):
		return cloud.Invalid("The start IP address must have a lower value than the end IP address.")
	case a.holds(a.gateway):
		return cloud.Invalid("The gateway shouldn't overlap start/end ip addresses")
	}
	return nil
}

// edited takes the parameters that were sent.
func (a addressRange) edited(r *cloud.Request) addressRange {
	return addressRange{
		gateway: cmp.Or(r.Text("gateway"), a.gateway), netmask: cmp.Or(r.Text("netmask"), a.netmask),
		start: cmp.Or(r.Text("startip"), a.start), end: cmp.Or(r.Text("endip"), a.end),
	}
}
