package network

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/netip"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/network"
)

// subnet is a network's arguments for one address family.
type subnet struct {
	cidr, gateway, start, end, router argument
}

type argument struct {
	name  string
	value types.String
}

func (m *networkModel) ipv4() subnet {
	return subnet{
		argument{"cidr", m.CIDR}, argument{"gateway", m.Gateway},
		argument{"startip", m.StartIP}, argument{"endip", m.EndIP}, argument{"routerip", m.RouterIP},
	}
}

func (m *networkModel) ipv6() subnet {
	return subnet{
		argument{"ip6cidr", m.CIDR6}, argument{"ip6gateway", m.Gateway6},
		argument{"startipv6", m.StartIP6}, argument{"endipv6", m.EndIP6}, argument{"routeripv6", m.RouterIP6},
	}
}

// bounds returns the ends of both ranges, which count only if the offering takes ranges.
func (m *networkModel) bounds() []argument {
	v4, v6 := m.ipv4(), m.ipv6()
	return []argument{v4.start, v4.end, v6.start, v6.end}
}

// rangeFromAPI records the ends that are not yet known.
func (m *networkModel) rangeFromAPI(held *cloudstack.VlanIpRange) {
	for end, reported := range map[*types.String]string{&m.StartIP: held.Startip, &m.EndIP: held.Endip, &m.StartIP6: held.Startipv6, &m.EndIP6: held.Endipv6} {
		if !values.IsSet(*end) {
			*end = values.String(*end, reported)
		}
	}
}

// defaultRange leaves out the first host, which is the default gateway.
func (s subnet) defaultRange() (start, end netip.Addr) {
	return s.prefix().Addr().Next().Next(), lastHost(s.prefix())
}

// address is not valid if the argument is omitted or unknown.
func (a argument) address() netip.Addr {
	address, _ := netip.ParseAddr(a.value.ValueString())
	return address
}

// prefix is not valid if the CIDR is omitted or unknown.
func (s subnet) prefix() netip.Prefix { return prefixOf(s.cidr.value.ValueString()) }

// check refuses configured addresses that do not fit the subnet.
func (s subnet) check() error {
	for _, given := range []argument{s.gateway, s.start, s.end, s.router} {
		switch address := given.address(); {
		case !address.IsValid():
		case values.IsEmpty(s.cidr.value):
			return errs.OnAttribute(given.name, fmt.Errorf("`%s` needs `%s`", given.name, s.cidr.name))
		case s.prefix().IsValid() && !s.prefix().Contains(address):
			return errs.OnAttribute(given.name, fmt.Errorf("%s is outside `%s`, %s", address, s.cidr.name, s.prefix()))
		}
	}
	if start, end := s.start.address(), s.end.address(); end.IsValid() && end.Less(start) {
		return errs.OnAttribute(s.end.name, fmt.Errorf("%s comes before `%s`, %s", end, s.start.name, start))
	}
	return nil
}

// rangeToSend fills in the omitted ends of the range. The server refuses an IPv4 range that holds the gateway.
func (s subnet) rangeToSend() (start, end netip.Addr, _ error) {
	second, last := s.defaultRange()
	start, end = cmp.Or(s.start.address(), second), cmp.Or(s.end.address(), last)
	openStart, openEnd := !s.start.address().IsValid(), !s.end.address().IsValid()
	// A /31 has no room for a gateway beside the range.
	const pointToPoint = 31
	switch gateway := s.gatewayToSend(); {
	case !gateway.Is4() || s.prefix().Bits() >= pointToPoint || gateway.Less(start) || end.Less(gateway):
		return start, end, nil
	case gateway == end && openEnd && openStart:
		return second.Prev(), end.Prev(), nil
	case gateway == end && openEnd && start != end:
		return start, end.Prev(), nil
	case gateway == start && openStart && start != end:
		return start.Next(), end, nil
	}
	return start, end, errs.OnAttribute(s.start.name, fmt.Errorf("the range %s to %s holds the gateway, %s, which the server refuses:"+
		" set `%s` and `%s` on one side of it",
		start, end, s.gatewayToSend(), s.start.name, s.end.name))
}

func (s subnet) gatewayToSend() netip.Addr {
	return cmp.Or(s.gateway.address(), s.prefix().Addr().Next())
}

// send calls the SDK's setters with the addresses, and the defaults of those omitted.
func (s subnet) send(ranged bool, gateway, start, end, router func(string)) error {
	gateway(s.gatewayToSend().String())
	values.SetString(s.start.value, start)
	values.SetString(s.end.value, end)
	values.SetString(s.router.value, router)
	if !ranged {
		return nil
	}
	first, last, err := s.rangeToSend()
	start(first.String())
	end(last.String())
	return err
}

func lastHost(prefix netip.Prefix) netip.Addr {
	bytes := prefix.Addr().AsSlice()
	for i, mask := range net.CIDRMask(prefix.Bits(), prefix.Addr().BitLen()) {
		bytes[i] |= ^mask
	}
	last, _ := netip.AddrFromSlice(bytes)
	if last.Is4() {
		// The very last is the broadcast address.
		return last.Prev()
	}
	return last
}

// setSubnets fills in the addressing of a new network, whose offering may take ranges.
func (m *networkModel) setSubnets(p *cloudstack.CreateNetworkParams, ranged bool) error {
	values.SetInt(m.CIDRSize, p.SetCidrsize)
	if v4 := m.ipv4(); v4.prefix().IsValid() {
		p.SetNetmask(net.IP(net.CIDRMask(v4.prefix().Bits(), 32)).String())
		if err := v4.send(ranged, p.SetGateway, p.SetStartip, p.SetEndip, p.SetRouterip); err != nil {
			return err
		}
	}
	if v6 := m.ipv6(); v6.prefix().IsValid() {
		p.SetIp6cidr(v6.prefix().String())
		return v6.send(ranged, p.SetIp6gateway, p.SetStartipv6, p.SetEndipv6, p.SetRouteripv6)
	}
	return nil
}

// checkAddressing refuses addresses of a new network that its offering does not take. The offering is nil if it cannot be read.
func checkAddressing(ctx context.Context, o *kit.Operation, m *networkModel, offering *cloudstack.NetworkOffering) error {
	if offering == nil {
		return nil
	}
	if values.IsSet(m.CIDR6) && offering.Guestiptype != network.SharedNetwork {
		return errs.OnAttribute("ip6cidr", fmt.Errorf("only a shared network takes `ip6cidr`, and offering %q is for %s ones. Omit it:"+
			" an isolated network or a tier gets its prefix from the zone, if its offering has IPv6", offering.Name, offering.Guestiptype))
	}
	return networkRouting(offering).check(ctx, o.Client, m.CIDR, m.CIDRSize)
}

func requestedRange(p *cloudstack.CreateNetworkParams) *cloudstack.VlanIpRange {
	var sent cloudstack.VlanIpRange
	sent.Startip, _ = p.GetStartip()
	sent.Endip, _ = p.GetEndip()
	sent.Startipv6, _ = p.GetStartipv6()
	sent.Endipv6, _ = p.GetEndipv6()
	return &sent
}
