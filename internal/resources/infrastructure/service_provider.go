package infrastructure

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/listing"
	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/infrastructure"
)

type providerModel struct {
	lifecycle.IDModel
	traits.TimeoutsModel
	Name          types.String `tfsdk:"name"`
	NetworkID     types.String `tfsdk:"physical_network_id"`
	DestinationID types.String `tfsdk:"destination_physical_network_id"`
	Services      types.List   `tfsdk:"service_list"`
	State         types.String `tfsdk:"state"`
}

const (
	securityGroupProvider = "SecurityGroupProvider"
	aclService            = "NetworkACL"
)

// builtIn holds the providers that the server gives every physical network.
var builtIn = strings.Fields(`VirtualRouter VpcVirtualRouter InternalLbVm ConfigDrive Ovs BaremetalDhcpProvider BaremetalPxeProvider
	BaremetalUserdataProvider Tungsten Nsx Netris ` + securityGroupProvider)

// plugins holds the other providers that a release from 4.18 to 4.22 knows.
var plugins = strings.Fields(`BigSwitchBcf BrocadeVcs CiscoVnmc ElasticLoadBalancerVm ExternalDhcpServer ExternalGateWay F5BigIp GloboDns
	JuniperContrailRouter JuniperContrailVpcRouter JuniperSRX Netscaler NiciraNvp Opendaylight PaloAlto`)

func (m *providerModel) isOneOf(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, m.Name.ValueString()) })
}

func providerName() schema.StringAttribute {
	return attrs.WithPlanModifiers(
		attrs.Required("The provider, such as `VirtualRouter`, `VpcVirtualRouter`, `InternalLbVm` or `ConfigDrive`.", validate.NotEmpty), modify.IgnoreCase)
}

var serviceProvider = &lifecycle.Definition[providerModel, infrastructure.ServiceProvider]{
	Name:   "network_service_provider",
	Schema: providerSchema,
	Arguments: args.Table{
		"name":                            replaces,
		"physical_network_id":             replaces,
		"destination_physical_network_id": {Edit: args.Replaces, Default: none},
		"service_list":                    {Edit: args.InPlace, Omitted: args.Planned},
		"state":                           inPlaceOr(infrastructure.Disabled),
	},
	// A provider that comes with every network is neither added nor deleted, so those commands are not certain.
	Commands: kit.Commands{
		Create: []string{"listNetworkServiceProviders"},
		Edit:   map[string][]string{"updateNetworkServiceProvider": {"service_list", "state"}},
	},
	Plan: planProvider,
	PlanDestroy: func(_ context.Context, p *planning.Planner[providerModel]) {
		warnOfDisabling(p.Diagnostics, p.Prior.Name, isEnabled(p.Prior.State))
	},
	Finish: func(ctx context.Context, o *kit.Operation, _, plan *providerModel, made *infrastructure.ServiceProvider) error {
		return configureProvider(ctx, o, made, plan)
	},
	Create: createProvider,
	Find: func(ctx context.Context, o *kit.Operation, m *providerModel) (*infrastructure.ServiceProvider, error) {
		return o.Client.Infrastructure.ServiceProvider(ctx, m.NetworkID.ValueString(), m.ID.ValueString())
	},
	FromAPI: (*providerModel).fromAPI,
	Update:  updateProvider,
	Delete:  deleteProvider,
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*infrastructure.ServiceProvider, error) {
		return o.Client.Infrastructure.SearchServiceProviders(ctx, s)
	},
	Narrows: listing.WithinZone,
}

func providerSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "A provider of network services on a physical network." +
			" Some providers, such as `VirtualRouter`, come with every physical network. This resource configures those, and a destroy disables them." +
			" Other providers are added and deleted.",
		Attributes: map[string]schema.Attribute{
			"name":                            providerName(),
			"physical_network_id":             attrs.RequiredID("The ID of the physical network."),
			"destination_physical_network_id": optionalID("The ID of the physical network that the provider bridges to."),
			"service_list": attrs.OptionalComputedList("The services that it provides, such as `Dhcp` and `Dns`. Defaults to all that it can. `"+
				securityGroupProvider+"` ignores it.", validate.NotEmpty, validate.NoComma),
			"state": state(""),
		},
	}
}

func (m *providerModel) fromAPI(p *infrastructure.ServiceProvider) {
	m.ID, m.Name, m.NetworkID = types.StringValue(p.Id), values.StringIgnoreCase(m.Name, p.Name), types.StringValue(p.Physicalnetworkid)
	m.DestinationID, m.State = values.Stable(m.DestinationID, p.Destinationphysicalnetworkid), values.StringIgnoreCase(m.State, p.State)
	if !m.isOneOf(securityGroupProvider) || !values.IsSet(m.Services) {
		written, reported := values.ToSlice(m.Services), p.Servicelist
		// The server stores this service, and never reports it.
		if slices.ContainsFunc(written, func(name string) bool { return strings.EqualFold(name, aclService) }) && !slices.Contains(reported, aclService) {
			reported = append(slices.Clone(reported), aclService)
		}
		m.Services = values.StringList(m.Services, values.KeepCase(written, reported))
	}
}

