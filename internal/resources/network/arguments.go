// Package network holds the resources for networks, VPCs, addresses, NICs,
// load balancers, and the containers of rules: ACL lists and security groups.
package network

import (
	"fmt"
	"net/netip"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/service"
)

// parentID is the ID of an object that this one cannot be moved from.
func parentID(description string) schema.StringAttribute {
	return kit.Immutable(kit.Required(description, kit.NotEmpty, kit.IsID))
}

// planChildProject plans the project of an object that has a parent. The parent's
// project outranks the provider's, and may not be known before apply.
func planChildProject[M any](p *kit.Planner[M], prior types.String, planned *types.String, configured types.String, current kit.Current) {
	p.Project(prior, planned, configured, current)
	if p.Creating && configured.IsNull() {
		*planned = types.StringUnknown()
	}
}

// inheritProject fills in the parent's project, and refuses any other.
func inheritProject(project *types.String, parent service.Named, kind string) error {
	switch {
	case !kit.Given(*project) || parent.Is(project.ValueString()):
		*project = kit.Home(*project, parent)
		return nil
	case parent.ID == "":
		return kit.On("project", fmt.Errorf("the %s is in no project, so this cannot be in %s; omit `project`", kind, project))
	}
	return kit.On("project", fmt.Errorf("the %s is in project %q, so this cannot be in %s; omit `project`", kind, parent.Name, project))
}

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
	first, err := netip.ParsePrefix(a)
	second, _ := netip.ParsePrefix(b)
	return err == nil && first.Masked() == second.Masked()
}
