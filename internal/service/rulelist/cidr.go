package rulelist

import (
	"net/netip"
	"slices"
	"strings"
)

// Anywhere is the CIDR of all IPv4 addresses.
const Anywhere = "0.0.0.0/0"

// SplitCIDRs reads a reply's list, which some releases join by commas and others by spaces.
func SplitCIDRs(joined string) []string {
	return strings.FieldsFunc(joined, func(r rune) bool { return r == ',' || r == ' ' })
}

// SameCIDRs compares lists of CIDRs, whatever their order, notation and host bits.
func SameCIDRs(a, b []string) bool {
	return slices.Equal(a, b) || slices.Equal(canonicalCIDRs(a), canonicalCIDRs(b))
}

func canonicalCIDRs(cidrs []string) []string {
	canonical := slices.Clone(cidrs)
	for i, cidr := range cidrs {
		if prefix, err := netip.ParsePrefix(cidr); err == nil {
			canonical[i] = prefix.Masked().String()
		}
	}
	slices.Sort(canonical)
	return slices.Compact(canonical)
}

// JoinSources returns a forward's CIDRs in a form that can be compared.
func JoinSources(cidrs []string) string { return strings.Join(canonicalCIDRs(cidrs), ",") }
