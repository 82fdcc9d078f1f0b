package infrastructure

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/listing"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/infrastructure"
)

type providerStateModel struct {
	lifecycle.IDModel
	traits.TimeoutsModel
	Name      types.String `tfsdk:"name"`
	NetworkID types.String `tfsdk:"physical_network_id"`
	Enabled   types.Bool   `tfsdk:"enabled"`
}

var serviceProviderState = &lifecycle.Definition[providerStateModel, infrastructure.ServiceProvider]{
	Name:      "network_service_provider_state",
	Schema:    providerStateSchema,
	Arguments: args.Table{"name": replaces, "physical_network_id": replaces, "enabled": inPlace},
	Commands: kit.Commands{
		Create: []string{"listNetworkServiceProviders", "updateNetworkServiceProvider"},
		Edit:   map[string][]string{"updateNetworkServiceProvider": {"enabled"}},
	},
	Plan: func(_ context.Context, p *planning.Planner[providerStateModel]) {
		warnOfDisabling(p.Diagnostics, p.Prior.Name, p.Replacing() && p.Prior.Enabled.ValueBool())
	},
	PlanDestroy: func(_ context.Context, p *planning.Planner[providerStateModel]) {
		warnOfDisabling(p.Diagnostics, p.Prior.Name, p.Prior.Enabled.ValueBool())
	},
	Create: createProviderState,
	Find: func(ctx context.Context, o *kit.Operation, m *providerStateModel) (*infrastructure.ServiceProvider, error) {
		return o.Client.Infrastructure.ServiceProvider(ctx, m.NetworkID.ValueString(), m.ID.ValueString())
	},
	FromAPI: (*providerStateModel).fromAPI,
	Update:  updateProviderState,
	Delete: func(ctx context.Context, o *kit.Operation, m *providerStateModel) error {
		return o.Client.Infrastructure.DisableServiceProvider(ctx, m.NetworkID.ValueString(), m.ID.ValueString())
	},
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*infrastructure.ServiceProvider, error) {
		return o.Client.Infrastructure.SearchServiceProviders(ctx, s)
	},
	Narrows: listing.WithinZone,
}

func providerStateSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "Whether a provider that a physical network already has is enabled. A destroy disables it. The ID is the provider's." +
			" When a physical network is added to any advanced zone," +
			" the server may enable `ConfigDrive` and `BaremetalPxeProvider` on another one, which shows as drift.",
		Attributes: map[string]schema.Attribute{
			"name":                providerName(),
			"physical_network_id": attrs.RequiredID("The ID of the physical network."),
			"enabled": schema.BoolAttribute{
				MarkdownDescription: "Whether the provider, and its element if it has one, is enabled.", Required: true,
			},
		},
	}
}

func (m *providerStateModel) fromAPI(p *infrastructure.ServiceProvider) {
	m.ID, m.Name, m.NetworkID = types.StringValue(p.Id), values.StringIgnoreCase(m.Name, p.Name), types.StringValue(p.Physicalnetworkid)
	m.Enabled = types.BoolValue(p.State == infrastructure.Enabled)
}

func createProviderState(ctx context.Context, o *kit.Operation, m *providerStateModel) (*api.Creation[infrastructure.ServiceProvider], error) {
	held, err := o.Client.Infrastructure.ServiceProviderNamed(ctx, m.NetworkID.ValueString(), m.Name.ValueString())
	if err != nil {
		return nil, err
	}
	if held == nil {
		return nil, errs.OnAttribute("name", fmt.Errorf("the physical network has no provider named %s; cloudstack_network_service_provider adds one", m.Name))
	}
	// The provider is not ours, so it enters state only once it is set: a taint would disable it.
	held.State = infrastructure.StateOf(m.Enabled.ValueBool())
	return api.Made(held.Id, held), o.Client.Infrastructure.SetServiceProviderEnabled(ctx, held.Id, held.Name, m.Enabled.ValueBool())
}

func updateProviderState(ctx context.Context, o *kit.Operation, m, plan *providerStateModel) error {
	if m.Enabled.Equal(plan.Enabled) {
		return nil
	}
	return o.Client.Infrastructure.SetServiceProviderEnabled(ctx, m.ID.ValueString(), m.Name.ValueString(), plan.Enabled.ValueBool())
}
