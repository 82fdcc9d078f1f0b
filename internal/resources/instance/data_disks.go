package instance

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/storage"
)

// diskModel is a data_disk block. In state, a null device_id means that the volume is not attached to the instance.
type diskModel struct {
	Offering   types.String `tfsdk:"disk_offering"`
	Size       types.Int64  `tfsdk:"size"`
	MinIOPS    types.Int64  `tfsdk:"min_iops"`
	MaxIOPS    types.Int64  `tfsdk:"max_iops"`
	SnapshotID types.String `tfsdk:"snapshot_id"`
	VolumeID   types.String `tfsdk:"volume_id"`
	Name       types.String `tfsdk:"name"`
	DeviceID   types.Int64  `tfsdk:"device_id"`
	Delete     types.Bool   `tfsdk:"delete_on_termination"`
}

func positive(value int64) types.Int64 {
	if value > 0 {
		return types.Int64Value(value)
	}
	return types.Int64Null()
}

func (d diskModel) fromAPI(volume *cloudstack.Volume, instanceID string) diskModel {
	d.VolumeID, d.Name, d.Offering = stringOrNull(volume.Id), stringOrNull(volume.Name), values.NameOrID(d.Offering, offeringOf(volume))
	d.Size, d.MinIOPS, d.MaxIOPS = positive(storage.GiB(volume)), positive(volume.Miniops), positive(volume.Maxiops)
	if d.DeviceID = types.Int64Null(); volume.Virtualmachineid == instanceID {
		d.DeviceID = types.Int64Value(volume.Deviceid)
	}
	return d
}

// ownVolumes returns the blocks' volumes that go with the instance, and those made for it that stay.
// One that another instance has taken is neither.
func (x *machine) ownVolumes(ctx context.Context) (doomed []*cloudstack.Volume, kept []keptVolume, _ error) {
	places := keptPlaces(x.m.DataDisks, x.private.Disks)
	for i, disk := range values.Blocks[diskModel](x.m.DataDisks) {
		at := slices.IndexFunc(places, func(place keptPlace) bool { return place.Position == i })
		if !disk.Delete.ValueBool() && at < 0 {
			continue
		}
		volume, err := x.volume(ctx, disk.VolumeID)
		switch {
		case err != nil:
			return nil, nil, err
		case volume == nil || volume.Virtualmachineid != "" && volume.Virtualmachineid != x.m.ID.ValueString():
		case at < 0:
			doomed = append(doomed, volume)
		default:
			kept = append(kept, keptVolume{volume, places[at]})
		}
	}
	return doomed, kept, nil
}

func diskPath(index int) path.Path {
	return path.Root("data_disk").AtListIndex(index)
}

// checkDiskOfferings catches a misspelt name before there is an instance.
func (e *updater) checkDiskOfferings(ctx context.Context, zoneID string) error {
	for i, disk := range values.Blocks[diskModel](e.config.DataDisks) {
		if _, err := e.Client.Offerings.DiskOfferingID(ctx, zoneID, disk.Offering.ValueString()); err != nil {
			return errs.AtPath(diskPath(i).AtName("disk_offering"), err)
		}
	}
	return nil
}

// record puts a disk into the model, in place of an earlier entry for its volume.
func (e *updater) record(disk diskModel) {
	e.m.DataDisks = values.BlockList(e.m.DataDisks, append(e.otherDisks(disk), disk))
}

func (e *updater) otherDisks(than diskModel) []diskModel {
	return slices.DeleteFunc(values.Blocks[diskModel](e.m.DataDisks), func(d diskModel) bool { return d.VolumeID.Equal(than.VolumeID) })
}

