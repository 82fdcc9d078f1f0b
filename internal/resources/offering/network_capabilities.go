package offering

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/private"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/network"
	"terraform-provider-cloudstack/internal/service/offering"
)

// capabilities are the choices that a network offering makes for its services.
type capabilities struct {
	Redundant         types.Bool `tfsdk:"redundant_router"`
	SharedSourceNAT   types.Bool `tfsdk:"shared_source_nat"`
	DedicatedLB       types.Bool `tfsdk:"dedicated_lb"`
	InternalLB        types.Bool `tfsdk:"internal_lb"`
	ElasticLB         types.Bool `tfsdk:"elastic_lb"`
	InlineLB          types.Bool `tfsdk:"inline_lb"`
	AutoScaling       types.Bool `tfsdk:"vm_autoscaling"`
	ElasticIP         types.Bool `tfsdk:"elastic_ip"`
	AssociatePublicIP types.Bool `tfsdk:"associate_public_ip"`
	StretchedL2       types.Bool `tfsdk:"stretched_l2_subnet"`
	PublicAccess      types.Bool `tfsdk:"public_access"`
}

const internalBalancer = "InternalLbVm"

// choice is one of those arguments.
type choice struct {
	offering.ServiceCapability
	argument string
	value    *types.Bool
	// lackedBy names those of CloudStack's own providers for which the server refuses it.
	lackedBy []string
}

func (c *capabilities) choices() []choice {
	routers, own := []string{virtualRouter, vpcRouter}, []string{virtualRouter, vpcRouter, internalBalancer}
	return []choice{
		{offering.RedundantRouter, "redundant_router", &c.Redundant, nil},
		{offering.SharedSourceNAT, "shared_source_nat", &c.SharedSourceNAT, routers},
		{offering.DedicatedLB, "dedicated_lb", &c.DedicatedLB, nil},
		{offering.InternalLB, "internal_lb", &c.InternalLB, routers},
		{offering.ElasticLB, "elastic_lb", &c.ElasticLB, nil},
		{offering.InlineLB, "inline_lb", &c.InlineLB, own},
		{offering.AutoScaling, "vm_autoscaling", &c.AutoScaling, []string{internalBalancer}},
		{offering.ElasticIP, "elastic_ip", &c.ElasticIP, nil},
		{offering.AssociatePublicIP, "associate_public_ip", &c.AssociatePublicIP, nil},
		{offering.StretchedL2, "stretched_l2_subnet", &c.StretchedL2, nil},
		{offering.PublicAccess, "public_access", &c.PublicAccess, nil},
	}
}

var capabilityArguments = args.Join(
	args.All(replacesOr(types.BoolValue(false)),
		"shared_source_nat", "elastic_lb", "inline_lb", "vm_autoscaling", "elastic_ip", "associate_public_ip", "stretched_l2_subnet", "public_access"),
	args.Table{
		"dedicated_lb": {Edit: args.Replaces, Omitted: args.Planned},
		// The server does not always report these two; see replaceIfChosen.
		"redundant_router": {Edit: args.Decided, Default: types.BoolValue(false), Irreversible: true},
		"internal_lb":      {Edit: args.Decided, Omitted: args.Planned},
	})

func capabilityAttributes() map[string]schema.Attribute {
	flag := attrs.OptionalComputedBool
	return map[string]schema.Attribute{
		"redundant_router": flag("Whether a network gets a second router, which takes over if the first fails. It needs `SourceNat` or the mode `ROUTED`." +
			" In that mode CloudStack does not report it, so an import cannot check it. Changing it forces a replacement."),
		"shared_source_nat": flag("Whether a zone's accounts share one address for `SourceNat`. The virtual router cannot do that."),
		"dedicated_lb": flag("Whether each network gets a device of its own for `Lb`." +
			" Defaults to true beside `internal_lb`, `elastic_lb`, `inline_lb` or `vm_autoscaling`, where CloudStack's own balancers need it."),
		"internal_lb": flag("Whether `Lb` balances within a VPC, and not from public addresses. Defaults to true if its provider is `InternalLbVm`." +
			" CloudStack reports it from 4.20, so an import from an older one cannot check it. Changing it forces a replacement."),
		"elastic_lb":          flag("Whether a rule of `Lb` gets a public address by itself."),
		"inline_lb":           flag("Whether the device for `Lb` stands behind the firewall, and not beside it."),
		"vm_autoscaling":      flag("Whether the rules of `Lb` can have autoscale groups."),
		"elastic_ip":          flag("Whether `StaticNat` uses elastic addresses, as in a basic zone."),
		"associate_public_ip": flag("Whether each new instance gets an elastic address. It needs `elastic_ip`."),
		"stretched_l2_subnet": flag("Whether a network can span zones. It needs a provider of `Connectivity` that can do that."),
		"public_access":       flag("Whether a `Shared` network can be reached from outside. It needs a provider of `Connectivity` that can do that."),
	}
}

// capabilitiesFromAPI keeps what the reply may be silent on, which no call can change. That is null if it was never known.
func (c *capabilities) capabilitiesFromAPI(o *cloudstack.NetworkOffering) {
	for _, choice := range c.choices() {
		silent := choice.ServiceCapability == offering.RedundantRouter && o.Networkmode == offering.Routed ||
			choice.ServiceCapability == offering.InternalLB && offering.NetworkServices(o)["Lb"] == internalBalancer
		if held := choice.In(o); held || !silent {
			*choice.value = types.BoolValue(held)
		} else if choice.value.IsUnknown() {
			*choice.value = types.BoolNull()
		}
	}
}

