package storage

import (
	"cmp"
	"reflect"

	"github.com/google/uuid"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/instance"
	"terraform-provider-cloudstack/internal/acctest/simulator/offering"
)

func volumePart() cloud.Part {
	const sizeParams = " size:int miniops:int maxiops:int "
	return cloud.Part{
		Commands: []cloud.Command{
			{Name: "createVolume", Class: "volume.CreateVolumeCmd", Begin: createVolume, Params: cloud.OwnerParams + sizeParams + `name customid
			diskofferingid:diskoffering zoneid:zone snapshotid:snapshot virtualmachineid:vm storageid:pool^@4.22.1`},
			{
				Name: "attachVolume", Class: "volume.AttachVolumeCmd", Subject: "id", Queue: "virtualmachineid",
				Params: "id:volume! virtualmachineid:vm! deviceid:int", Run: attachVolume,
			},
			{Name: "detachVolume", Class: "volume.DetachVolumeCmd", Subject: "id", Params: "id:volume virtualmachineid:vm deviceid:int", Run: detachVolume},
			{Name: "resizeVolume", Class: "volume.ResizeVolumeCmd", Subject: "id", Run: resizeVolume,
				Params: sizeParams + "id:volume! diskofferingid:diskoffering shrinkok:bool automigrate:bool@4.20.1"},
			{Name: "changeOfferingForVolume", Since: "4.17", Class: "volume.ChangeOfferingForVolumeCmd", Subject: "id", Run: changeVolumeOffering,
				Params: sizeParams + "id:volume! diskofferingid:diskoffering! shrinkok:bool automigrate:bool"},
			{
				Name: "updateVolume", Admin: true, Class: "volume.UpdateVolumeCmd", Subject: "id",
				Params: "id:volume name@4.16 deleteprotection:bool@4.20.0", Run: updateVolume,
			},
			{Name: "deleteVolume", Params: "id:volume!", Run: deleteVolume},
			{Name: "destroyVolume", Since: "4.14.0", Class: "volume.DestroyVolumeCmd", Subject: "id", Params: "id:volume! expunge:bool@4.6.0", Run: destroyVolume},
			{Name: "listVolumes", Run: listVolumes, Params: cloud.TaggedParams + `id:volume ids:[]volume@4.9 name type state zoneid:zone virtualmachineid:vm
			diskofferingid:diskoffering@4.4 storageid^@4.3 retrieveonlyresourcecount:bool@4.19`},
		},
		Replies: cloud.Replies{"listVolumes": reflect.TypeFor[volumeReply]()},
	}
}

func createVolume(r *cloud.Request) (cloud.Work, error) {
	owner, ownerErr := r.Owner()
	id, idErr := r.CustomID()
	source := cloud.Arg[*Snapshot](r, "snapshotid")
	v := &instance.Volume{
		Record: cloud.Record{ID: id, Name: cmp.Or(r.Text("name"), uuid.NewString()), Owner: owner, Zone: cloud.Arg[*cloud.Zone](r, "zoneid")},
		State:  instance.VolumeAllocated, Offering: cloud.Arg[*offering.Disk](r, "diskofferingid"), SnapshotID: cloud.IDOf(source),
	}
	if err := cmp.Or(ownerErr, idErr, sizeNewVolume(r, v, source)); err != nil {
		return cloud.Work{}, err
	}
	instance.Volumes.Insert(r, v)
	return cloud.Work{Created: v, Abandon: func() { instance.DeleteVolume(r.Cloud, v) }, Finish: func() (cloud.Body, error) {
		if source == nil {
			if err := place(r, v); err != nil {
				return nil, err
			}
			return cloud.Wrap("volume", describeVolume(r, v))
		}
		v.State = instance.VolumeReady
		if vm := cloud.Arg[*instance.VM](r, "virtualmachineid"); vm != nil {
			if _, err := attachTo(r, vm, v); err != nil {
				return nil, err
			}
		}
		reply := describeVolume(r, v)
		reply.SnapshotID = v.SnapshotID
		return cloud.Wrap("volume", reply)
	}}, nil
}

