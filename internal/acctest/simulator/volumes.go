package simulator

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/google/uuid"
)

// States of volumes, which networks and addresses partly share.
const (
	allocated = "Allocated"
	ready     = "Ready"
	discarded = "Destroy"
)

const (
	gibibyte     = 1 << 30
	maxDataDisks = 6
	cdromDevice  = 3
)

type volume struct {
	record
	state            string
	root, protected  bool
	offering         *diskOffering // nil on a root disk that follows its service offering
	gib              int
	minIOPS, maxIOPS int
	template         *template
	source           *snapshot
	machine          *machine
	device           int
	attached         time.Time // zero for a disk that came with its machine
}

func (v *volume) typeName() string {
	if v.root {
		return "ROOT"
	}
	return "DATADISK"
}

func volumeCommands() []command {
	const sizeParams = " size:int miniops:int maxiops:int "
	return []command{
		{name: "createVolume", class: "volume.CreateVolumeCmd", begin: createVolume, params: ownerParams + sizeParams + `name customid
			diskofferingid:diskoffering zoneid:zone snapshotid:snapshot virtualmachineid:vm`},
		{name: "attachVolume", class: "volume.AttachVolumeCmd", subject: "id", queue: "virtualmachineid", params: "id:volume! virtualmachineid:vm! deviceid:int", run: attachVolume},
		{name: "detachVolume", class: "volume.DetachVolumeCmd", subject: "id", params: "id:volume virtualmachineid:vm deviceid:int", run: detachVolume},
		{name: "resizeVolume", class: "volume.ResizeVolumeCmd", subject: "id", run: resizeVolume,
			params: sizeParams + "id:volume! diskofferingid:diskoffering shrinkok:bool automigrate:bool@4.20.1"},
		{name: "changeOfferingForVolume", since: "4.17", class: "volume.ChangeOfferingForVolumeCmd", subject: "id", run: changeVolumeOffering,
			params: sizeParams + "id:volume! diskofferingid:diskoffering! shrinkok:bool automigrate:bool"},
		{name: "updateVolume", class: "volume.UpdateVolumeCmd", subject: "id", params: "id:volume name@4.16 deleteprotection:bool@4.20.0", run: updateVolume},
		{name: "deleteVolume", params: "id:volume!", run: deleteVolume},
		{name: "destroyVolume", since: "4.14.0", class: "volume.DestroyVolumeCmd", subject: "id", params: "id:volume! expunge:bool@4.6.0", run: destroyVolume},
		{name: "listVolumes", run: listVolumes, params: taggedParams + `id:volume ids:[]volume@4.9 name type state zoneid:zone virtualmachineid:vm
			diskofferingid:diskoffering@4.4 retrieveonlyresourcecount:bool`},
	}
}

func (m *machine) rootDisk() *volume { return first(m.volumes, func(v *volume) bool { return v.root }) }

// planRootDisk sizes a root disk: by the service offering, else the disk offering, else the caller,
// else the template.
func (m *machine) planRootDisk(t *template, o *diskOffering, wanted string) (*volume, error) {
	v := &volume{root: true, offering: o, template: t, gib: m.offering.rootGiB}
	if o != nil {
		v.gib = cmp.Or(v.gib, o.gib)
	}
	if v.gib == 0 && wanted != "" && atoi(wanted) <= 0 {
		return nil, invalid("Root disk size should be a positive number.")
	}
	if v.gib = cmp.Or(v.gib, atoi(wanted), TemplateSizeGiB); v.gib < TemplateSizeGiB {
		return nil, invalid("Unsupported: rootdisksize override (%d GB) is smaller than template size (%d GB)", v.gib, TemplateSizeGiB)
	}
	return v, nil
}

// addMachineDisk stores a disk that is made together with its machine.
func (c *cloud) addMachineDisk(m *machine, v *volume) {
	v.name, v.owner, v.zone, v.state = "DATA-"+strconv.Itoa(m.number), m.owner, m.zone, allocated
	if v.root {
		v.name = "ROOT-" + strconv.Itoa(m.number)
	}
	insert(c, &c.volumes, "volume", v).attach(m, v.device)
}

