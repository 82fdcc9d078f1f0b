package image

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/image"
)

type osMappingModel struct {
	lifecycle.IDModel
	traits.TimeoutsModel
	OSTypeID   types.String `tfsdk:"os_type_id"`
	Hypervisor types.String `tfsdk:"hypervisor"`
	Version    types.String `tfsdk:"hypervisor_version"`
	OSName     types.String `tfsdk:"os_name"`
}

var osMapping = &lifecycle.Definition[osMappingModel, image.OSMapping]{
	Name:      "os_mapping",
	Schema:    osMappingSchema,
	Arguments: args.Join(args.All(args.Facts{Edit: args.Replaces}, "os_type_id", "hypervisor", "hypervisor_version"), args.Table{"os_name": {Edit: args.InPlace}}),
	Commands: kit.Commands{
		Create: []string{"addGuestOsMapping", "listGuestOsMapping"}, Delete: []string{"removeGuestOsMapping"},
		Edit: map[string][]string{"updateGuestOsMapping": {"os_name"}},
	},
	Create: func(ctx context.Context, o *kit.Operation, m *osMappingModel) (*api.Creation[image.OSMapping], error) {
		return o.Client.Images.AddOSMapping(ctx, m.OSTypeID.ValueString(), m.Hypervisor.ValueString(), m.Version.ValueString(), m.OSName.ValueString())
	},
	Find: func(ctx context.Context, o *kit.Operation, m *osMappingModel) (*image.OSMapping, error) {
		return o.Client.Images.OSMapping(ctx, m.OSTypeID.ValueString(), m.ID.ValueString())
	},
	FromAPI: func(m *osMappingModel, held *image.OSMapping) {
		m.ID, m.OSTypeID, m.OSName = types.StringValue(held.Id), types.StringValue(held.Ostypeid), types.StringValue(held.Osnameforhypervisor)
		m.Hypervisor, m.Version = values.StringIgnoreCase(m.Hypervisor, held.Hypervisor), values.StringIgnoreCase(m.Version, held.Hypervisorversion)
	},
	Update: func(ctx context.Context, o *kit.Operation, m, plan *osMappingModel) error {
		if plan.OSName.Equal(m.OSName) {
			return nil
		}
		return o.Client.Images.UpdateOSMapping(ctx, m.ID.ValueString(), plan.OSName.ValueString())
	},
	Delete: func(ctx context.Context, o *kit.Operation, m *osMappingModel) error {
		return o.Client.Images.RemoveOSMapping(ctx, m.OSTypeID.ValueString(), m.ID.ValueString())
	},
	Plan: planOSMapping,
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*image.OSMapping, error) {
		return o.Client.Images.SearchOSMappings(ctx, s)
	},
	Label: func(m *image.OSMapping) string {
		return fmt.Sprintf("%s on %s %s", m.Osdisplayname, m.Hypervisor, m.Hypervisorversion)
	},
}

func osMappingSchema() schema.Schema {
	version := attrs.Required("The hypervisor's version as CloudStack knows it, such as `8.0.3`, or `default`. KVM has only `default`.", validate.NotEmpty)
	return schema.Schema{
		MarkdownDescription: "What a version of a hypervisor calls a guest OS type. It goes before a built-in mapping, and counts from an instance's next start." +
			" Built-in mappings cannot be changed, and the list resource and the data sources leave them out.",
		Attributes: map[string]schema.Attribute{
			"os_type_id":         attrs.RequiredID("The ID of the OS type, which may be a built-in one."),
			"hypervisor":         attrs.OneOf("The hypervisor: `KVM`, `VMware` or `XenServer`.", "KVM", "VMware", "XenServer"),
			"hypervisor_version": attrs.WithPlanModifiers(version, modify.IgnoreCase),
			"os_name": attrs.Required("The hypervisor's own name for the guest OS, such as `debian12_64Guest` on VMware. The server does not check it.",
				validate.NotEmpty, validate.FitsParameter),
		},
	}
}

// planOSMapping checks a new mapping, which is also how a replacement is planned in the end.
func planOSMapping(ctx context.Context, p *planning.Planner[osMappingModel]) {
	replaced := p.Predecessor(ctx, p.Prior.ID, types.StringNull())
	if !p.Creating || !values.IsSet(p.Plan.Hypervisor) || !values.IsSet(p.Plan.Version) {
		return
	}
	images, osTypeID, hypervisor, version := p.Client.Images, p.Plan.OSTypeID.ValueString(), p.Plan.Hypervisor.ValueString(), p.Plan.Version.ValueString()
	if p.AddError(errs.OnAttribute("hypervisor_version", images.CheckHypervisorVersion(ctx, hypervisor, version))) || !api.IsID(osTypeID) {
		return
	}
	_, err := images.OSType(ctx, osTypeID)
	if err == nil {
		err = images.CheckMappingsListed(ctx, osTypeID)
	}
	if errors.Is(err, api.ErrUnconfigured) || p.AddError(errs.OnAttribute("os_type_id", err)) || replaced == nil {
		return
	}
	others, _ := images.OSMappingsOf(ctx, osTypeID)
	for _, other := range others {
		if other.Id != replaced.ID && image.IsMappingFor(other, hypervisor, version) {
			p.AddError(fmt.Errorf("mapping %s is for this OS type on %s %s already, and the server allows only one", other.Id, hypervisor, version))
		}
	}
}
