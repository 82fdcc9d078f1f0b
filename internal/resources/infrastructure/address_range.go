package infrastructure

import (
	"fmt"
	"net"
	"net/netip"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/service/infrastructure"
)

// checkRange holds a range against its subnet, as far as both are known.
func checkRange(gateway, netmask, start, end types.String) error {
	parse := func(v types.String) netip.Addr {
		parsed, _ := netip.ParseAddr(firstAddress(v.ValueString()))
		return parsed
	}
	router, mask, first, last := parse(gateway), parse(netmask), parse(start), parse(end)
	if !router.Is4() || !mask.Is4() || !first.Is4() {
		return nil
	}
	bits, size := net.IPMask(mask.AsSlice()).Size()
	switch subnet := netip.PrefixFrom(router, bits).Masked(); {
	case size == 0:
		return errs.OnAttribute("netmask", fmt.Errorf("%s is not a netmask", mask))
	case !subnet.Contains(first):
		return errs.OnAttribute("start_ip", fmt.Errorf("%s is outside the gateway's subnet, %s", first, subnet))
	case !last.Is4():
	case !subnet.Contains(last):
		return errs.OnAttribute("end_ip", fmt.Errorf("%s is outside the gateway's subnet, %s; set `end_ip` within it", last, subnet))
	case last.Less(first):
		return errs.OnAttribute("end_ip", fmt.Errorf("the range ends at %s, before it starts", last))
	case !router.Less(first) && !last.Less(router):
		return errs.OnAttribute("start_ip", fmt.Errorf("the gateway %s is inside the range", router))
	}
	return nil
}

// lastAddress is the one before a subnet's broadcast address. It is unknown for as long as the subnet is.
func lastAddress(gateway, netmask types.String) types.String {
	last, mask := net.ParseIP(gateway.ValueString()).To4(), net.ParseIP(netmask.ValueString()).To4()
	if last == nil || mask == nil {
		return types.StringUnknown()
	}
	for i := range last {
		last[i] |= ^mask[i]
	}
	return types.StringValue(netip.AddrFrom4([4]byte(last)).Prev().String())
}

func overlap(a, b infrastructure.AddressRange) bool {
	before := func(first, second string) bool {
		one, _ := netip.ParseAddr(first)
		other, _ := netip.ParseAddr(second)
		return one.Less(other)
	}
	return !before(a.End, b.Start) && !before(b.End, a.Start)
}
