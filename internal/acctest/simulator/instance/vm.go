package instance

import (
	"cmp"
	"fmt"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/compute"
	"terraform-provider-cloudstack/internal/acctest/simulator/image"
	"terraform-provider-cloudstack/internal/acctest/simulator/infrastructure"
	"terraform-provider-cloudstack/internal/acctest/simulator/network"
	"terraform-provider-cloudstack/internal/acctest/simulator/offering"
)

// States of an instance.
const (
	Running   = "Running"
	Stopped   = "Stopped"
	Starting  = "Starting"
	Stopping  = "Stopping"
	Destroyed = "Destroyed"
	Expunging = "Expunging"
	Failed    = "Error"
)

// VM is an instance.
type VM struct {
	cloud.Record
	offering.Size
	State         string
	Offering      *offering.Service
	template, iso *image.Template
	Hypervisor    string
	osType        *cloud.Record
	Host          *infrastructure.Host // the last one, while stopped
	creator       *cloud.User
	firstOwner    *cloud.Account // set once it has been moved
	group         *compute.InstanceGroup
	details       map[string]string
	userData      UserData
	lease         lease

	BackupOffering *cloud.Record
	backups        map[string]*savedVM // by the ID of the backup
	ScaledBy       *cloud.Record       // its autoscale group
	Type           string              // the service that runs it, if any

	ha, scalable, protected bool
	hidden                  bool
	passwordDue             bool // the next start sets a password

	nics            []*NIC    // by device
	Volumes         []*Volume // attached ones
	affinityGroups  []*compute.AffinityGroup
	securityGroups  []*compute.SecurityGroup
	schedules       []*schedule
	PublicAddresses []*network.Address // by static NAT
}

var VMs = cloud.NewTable[*VM](&cloud.Kind{
	Name: "vm", Noun: "a virtual machine", InstanceType: "VirtualMachine", TagType: "UserVm", KeepsRow: true, MissedByJob: true, BlocksProject: true,
})

// What other domains take part in.
const (
	DestroyingVM cloud.Event[*VM]                = "destroying an instance"
	ExpungingVM  cloud.Event[*VM]                = "expunging an instance" // it still has its disks and NICs
	BackupsOf    cloud.Query[*VM, *cloud.Record] = "backups of an instance"
	SnapshotsOf  cloud.Query[*VM, *cloud.Record] = "VM snapshots of an instance"
)

func vmPart() cloud.Part {
	return cloud.Part{
		Kinds: []*cloud.Kind{VMs.Kind, Volumes.Kind},
		Hooks: []cloud.Hook{image.TemplateUsers.AnsweredBy(vmsFrom), image.UserDataUsers.AnsweredBy(vmsWithUserData), cloud.ClockAdvanced.Then(expireLeases)},
	}
}

func (vm *VM) QueueID() string { return vm.ID }

func (vm *VM) InstanceName() string {
	return fmt.Sprintf("i-%d-%d-QA", cmp.Or(vm.firstOwner, vm.Owner).Number, vm.Number)
}

// CheckSettled refuses an instance that is neither running nor stopped.
func (vm *VM) CheckSettled() error {
	if vm.State != Running && vm.State != Stopped {
		return cloud.Invalid("Vm with id %s is not in the right state: it is %s, and must be Running or Stopped", vm.ID, vm.State)
	}
	return nil
}

// SetOSType follows a change to the instance's template.
func (vm *VM) SetOSType(osType *cloud.Record) { vm.osType = osType }

// Details returns all that the server has noted of an instance.
func (vm *VM) Details() map[string]string { return vm.details }

func vmsFrom(c *cloud.Cloud, t *image.Template) []image.Instance {
	return cloud.Each(VMs.Where(c, func(vm *VM) bool { return vm.template == t && !t.IsISO() || vm.iso == t }), func(vm *VM) image.Instance { return vm })
}

// HasVMSnapshots reports whether VM snapshots pin an instance's disks and NICs.
func HasVMSnapshots(c *cloud.Cloud, vm *VM) bool { return len(SnapshotsOf.Ask(c, vm)) > 0 }
