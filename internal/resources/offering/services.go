package offering

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/setplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/sdkv2"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/offering"
)

// networking is what network and VPC offerings have in common.
type networking struct {
	names
	Enable           types.Bool   `tfsdk:"enable"`
	DomainIDs        types.List   `tfsdk:"domain_id"`
	Services         types.Set    `tfsdk:"supported_services"`
	Providers        types.Map    `tfsdk:"service_provider_list"`
	InternetProtocol types.String `tfsdk:"internet_protocol"`
	NetworkMode      types.String `tfsdk:"network_mode"`
	RoutingMode      types.String `tfsdk:"routing_mode"`
	SpecifyASNumber  types.Bool   `tfsdk:"specify_as_number"`
	ForNSX           types.Bool   `tfsdk:"for_nsx"`
}

var networkingArguments = args.Join(nameArguments, args.Table{
	"enable":                {Edit: args.InPlace, Default: types.BoolValue(false)},
	"domain_id":             inPlace,
	"supported_services":    derived,
	"service_provider_list": derived,
	"internet_protocol":     unappliedOr(types.StringValue("IPv4")),
	"network_mode":          routingOr(types.StringValue("NATTED")),
	"routing_mode":          routingOr(types.StringValue("Static")),
	"specify_as_number":     routingOr(types.BoolValue(false)),
	"for_nsx":               routingOr(types.BoolValue(false)),
})

func networkingAttributes() map[string]schema.Attribute {
	const servicesText = "The services, such as `Dhcp`, `Dns`, `UserData`, `SourceNat`, `StaticNat`, `PortForwarding`, `Lb` and `Vpn`."
	services := sdkv2.OptionalSet(servicesText, validate.NotEmpty, validate.NoComma)
	services.PlanModifiers = []planmodifier.Set{setplanmodifier.UseStateForUnknown()}
	return map[string]schema.Attribute{
		"name":                  uniqueName(),
		"enable":                attrs.OptionalComputedBool("Whether it can be used."),
		"domain_id":             attrs.OptionalList(domainsText, validate.ID),
		"supported_services":    services,
		"service_provider_list": attrs.OptionalComputedMap("The provider of each service. Services that are not named here are provided by the virtual router."),
		"internet_protocol":     attrs.OptionalWord("`IPv4` or `DualStack`.", "IPv4", "DualStack"),
		"network_mode":          attrs.OptionalWord("`NATTED` or `ROUTED`.", "NATTED", "ROUTED"),
		"routing_mode":          attrs.OptionalWord("`Static` or `Dynamic`, in the mode `ROUTED`.", "Static", "Dynamic"),
		"specify_as_number":     attrs.OptionalComputedBool("Whether each user of the offering names its AS number."),
		"for_nsx":               attrs.OptionalComputedBool("Whether the offering is for NSX. The server then chooses its services and providers."),
	}
}

// routingFromAPI reads the fields that both replies have.
func (m *networking) routingFromAPI(state, domainIDs, internetProtocol, networkMode, routingMode string) {
	m.Enable, m.DomainIDs = types.BoolValue(state == "Enabled"), values.StringList(m.DomainIDs, values.SplitList(domainIDs))
	m.InternetProtocol = values.StringIgnoreCase(m.InternetProtocol, cmp.Or(internetProtocol, "IPv4"))
	m.NetworkMode, m.RoutingMode = wordOrDefault(m.NetworkMode, networkMode, "NATTED"), wordOrDefault(m.RoutingMode, routingMode, "Static")
}

// wordOrDefault keeps a default that the user wrote, and that the server does not report.
func wordOrDefault(prior types.String, reported, byDefault string) types.String {
	if reported == "" && strings.EqualFold(prior.ValueString(), byDefault) {
		return prior
	}
	return values.StringIgnoreCase(prior, reported)
}

// servicesFromAPI keeps what the user wrote, if the server has only added what it implies.
func (m *networking) servicesFromAPI(held offering.Services, implied []string) {
	if reported := slices.Collect(maps.Keys(held)); !values.IsKnown(m.Services) || !sameServices(values.ToSlice(m.Services), reported, implied) {
		m.Services = values.StringSet(m.Services, slices.DeleteFunc(reported, func(name string) bool { return name == gateway }))
	}
	providers := held.Providers()
	if delete(providers, gateway); !values.IsKnown(m.Providers) || !hasProviders(providers, values.ToMap(m.Providers)) {
		m.Providers = values.Map(m.Providers, providers)
	}
}

// gateway comes with SourceNat, and cannot be named.
const gateway = "Gateway"

// sameServices reports that held has the declared services, and besides them only implied ones.
func sameServices(declared, held, implied []string) bool {
	held = values.KeepCase(declared, held)
	return values.SameElements(declared, slices.DeleteFunc(held, func(name string) bool {
		return !slices.Contains(declared, name) && (name == gateway || slices.Contains(values.KeepCase([]string{name}, implied), name))
	}))
}

