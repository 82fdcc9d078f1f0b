package storage

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/image"
	"terraform-provider-cloudstack/internal/acctest/simulator/infrastructure"
	"terraform-provider-cloudstack/internal/acctest/simulator/instance"
	"terraform-provider-cloudstack/internal/acctest/simulator/network"
	"terraform-provider-cloudstack/internal/acctest/simulator/offering"
)

// States of a shared file system.
const (
	fsAllocated = "Allocated"
	fsReady     = "Ready"
	fsStopped   = "Stopped"
	fsDestroyed = "Destroyed"
	fsFailed    = "Error"
)

// The least size of a file system's instance, on a stock server.
const fsLeastCPUs, fsLeastMiB = 2, 1024

// fileSystem has no instance and no volume until its job has run.
type fileSystem struct {
	cloud.Record
	description, format, state string
	offering                   *offering.Service
	network                    *network.Network
	vm                         *instance.VM
	volume                     *instance.Volume
}

var fileSystems = cloud.NewTable[*fileSystem](&cloud.Kind{
	Name: "sharedfs", Noun: "shared file system", InstanceType: "SharedFS", KeepsRow: true, MissedByJob: true,
})

func fileSystemPart() cloud.Part {
	const class = "storage.sharedfs."
	commands := []cloud.Command{
		{Name: "createSharedFileSystem", Class: class + "CreateSharedFSCmd", Begin: createFileSystem, Params: cloud.OwnerParams +
			"name! description filesystem! zoneid:zone! networkid:network! serviceofferingid:offering! diskofferingid:diskoffering! size:int"},
		{Name: "updateSharedFileSystem", Params: "id:sharedfs! name description", Run: onFileSystem(relabelFileSystem)},
		{Name: "startSharedFileSystem", Class: class + "StartSharedFSCmd", Params: "id:sharedfs!", Run: onFileSystem(powerTo(fsReady), fsStopped)},
		{Name: "stopSharedFileSystem", Class: class + "StopSharedFSCmd", Params: "id:sharedfs! forced:bool", Run: onFileSystem(powerTo(fsStopped), fsReady)},
		{
			Name: "changeSharedFileSystemServiceOffering", Class: class + "ChangeSharedFSServiceOfferingCmd",
			Params: "id:sharedfs! serviceofferingid:offering!", Run: onFileSystem(scaleFileSystem, fsStopped),
		},
		{
			Name: "changeSharedFileSystemDiskOffering", Class: class + "ChangeSharedFSDiskOfferingCmd",
			Params: "id:sharedfs! diskofferingid:diskoffering size:int", Run: onFileSystem(reshapeFileSystem, fsReady, fsStopped),
		},
		{
			Name: "destroySharedFileSystem", Class: class + "DestroySharedFSCmd", TakesRemoved: true,
			Params: "id:sharedfs forced:bool expunge:bool", Run: destroyFileSystem,
		},
		{Name: "expungeSharedFileSystem", Class: class + "ExpungeSharedFSCmd", TakesRemoved: true, Params: "id:sharedfs", Run: expungeFileSystem},
		{Name: "listSharedFileSystems", Params: cloud.ScopeParams + "id:sharedfs name zoneid:zone", Run: func(r *cloud.Request) (cloud.Body, error) {
			return cloud.Listing[*fileSystem, fileSystemReply]{
				Key: "sharedfs", Rows: cloud.NewestFirst(fileSystems.All(r)), Reply: (*fileSystem).reply, Scope: cloud.ByOwner,
			}.Answer(r)
		}},
	}
	for i := range commands {
		commands[i].Since = "4.20.0"
	}
	return cloud.Part{
		Kinds: []*cloud.Kind{fileSystems.Kind}, Commands: commands,
		Replies: cloud.Replies{"listSharedFileSystems": reflect.TypeFor[fileSystemReply]()},
	}
}

type fileSystemNIC struct {
	NetworkID string `json:"networkid"`
	Address   string `json:"ipaddress"`
}

type fileSystemReply struct {
	cloud.IdentityReply
	cloud.OwnerFields
	cloud.ZoneFields
	Description      string `json:"description,omitempty"`
	State            string `json:"state"`
	Format           string `json:"filesystem"`
	Path             string `json:"path"`
	OfferingID       string `json:"serviceofferingid"`
	OfferingName     string `json:"serviceofferingname"`
	VMID             string `json:"virtualmachineid,omitempty"`
	VolumeID         string `json:"volumeid,omitempty"`
	DiskOfferingID   string `json:"diskofferingid,omitempty"`
	DiskOfferingName string `json:"diskofferingname,omitempty"`
	Size             int    `json:"size"`
	// The network is named only here, though the server describes a field for it.
	NICs []fileSystemNIC `json:"nic,omitempty"`
}

