package offering

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"

	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/core"
	"terraform-provider-cloudstack/internal/service/network"
	"terraform-provider-cloudstack/internal/service/offering"
)

const (
	virtualRouter = "VirtualRouter"
	vpcRouter     = "VpcVirtualRouter"
	securityGroup = "SecurityGroup"
)

// router is the provider of the services for which none is named.
func (m *networkModel) router() string {
	forTiers := func(provider string) bool {
		return strings.EqualFold(provider, vpcRouter) || strings.EqualFold(provider, internalBalancer)
	}
	if m.ForVPC.ValueBool() || m.has("NetworkACL") || slices.ContainsFunc(slices.Collect(maps.Values(values.ToMap(m.Providers))), forTiers) {
		return vpcRouter
	}
	return virtualRouter
}

// allProviders names a provider for every service. The server would store none, and such an offering breaks its zones' lists of offerings.
func (m *networkModel) allProviders() map[string]string {
	providers := map[string]string{}
	for _, name := range values.ToSlice(m.Services) {
		// The server supplies the provider of security groups.
		if named := m.providerOf(name); named != "" || !strings.EqualFold(name, securityGroup) {
			providers[name] = cmp.Or(named, m.router())
		}
	}
	return providers
}

// impliedInNetwork returns the firewall, if the server adds it to services with these providers.
func impliedInNetwork(providers map[string]string) []string {
	for name, provider := range providers {
		translates := strings.EqualFold(name, "PortForwarding") || strings.EqualFold(name, "StaticNat")
		if translates && strings.EqualFold(provider, virtualRouter) || strings.EqualFold(provider, "PaloAlto") || strings.EqualFold(provider, "CiscoVnmc") {
			return []string{"Firewall"}
		}
	}
	return nil
}

func (m *networkModel) isGuestType(guestType string) bool {
	return strings.EqualFold(m.GuestType.ValueString(), guestType)
}

// checkServices refuses, for a new offering, what the server would refuse only once a replaced one is gone.
func (m *networkModel) checkServices() error {
	if !m.knowsServices() || m.GuestType.IsUnknown() || m.ForVPC.IsUnknown() || m.ForNSX.IsUnknown() || m.ForNSX.ValueBool() {
		return nil
	}
	isolated := m.isGuestType("Isolated")
	switch {
	case m.has("Connectivity") && m.providerOf("Connectivity") == "":
		return errs.OnAttribute("service_provider_list", errors.New("no virtual router has `Connectivity`: name its provider"))
	case m.has("UserData") && !m.has("Dhcp") && strings.EqualFold(cmp.Or(m.providerOf("UserData"), m.router()), virtualRouter):
		return errs.OnAttribute("service_provider_list",
			errors.New(`a virtual router serves user data only with Dhcp: add that, or name UserData = "ConfigDrive"`))
	case m.has(securityGroup) && !m.isGuestType(network.SharedNetwork):
		return errs.OnAttribute("supported_services", errors.New("only a `Shared` offering can have `SecurityGroup`"))
	case m.has("SourceNat") && isolated && m.SpecifyRanges.ValueBool():
		return errs.OnAttribute("specify_ip_ranges", errors.New("an `Isolated` offering with `SourceNat` cannot have `specify_ip_ranges`"))
	case m.SpecifyASNumber.ValueBool():
		return errs.OnAttribute("specify_as_number", errors.New("`specify_as_number` needs `for_nsx`"))
	case !isolated && strings.EqualFold(m.InternetProtocol.ValueString(), "DualStack"):
		return errs.OnAttribute("internet_protocol", errors.New("only an `Isolated` offering can be `DualStack`"))
	case !isolated && strings.EqualFold(m.NetworkMode.ValueString(), offering.Routed):
		return errs.OnAttribute("network_mode", errors.New("only an `Isolated` offering can be `ROUTED`"))
	}
	return m.checkProviders(impliedInNetwork(m.allProviders()))
}

// warnIfUnserved names the services that have no provider, which no edit can give them.
func warnIfUnserved(diags *diag.Diagnostics, name string, held offering.Services) {
	unserved := slices.DeleteFunc(slices.Sorted(maps.Keys(held)), func(offered string) bool { return held[offered] != "" })
	if len(unserved) > 0 {
		diags.AddAttributeWarning(path.Root("service_provider_list"), fmt.Sprintf("Network offering %q cannot be used", name),
			fmt.Sprintf("It has no provider for %s. No network can be made with it,"+
				" and it makes the server fail to list a zone's offerings, for every account."+
				" Replace it with -replace, which gives those services the virtual router.", core.Enumerate(unserved)))
	}
}
