package instance

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/image"
	"terraform-provider-cloudstack/internal/acctest/simulator/infrastructure"
	"terraform-provider-cloudstack/internal/acctest/simulator/offering"
)

// States of a volume.
const (
	VolumeAllocated = "Allocated"
	VolumeReady     = "Ready"
	VolumeDestroyed = "Destroy"
)

const (
	maxDataDisks = 6
	cdromDevice  = 3
)

// Volume is here because instances make, resize and delete their own. Package storage has its commands.
type Volume struct {
	cloud.Record
	State            string
	Root, Protected  bool
	Offering         *offering.Disk // nil on a root disk that follows its service offering
	GiB              int
	MinIOPS, MaxIOPS int
	Template         *image.Template
	SnapshotID       string // of the snapshot that it was made from
	ChosenPool       *infrastructure.Pool
	VM               *VM
	Device           int
	Attached         time.Time // zero for a disk that came with its instance
}

var Volumes = cloud.NewTable[*Volume](&cloud.Kind{
	Name: "volume", Noun: "volume", InstanceType: "Volume", TagType: "Volume", KeepsRow: true, MissedByJob: true, BlocksProject: true,
})

// DeletingVolume is raised before a detached volume goes.
const DeletingVolume cloud.Event[*Volume] = "deleting a volume"

func (v *Volume) TypeName() string {
	if v.Root {
		return "ROOT"
	}
	return "DATADISK"
}

func (vm *VM) rootDisk() *Volume {
	return cloud.First(vm.Volumes, func(v *Volume) bool { return v.Root })
}

// planRootDisk sizes a root disk: by the service offering, else the disk offering, else the caller,
// else the template.
func (vm *VM) planRootDisk(t *image.Template, o *offering.Disk, wanted string) (*Volume, error) {
	v := &Volume{Root: true, Offering: o, Template: t, GiB: vm.Offering.RootGiB}
	if o != nil {
		v.GiB = cmp.Or(v.GiB, o.GiB)
	}
	if v.GiB == 0 && wanted != "" && cloud.Atoi(wanted) <= 0 {
		return nil, cloud.Invalid("Root disk size should be a positive number.")
	}
	if v.GiB = cmp.Or(v.GiB, cloud.Atoi(wanted), image.TemplateSizeGiB); v.GiB < image.TemplateSizeGiB {
		return nil, cloud.Invalid("Unsupported: rootdisksize override (%d GB) is smaller than template size (%d GB)", v.GiB, image.TemplateSizeGiB)
	}
	return v, nil
}

// addVMDisk stores a disk that is made together with its instance. One that exists already becomes its root disk.
func addVMDisk(c *cloud.Cloud, vm *VM, v *Volume) {
	if v.ID != "" {
		v.Root = true
		v.Attach(vm, 0)
		return
	}
	v.Name, v.Owner, v.Zone, v.State = "DATA-"+strconv.Itoa(vm.Number), vm.Owner, vm.Zone, VolumeAllocated
	if v.Root {
		v.Name = "ROOT-" + strconv.Itoa(vm.Number)
	}
	Volumes.Insert(c, v).Attach(vm, v.Device)
}

func (v *Volume) Attach(vm *VM, device int) {
	v.VM, v.Device = vm, device
	vm.Volumes = append(vm.Volumes, v)
}

func (v *Volume) Detach() {
	if vm := v.VM; vm != nil {
		vm.Volumes, v.VM = cloud.Without(vm.Volumes, v), nil
	}
}

// DeleteVolume detaches and removes a volume, with no checks.
func DeleteVolume(c *cloud.Cloud, v *Volume) {
	v.Detach()
	DeletingVolume.Raise(c, v)
	Volumes.Remove(c, v)
}

// PickDevice returns the wanted device ID, or the lowest free one.
func PickDevice(attached []*Volume, wanted *int, vm *VM) (int, error) {
	taken := func(device int) bool {
		return slices.ContainsFunc(attached, func(v *Volume) bool { return v.Device == device })
	}
	if len(cloud.Where(attached, func(v *Volume) bool { return !v.Root })) >= maxDataDisks {
		return 0, cloud.Invalid("The specified VM already has the maximum number of data disks (%d) attached. Please specify another VM.", maxDataDisks)
	}
	if wanted == nil {
		device := 1
		for device == cdromDevice || taken(device) {
			device++
		}
		return device, nil
	}
	if *wanted < 0 || *wanted > maxDataDisks+1 || *wanted == cdromDevice {
		return 0, cloud.Uncaught("deviceId should be 1,2,4-%d", maxDataDisks+1)
	}
	if taken(*wanted) {
		return 0, cloud.Uncaught("deviceId %d is used by vm %s", *wanted, vm.ID)
	}
	return *wanted, nil
}

func CheckDiskSize(c *cloud.Cloud, o *offering.Disk, gib int) error {
	least, most := c.SettingNumber(cloud.SettingMinDiskSize), c.SettingNumber(cloud.SettingMaxDiskSize)
	if o.GiB == 0 && (gib < least || gib > most) {
		return cloud.Invalid("Volume size: %dGB is out of allowed range. Min: %d. Max: %d", gib, least, most)
	}
	return nil
}

// SetIOPS ignores the values unless the offering lets its users choose.
func (v *Volume) SetIOPS(o *offering.Disk, least, most int) error {
	if o == nil || !o.CustomIOPS {
		least, most = 0, 0
	}
	if least > most {
		return cloud.Invalid("The 'miniops' parameter must be less than or equal to the 'maxiops' parameter.")
	}
	v.MinIOPS, v.MaxIOPS = least, most
	return nil
}

// Resize changes a volume's size, and shrinks it only with shrinkok.
func Resize(r *cloud.Request, v *Volume, gib int) error {
	switch {
	case gib == v.GiB:
	case v.State == VolumeDestroyed:
		return cloud.Invalid("Volume should be in ready or allocated state before attempting a resize. Volume %s is in state %s.", v.ID, v.State)
	case v.VM != nil && HasVMSnapshots(r.Cloud, v.VM):
		return cloud.Invalid("A volume that is attached to a VM with any VM snapshots cannot be resized.")
	case gib < v.GiB && !r.Flag("shrinkok"):
		return cloud.Invalid("Going from existing size of %d to size of %d would shrink the volume."+
			" Need to sign off by supplying the shrinkok parameter with value of true.", v.GiB*cloud.Gibibyte, gib*cloud.Gibibyte)
	case v.VM != nil && v.VM.State != Stopped && v.State == VolumeReady && v.VM.Hypervisor == infrastructure.XenServer:
		return cloud.Invalid("The VM must be stopped or the disk detached in order to resize with the XenServer Hypervisor.")
	}
	v.GiB = gib
	return nil
}
