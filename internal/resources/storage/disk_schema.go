package storage

import (
	"context"
	"errors"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

type diskModel struct {
	dataVolume
	Offering   types.String `tfsdk:"disk_offering"`
	Zone       types.String `tfsdk:"zone"`
	SnapshotID types.String `tfsdk:"snapshot_id"`
	Attach     types.Bool   `tfsdk:"attach"`
	InstanceID types.String `tfsdk:"virtual_machine_id"`
	DeviceID   types.Int64  `tfsdk:"device_id"`
	Reattach   types.Bool   `tfsdk:"reattach_on_change"`
}

func (r *diskResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = dataVolumeSchema(ctx, "A data disk, optionally attached to an instance. Only another zone, project or snapshot replaces it.", map[string]schema.Attribute{
		"disk_offering": attrs.OptionalComputed("The name or ID of the disk offering, which a new, empty disk needs. It changes in place.", validate.NotEmpty),
		"snapshot_id": attrs.OptionalComputed("The ID of a snapshot to restore, whose offering, size, zone and project are then the defaults."+
			" A root disk's snapshot on a custom offering gets the size that the root disk has now, unless `size` is set."+
			" Naming another forces a replacement, and omitting it later changes nothing.", validate.ID),
		"zone": attrs.Zone(),
		"attach": attrs.OptionalComputedBool("Whether the disk is attached to `virtual_machine_id`. When omitted, a new disk is not attached," +
			" and an attachment made elsewhere, as by `cloudstack_attach_volume`, is left alone."),
		"virtual_machine_id": attrs.OptionalComputed("The ID of the instance that `attach` refers to. Changing it moves an attached disk. A detached disk keeps the last value.", validate.ID),
		"device_id": attrs.OptionalComputedInt64("The slot in the instance: 1, 2, 4 and up. Defaults to the lowest free one. Changing it detaches"+
			" the disk and attaches it again.", int64validator.AtLeast(0)),
		"reattach_on_change": attrs.BoolWithDefault("Whether the disk is detached while its size or offering changes, for hypervisors that"+
			" cannot resize it in use. Defaults to `false`.", false),
	})
}

func (m *diskModel) fromAPI(provider *kit.Provider, v *cloudstack.Volume) {
	m.dataVolume.fromAPI(provider, v)
	m.Offering = values.NameOrID(m.Offering, api.Named{ID: v.Diskofferingid, Name: v.Diskofferingname})
	m.Zone = values.StableNameOrID(m.Zone, api.Named{ID: v.Zoneid, Name: v.Zonename})
	m.SnapshotID = values.Stable(m.SnapshotID, v.Snapshotid)
	m.Attach, m.Reattach = types.BoolValue(v.Virtualmachineid != ""), values.Coalesce(m.Reattach, types.BoolValue(false))
	// With attach = false a configuration may still give these two.
	if v.Virtualmachineid != "" {
		m.InstanceID, m.DeviceID = types.StringValue(v.Virtualmachineid), types.Int64Value(v.Deviceid)
	}
}

func (r *diskResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if p := kit.Destroying[diskModel](ctx, r.Provider, req, resp); p != nil {
		planDestruction(ctx, p, &p.Prior.dataVolume)
	}
	p := kit.NewPlanner[diskModel](ctx, r.Provider, req, resp)
	if p == nil {
		return
	}
	prior, plan := &p.Prior, &p.Plan
	restores := !values.IsEmpty(p.Config.SnapshotID)
	if p.Creating {
		plan.SnapshotID = p.Config.SnapshotID
	}
	if p.Creating && !restores && values.IsEmpty(p.Config.Offering) {
		p.AddError(errs.OnAttribute("disk_offering", errors.New("a new disk needs `disk_offering`, or else `snapshot_id`")))
	}
	p.RequiresReplaceUnreported(ctx, prior.SnapshotID, plan.SnapshotID, "snapshot_id")
	current := kit.FindOnce(ctx, r.Client.Storage.Volume, prior.Project, prior.ID)
	if values.IsEmpty(p.Config.InstanceID) && !restores {
		p.Project(prior.Project, &plan.Project, p.Config.Project, current.Field(volumeProject))
	} else {
		p.ChildProject(prior.Project, &plan.Project, p.Config.Project, current.Field(volumeProject))
	}
	p.Account(ctx, p.Config.AccountModel, prior.AccountModel, plan.AccountModel, p.Config.Project, &plan.Project, current.Field(volumeAccount))
	if !p.Creating || !restores {
		p.Zone(prior.Zone, &plan.Zone, p.Config.Zone, current.Field(func(v *cloudstack.Volume) (string, string) { return v.Zoneid, v.Zonename }))
	}
	newOffering := p.ReferenceChanged(prior.Offering, &plan.Offering, current.Field(func(v *cloudstack.Volume) (string, string) {
		return v.Diskofferingid, v.Diskofferingname
	}))
	planDataVolume(ctx, p, &p.Config.dataVolume, &prior.dataVolume, &plan.dataVolume, newOffering)
	if p.Replacing() {
		zoneID := p.WarnIfUnresolved(ctx, "zone", plan.Zone, r.Client.Infrastructure.ZoneID)
		p.WarnIfUnresolved(ctx, "disk_offering", p.Config.Offering, kit.InZone(zoneID, r.Client.Offerings.DiskOfferingID))
	}
	if !plan.Reattach.ValueBool() {
		warnOfLiveResize(ctx, p, &prior.dataVolume, &plan.dataVolume)
	}
	planAttachment(p)
	requireAttachmentCommands(ctx, p)
	p.Save(ctx)
}

func planAttachment(p *kit.Planner[diskModel]) {
	config, prior, plan := &p.Config, &p.Prior, &p.Plan
	if p.Creating && config.Attach.IsNull() {
		plan.Attach = types.BoolValue(false)
	}
	if p.Creating && config.InstanceID.IsNull() {
		plan.InstanceID = config.InstanceID
	}
	if plan.Attach.ValueBool() && values.IsEmpty(plan.InstanceID) {
		p.AddError(errs.OnAttribute("virtual_machine_id", errors.New("`attach = true` needs `virtual_machine_id`")))
	}
	attaches := plan.Attach.ValueBool() || plan.Attach.IsUnknown()
	if attaches && config.DeviceID.IsNull() && plan.moves(prior) {
		plan.DeviceID = types.Int64Unknown()
	}
	if !attaches && config.Attach.IsNull() && values.HasChange(prior.InstanceID, plan.InstanceID) {
		p.Response.Diagnostics.AddAttributeWarning(path.Root("virtual_machine_id"), "The disk will not be attached",
			"`virtual_machine_id` takes effect only with `attach = true`.")
	}
}

// requireAttachmentCommands asks for both rights at once, so that no disk is detached that cannot be attached again.
func requireAttachmentCommands(ctx context.Context, p *kit.Planner[diskModel]) {
	prior, plan := &p.Prior, &p.Plan
	resizes := values.IsKnown(plan.Size) && !plan.Size.Equal(prior.Size) || values.IsKnown(plan.Offering) && values.HasChange(prior.Offering, plan.Offering)
	moves := !plan.Attach.IsUnknown() && plan.moves(prior)
	if !moves && (!resizes || !plan.Reattach.ValueBool()) {
		return
	}
	if prior.Attach.ValueBool() {
		p.RequireCommand(ctx, &p.Response.Diagnostics, path.Root("attach"), "detachVolume")
	}
	if plan.Attach.ValueBool() {
		p.RequireCommand(ctx, &p.Response.Diagnostics, path.Root("attach"), "attachVolume")
	}
}

// moves reports whether a plan changes the attachment. One that does not must
// leave it alone, since cloudstack_attach_volume may change it in the same apply.
func (m *diskModel) moves(prior *diskModel) bool {
	if m.Attach.IsUnknown() || m.Attach.ValueBool() != prior.Attach.ValueBool() {
		return true
	}
	return m.Attach.ValueBool() && (values.HasChange(prior.InstanceID, m.InstanceID) || !prior.DeviceID.Equal(m.DeviceID))
}