func (v *volume) attach(m *machine, device int) {
	v.machine, v.device = m, device
	m.volumes = append(m.volumes, v)
}

func (v *volume) detach() {
	if m := v.machine; m != nil {
		m.volumes, v.machine = without(m.volumes, v), nil
	}
}

func (c *cloud) deleteVolume(v *volume) {
	v.detach()
	drop(c, &c.policies, func(p *snapshotPolicy) bool { return p.volume == v })
	remove(c, &c.volumes, v)
}

// pickDevice returns the wanted device ID, or the lowest free one.
func pickDevice(attached []*volume, wanted *int, m *machine) (int, error) {
	taken := func(device int) bool {
		return slices.ContainsFunc(attached, func(v *volume) bool { return v.device == device })
	}
	if len(where(attached, func(v *volume) bool { return !v.root })) >= maxDataDisks {
		return 0, invalid("The specified VM already has the maximum number of data disks (%d) attached. Please specify another VM.", maxDataDisks)
	}
	if wanted == nil {
		device := 1
		for device == cdromDevice || taken(device) {
			device++
		}
		return device, nil
	}
	if *wanted < 0 || *wanted > maxDataDisks+1 || *wanted == cdromDevice {
		return 0, uncaught("deviceId should be 1,2,4-%d", maxDataDisks+1)
	}
	if taken(*wanted) {
		return 0, uncaught("deviceId %d is used by vm %s", *wanted, m.id)
	}
	return *wanted, nil
}

func (c *cloud) checkDiskSize(o *diskOffering, gib int) error {
	least, most := c.settingNumber(settingMinDiskSize), c.settingNumber(settingMaxDiskSize)
	if o.gib == 0 && (gib < least || gib > most) {
		return invalid("Volume size: %dGB is out of allowed range. Min: %d. Max: %d", gib, least, most)
	}
	return nil
}

// setIOPS ignores the values unless the offering lets its users choose.
func (v *volume) setIOPS(o *diskOffering, least, most int) error {
	if o == nil || !o.customIOPS {
		least, most = 0, 0
	}
	if least > most {
		return invalid("The 'miniops' parameter must be less than or equal to the 'maxiops' parameter.")
	}
	v.minIOPS, v.maxIOPS = least, most
	return nil
}

func createVolume(r *request) (work, error) {
	owner, ownerErr := r.owner()
	id, idErr := r.customID()
	v := &volume{
		record: record{id: id, name: cmp.Or(r.text("name"), uuid.NewString()), owner: owner, zone: arg[*zone](r, "zoneid")},
		state:  allocated, offering: arg[*diskOffering](r, "diskofferingid"), source: arg[*snapshot](r, "snapshotid"),
	}
	if err := cmp.Or(ownerErr, idErr, r.sizeNewVolume(v)); err != nil {
		return work{}, err
	}
	insert(r.cloud, &r.volumes, "volume", v)
	return work{created: v, abandon: func() { r.deleteVolume(v) }, finish: func() (body, error) {
		if v.source == nil {
			return wrap("volume", r.volumeReply(v))
		}
		v.state = ready
		if m := arg[*machine](r, "virtualmachineid"); m != nil {
			return r.attachTo(m, v)
		}
		return wrap("volume", r.volumeReply(v))
	}}, nil
}

