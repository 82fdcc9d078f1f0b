package instance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/instance"
	"terraform-provider-cloudstack/internal/service/storage"
)

const originRelease = "4.21"

// origin is what an instance is made from, if not from a template alone.
type origin struct {
	BackupID   types.String `tfsdk:"backup_id"`
	SnapshotID types.String `tfsdk:"snapshot_id"`
	VolumeID   types.String `tfsdk:"volume_id"`
}

// restores reports an instance that starts with earlier data, or may.
func (o origin) restores() bool {
	return !values.IsEmpty(o.BackupID) || !values.IsEmpty(o.SnapshotID) || !values.IsEmpty(o.VolumeID)
}

func (o origin) originArgument() string {
	return either(o.BackupID, "backup_id", either(o.SnapshotID, "snapshot_id", "volume_id"))
}

func (r configValidator) origin(m *model) {
	backup, snapshot, volume := argument{"backup_id", m.BackupID}, argument{"snapshot_id", m.SnapshotID}, argument{"volume_id", m.VolumeID}
	r.atMostOne(backup, snapshot, volume)
	for _, bootsAlone := range []argument{snapshot, volume} {
		r.atMostOne(argument{"template", m.Template}, bootsAlone)
	}
	r.atMostOne(backup, argument{"disk_offering", m.DiskOffering})
	r.atMostOne(volume, argument{"override_disk_offering", m.RootDiskOffering})
	if values.IsEmpty(m.Template) && !m.restores() {
		r.refuse("template", "An instance needs `template`, or else `backup_id`, `snapshot_id` or `volume_id`.")
	}
}

// readSource reads what a configuration is made from, and refuses what the server would. It is nil for a template, and while the ID is unknown.
func readSource(ctx context.Context, client *service.Client, config *model, projectID, zoneID string) (source *instance.Source, err error) {
	switch {
	case values.IsSet(config.BackupID):
		if source, err = client.Instances.BackupSource(ctx, projectID, config.BackupID.ValueString()); err == nil {
			err = checkBackup(ctx, client, config, source, projectID, zoneID)
		}
	case values.IsSet(config.SnapshotID):
		source, err = client.Instances.SnapshotSource(ctx, projectID, config.SnapshotID.ValueString())
	case values.IsSet(config.VolumeID):
		source, err = client.Instances.VolumeSource(ctx, projectID, config.VolumeID.ValueString())
		if err == nil && zoneID != "" && source.ZoneID != zoneID {
			err = fmt.Errorf("the volume %q is in the zone %q, and so must the instance be", source.Volume.Name, source.Volume.Zonename)
		}
	default:
		return nil, nil
	}
	if err != nil {
		return nil, errs.OnAttribute(config.originArgument(), err)
	}
	if size := config.RootDiskSize.ValueInt64(); size != 0 && size < source.RootGiB {
		return nil, errs.OnAttribute("root_disk_size", fmt.Errorf("the root disk of `%s` has %d GiB, and cannot shrink to %d",
			config.originArgument(), source.RootGiB, size))
	}
	return source, nil
}

func checkBackup(ctx context.Context, client *service.Client, config *model, backup *instance.Source, projectID, zoneID string) error {
	if zoneID != "" && backup.ZoneID != zoneID {
		if err := client.Require(ctx, "4.22", "restoring a backup in another zone"); err != nil {
			return err
		}
	}
	if !values.IsEmpty(config.Template) {
		return nil
	}
	if backup.TemplateID != "" {
		if template, err := client.Images.CachedTemplate(ctx, projectID, backup.TemplateID); template != nil || err != nil {
			return err
		}
	}
	return errors.New("the template of the backed-up instance is gone. Set `template` to one of the same system: the disks still come from the backup")
}