// schemeFromAPI takes the reply at its word on a release that reports the balancer's scheme.
func (c *capabilities) schemeFromAPI(ctx context.Context, o *kit.Operation, held *cloudstack.NetworkOffering) error {
	if c.InternalLB.Equal(types.BoolValue(held.Supportsinternallb)) {
		return nil
	}
	server, err := o.Client.Capabilities(ctx)
	if err == nil && server.KnownToBe("4.20") {
		c.InternalLB = types.BoolValue(held.Supportsinternallb)
	}
	return err
}

// orDefault is the value of a flag that is set, and else what follows from the other arguments.
func orDefault(flag types.Bool, byDefault bool) bool {
	return flag.ValueBool() || !values.IsKnown(flag) && byDefault
}

func (m *networkModel) hasInternalBalancer() bool {
	return strings.EqualFold(m.providerOf("Lb"), internalBalancer)
}

// choosesForBalancer reports a choice that the server takes only beside the balancer's isolation.
func (m *networkModel) choosesForBalancer() bool {
	return orDefault(m.InternalLB, m.hasInternalBalancer()) || m.ElasticLB.ValueBool() || m.InlineLB.ValueBool() || m.AutoScaling.ValueBool()
}

// chosen returns the choices of a new offering. One that is off is left out, since the virtual router refuses some of them as false.
func (m *networkModel) chosen() []choice {
	filled := m.capabilities
	filled.InternalLB = types.BoolValue(orDefault(m.InternalLB, m.hasInternalBalancer()))
	filled.DedicatedLB = types.BoolValue(orDefault(m.DedicatedLB, m.choosesForBalancer()))
	return slices.DeleteFunc(filled.choices(), func(c choice) bool { return !c.value.ValueBool() })
}

// checkCapabilities refuses, for a new offering, what the server would refuse only once a replaced one is gone.
func (m *networkModel) checkCapabilities() error {
	if !m.knowsServices() || m.NetworkMode.IsUnknown() || m.ForNSX.IsUnknown() || m.ForNSX.ValueBool() {
		return nil
	}
	providerOf := func(service string) string { return cmp.Or(m.providerOf(service), m.router()) }
	among := func(providers []string, service string) bool {
		return slices.ContainsFunc(providers, func(name string) bool { return strings.EqualFold(name, providerOf(service)) })
	}
	for _, c := range m.chosen() {
		switch {
		case c.ServiceCapability == offering.RedundantRouter && strings.EqualFold(m.NetworkMode.ValueString(), offering.Routed):
		case !m.has(c.Service):
			return errs.OnAttribute(c.argument, fmt.Errorf("`%s` needs `%s` in `supported_services`", c.argument, c.Service))
		case among(c.lackedBy, c.Service):
			return errs.OnAttribute(c.argument,
				fmt.Errorf("the provider %s lacks `%s`: name another for `%s` in `service_provider_list`", providerOf(c.Service), c.argument, c.Service))
		}
	}
	switch {
	case m.DedicatedLB.Equal(types.BoolValue(false)) && m.choosesForBalancer() && among([]string{virtualRouter, vpcRouter, internalBalancer}, "Lb"):
		return errs.OnAttribute("dedicated_lb", fmt.Errorf("the provider %s takes other choices for `Lb` only with `dedicated_lb = true`", providerOf("Lb")))
	case m.AssociatePublicIP.ValueBool() && !m.ElasticIP.IsUnknown() && !m.ElasticIP.ValueBool():
		return errs.OnAttribute("associate_public_ip", errors.New("`associate_public_ip` needs `elastic_ip`"))
	case m.PublicAccess.ValueBool() && !m.GuestType.IsUnknown() && !m.isGuestType(network.SharedNetwork):
		return errs.OnAttribute("public_access", errors.New("only a `Shared` offering can have `public_access`"))
	}
	return nil
}

func planCapabilities(ctx context.Context, p *planning.Planner[networkModel]) {
	config, prior, plan := &p.Config, &p.Prior, &p.Plan
	if p.Creating {
		// The server may never tell.
		if config.InternalLB.IsNull() && config.knowsServices() && config.hasInternalBalancer() {
			plan.InternalLB = types.BoolValue(true)
		}
		p.AddError(config.checkCapabilities())
		return
	}
	replaceIfChosen(ctx, p, "redundant_router", prior.Redundant, plan.Redundant)
	replaceIfChosen(ctx, p, "internal_lb", prior.InternalLB, plan.InternalLB)
	p.RefuseRemovalIf(prior.InternalLB.ValueBool() != prior.hasInternalBalancer(), "internal_lb")
	p.RefuseRemovalIf(prior.DedicatedLB.ValueBool() != prior.choosesForBalancer(), "dedicated_lb")
}

// replaceIfChosen plans a choice that the server may not report. An import that could not read it takes the configured value.
func replaceIfChosen(ctx context.Context, p *planning.Planner[networkModel], argument string, prior, planned types.Bool) {
	if prior.IsNull() && private.Imported.Get(ctx, p.Private, p.Diagnostics) {
		p.RefuseIfUnchecked(argument)
		return
	}
	p.RequiresReplaceIf(planned.IsUnknown() || prior.ValueBool() != planned.ValueBool(), argument)
}
