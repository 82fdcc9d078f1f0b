package settings

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/mapplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/settings"
)

type registrationModel struct {
	lifecycle.IDModel
	traits.TimeoutsModel
	ExtensionID types.String `tfsdk:"extension_id"`
	ClusterID   types.String `tfsdk:"cluster_id"`
	Details     types.Map    `tfsdk:"details"`
}

var extensionRegistration = &lifecycle.Definition[registrationModel, settings.Registration]{
	Name:   "extension_registration",
	Since:  extensionsSince,
	Schema: registrationSchema,
	Arguments: args.Table{
		"extension_id": {Edit: args.Replaces},
		"cluster_id":   {Edit: args.Replaces},
		"details":      {Edit: args.InPlace, Default: values.StringMap(nil), Irreversible: true},
	},
	Commands: kit.Commands{
		Create: []string{"registerExtension", "listExtensions"}, Delete: []string{"unregisterExtension"},
		Edit: map[string][]string{"updateCluster": {"details"}},
	},
	Create: func(ctx context.Context, o *kit.Operation, m *registrationModel) (*api.Creation[settings.Registration], error) {
		if err := checkCluster(ctx, o, m.ClusterID); err != nil {
			return nil, err
		}
		return o.Client.Settings.Register(ctx, m.ExtensionID.ValueString(), m.ClusterID.ValueString(), values.ToMap(m.Details))
	},
	Find: func(ctx context.Context, o *kit.Operation, m *registrationModel) (*settings.Registration, error) {
		extensionID, clusterID, valid := strings.Cut(m.ID.ValueString(), ":")
		if !valid {
			return nil, fmt.Errorf("%s is not an extension's ID, a colon, and a cluster's ID", m.ID)
		}
		return o.Client.Settings.Registration(ctx, extensionID, clusterID)
	},
	FromAPI: func(m *registrationModel, held *settings.Registration) {
		m.ID, m.Details = types.StringValue(settings.RegistrationID(held.ExtensionID, held.ClusterID)), values.Map(m.Details, held.Details)
		m.ExtensionID, m.ClusterID = types.StringValue(held.ExtensionID), types.StringValue(held.ClusterID)
	},
	Update: func(ctx context.Context, o *kit.Operation, m, plan *registrationModel) error {
		if !values.HasChange(m.Details, plan.Details) {
			return nil
		}
		return errs.OnAttribute("details", o.Client.Settings.SetRegistrationDetails(ctx, m.ClusterID.ValueString(), values.ToMap(plan.Details)))
	},
	Delete: func(ctx context.Context, o *kit.Operation, m *registrationModel) error {
		return o.Client.Settings.Unregister(ctx, m.ExtensionID.ValueString(), m.ClusterID.ValueString())
	},
	Plan:   planRegistration,
	Search: searchRegistrations,
	Label:  func(held *settings.Registration) string { return held.Cluster },
}

func registrationSchema() schema.Schema {
	details := detailsAttribute("Values that CloudStack hands to the extension's program on every call for this cluster." +
		" They are kept in state. CloudStack cannot remove the last one.")
	details.Sensitive, details.Computed, details.PlanModifiers = true, true, []planmodifier.Map{mapplanmodifier.UseStateForUnknown()}
	return schema.Schema{
		MarkdownDescription: "Puts an extension in charge of a cluster whose hypervisor is `External`. A cluster has at most one extension." +
			" Without one, CloudStack cannot reach the cluster's hosts and instances.",
		Attributes: map[string]schema.Attribute{
			"id":           attrs.Computed("The extension's ID, a colon, and the cluster's ID."),
			"extension_id": attrs.RequiredID("The ID of the extension."),
			"cluster_id":   attrs.RequiredID("The ID of the cluster."),
			"details":      details,
		},
	}
}

func planRegistration(ctx context.Context, p *planning.Planner[registrationModel]) {
	prior, plan := &p.Prior, &p.Plan
	if !p.Replacing() {
		if values.IsSet(prior.Details) && values.IsFullyKnown(plan.Details) && len(values.ToMap(plan.Details)) == 0 {
			p.AddError(errs.OnAttribute("details", errors.New("CloudStack cannot remove the last detail. Keep one, or taint the registration to have it made anew")))
		}
		return
	}
	p.AddError(checkExtension(ctx, p.Operation, plan.ExtensionID))
	if values.IsSet(plan.ClusterID) && !plan.ClusterID.Equal(prior.ClusterID) {
		p.AddError(checkCluster(ctx, p.Operation, plan.ClusterID))
		all, _ := searchRegistrations(ctx, p.Operation, api.Search{})
		if at := slices.IndexFunc(all, func(held *settings.Registration) bool { return held.ClusterID == plan.ClusterID.ValueString() }); at >= 0 {
			p.AddError(errs.OnAttribute("cluster_id", fmt.Errorf("cluster %q has the extension %s, and can have only one. Remove that registration first",
				all[at].Cluster, all[at].ExtensionID)))
		}
	}
}

// checkExtension keeps an object from being destroyed for an extension that does not exist.
func checkExtension(ctx context.Context, o *kit.Operation, id types.String) error {
	if !values.IsSet(id) {
		return nil
	}
	_, err := o.Client.Settings.Extension(ctx, id.ValueString())
	return errs.OnAttribute("extension_id", err)
}

// checkCluster comes before the server's own check, whose words say the opposite of what it means.
func checkCluster(ctx context.Context, o *kit.Operation, id types.String) error {
	cluster, err := o.Client.Infrastructure.HostCluster(ctx, id.ValueString())
	if err == nil && !strings.EqualFold(cluster.Hypervisortype, "External") {
		err = fmt.Errorf("cluster %q has the hypervisor %s, and an extension needs one with External", cluster.Name, cluster.Hypervisortype)
	}
	return errs.OnAttribute("cluster_id", err)
}

func searchRegistrations(ctx context.Context, o *kit.Operation, _ api.Search) (found []*settings.Registration, _ error) {
	all, err := o.Client.Settings.SearchExtensions(ctx, api.Search{})
	for _, held := range all {
		found = append(found, held.Registrations()...)
	}
	return found, err
}
