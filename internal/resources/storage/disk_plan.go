package storage

import (
	"context"
	"errors"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

func planDisk(ctx context.Context, p *planning.Planner[diskModel]) {
	prior, plan, current := &p.Prior, &p.Plan, planning.Current[cloudstack.Volume](p)
	if p.Creating {
		planNewDisk(ctx, p)
	}
	if !p.Creating || values.IsEmpty(p.Config.SnapshotID) {
		traits.PlanZone(ctx, p, p.Config.Zone, prior.Zone, &plan.Zone, current.Named(volumeZone))
	}
	newOffering := p.ReferenceChanged(prior.Offering, &plan.Offering, current.Named(diskOfferingOf))
	p.RequiresReplaceIf(restoresImported(ctx, p), "snapshot_id")
	planTransfer(ctx, p, &p.Config.dataVolume, &prior.dataVolume, &plan.dataVolume, plan.moves(prior))
	planDataVolume(ctx, p, &p.Config.dataVolume, &prior.dataVolume, &plan.dataVolume, newOffering)
	if !newOffering {
		refuseSizeRemoval(ctx, p, &prior.dataVolume)
	}
	if p.Replacing() {
		zoneID := p.PlannedID(ctx, "zone", plan.Zone, p.Client.Infrastructure.ZoneID)
		offeringID := kit.InZone(zoneID, p.Client.Offerings.DiskOfferingID)
		// A mistyped offering must not cost the disk.
		p.Moves(ctx, planning.Reference{
			Argument: "disk_offering", Prior: prior.Offering, Planned: &plan.Offering, Current: current.Named(diskOfferingOf), Resolve: offeringID,
		})
		if !newOffering {
			p.PlannedID(ctx, "disk_offering", p.Config.Offering, offeringID)
		}
	}
	if !plan.Reattach.ValueBool() {
		warnOfLiveResize(ctx, p, &prior.dataVolume, &plan.dataVolume)
	}
	if p.Creating || newOffering || !plan.sameIOPS(&prior.dataVolume) {
		checkOffering(ctx, p)
	}
	planPool(ctx, p, &prior.dataVolume, &plan.dataVolume, p.ZoneOrDefault(plan.Zone))
	planAttachment(p)
	requireAttachmentCommands(ctx, p)
}

// checkOffering holds the planned offering to what the other arguments need of it. The apply reports a name that means nothing.
func checkOffering(ctx context.Context, p *planning.Planner[diskModel]) {
	uploads := p.Creating && values.IsSet(p.Plan.URL)
	if !uploads && p.Plan.MaxIOPS.IsNull() {
		return
	}
	zoneID, _ := p.Client.Infrastructure.ZoneID(ctx, p.ZoneOrDefault(p.Plan.Zone).ValueString())
	offeringID, err := p.Client.Offerings.DiskOfferingID(ctx, zoneID, p.Plan.Offering.ValueString())
	if err == nil && uploads {
		refuseFixedSize(ctx, p, offeringID)
	}
	if err == nil && values.IsKnown(p.Plan.MaxIOPS) {
		refuseFixedIOPS(ctx, p, offeringID)
	}
}

// planNewDisk also sees the second half of each replacement, before the old disk is destroyed.
func planNewDisk(ctx context.Context, p *planning.Planner[diskModel]) {
	config, plan := &p.Config, &p.Plan
	plan.SnapshotID, plan.URL = config.SnapshotID, config.URL
	p.AddError(config.checkUpload())
	if values.IsSet(config.StorageID) && (values.IsSet(config.SnapshotID) || values.IsSet(config.URL)) {
		p.AddError(errs.OnAttribute("storage_id", errors.New("the server chooses the pool of a disk from `snapshot_id` or `url`; omit `storage_id`")))
	}
	restores := !values.IsEmpty(config.SnapshotID)
	if !restores && values.IsEmpty(config.URL) && values.IsEmpty(config.Offering) {
		p.AddError(errs.OnAttribute("disk_offering", errors.New("a new disk needs `disk_offering`, or else `snapshot_id` or `url`")))
	}
	// The project of the snapshot or the instance outranks the provider's.
	if (restores || !values.IsEmpty(config.InstanceID)) && config.Project.IsNull() && !values.IsSet(config.Account) {
		plan.Project = types.StringUnknown()
	}
	if !values.IsSet(config.SnapshotID) {
		return
	}
	p.Names.Announce(kit.RestoredSnapshot, config.SnapshotID.ValueString(), "")
	if _, err := p.Client.Storage.VolumeSnapshot(ctx, plan.Project.ValueString(), config.SnapshotID.ValueString()); api.IsNotFound(err) {
		p.AddError(errs.OnAttribute("snapshot_id", fmt.Errorf("%w, so no disk can be restored from it. Name another snapshot, or omit `snapshot_id`", err)))
	}
}

func planAttachment(p *planning.Planner[diskModel]) {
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
	if plan.moves(prior) {
		plan.expectOtherStorage(&config.dataVolume)
	}
	attaches := plan.Attach.ValueBool() || plan.Attach.IsUnknown()
	if attaches && config.DeviceID.IsNull() && plan.moves(prior) {
		plan.DeviceID = types.Int64Unknown()
	}
	if !attaches && config.Attach.IsNull() && values.HasChange(prior.InstanceID, plan.InstanceID) {
		p.Diagnostics.AddAttributeWarning(path.Root("virtual_machine_id"), "The disk will not be attached",
			"`virtual_machine_id` takes effect only with `attach = true`.")
	}
}

// requireAttachmentCommands asks for both rights at once, so that no disk is detached that cannot be attached again.
func requireAttachmentCommands(ctx context.Context, p *planning.Planner[diskModel]) {
	prior, plan := &p.Prior, &p.Plan
	resizes := values.IsKnown(plan.Size) && !plan.Size.Equal(prior.Size) || values.IsKnown(plan.Offering) && values.HasChange(prior.Offering, plan.Offering)
	moves := !plan.Attach.IsUnknown() && plan.moves(prior)
	if !moves && (!resizes || !plan.Reattach.ValueBool()) {
		return
	}
	if prior.Attach.ValueBool() {
		p.RequireCommand(ctx, p.Diagnostics, path.Root("attach"), "detachVolume")
	}
	if plan.Attach.ValueBool() {
		p.RequireCommand(ctx, p.Diagnostics, path.Root("attach"), "attachVolume")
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

// restoresImported reports the first snapshot_id of an imported disk, if the disk cannot have been made from that snapshot.
func restoresImported(ctx context.Context, p *planning.Planner[diskModel]) bool {
	if p.Creating || values.IsSet(p.Prior.SnapshotID) || !values.IsSet(p.Plan.SnapshotID) {
		return false
	}
	v, err := planning.Current[cloudstack.Volume](p)()
	return err == nil && !p.Client.Storage.MayComeFrom(ctx, v, p.Plan.SnapshotID.ValueString())
}