func sizeNewVolume(r *cloud.Request, v *instance.Volume, s *Snapshot) error {
	o := v.Offering
	switch {
	case o == nil && s == nil:
		return cloud.Invalid("At least one of disk Offering ID or snapshot ID must be passed whilst creating volume")
	case s != nil && s.state != backedUp:
		return cloud.Invalid("Snapshot id=%s is not in BackedUp state yet and can't be used for volume creation", s.ID)
	case s != nil && o != nil && !s.volume.Root:
		return cloud.Invalid("Disk offering ID cannot be passed whilst creating volume from snapshot other than ROOT disk snapshots")
	case o == nil:
		v.Offering, v.GiB, v.Zone = s.volume.Offering, s.gib, cmp.Or(v.Zone, s.Zone)
		return nil
	case v.Zone == nil && s == nil:
		return cloud.Invalid("Unable to find zone: zoneid is required with a disk offering")
	case o.GiB == 0 && !r.Has("size"):
		return cloud.Invalid("This disk offering requires a custom size specified")
	case o.GiB != 0 && r.Has("size"):
		return cloud.Invalid("This disk offering does not allow custom size")
	}
	v.GiB = cmp.Or(o.GiB, r.Integer("size"))
	if s != nil {
		if v.Zone = cmp.Or(v.Zone, s.Zone); v.GiB < s.gib {
			return cloud.Invalid("A volume of %dGB is too small, snapshot size is: %dGB", v.GiB, s.gib)
		}
	}
	return cmp.Or(instance.CheckDiskSize(r.Cloud, o, v.GiB), v.SetIOPS(o, r.Integer("miniops"), r.Integer("maxiops")))
}

func attachVolume(r *cloud.Request) (cloud.Body, error) {
	return attachTo(r, cloud.Arg[*instance.VM](r, "virtualmachineid"), cloud.Arg[*instance.Volume](r, "id"))
}

func attachTo(r *cloud.Request, vm *instance.VM, v *instance.Volume) (cloud.Body, error) {
	switch {
	case v.VM != nil:
		return nil, cloud.Invalid("Please specify a volume that is not attached to any VM.")
	case v.State == instance.VolumeDestroyed:
		return nil, cloud.Invalid("Please specify a volume that is not destroyed.")
	case v.State == uploading:
		return nil, cloud.Invalid("Volume state must be in Allocated, Ready or in Uploaded state")
	case vm.State != instance.Running && vm.State != instance.Stopped:
		return nil, cloud.Invalid("Please specify a VM that is either running or stopped.")
	case vm.Zone != v.Zone:
		return nil, cloud.Invalid("Please specify a VM that is in the same zone as the volume.")
	case instance.HasVMSnapshots(r.Cloud, vm):
		return nil, cloud.Invalid("Unable to attach volume, please specify a VM that does not have VM snapshots")
	case vm.Owner != v.Owner:
		return nil, cloud.Denied("Entity volume %s and entity VM %s belong to different accounts", v.ID, vm.ID)
	}
	device, err := instance.PickDevice(vm.Volumes, r.Optional("deviceid"), vm)
	if err != nil {
		return nil, err
	}
	v.Attach(vm, device)
	v.Root, v.Attached = device == 0, r.Now()
	if vm.Host != nil {
		v.State = instance.VolumeReady
	}
	return cloud.Wrap("volume", describeVolume(r, v))
}

func detachVolume(r *cloud.Request) (cloud.Body, error) {
	v, vm := cloud.Arg[*instance.Volume](r, "id"), cloud.Arg[*instance.VM](r, "virtualmachineid")
	if (v != nil) == (vm != nil) || (vm != nil) != r.Has("deviceid") {
		return nil, cloud.Invalid("Please provide either a volume id, or a tuple(device id, instance id)")
	}
	if v == nil {
		if v = cloud.First(vm.Volumes, func(v *instance.Volume) bool { return v.Device == r.Integer("deviceid") }); v == nil {
			return nil, cloud.Invalid("Unable to find volume with device ID: %s", r.Text("deviceid"))
		}
	}
	switch vm = v.VM; {
	case vm == nil:
		return nil, cloud.Invalid("The specified volume is not attached to a VM.")
	case vm.State != instance.Running && vm.State != instance.Stopped && vm.State != instance.Destroyed:
		return nil, cloud.Invalid("Please specify a VM that is either running or stopped.")
	case v.Root && vm.State != instance.Stopped:
		return nil, cloud.Invalid("Root volume detach can happen only when vm is in states: Stopped")
	case instance.HasVMSnapshots(r.Cloud, vm):
		return nil, cloud.Invalid("Unable to detach volume, please specify a VM that does not have VM snapshots")
	}
	v.Detach()
	v.Root = false
	return cloud.Wrap("volume", describeVolume(r, v))
}

func changeVolumeOffering(r *cloud.Request) (cloud.Body, error) {
	v, o := cloud.Arg[*instance.Volume](r, "id"), cloud.Arg[*offering.Disk](r, "diskofferingid")
	if o == v.Offering && o.GiB != 0 {
		return nil, cloud.Invalid("Volume %s already having disk offering %s", v.ID, o.ID)
	}
	return resizeVolume(r)
}