// planOrigin checks the source of a new instance, before a replacement destroys the old one.
func (p planner) planOrigin(ctx context.Context) {
	config := &p.Config
	if !config.restores() {
		return
	}
	if values.IsSet(config.SnapshotID) {
		p.Names.Announce(kit.RestoredSnapshot, config.SnapshotID.ValueString(), "")
	}
	owner, zoneID := p.home(ctx)
	source, err := readSource(ctx, p.Client, config, owner.ProjectID, zoneID)
	// The plan is made again at apply, when the provider's arguments are known.
	if errors.Is(err, api.ErrUnconfigured) || p.AddError(err) || source == nil {
		return
	}
	p.planRestoredDisks(ctx, source.DataDisks)
	if volume := source.Volume; volume != nil && volume.Virtualmachineid != "" {
		// The instance that is replaced lets go of its root disk. The plan of a tainted one does not know which that is.
		old := p.Predecessor(ctx, p.Prior.ID, p.Prior.Project)
		if volume.Type != storage.RootVolume || old != nil && old.ID != volume.Virtualmachineid {
			p.AddError(errs.OnAttribute("volume_id", attachedElsewhere(volume)))
		}
	}
}

func (p planner) planRestoredDisks(ctx context.Context, saved []instance.SavedDisk) {
	blocks := values.Blocks[diskModel](p.Config.DataDisks)
	if p.Config.DataDisks.IsUnknown() || slices.ContainsFunc(blocks, func(d diskModel) bool { return d.DeviceID.IsUnknown() }) {
		return
	}
	bySlot, err := blocksOfBackup(blocks, saved)
	p.AddError(err)
	for i, block := range blocks {
		// The server names the copies itself.
		if values.IsSet(block.Name) && slices.Contains(slices.Collect(maps.Values(bySlot)), i) {
			p.RequireCommand(ctx, p.Diagnostics, diskPath(i).AtName("name"), renameCommand)
		}
	}
}

// blocksOfBackup returns, by slot, the block that stands for each data disk of a backup. The server restores
// them all, so one without a block would be in no state, and would be left behind by a destroy.
func blocksOfBackup(blocks []diskModel, saved []instance.SavedDisk) (map[int64]int, error) {
	bySlot, next := map[int64]int{}, 0
	makesItsOwn := func(d diskModel) bool { return d.VolumeID.IsNull() && d.SnapshotID.IsNull() }
	for _, disk := range saved {
		at := slices.IndexFunc(blocks, func(d diskModel) bool { return d.DeviceID.ValueInt64() == disk.DeviceID })
		for ; at < 0 && next < len(blocks); next++ {
			if makesItsOwn(blocks[next]) && blocks[next].DeviceID.IsNull() {
				at = next
			}
		}
		if at < 0 || !makesItsOwn(blocks[at]) {
			return nil, errs.OnAttribute("data_disk", fmt.Errorf("the backup has a data disk of %d GiB in slot %d, which the new instance gets too."+
				" Add a `data_disk` block for it, with a `disk_offering` and `device_id = %[2]d`", disk.GiB(), disk.DeviceID))
		}
		if size := blocks[at].Size; values.IsKnown(size) && size.ValueInt64() < disk.GiB() {
			return nil, errs.AtPath(diskPath(at).AtName("size"), fmt.Errorf("the backup's disk in slot %d has %d GiB, and cannot shrink to %d",
				disk.DeviceID, disk.GiB(), size.ValueInt64()))
		}
		bySlot[disk.DeviceID] = at
	}
	return bySlot, nil
}

