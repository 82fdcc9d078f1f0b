package infrastructure

import (
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"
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
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/infrastructure"
)

type hostHAModel struct {
	hostFeatureModel
	Provider types.String `tfsdk:"ha_provider"`
}

var highAvailability = hostFeature{infrastructure.HighAvailability, "high availability", func(h *cloudstack.Host) (configured, enabled bool) {
	return h.Hostha.Haprovider != "", h.Hostha.Haenable
}}

var hostHA = &lifecycle.Definition[hostHAModel, cloudstack.Host]{
	Name: "host_ha",
	Schema: func() schema.Schema {
		return schema.Schema{
			MarkdownDescription: "High availability of a host: the server watches it, recovers or fences it when it fails, and restarts its instances." +
				" On KVM that needs `cloudstack_host_out_of_band`. The host's cluster and zone must have `ha_enabled`, as they do by default.\n\n" +
				"Destroying this turns it off. The server keeps the name of the provider.",
			Attributes: map[string]schema.Attribute{
				"host_id": attrs.RequiredID("The ID of the host."),
				"ha_provider": attrs.WithPlanModifiers(
					attrs.Required("The provider for the host's hypervisor, such as `KVMHAProvider`.", validate.NotEmpty), modify.IgnoreCase),
				"enabled": attrs.BoolWithDefault("Whether the server watches the host. Defaults to true.", true),
			},
		}
	},
	Arguments: args.Table{"host_id": replaces, "ha_provider": inPlace, "enabled": inPlace},
	Commands: kit.Commands{
		Create: []string{"configureHAForHost", "listHosts"}, Delete: []string{"disableHAForHost"},
		With: map[string][]string{"enableHAForHost": {"enabled"}}, Edit: map[string][]string{"configureHAForHost": {"ha_provider"}},
	},
	Plan: func(ctx context.Context, p *planning.Planner[hostHAModel]) {
		planFeature(ctx, p, highAvailability, &p.Prior.hostFeatureModel, &p.Plan.hostFeatureModel)
	},
	Create: func(ctx context.Context, o *kit.Operation, m *hostHAModel) (*api.Creation[cloudstack.Host], error) {
		return highAvailability.create(ctx, o, &m.hostFeatureModel, func() error { return configureHA(ctx, o, &hostHAModel{}, m) })
	},
	Find: func(ctx context.Context, o *kit.Operation, m *hostHAModel) (*cloudstack.Host, error) {
		return highAvailability.find(ctx, o, &m.hostFeatureModel)
	},
	FromAPI: func(m *hostHAModel, h *cloudstack.Host) {
		m.set(h, h.Hostha.Haenable)
		m.Provider = values.StringIgnoreCase(m.Provider, h.Hostha.Haprovider)
	},
	Update: func(ctx context.Context, o *kit.Operation, m, plan *hostHAModel) error {
		return highAvailability.update(ctx, o, &m.hostFeatureModel, &plan.hostFeatureModel, func() error { return configureHA(ctx, o, m, plan) })
	},
	Delete: func(ctx context.Context, o *kit.Operation, m *hostHAModel) error {
		return highAvailability.delete(ctx, o, &m.hostFeatureModel)
	},
	Search:  highAvailability.search,
	Narrows: listing.WithinZone,
}

func configureHA(ctx context.Context, o *kit.Operation, m, plan *hostHAModel) error {
	if m.Provider.Equal(plan.Provider) {
		return nil
	}
	return errs.OnAttribute("ha_provider", o.Client.Infrastructure.ConfigureHostHA(ctx, plan.HostID.ValueString(), plan.Provider.ValueString()))
}