func (fs *fileSystem) reply() fileSystemReply {
	reply := fileSystemReply{
		IdentityReply: fs.Identity(), OwnerFields: fs.Owner.Fields(), ZoneFields: fs.Zone.Fields(), Description: fs.description, State: fs.state,
		Format: fs.format, Path: "/export", OfferingID: fs.offering.ID, OfferingName: fs.offering.Name,
	}
	if project := fs.Owner.Project; project != nil {
		reply.Account = "PrjAcct-" + project.Name + "-1"
	}
	if fs.vm == nil {
		return reply
	}
	v := fs.volume
	reply.VMID, reply.VolumeID, reply.DiskOfferingID, reply.DiskOfferingName = fs.vm.ID, v.ID, v.Offering.ID, v.Offering.Name
	// A fixed offering's size stands in for that of the volume.
	reply.Size = cmp.Or(v.Offering.GiB, v.GiB) * cloud.Gibibyte
	if card := fs.vm.NICIn(fs.network); card != nil {
		reply.NICs = []fileSystemNIC{{fs.network.ID, cloud.AddressText(card.IP)}}
	}
	return reply
}

func checkFileSystemOffering(o *offering.Service) error {
	switch {
	case o.Custom():
		return cloud.Uncaught("The service offering's size is null")
	case o.CPUs < fsLeastCPUs || o.Memory < fsLeastMiB:
		return cloud.Invalid("Service offering's number of cpu and ram size should be at least %d and %d", fsLeastCPUs, fsLeastMiB)
	case !o.HA:
		return cloud.Invalid("Service offering's should be HA enabled")
	}
	return nil
}

func checkFileSystemSize(r *cloud.Request, o *offering.Disk) error {
	if o.GiB != 0 && r.Has("size") {
		return cloud.Invalid("Size provided with a non-custom disk offering")
	}
	return nil
}

func createFileSystem(r *cloud.Request) (cloud.Work, error) {
	owner, err := r.Owner()
	fs := &fileSystem{
		Record:      cloud.Record{Name: r.Text("name"), Owner: owner, Zone: cloud.Arg[*cloud.Zone](r, "zoneid")},
		description: r.Text("description"), format: cloud.OneOf(r.Text("filesystem"), "XFS", "EXT4"), state: fsAllocated,
		offering: cloud.Arg[*offering.Service](r, "serviceofferingid"), network: cloud.Arg[*network.Network](r, "networkid"),
	}
	disk := cloud.Arg[*offering.Disk](r, "diskofferingid")
	switch err = cmp.Or(err, checkFileSystemSize(r, disk), checkFileSystemOffering(fs.offering)); {
	case err != nil:
	case fs.Zone.Basic || fs.Zone.SecurityGroups:
		err = cloud.Denied("This feature is supported only on Advanced Zone without security groups")
	case fs.network.Offering.GuestType == offering.Shared && fs.network.Owner != owner:
		err = cloud.Invalid("Shared network which is not Account scoped can not be used to create a Shared FileSystem")
	case fs.format == "":
		err = cloud.Invalid("Invalid File system format specified. Supported formats are EXT4 and XFS")
	// The server looks for a namesake in the domain that the request names, and so finds none without one.
	case r.Has("domainid") && fileSystems.Named(r, owner, fs.Name) != nil:
		err = cloud.Invalid("There already exists a Shared FileSystem with this name for the given account and domain.")
	}
	if err != nil {
		return cloud.Work{}, err
	}
	fileSystems.Insert(r, fs)
	return cloud.Work{Created: fs, Abandon: func() { fs.state = fsFailed }, Finish: func() (cloud.Body, error) {
		if err := fs.deploy(r, disk); err != nil {
			fs.state = fsFailed
			return nil, err
		}
		return cloud.Wrap("sharedfs", fs.reply())
	}}, nil
}