func (r *request) sizeNewVolume(v *volume) error {
	o, s := v.offering, v.source
	switch {
	case o == nil && s == nil:
		return invalid("At least one of disk Offering ID or snapshot ID must be passed whilst creating volume")
	case s != nil && s.state != backedUp:
		return invalid("Snapshot id=%s is not in BackedUp state yet and can't be used for volume creation", s.id)
	case s != nil && o != nil && !s.volume.root:
		return invalid("Disk offering ID cannot be passed whilst creating volume from snapshot other than ROOT disk snapshots")
	case s != nil:
		v.offering, v.gib, v.zone = cmp.Or(o, s.volume.offering), s.gib, cmp.Or(v.zone, s.zone)
		return nil
	case v.zone == nil:
		return invalid("Unable to find zone: zoneid is required with a disk offering")
	case o.gib == 0 && !r.has("size"):
		return invalid("This disk offering requires a custom size specified")
	case o.gib != 0 && r.has("size"):
		return invalid("This disk offering does not allow custom size")
	}
	v.gib = cmp.Or(o.gib, r.integer("size"))
	return cmp.Or(r.checkDiskSize(o, v.gib), v.setIOPS(o, r.integer("miniops"), r.integer("maxiops")))
}

func attachVolume(r *request) (body, error) {
	return r.attachTo(arg[*machine](r, "virtualmachineid"), arg[*volume](r, "id"))
}

func (r *request) attachTo(m *machine, v *volume) (body, error) {
	switch {
	case v.machine != nil:
		return nil, invalid("Please specify a volume that is not attached to any VM.")
	case v.state == discarded:
		return nil, invalid("Please specify a volume that is not destroyed.")
	case m.state != running && m.state != stopped:
		return nil, invalid("Please specify a VM that is either running or stopped.")
	case m.zone != v.zone:
		return nil, invalid("Please specify a VM that is in the same zone as the volume.")
	case r.hasVMSnapshots(m):
		return nil, invalid("Unable to attach volume, please specify a VM that does not have VM snapshots")
	case m.owner != v.owner:
		return nil, denied("Entity volume %s and entity VM %s belong to different accounts", v.id, m.id)
	}
	device, err := pickDevice(m.volumes, r.optional("deviceid"), m)
	if err != nil {
		return nil, err
	}
	v.attach(m, device)
	v.root, v.attached = device == 0, r.now()
	if m.host != nil {
		v.state = ready
	}
	return wrap("volume", r.volumeReply(v))
}

func detachVolume(r *request) (body, error) {
	v, m := arg[*volume](r, "id"), arg[*machine](r, "virtualmachineid")
	if (v != nil) == (m != nil) || (m != nil) != r.has("deviceid") {
		return nil, invalid("Please provide either a volume id, or a tuple(device id, instance id)")
	}
	if v == nil {
		if v = first(m.volumes, func(v *volume) bool { return v.device == r.integer("deviceid") }); v == nil {
			return nil, invalid("Unable to find volume with device ID: %s", r.text("deviceid"))
		}
	}
	switch m = v.machine; {
	case m == nil:
		return nil, invalid("The specified volume is not attached to a VM.")
	case m.state != running && m.state != stopped && m.state != destroyed:
		return nil, invalid("Please specify a VM that is either running or stopped.")
	case v.root && m.state != stopped:
		return nil, invalid("Root volume detach can happen only when vm is in states: Stopped")
	case r.hasVMSnapshots(m):
		return nil, invalid("Unable to detach volume, please specify a VM that does not have VM snapshots")
	}
	v.detach()
	v.root = false
	return wrap("volume", r.volumeReply(v))
}

func changeVolumeOffering(r *request) (body, error) {
	v, o := arg[*volume](r, "id"), arg[*diskOffering](r, "diskofferingid")
	if o == v.offering && o.gib != 0 {
		return nil, invalid("Volume %s already having disk offering %s", v.id, o.id)
	}
	return resizeVolume(r)
}

