// Package network holds the resources for networks, VPCs, addresses, NICs,
// load balancers, and the containers of rules: ACL lists and security groups.
package network

import (
	"fmt"
	"net/netip"

	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/service"
)

// sameAs keeps the prior form of a value that the server has only rewritten, or does not report.
func sameAs(prior types.String, reported string, same func(a, b string) bool) types.String {
	if kit.Given(prior) && (reported == "" || same(prior.ValueString(), reported)) {
		return prior
	}
	return kit.Text(prior, reported)
}

var (
	keepSameAddress = kit.KeepEquivalent("The notation does not matter.", kit.SameAddress)
	keepSameSubnet  = kit.KeepEquivalent("The notation and host bits do not matter.", sameSubnet)

	isIPv4Subnet = isSubnet("IPv4", "10.0.0.0/24", netip.Addr.Is4)
	isIPv6Subnet = isSubnet("IPv6", "2001:db8::/64", netip.Addr.Is6)
)

func isSubnet(family, example string, inFamily func(netip.Addr) bool) validator.String {
	return kit.Check("must be an "+family+" CIDR", func(value string) error {
		if prefix, err := netip.ParsePrefix(value); err != nil || !inFamily(prefix.Addr()) {
			return fmt.Errorf("%q is not an %s CIDR such as %s", value, family, example)
		}
		return nil
	})
}

func sameSubnet(a, b string) bool {
	return service.SameCIDRs([]string{a}, []string{b})
}