func hasProviders(held, declared map[string]string) bool {
	lower := map[string]string{}
	for name, provider := range held {
		lower[strings.ToLower(name)] = provider
	}
	for name, provider := range declared {
		if !strings.EqualFold(lower[strings.ToLower(name)], provider) {
			return false
		}
	}
	return true
}

// planServices spares an offering whose state differs only in the services that the server implies, as after an import.
func (m *networking) planServices(prior *networking, implied []string) {
	held := slices.Concat(values.ToSlice(prior.Services), implied)
	if values.IsSet(prior.Services) && values.IsSet(m.Services) && sameServices(values.ToSlice(m.Services), held, implied) &&
		len(values.ToSlice(m.Services)) == len(m.Services.Elements()) {
		m.Services = prior.Services
	}
	if values.IsSet(prior.Providers) && values.IsFullyKnown(m.Providers) && hasProviders(values.ToMap(prior.Providers), values.ToMap(m.Providers)) {
		m.Providers = prior.Providers
	}
}

// providerOf returns the provider that the model names for a service, which may be none.
func (m *networking) providerOf(name string) string {
	for named, provider := range values.ToMap(m.Providers) {
		if strings.EqualFold(named, name) {
			return provider
		}
	}
	return ""
}

func (m *networking) has(name string) bool {
	return slices.ContainsFunc(values.ToSlice(m.Services), func(declared string) bool { return strings.EqualFold(declared, name) })
}

// knowsServices reports that no service and no provider waits for the apply.
func (m *networking) knowsServices() bool {
	return !m.Services.IsUnknown() && len(values.ToSlice(m.Services)) == len(m.Services.Elements()) && values.IsFullyKnown(m.Providers)
}

// checkProviders refuses a provider for a service that the offering lacks.
func (m *networking) checkProviders(implied []string) error {
	for _, name := range slices.Sorted(maps.Keys(values.ToMap(m.Providers))) {
		if m.knowsServices() && !m.has(name) && !slices.Contains(implied, name) {
			return errs.OnAttribute("service_provider_list", fmt.Errorf("it names a provider for %q, which is not in `supported_services`", name))
		}
	}
	return nil
}

// refuseServiceRemovals is for what a new offering would get otherwise: no services, and routers as their providers.
func refuseServiceRemovals[M any](p *planning.Planner[M], prior *networking) {
	if prior.ForNSX.ValueBool() {
		return
	}
	usual := []string{virtualRouter, vpcRouter, "SecurityGroupProvider"}
	providers := values.KeepCase(usual, slices.Collect(maps.Values(values.ToMap(prior.Providers))))
	p.RefuseRemovalIf(values.IsSet(prior.Services), "supported_services")
	p.RefuseRemovalIf(slices.ContainsFunc(providers, func(name string) bool { return !slices.Contains(usual, name) }), "service_provider_list")
}

type networkingParams interface {
	namesParams
	SetEnable(bool)
	SetDomainid([]string)
	SetSupportedservices([]string)
	SetServiceproviderlist(map[string]string)
	SetInternetprotocol(string)
	SetNetworkmode(string)
	SetRoutingmode(string)
	SetSpecifyasnumber(bool)
	SetFornsx(bool)
}

func (m *networking) describe(p networkingParams) {
	new(names).edits(&m.names, p)
	values.SetBool(m.Enable, p.SetEnable)
	setIDs(m.DomainIDs, p.SetDomainid)
	p.SetSupportedservices(values.ToSlice(m.Services))
	p.SetServiceproviderlist(values.ToMap(m.Providers))
	values.SetString(m.InternetProtocol, p.SetInternetprotocol)
	values.SetNonEmpty(strings.ToUpper(m.NetworkMode.ValueString()), p.SetNetworkmode)
	values.SetString(m.RoutingMode, p.SetRoutingmode)
	values.SetTrue(m.SpecifyASNumber, p.SetSpecifyasnumber)
	values.SetTrue(m.ForNSX, p.SetFornsx)
}

type networkingEdit interface {
	namesParams
	SetId(string)
	SetState(string)
	SetDomainid(string)
}

func (m *networking) change(plan *networking, p networkingEdit) values.Changes {
	p.SetId(m.ID.ValueString())
	edits := m.edits(&plan.names, p)
	edits.Bool(m.Enable, plan.Enable, func(enable bool) { p.SetState(map[bool]string{true: "Enabled", false: "Disabled"}[enable]) })
	editScope(&edits, m.DomainIDs, plan.DomainIDs, allDomains, p.SetDomainid)
	return edits
}

// routingOr is unappliedOr for the arguments that came with routed networks.
func routingOr(byDefault attr.Value) args.Facts {
	facts := unappliedOr(byDefault)
	facts.Since = "4.20"
	return facts
}