// deployOrigin goes after the template has been resolved.
func (e *updater) deployOrigin(ctx context.Context, d *instance.Deployment, projectID, zoneID string) (err error) {
	if e.source, err = readSource(ctx, e.Client, e.config, projectID, zoneID); err != nil {
		return err
	}
	if volume := e.source.Volume; volume != nil && volume.Virtualmachineid != "" {
		return errs.OnAttribute("volume_id", attachedElsewhere(volume))
	}
	values.SetString(e.plan.VolumeID, d.SetVolumeid)
	values.SetString(e.plan.SnapshotID, d.SetSnapshotid)
	if d.BackupID = e.plan.BackupID.ValueString(); d.BackupID == "" {
		return nil
	}
	if _, err := blocksOfBackup(values.Blocks[diskModel](e.config.DataDisks), e.source.DataDisks); err != nil {
		return err
	}
	chosen, _ := d.GetTemplateid()
	e.source.TemplateID = cmp.Or(chosen, e.source.TemplateID)
	// The root disk must hold the backup, and would otherwise get the template's size.
	template, err := e.Client.Images.CachedTemplate(ctx, projectID, e.source.TemplateID)
	if size := max(e.plan.RootDiskSize.ValueInt64(), e.source.RootGiB); template != nil && size*gibibyte > template.Size {
		d.SetRootdisksize(size)
	}
	return err
}

// claimRestoredDisks gives the blocks the copies of a backup's data disks. They exist before the
// restore has run and outlast its failure, so they go into state before that is waited for.
func (e *updater) claimRestoredDisks(ctx context.Context, projectID string) error {
	if e.source == nil || len(e.source.DataDisks) == 0 {
		return nil
	}
	declared, planned, id := values.Blocks[diskModel](e.config.DataDisks), values.Blocks[diskModel](e.plan.DataDisks), e.m.ID.ValueString()
	bySlot, err := blocksOfBackup(declared, e.source.DataDisks)
	if err != nil {
		return err
	}
	ctx, cancel := api.WithGracePeriod(ctx, api.InterruptGrace)
	defer cancel()
	vm := &cloudstack.VirtualMachine{Id: id, Projectid: projectID}
	volumes, err := e.Client.Storage.InstanceVolumes(ctx, vm, func([]*cloudstack.Volume) bool { return false })
	for _, volume := range volumes {
		if at, restored := bySlot[volume.Deviceid]; restored {
			planned[at].VolumeID = types.StringValue(volume.Id)
			e.record(planned[at].fromAPI(volume, id))
			e.recordKeys(volume.Id, declared[at])
			delete(bySlot, volume.Deviceid)
		}
	}
	e.plan.DataDisks = values.BlockList(e.plan.DataDisks, planned)
	if err == nil && len(bySlot) > 0 {
		err = fmt.Errorf("the new instance lacks %d of the backup's data disks", len(bySlot))
	}
	return errs.OnAttribute("backup_id", err)
}

// sendUserDataAfterBackup makes up for a command that refuses inline user data, and ignores registered data.
func (e *updater) sendUserDataAfterBackup(ctx context.Context) error {
	data := e.declaredUserData()
	if !values.IsSet(e.plan.BackupID) || data.Base64 == "" && data.ID == "" {
		return nil
	}
	return errs.OnAttribute(e.plan.userDataArgument(), e.overwriteUserData(ctx, data))
}

// keepsRoot reports a root volume that outlives the instance: the user's own, or the one that the next instance boots from.
func (m *model) keepsRoot(rootID string, next *successor) bool {
	return rootID != "" && (rootID == m.VolumeID.ValueString() || next != nil && rootID == next.BootVolume)
}

// spareRootVolume goes before a destroy, which would erase the root volume whoever made it.
func (x *machine) spareRootVolume(ctx context.Context, next *successor) error {
	if !values.IsSet(x.m.VolumeID) && (next == nil || next.BootVolume == "") {
		return nil
	}
	root, err := x.rootVolume(ctx)
	if err != nil || root == nil || !x.m.keepsRoot(root.Id, next) {
		return err
	}
	if err := x.latest(x.Client.Instances.DetachRootVolume(ctx, x.vm, root)); err != nil {
		return errs.OnAttribute("volume_id", fmt.Errorf("%s was not destroyed, because that would erase the volume %q, which could not be detached: %w",
			x.vm.Name, root.Name, err))
	}
	return nil
}

// growRestoredRoot makes up for a size that the deployment did not carry.
func (e *updater) growRestoredRoot(ctx context.Context) error {
	if e.source == nil {
		return nil
	}
	return e.applyRootDisk(ctx)
}
