package offering

import (
	"context"
	"errors"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/offering"
)

type vgpuProfileModel struct {
	lifecycle.IDModel
	lifecycle.ForceModel
	CardID      types.String `tfsdk:"gpu_card_id"`
	Name        types.String `tfsdk:"name"`
	Description types.String `tfsdk:"description"`
	PerGPU      types.Int64  `tfsdk:"max_vgpu_per_physical_gpu"`
	VideoRAM    types.Int64  `tfsdk:"video_ram"`
	Heads       types.Int64  `tfsdk:"max_heads"`
	Width       types.Int64  `tfsdk:"max_resolution_x"`
	Height      types.Int64  `tfsdk:"max_resolution_y"`
}

var vgpuEditable = []string{"name", "description", "max_vgpu_per_physical_gpu", "video_ram", "max_heads", "max_resolution_x", "max_resolution_y"}

var vgpuProfile = &lifecycle.Definition[vgpuProfileModel, cloudstack.VgpuProfile]{
	Name:  "vgpu_profile",
	Since: gpuRelease,
	Schema: func() schema.Schema {
		positive := int64validator.AtLeast(1)
		return schema.Schema{
			MarkdownDescription: "A share of a GPU card that a service offering can give to an instance." +
				" Deleting a profile also deletes the service offerings that use it, so that needs `force_destroy`.",
			Attributes: map[string]schema.Attribute{
				"gpu_card_id":               attrs.RequiredID("The ID of the GPU card."),
				"name":                      attrs.Required("Name of the profile, unique on the card.", validate.NotEmpty),
				"description":               attrs.Optional("Description of the profile."),
				"max_vgpu_per_physical_gpu": attrs.OptionalInt64("How many instances with this profile fit on one GPU.", positive),
				"video_ram":                 attrs.OptionalInt64("The video memory in MiB.", positive),
				"max_heads":                 attrs.OptionalInt64("The largest number of displays.", positive),
				"max_resolution_x":          attrs.OptionalInt64("The largest width of a display, in pixels.", positive),
				"max_resolution_y":          attrs.OptionalInt64("The largest height of a display, in pixels.", positive),
			},
		}
	},
	Arguments: args.Join(args.All(inPlace, vgpuEditable...), args.Table{"gpu_card_id": replaces}),
	Commands: kit.Commands{
		Create: []string{"createVgpuProfile", "listVgpuProfiles"}, Delete: []string{"deleteVgpuProfile"},
		Edit: map[string][]string{"updateVgpuProfile": vgpuEditable},
	},
	Validate: func(config *vgpuProfileModel, diags *diag.Diagnostics) {
		if offering.IsBuiltIn(&cloudstack.VgpuProfile{Name: config.Name.ValueString()}) {
			errs.Add(diags, "Invalid name", errs.OnAttribute("name", errors.New("every card already has this profile: find it with the data source")))
		}
	},
	Create: func(ctx context.Context, o *kit.Operation, m *vgpuProfileModel) (*api.Creation[cloudstack.VgpuProfile], error) {
		p := &cloudstack.CreateVgpuProfileParams{}
		new(vgpuProfileModel).edits(m, p)
		p.SetGpucardid(m.CardID.ValueString())
		return o.Client.Offerings.CreateVGPUProfile(ctx, p)
	},
	Find: func(ctx context.Context, o *kit.Operation, m *vgpuProfileModel) (*cloudstack.VgpuProfile, error) {
		return o.Client.Offerings.VGPUProfile(ctx, m.ID.ValueString())
	},
	FromAPI: func(m *vgpuProfileModel, held *cloudstack.VgpuProfile) {
		m.ID, m.Name, m.Description = types.StringValue(held.Id), types.StringValue(held.Name), values.String(m.Description, held.Description)
		m.CardID = types.StringValue(held.Gpucardid)
		m.PerGPU, m.VideoRAM = values.Int64(m.PerGPU, held.Maxvgpuperphysicalgpu), values.Int64(m.VideoRAM, held.Videoram)
		m.Heads = values.Int64(m.Heads, held.Maxheads)
		m.Width, m.Height = values.Int64(m.Width, held.Maxresolutionx), values.Int64(m.Height, held.Maxresolutiony)
	},
	Update: func(ctx context.Context, o *kit.Operation, m, plan *vgpuProfileModel) error {
		p := &cloudstack.UpdateVgpuProfileParams{}
		if p.SetId(m.ID.ValueString()); !m.edits(plan, p).Any {
			return nil
		}
		return o.Client.Offerings.UpdateVGPUProfile(ctx, p)
	},
	TakesAlong: func(ctx context.Context, o *kit.Operation, m *vgpuProfileModel) ([]string, error) {
		return o.Client.Offerings.VGPUProfileOfferings(ctx, m.ID.ValueString())
	},
	Delete: func(ctx context.Context, o *kit.Operation, m *vgpuProfileModel) error {
		return o.Client.Offerings.DeleteVGPUProfile(ctx, m.ID.ValueString())
	},
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*cloudstack.VgpuProfile, error) {
		return o.Client.Offerings.SearchVGPUProfiles(ctx, s)
	},
}

type vgpuProfileParams interface {
	SetName(string)
	SetDescription(string)
	SetMaxvgpuperphysicalgpu(int64)
	SetVideoram(int64)
	SetMaxheads(int64)
	SetMaxresolutionx(int64)
	SetMaxresolutiony(int64)
}

// edits fills in the arguments in which plan differs from m. The server cannot clear a number, so a removed one becomes 0.
func (m *vgpuProfileModel) edits(plan *vgpuProfileModel, p vgpuProfileParams) (edits values.Changes) {
	number := func(prior, planned types.Int64, set func(int64)) {
		if prior.ValueInt64() != planned.ValueInt64() {
			edits.Any = true
			set(planned.ValueInt64())
		}
	}
	edits.String(m.Name, plan.Name, p.SetName)
	edits.String(m.Description, plan.Description, p.SetDescription)
	number(m.PerGPU, plan.PerGPU, p.SetMaxvgpuperphysicalgpu)
	number(m.VideoRAM, plan.VideoRAM, p.SetVideoram)
	number(m.Heads, plan.Heads, p.SetMaxheads)
	number(m.Width, plan.Width, p.SetMaxresolutionx)
	number(m.Height, plan.Height, p.SetMaxresolutiony)
	return edits
}