func resizeVolume(r *cloud.Request) (cloud.Body, error) {
	v, o := cloud.Arg[*instance.Volume](r, "id"), cloud.Arg[*offering.Disk](r, "diskofferingid")
	gib := r.IntegerOr("size", v.GiB)
	if o != nil {
		gib = cmp.Or(o.GiB, gib)
	}
	// The IOPS are tried on a copy, so that a refused size changes nothing.
	next := instance.Volume{Offering: cmp.Or(o, v.Offering)}
	err := next.SetIOPS(next.Offering, r.IntegerOr("miniops", v.MinIOPS), r.IntegerOr("maxiops", v.MaxIOPS))
	if err := cmp.Or(checkResize(r, v, o, gib), err); err != nil {
		return nil, err
	}
	if err := instance.Resize(r, v, gib); err != nil {
		return nil, err
	}
	v.Offering, v.MinIOPS, v.MaxIOPS = next.Offering, next.MinIOPS, next.MaxIOPS
	return cloud.Wrap("volume", describeVolume(r, v))
}

func checkResize(r *cloud.Request, v *instance.Volume, o *offering.Disk, gib int) error {
	rootOf := v.VM
	if !v.Root {
		rootOf = nil
	}
	switch {
	case onlyOnImageStore(v):
		return cloud.APIError(cloud.CodeUnavailable, "Volume should be in ready or allocated state before attempting a resize, and is in state %s.", v.State)
	case o == nil && !v.Root && v.Offering != nil && !v.Offering.CustomIOPS && r.HasAny("miniops", "maxiops"):
		return cloud.APIError(cloud.CodeUnavailable, "The current disk offering does not support customization of the 'Min IOPS' parameter.")
	case o == nil && !r.HasAny("size", "miniops", "maxiops"):
		return cloud.Invalid("Invalid volume resize request: a size, IOPS or a disk offering must be specified")
	case o != nil && o.GiB == 0 && !r.Has("size"):
		return cloud.Invalid("The new disk offering requires that a size be specified.")
	case gib == v.GiB:
		return nil
	case v.Offering != nil && v.Offering.StrictSize:
		return cloud.Invalid("Resize of volume %s is not allowed, since disk size is strictly fixed as per the disk offering", v.ID)
	case rootOf != nil && rootOf.Offering.RootGiB != 0:
		return cloud.Invalid("Failed to resize Root volume. The service offering of this Volume has been configured with a root disk size; on" +
			" such case a Root Volume can only be resized when changing to another Service Offering with a Root disk size.")
	case rootOf != nil && o != nil && rootOf.State != instance.Stopped:
		return cloud.Invalid("Cannot resize ROOT volume [%s] when VM is not on Stopped State. VM %s is in state %s", v.Name, rootOf.InstanceName(), rootOf.State)
	}
	return instance.CheckDiskSize(r.Cloud, cmp.Or(o, v.Offering, &offering.Disk{}), gib)
}

func updateVolume(r *cloud.Request) (cloud.Body, error) {
	v := cloud.Arg[*instance.Volume](r, "id")
	if v == nil {
		return nil, cloud.Invalid("The volume id doesn't exist")
	}
	r.SetText("name", &v.Name)
	r.SetFlag("deleteprotection", &v.Protected)
	return cloud.Wrap("volume", describeVolume(r, v))
}

func checkDeletable(v *instance.Volume) error {
	if v.VM != nil {
		return cloud.Invalid("Please specify a volume that is not attached to any VM.")
	}
	if v.State == uploading {
		return cloud.Invalid("Please specify a volume that is not uploading")
	}
	if v.Protected {
		return cloud.Invalid("Volume [id = %s, name = %s] has delete protection enabled and cannot be deleted.", v.ID, v.Name)
	}
	return nil
}

func deleteVolume(r *cloud.Request) (cloud.Body, error) {
	v := cloud.Arg[*instance.Volume](r, "id")
	if err := checkDeletable(v); err != nil {
		return nil, err
	}
	instance.DeleteVolume(r.Cloud, v)
	return cloud.Success()
}

func destroyVolume(r *cloud.Request) (cloud.Body, error) {
	v, expunge := cloud.Arg[*instance.Volume](r, "id"), r.Flag("expunge")
	switch err := checkDeletable(v); {
	case err != nil:
		return nil, err
	case expunge && !r.Allowed(cloud.SettingExpungeVolume):
		return nil, cloud.Denied("Expunging a volume can only be done by an Admin. Or when the allow.user.expunge.recover.volume key is set.")
	case !expunge && v.State == instance.VolumeAllocated:
		return nil, cloud.Invalid("The volume in Allocated state can only be expunged, not destroyed")
	}
	v.State = instance.VolumeDestroyed
	if expunge {
		instance.DeleteVolume(r.Cloud, v)
	}
	return cloud.Wrap("volume", describeVolume(r, v))
}