// applyDataDisks follows the plan, which has paired blocks with volumes: a
// block whose volume_id is unknown gets a new one.
func (e *updater) applyDataDisks(ctx context.Context) error {
	planned, declared := values.Blocks[diskModel](e.plan.DataDisks), values.Blocks[diskModel](e.config.DataDisks)
	if e.plan.DataDisks.Equal(e.m.DataDisks) && e.config.DataDisks.Equal(e.plan.DataDisks) {
		// The blocks as written are ignored, and say nothing about these disks.
		return nil
	}
	if !e.plan.DataDisks.Equal(e.m.DataDisks) {
		if err := e.freeSlots(ctx, planned); err != nil {
			return errs.OnAttribute("data_disk", err)
		}
		// If this step runs again within a stop, it must find the volumes that it has made.
		defer func() { e.plan.DataDisks = values.BlockList(e.plan.DataDisks, planned) }()
		// Disks that ask for a slot go first, before the server gives it to another.
		for _, slotted := range []bool{true, false} {
			for i := range planned {
				if values.IsKnown(declared[i].DeviceID) != slotted {
					continue
				}
				if err := e.applyDisk(ctx, &planned[i], declared[i]); err != nil {
					return errs.AtPath(diskPath(i), err)
				}
			}
		}
		e.m.DataDisks = values.BlockList(e.m.DataDisks, planned)
	}
	e.private.Disks = map[string]diskKeys{}
	for i, disk := range planned {
		keys := keysOf(declared[i])
		// The plan keeps the size of a volume that was grown elsewhere.
		if len(e.writtenDisks) == len(planned) {
			keys.Size = e.writtenDisks[i].Size.ValueInt64()
		}
		e.private.Disks[disk.VolumeID.ValueString()] = keys
	}
	return nil
}