func (fs *fileSystem) deploy(r *cloud.Request, disk *offering.Disk) error {
	gib := cmp.Or(disk.GiB, r.Integer("size"))
	if err := instance.CheckDiskSize(r.Cloud, disk, gib); err != nil {
		return err
	}
	if fs.network.Zone != fs.Zone || fs.network.Owner != fs.Owner && !slices.Contains(fs.network.Grantees, fs.Owner) {
		return cloud.Denied("Unable to use network with id= %s, permission denied", fs.network.ID)
	}
	vm, err := instance.Launch(r, fmt.Sprintf("sharedfs-%x", fs.Number), fs.Owner, fs.offering, image.Default(r.Cloud), fs.network)
	if err != nil {
		if vm != nil {
			instance.Expunge(r.Cloud, vm)
		}
		return err
	}
	vm.Type, fs.vm, fs.state = "sharedfsvm", vm, fsReady
	fs.volume = instance.Volumes.Insert(r, &instance.Volume{
		Record: cloud.Record{Name: fmt.Sprint("sharedfs-DATA-", vm.Number), Owner: fs.Owner, Zone: fs.Zone}, State: instance.VolumeReady, Offering: disk, GiB: gib,
	})
	fs.volume.Attach(vm, 1)
	return nil
}

type fileSystemChange func(*cloud.Request, *fileSystem) error

// onFileSystem makes the handler of a change that needs one of the states, if any are given.
func onFileSystem(change fileSystemChange, states ...string) cloud.Handler {
	return func(r *cloud.Request) (cloud.Body, error) {
		fs := cloud.Arg[*fileSystem](r, "id")
		if len(states) > 0 && !slices.Contains(states, fs.state) {
			return nil, cloud.Invalid("This can be done only if the Shared FileSystem is in one of the states %v", states)
		}
		if err := change(r, fs); err != nil {
			return nil, err
		}
		return cloud.Wrap("sharedfs", fs.reply())
	}
}

func relabelFileSystem(r *cloud.Request, fs *fileSystem) error {
	r.SetText("name", &fs.Name)
	r.SetText("description", &fs.description)
	return nil
}

func powerTo(state string) fileSystemChange {
	return func(r *cloud.Request, fs *fileSystem) error {
		err := instance.Power(r, fs.vm, state == fsReady)
		if err == nil {
			fs.state = state
		}
		return err
	}
}

func scaleFileSystem(r *cloud.Request, fs *fileSystem) error {
	o := cloud.Arg[*offering.Service](r, "serviceofferingid")
	err := checkFileSystemOffering(o)
	if err == nil {
		fs.offering, fs.vm.Offering, fs.vm.Size = o, o, o.Size
	}
	return err
}

func reshapeFileSystem(r *cloud.Request, fs *fileSystem) error {
	o := cloud.Arg[*offering.Disk](r, "diskofferingid")
	switch {
	case o == nil:
		return cloud.Uncaught("The disk offering is null")
	case o.GiB == 0 && !r.Has("size"):
		return cloud.Invalid("The new disk offering requires that a size be specified.")
	}
	gib := cmp.Or(o.GiB, r.Integer("size"))
	switch err := cmp.Or(checkFileSystemSize(r, o), instance.CheckDiskSize(r.Cloud, o, gib)); {
	case err != nil:
		return err
	case o == fs.volume.Offering && o.GiB != 0:
		return cloud.Invalid("Volume %s is already having disk offering %s", fs.volume.ID, o.ID)
	// Of the hypervisors, only the server's own Simulator cannot move the storage of a running instance.
	case fs.state == fsReady && r.Hypervisor == infrastructure.Simulator:
		return cloud.APIError(cloud.CodeInternal, "Volume change offering operation failed as no suitable pool(s) found for migrating to support new disk offering")
	}
	err := instance.Resize(r, fs.volume, gib)
	if err == nil {
		fs.volume.Offering = o
	}
	return err
}

func destroyFileSystem(r *cloud.Request) (cloud.Body, error) {
	fs := cloud.Arg[*fileSystem](r, "id")
	if fs == nil || fs.Removed {
		return nil, cloud.Uncaught("The shared file system is null")
	}
	if fs.state == fsReady && r.Flag("forced") {
		if err := powerTo(fsStopped)(r, fs); err != nil {
			return nil, err
		}
	}
	if fs.state != fsStopped && fs.state != fsFailed {
		return nil, cloud.Invalid("Shared FileSystem can be destroyed only if it is in the [Stopped, Error] states")
	}
	if fs.state = fsDestroyed; r.Flag("expunge") {
		return expungeFileSystem(r)
	}
	return cloud.Success()
}

func expungeFileSystem(r *cloud.Request) (cloud.Body, error) {
	fs := cloud.Arg[*fileSystem](r, "id")
	if fs == nil || fs.Removed || fs.state != fsDestroyed && fs.state != fsFailed {
		return nil, cloud.APIError(cloud.CodeInternal, "Failed to expunge Shared FileSystem")
	}
	if fs.vm != nil {
		instance.Expunge(r.Cloud, fs.vm)
		instance.DeleteVolume(r.Cloud, fs.volume)
	}
	fileSystems.Remove(r, fs)
	return cloud.Success()
}