func resizeVolume(r *request) (body, error) {
	v, o := arg[*volume](r, "id"), arg[*diskOffering](r, "diskofferingid")
	gib := r.integerOr("size", v.gib)
	if o != nil {
		gib = cmp.Or(o.gib, gib)
	}
	// The IOPS are tried on a copy, so that a refused size changes nothing.
	next := volume{offering: cmp.Or(o, v.offering)}
	err := next.setIOPS(next.offering, r.integerOr("miniops", v.minIOPS), r.integerOr("maxiops", v.maxIOPS))
	if err := cmp.Or(r.checkResize(v, o, gib), err); err != nil {
		return nil, err
	}
	if err := r.resize(v, gib); err != nil {
		return nil, err
	}
	v.offering, v.minIOPS, v.maxIOPS = next.offering, next.minIOPS, next.maxIOPS
	return wrap("volume", r.volumeReply(v))
}

func (r *request) checkResize(v *volume, o *diskOffering, gib int) error {
	rootOf := v.machine
	if !v.root {
		rootOf = nil
	}
	switch {
	case o == nil && !r.hasAny("size", "miniops", "maxiops"):
		return invalid("Invalid volume resize request: a size, IOPS or a disk offering must be specified")
	case o != nil && o.gib == 0 && !r.has("size"):
		return invalid("The new disk offering requires that a size be specified.")
	case gib == v.gib:
		return nil
	case v.offering != nil && v.offering.strictSize:
		return invalid("Resize of volume %s is not allowed, since disk size is strictly fixed as per the disk offering", v.id)
	case rootOf != nil && rootOf.offering.rootGiB != 0:
		return invalid("Failed to resize Root volume. The service offering of this Volume has been configured with a root disk size; on such case a Root Volume can only be resized when changing to another Service Offering with a Root disk size.")
	case rootOf != nil && o != nil && rootOf.state != stopped:
		return invalid("Cannot resize ROOT volume [%s] when VM is not on Stopped State. VM %s is in state %s", v.name, rootOf.instanceName(), rootOf.state)
	}
	return r.checkDiskSize(cmp.Or(o, v.offering, &diskOffering{}), gib)
}

func (r *request) resize(v *volume, gib int) error {
	switch {
	case gib == v.gib:
	case v.state == discarded:
		return invalid("Volume should be in ready or allocated state before attempting a resize. Volume %s is in state %s.", v.id, v.state)
	case v.machine != nil && r.hasVMSnapshots(v.machine):
		return invalid("A volume that is attached to a VM with any VM snapshots cannot be resized.")
	case gib < v.gib && !r.flag("shrinkok"):
		return invalid("Going from existing size of %d to size of %d would shrink the volume. Need to sign off by supplying the shrinkok parameter with value of true.", v.gib*gibibyte, gib*gibibyte)
	}
	v.gib = gib
	return nil
}

func updateVolume(r *request) (body, error) {
	v := arg[*volume](r, "id")
	if v == nil {
		return nil, invalid("The volume id doesn't exist")
	}
	r.setText("name", &v.name)
	r.setFlag("deleteprotection", &v.protected)
	return wrap("volume", r.volumeReply(v))
}

func (v *volume) checkDeletable() error {
	if v.machine != nil {
		return invalid("Please specify a volume that is not attached to any VM.")
	}
	if v.protected {
		return invalid("Volume [id = %s, name = %s] has delete protection enabled and cannot be deleted.", v.id, v.name)
	}
	return nil
}

func deleteVolume(r *request) (body, error) {
	v := arg[*volume](r, "id")
	if err := v.checkDeletable(); err != nil {
		return nil, err
	}
	r.deleteVolume(v)
	return success()
}

func destroyVolume(r *request) (body, error) {
	v, expunge := arg[*volume](r, "id"), r.flag("expunge")
	switch err := v.checkDeletable(); {
	case err != nil:
		return nil, err
	case expunge && !r.allowed(settingExpungeVolume):
		return nil, denied("Expunging a volume can only be done by an Admin. Or when the allow.user.expunge.recover.volume key is set.")
	case !expunge && v.state == allocated:
		return nil, invalid("The volume in Allocated state can only be expunged, not destroyed")
	}
	v.state = discarded
	if expunge {
		r.deleteVolume(v)
	}
	return wrap("volume", r.volumeReply(v))
}
