package infrastructure

import (
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/infrastructure"
)

type storageRangeResource struct{ kit.Resource }

var (
	_ kit.NativeResource              = (*storageRangeResource)(nil)
	_ resource.ResourceWithModifyPlan = (*storageRangeResource)(nil)
)

// NewStorageRange returns the cloudstack_storage_network_ip_range resource.
func NewStorageRange() resource.Resource {
	return &storageRangeResource{kit.Resource{Name: "storage_network_ip_range"}}
}

type storageRangeModel struct {
	kit.TimeoutsModel
	ID        types.String `tfsdk:"id"`
	PodID     types.String `tfsdk:"pod_id"`
	ZoneID    types.String `tfsdk:"zone_id"`
	NetworkID types.String `tfsdk:"network_id"`
	Gateway   types.String `tfsdk:"gateway"`
	Netmask   types.String `tfsdk:"netmask"`
	StartIP   types.String `tfsdk:"start_ip"`
	EndIP     types.String `tfsdk:"end_ip"`
	VLAN      types.Int64  `tfsdk:"vlan"`
}

func (r *storageRangeResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "A pod's addresses for storage traffic. The server refuses to change or delete it while they are in use." + evictionNote,
		Attributes: map[string]schema.Attribute{
			"id":         attrs.ID(),
			"pod_id":     attrs.ParentID("The ID of the pod."),
			"zone_id":    attrs.Computed("The ID of the pod's zone."),
			"network_id": attrs.Computed("The ID of the zone's storage network."),
			"gateway":    attrs.RequiresReplace(attrs.Required("The gateway.", validate.NotEmpty, validate.IPv4)),
			"netmask":    attrs.Required("The subnet's mask.", validate.NotEmpty, validate.IPv4),
			// The server refuses new bounds that overlap the old ones.
			"start_ip": attrs.RequiresReplace(attrs.Required("The first address.", validate.NotEmpty, validate.IPv4)),
			"end_ip":   attrs.RequiresReplace(attrs.OptionalComputed("The last address. Defaults to the first.", validate.IPv4)),
			"vlan":     attrs.OptionalComputedInt64("The VLAN. A new range is untagged by default.", int64validator.AtLeast(0)),
		},
		Blocks: map[string]schema.Block{"timeouts": attrs.Timeouts(ctx)},
	}
}

func (m *storageRangeModel) fromAPI(s *infrastructure.StorageRange) {
	m.ID, m.PodID, m.ZoneID, m.NetworkID = types.StringValue(s.Id), types.StringValue(s.Podid), types.StringValue(s.Zoneid), types.StringValue(s.Networkid)
	m.Gateway, m.Netmask, m.StartIP, m.EndIP = types.StringValue(s.Gateway), types.StringValue(s.Netmask), types.StringValue(s.Startip), types.StringValue(s.Endip)
	m.VLAN = values.Int64(m.VLAN, s.Vlan)
}

func (r *storageRangeResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if p := kit.NewPlanner[storageRangeModel](ctx, r.Provider, req, resp); p != nil && !p.Replacing() {
		p.AddError(checkRange(p.Plan.Gateway, p.Plan.Netmask, p.Plan.StartIP, p.Plan.EndIP))
	}
}

func (r *storageRangeResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	kit.RunCreate(ctx, &r.Resource, req, resp, r.create, r.read)
}

func (r *storageRangeResource) create(ctx context.Context, m *storageRangeModel) error {
	p := &cloudstack.CreateStorageNetworkIpRangeParams{}
	p.SetPodid(m.PodID.ValueString())
	p.SetGateway(m.Gateway.ValueString())
	p.SetNetmask(m.Netmask.ValueString())
	p.SetStartip(m.StartIP.ValueString())
	values.SetString(m.EndIP, p.SetEndip)
	values.SetInt(values.NonZero(m.VLAN), p.SetVlan)
	creation, err := r.Client.Infrastructure.CreateStorageRange(ctx, p)
	_, err = kit.WaitForCreate(ctx, &m.ID, creation, err)
	return err
}

func (r *storageRangeResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, r.read)
}

func (r *storageRangeResource) read(ctx context.Context, m *storageRangeModel) error {
	held, err := r.Client.Infrastructure.StorageRange(ctx, m.ID.ValueString())
	if err == nil {
		m.fromAPI(held)
	}
	return err
}

func (r *storageRangeResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdate(ctx, &r.Resource, req, resp, r.update, r.read)
}

func (r *storageRangeResource) update(ctx context.Context, m, plan *storageRangeModel) error {
	var edits values.Changes
	p := &cloudstack.UpdateStorageNetworkIpRangeParams{}
	p.SetId(m.ID.ValueString())
	edits.String(m.Netmask, plan.Netmask, p.SetNetmask)
	if values.SetChangedInt(&edits, m.VLAN, plan.VLAN, p.SetVlan); !edits.Any {
		return nil
	}
	return r.Client.Infrastructure.UpdateStorageRange(ctx, p)
}

func (r *storageRangeResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *storageRangeModel) error {
		// This settles a provisional ID.
		if err := r.read(ctx, m); err != nil {
			return err
		}
		return evicting(ctx, &r.Resource, &resp.Diagnostics, m.ZoneID, r.Client.Infrastructure.DeleteStorageRange, m.ID)
	})
}
