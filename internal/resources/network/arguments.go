package network

import (
	"fmt"
	"net/netip"

	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/rulelist"
)

// sameAs keeps the prior form of a value that the server has only rewritten, or does not report.
func sameAs(prior types.String, reported string, same func(a, b string) bool) types.String {
	if values.IsSet(prior) && (reported == "" || same(prior.ValueString(), reported)) {
		return prior
	}
	return values.String(prior, reported)
}

var (
	keepSameAddress = modify.UseStateIfEquivalent("The notation does not matter.", values.SameAddress)
	keepSameSubnet  = modify.UseStateIfEquivalent("The notation and host bits do not matter.", sameSubnet)

	isIPv4Subnet = isSubnet("IPv4", "10.0.0.0/24", netip.Addr.Is4)
	isIPv6Subnet = isSubnet("IPv6", "2001:db8::/64", netip.Addr.Is6)
)

func isSubnet(family, example string, inFamily func(netip.Addr) bool) validator.String {
	return validate.Address("must be an "+family+" CIDR", func(value string) error {
		if prefix, err := netip.ParsePrefix(value); err != nil || !inFamily(prefix.Addr()) {
			return fmt.Errorf("%q is not an %s CIDR such as %s", value, family, example)
		}
		return nil
	})
}

func sameSubnet(a, b string) bool {
	return rulelist.SameCIDRs([]string{a}, []string{b})
}

// picksFree ends the description of an address that the server chooses.
const picksFree = " When omitted, the server picks a free one."

// addressAsWritten keeps the prior notation of an address, which the server may also have cleared.
func addressAsWritten(prior types.String, reported string) types.String {
	if values.SameAddress(prior.ValueString(), reported) {
		return prior
	}
	return values.String(prior, reported)
}
