package offering

import (
	"context"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

type gpuCardModel struct {
	lifecycle.IDModel
	lifecycle.ForceModel
	Name       types.String `tfsdk:"name"`
	VendorID   types.String `tfsdk:"vendor_id"`
	VendorName types.String `tfsdk:"vendor_name"`
	DeviceID   types.String `tfsdk:"device_id"`
	DeviceName types.String `tfsdk:"device_name"`
}

// gpuRelease brought GPU cards, profiles and their use in offerings.
const gpuRelease = "4.21"

var gpuCard = &lifecycle.Definition[gpuCardModel, cloudstack.GpuCard]{
	Name:  "gpu_card",
	Since: gpuRelease,
	Schema: func() schema.Schema {
		return schema.Schema{
			MarkdownDescription: "A model of GPU that hosts may have. CloudStack gives it the vGPU profile `passthrough`." +
				" Deleting a card also deletes its profiles and the service offerings that use them, so that needs `force_destroy`.",
			Attributes: map[string]schema.Attribute{
				"name":        attrs.Required("Name of the card.", validate.NotEmpty),
				"vendor_id":   attrs.Required("The PCI vendor ID, such as `10de`.", validate.NotEmpty),
				"vendor_name": attrs.Required("Name of the vendor.", validate.NotEmpty),
				"device_id":   attrs.Required("The PCI device ID, such as `2236`. No other card may have the same vendor and device ID.", validate.NotEmpty),
				"device_name": attrs.Required("Name of the device.", validate.NotEmpty),
			},
		}
	},
	Arguments: args.Join(args.All(inPlace, "name", "vendor_name", "device_name"), args.All(replaces, "vendor_id", "device_id")),
	Commands: kit.Commands{
		Create: []string{"createGpuCard", "listGpuCards"}, Delete: []string{"deleteGpuCard"},
		Edit: map[string][]string{"updateGpuCard": {"name", "vendor_name", "device_name"}},
	},
	Plan: func(ctx context.Context, p *planning.Planner[gpuCardModel]) {
		if plan := &p.Plan; p.Replacing() && values.IsSet(plan.VendorID) && values.IsSet(plan.DeviceID) {
			if other := p.Client.Offerings.GPUCardWith(ctx, plan.VendorID.ValueString(), plan.DeviceID.ValueString()); other != nil {
				p.AddError(errs.OnAttribute("device_id", fmt.Errorf("the card %q already has this vendor and device ID", other.Name)))
			}
		}
	},
	Create: func(ctx context.Context, o *kit.Operation, m *gpuCardModel) (*api.Creation[cloudstack.GpuCard], error) {
		p := &cloudstack.CreateGpuCardParams{}
		new(gpuCardModel).edits(m, p)
		p.SetVendorid(m.VendorID.ValueString())
		p.SetDeviceid(m.DeviceID.ValueString())
		return o.Client.Offerings.CreateGPUCard(ctx, p)
	},
	Find: func(ctx context.Context, o *kit.Operation, m *gpuCardModel) (*cloudstack.GpuCard, error) {
		return o.Client.Offerings.GPUCard(ctx, m.ID.ValueString())
	},
	FromAPI: func(m *gpuCardModel, card *cloudstack.GpuCard) {
		m.ID, m.Name = types.StringValue(card.Id), types.StringValue(card.Name)
		m.VendorID, m.VendorName = types.StringValue(card.Vendorid), types.StringValue(card.Vendorname)
		m.DeviceID, m.DeviceName = types.StringValue(card.Deviceid), types.StringValue(card.Devicename)
	},
	Update: func(ctx context.Context, o *kit.Operation, m, plan *gpuCardModel) error {
		p := &cloudstack.UpdateGpuCardParams{}
		if p.SetId(m.ID.ValueString()); !m.edits(plan, p).Any {
			return nil
		}
		return o.Client.Offerings.UpdateGPUCard(ctx, p)
	},
	TakesAlong: func(ctx context.Context, o *kit.Operation, m *gpuCardModel) ([]string, error) {
		return o.Client.Offerings.GPUCardContents(ctx, m.ID.ValueString())
	},
	Delete: func(ctx context.Context, o *kit.Operation, m *gpuCardModel) error {
		return o.Client.Offerings.DeleteGPUCard(ctx, m.ID.ValueString())
	},
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*cloudstack.GpuCard, error) {
		return o.Client.Offerings.SearchGPUCards(ctx, s)
	},
}

type gpuCardParams interface {
	SetName(string)
	SetVendorname(string)
	SetDevicename(string)
}

// edits fills in the names in which plan differs from m.
func (m *gpuCardModel) edits(plan *gpuCardModel, p gpuCardParams) (edits values.Changes) {
	edits.String(m.Name, plan.Name, p.SetName)
	edits.String(m.VendorName, plan.VendorName, p.SetVendorname)
	edits.String(m.DeviceName, plan.DeviceName, p.SetDevicename)
	return edits
}