func planProvider(_ context.Context, p *planning.Planner[providerModel]) {
	// SDKv2 took [] for omitted.
	if values.IsEmpty(p.Plan.Services) && values.IsSet(p.Prior.Services) {
		p.Plan.Services = p.Prior.Services
	}
	if known := slices.Concat(builtIn, plugins); p.Replacing() && values.IsSet(p.Plan.Name) && !p.Plan.Name.Equal(p.Prior.Name) && !p.Plan.isOneOf(known...) {
		p.AddError(errs.OnAttribute("name", fmt.Errorf("CloudStack has no provider named %s; the nearest are %s. If yours has, add it as a resource of its own",
			p.Plan.Name, strings.Join(api.Nearest(p.Plan.Name.ValueString(), known), ", "))))
	}
	// Only a new provider gets all its services without their names.
	p.RefuseRemovalIf(!p.Prior.isOneOf(securityGroupProvider), "service_list")
	warnOfDisabling(p.Diagnostics, p.Prior.Name, p.Replacing() && isEnabled(p.Prior.State))
}

func warnOfDisabling(diags *diag.Diagnostics, name types.String, disables bool) {
	if disables {
		diags.AddWarning("Provider "+name.String()+" will stop serving its physical network",
			"No network whose offering needs it can be made or restarted there.")
	}
}

func createProvider(ctx context.Context, o *kit.Operation, m *providerModel) (*api.Creation[infrastructure.ServiceProvider], error) {
	if !m.isOneOf(builtIn...) {
		return addProvider(ctx, o, m)
	}
	held, err := o.Client.Infrastructure.ServiceProviderNamed(ctx, m.NetworkID.ValueString(), m.Name.ValueString())
	if err != nil {
		return nil, err
	}
	if held == nil {
		return addProvider(ctx, o, m)
	}
	// The provider is not ours, so it enters state only once it is set: a taint would disable it.
	return api.Made(held.Id, held), configureProvider(ctx, o, held, m)
}

// configureProvider takes a provider to the plan, and keeps held up to date.
func configureProvider(ctx context.Context, o *kit.Operation, held *infrastructure.ServiceProvider, plan *providerModel) error {
	var now providerModel
	now.fromAPI(held)
	if err := updateProvider(ctx, o, &now, plan); err != nil {
		return err
	}
	if values.IsSet(plan.Services) {
		held.Servicelist = values.ToSlice(plan.Services)
	}
	setState(plan.State, func(state string) { held.State = state })
	return nil
}

func addProvider(ctx context.Context, o *kit.Operation, m *providerModel) (*api.Creation[infrastructure.ServiceProvider], error) {
	p := &cloudstack.AddNetworkServiceProviderParams{}
	p.SetName(m.Name.ValueString())
	p.SetPhysicalnetworkid(m.NetworkID.ValueString())
	values.SetString(m.DestinationID, p.SetDestinationphysicalnetworkid)
	if values.IsSet(m.Services) {
		p.SetServicelist(values.ToSlice(m.Services))
	}
	creation, err := o.Client.Infrastructure.AddServiceProvider(ctx, p)
	return creation, lifecycle.AdviseImport("name", err)
}

func updateProvider(ctx context.Context, o *kit.Operation, m, plan *providerModel) error {
	wanted := values.ToSlice(plan.Services)
	if len(wanted) > 0 && !m.isOneOf(securityGroupProvider) && !values.SameElements(values.ToSlice(m.Services), wanted) {
		if err := o.Client.Infrastructure.SetProvidedServices(ctx, m.ID.ValueString(), wanted); err != nil {
			return errs.OnAttribute("service_list", err)
		}
	}
	if !changesState(m.State, plan.State) {
		return nil
	}
	return errs.OnAttribute("state", o.Client.Infrastructure.SetServiceProviderEnabled(ctx, m.ID.ValueString(), m.Name.ValueString(), isEnabled(plan.State)))
}

func deleteProvider(ctx context.Context, o *kit.Operation, m *providerModel) error {
	if m.isOneOf(builtIn...) {
		return o.Client.Infrastructure.DisableServiceProvider(ctx, m.NetworkID.ValueString(), m.ID.ValueString())
	}
	return o.Client.Infrastructure.DeleteServiceProvider(ctx, m.NetworkID.ValueString(), m.ID.ValueString())
}