// freeSlots detaches the disks that have no block any more, and those that move to another slot.
func (e *updater) freeSlots(ctx context.Context, planned []diskModel) error {
	for _, disk := range values.Blocks[diskModel](e.m.DataDisks) {
		at := slices.IndexFunc(planned, func(d diskModel) bool { return d.VolumeID.Equal(disk.VolumeID) })
		if at >= 0 && (planned[at].DeviceID.IsUnknown() || planned[at].DeviceID.Equal(disk.DeviceID)) {
			continue
		}
		volume, err := e.volume(ctx, disk.VolumeID)
		if volume != nil && volume.Virtualmachineid == e.vm.Id {
			if volume, err = e.Client.Storage.DetachVolume(ctx, volume); err == nil {
				e.record(disk.fromAPI(volume, e.vm.Id))
			}
		}
		if err == nil && at < 0 {
			err = e.letGo(ctx, disk, volume)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// letGo leaves a detached volume to its owner, since an update erases nothing.
func (e *updater) letGo(ctx context.Context, disk diskModel, volume *cloudstack.Volume) (err error) {
	if volume != nil {
		err = e.retagVolume(ctx, volume, values.ToMap(e.m.VolumeTags), nil)
	}
	if err == nil {
		e.m.DataDisks = values.BlockList(e.m.DataDisks, e.otherDisks(disk))
	}
	return err
}

func (e *updater) applyDisk(ctx context.Context, disk *diskModel, declared diskModel) error {
	if slices.Contains(values.Blocks[diskModel](e.m.DataDisks), *disk) {
		return nil
	}
	offeringID, err := e.Client.Offerings.DiskOfferingID(ctx, e.vm.Zoneid, declared.Offering.ValueString())
	if err != nil {
		return err
	}
	var volume *cloudstack.Volume
	if disk.VolumeID.IsUnknown() {
		volume, err = e.createVolume(ctx, disk, declared, offeringID)
	} else if volume, err = e.volume(ctx, disk.VolumeID); err == nil && volume == nil {
		err = fmt.Errorf("the volume %s does not exist", disk.VolumeID.ValueString())
	} else if err == nil && volume.Virtualmachineid != "" && volume.Virtualmachineid != e.vm.Id {
		err = attachedElsewhere(volume)
	} else if _, recorded := e.private.Disks[disk.VolumeID.ValueString()]; !recorded {
		e.recordKeys(disk.VolumeID.ValueString(), declared)
	}
	// Each step starts from the last one's result, and is recorded. Every hypervisor resizes a detached volume.
	for _, step := range []func() (*cloudstack.Volume, error){
		func() (*cloudstack.Volume, error) { return volume, nil },
		func() (*cloudstack.Volume, error) { return e.resizeDisk(ctx, volume, declared, offeringID) },
		func() (*cloudstack.Volume, error) { return e.attach(ctx, volume, declared) },
		func() (*cloudstack.Volume, error) { return volume, e.markVolume(ctx, volume, nil) },
		func() (*cloudstack.Volume, error) { return e.renameDisk(ctx, volume, declared) },
	} {
		if err == nil {
			volume, err = step()
		}
		if err != nil {
			return err
		}
		e.record(disk.fromAPI(volume, e.vm.Id))
	}
	*disk = disk.fromAPI(volume, e.vm.Id)
	return nil
}

func (e *updater) createVolume(ctx context.Context, disk *diskModel, declared diskModel, offeringID string) (*cloudstack.Volume, error) {
	p := &cloudstack.CreateVolumeParams{}
	p.SetName(cmp.Or(declared.Name.ValueString(), e.vm.Name+"-"+randomSuffix()))
	p.SetZoneid(e.vm.Zoneid)
	ownerOf(ctx, e.Client, e.vm).Set(p)
	// A snapshot brings its own offering and size. So does a fixed offering, and the disk is grown afterwards.
	if values.SetString(declared.SnapshotID, p.SetSnapshotid); declared.SnapshotID.IsNull() {
		offering, err := e.Client.Offerings.CachedDiskOffering(ctx, offeringID)
		if err != nil {
			return nil, err
		}
		if values.IsKnown(declared.Size) && declared.Size.ValueInt64() < offering.Disksize {
			return nil, fmt.Errorf("the offering %q gives %d GiB, which is more than `size`", offering.Name, offering.Disksize)
		}
		if p.SetDiskofferingid(offeringID); offering.Iscustomized {
			values.SetInt(declared.Size, p.SetSize)
		}
		values.SetInt(declared.MinIOPS, p.SetMiniops)
		values.SetInt(declared.MaxIOPS, p.SetMaxiops)
	}
	creation, err := e.Client.Storage.CreateDataDisk(ctx, p, declared.Name.ValueString() == "")
	if err != nil {
		return nil, err
	}
	disk.VolumeID = types.StringValue(creation.ID)
	unattached := *disk
	unattached.DeviceID = types.Int64Null()
	e.record(unattached)
	e.recordKeys(creation.ID, declared)
	return creation.Wait(ctx)
}

func (e *updater) recordKeys(volumeID string, declared diskModel) {
	if e.private.Disks == nil {
		e.private.Disks = map[string]diskKeys{}
	}
	e.private.Disks[volumeID] = keysOf(declared)
}

func (e *updater) attach(ctx context.Context, volume *cloudstack.Volume, declared diskModel) (*cloudstack.Volume, error) {
	if volume.Virtualmachineid == e.vm.Id {
		return volume, nil
	}
	return e.Client.Storage.AttachVolume(ctx, volume, e.vm.Id, declared.DeviceID.ValueInt64Pointer())
}

func (e *updater) resizeDisk(ctx context.Context, volume *cloudstack.Volume, declared diskModel, offeringID string) (*cloudstack.Volume, error) {
	if offeringID != "" && offeringID != volume.Diskofferingid {
		offering, err := e.Client.Offerings.CachedDiskOffering(ctx, offeringID)
		if err != nil {
			return nil, err
		}
		p := &cloudstack.ResizeVolumeParams{}
		if p.SetDiskofferingid(offeringID); offering.Iscustomized {
			p.SetSize(max(declared.Size.ValueInt64(), storage.GiB(volume)))
		}
		values.SetInt(declared.MinIOPS, p.SetMiniops)
		values.SetInt(declared.MaxIOPS, p.SetMaxiops)
		if volume, err = e.Client.Storage.ResizeVolume(ctx, volume, p); err != nil {
			return nil, err
		}
	}
	newIOPS := values.IsKnown(declared.MinIOPS) && (declared.MinIOPS.ValueInt64() != volume.Miniops || declared.MaxIOPS.ValueInt64() != volume.Maxiops)
	if !newIOPS && declared.Size.ValueInt64() <= storage.GiB(volume) {
		return volume, nil
	}
	p := &cloudstack.ResizeVolumeParams{}
	p.SetSize(max(declared.Size.ValueInt64(), storage.GiB(volume)))
	values.SetInt(declared.MinIOPS, p.SetMiniops)
	values.SetInt(declared.MaxIOPS, p.SetMaxiops)
	return e.Client.Storage.ResizeVolume(ctx, volume, p)
}

func (e *updater) renameDisk(ctx context.Context, volume *cloudstack.Volume, declared diskModel) (*cloudstack.Volume, error) {
	if declared.Name.IsNull() || declared.Name.ValueString() == volume.Name {
		return volume, nil
	}
	p := &cloudstack.UpdateVolumeParams{}
	p.SetName(declared.Name.ValueString())
	return e.Client.Storage.UpdateVolume(ctx, volume, p)
}
