package instance

import (
	"cmp"
	"slices"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/image"
	"terraform-provider-cloudstack/internal/acctest/simulator/infrastructure"
	"terraform-provider-cloudstack/internal/acctest/simulator/network"
	"terraform-provider-cloudstack/internal/acctest/simulator/offering"
)

func powerPart() cloud.Part {
	power := func(name, class, params string, begin func(*cloud.Request) (cloud.Work, error)) cloud.Command {
		return cloud.Command{Name: name, Class: class, Power: true, Subject: "id", Queue: "id", Params: "id:vm! " + params, Begin: begin}
	}
	hooks := []cloud.Hook{
		infrastructure.EmptyingHost.Then(emptyHost),
		cloud.RunningInstances.AnsweredBy(func(c *cloud.Cloud, a *cloud.Account) []*cloud.Record { return cloud.Each(runningOf(c, a), (*VM).Row) }),
		cloud.DisablingAccount.Then(func(c *cloud.Cloud, a *cloud.Account) {
			for _, vm := range runningOf(c, a) {
				vm.halt()
			}
		}),
	}
	return cloud.Part{Hooks: hooks, Commands: []cloud.Command{
		power("startVirtualMachine", "vm.StartVMCmd", `hostid:host@3.0.1 clusterid:cluster podid:pod deploymentplanner@4.4
			considerlasthost:bool@4.18.0 bootintosetup:bool@4.15.0.0`, passing(Stopped, Starting, startVM)),
		power("stopVirtualMachine", "vm.StopVMCmd", "forced:bool", passing(Running, Stopping, stopVM)),
		power("rebootVirtualMachine", "vm.RebootVMCmd", "forced:bool@4.16.0 bootintosetup:bool@4.15.0.0", passing(Running, Running, rebootVM)),
		power("destroyVirtualMachine", "vm.DestroyVMCmd", "expunge:bool@4.2.1 volumeids:[]volume@4.12.0", passing(Running, Stopping, destroyVM)),
		{Name: "expungeVirtualMachine", Class: "vm.ExpungeVMCmd", Subject: "id", Queue: "id", Params: "id:vm!", Run: expungeVM},
		{Name: "recoverVirtualMachine", Params: "id:vm!", Run: recoverVM},
		{
			Name: "restoreVirtualMachine", Envelope: "restoreVM", Since: "3.0.0", Class: "vm.RestoreVMCmd",
			Subject: "virtualmachineid", Queue: "virtualmachineid", Run: restoreVM,
			Params: "virtualmachineid:vm! templateid:template diskofferingid:diskoffering@4.19.1 rootdisksize:int@4.19.1 expunge:bool@4.19.1",
		},
	}}
}

// passing shows an instance in a state of transition for as long as its job is pending.
func passing(from, through string, run func(*cloud.Request, *VM) (cloud.Body, error)) func(*cloud.Request) (cloud.Work, error) {
	return func(r *cloud.Request) (cloud.Work, error) {
		vm := cloud.Arg[*VM](r, "id")
		moved := vm.State == from
		if moved {
			vm.State = through
		}
		moveBack := func() {
			if moved && vm.State == through {
				vm.State = from
			}
		}
		return cloud.Work{Abandon: moveBack, Finish: func() (cloud.Body, error) {
			moveBack()
			return run(r, vm)
		}}, nil
	}
}

// boot runs an instance, and answers with its password if this start sets one.
func boot(r *cloud.Request, vm *VM) (cloud.Body, error) {
	host := infrastructure.PickHost(r, vm.Zone, vm.Host)
	if host == nil || vm.Hypervisor != r.Hypervisor {
		return nil, cloud.APIError(cloud.CodeCapacity, "Unable to create a deployment for VM instance %s", vm.ID)
	}
	vm.State, vm.Host = Running, host
	for _, card := range vm.nics {
		network.Implement(r.Cloud, card.network)
	}
	for _, v := range vm.Volumes {
		v.State = VolumeReady
	}
	joinDefaultGroup(r.Cloud, vm)
	var password string
	if vm.passwordDue {
		// Only a deployment that starts the instance has the parameter.
		password, vm.passwordDue = vm.setPassword(r.Text("password")), false
	}
	return passwordResult(r, vm, password)
}

func (vm *VM) halt() {
	if vm.State == Running || vm.State == Starting || vm.State == Stopping {
		vm.State, vm.details[detailCapacityFreed] = Stopped, "false"
	}
}

func startVM(r *cloud.Request, vm *VM) (cloud.Body, error) {
	switch {
	case r.HasAny("hostid", "clusterid", "podid") && !r.Caller.Admin:
		return nil, cloud.Denied("Parameters hostid, clusterid and podid can only be specified by a Root Admin, permission denied")
	case vm.State == Running:
		return nil, cloud.Invalid("The virtual machine %s (%s) is already running", vm.ID, vm.Name)
	case vm.State != Stopped:
		return nil, cloud.Uncaught("Unable to start VM %s: it is in state %s", vm.ID, vm.State)
	}
	return boot(r, vm)
}

func stopVM(r *cloud.Request, vm *VM) (cloud.Body, error) {
	vm.halt()
	return Result(r, vm)
}

func rebootVM(r *cloud.Request, vm *VM) (cloud.Body, error) {
	if vm.State != Running {
		return nil, cloud.Invalid("The virtual machine %s (%s) is not running, unable to reboot it", vm.ID, vm.Name)
	}
	return Result(r, vm)
}

func checkMayExpunge(r *cloud.Request) error {
	if !r.Allowed(cloud.SettingExpungeVM) {
		return cloud.Denied("Parameter expunge can be passed by Admin only. Or when the allow.user.expunge.recover.vm key is set.")
	}
	return nil
}

func (vm *VM) checkUnprotected() error {
	if vm.protected {
		return cloud.Invalid("Instance [id = %s, name = %s] has delete protection enabled and cannot be deleted.", vm.ID, vm.Name)
	}
	return nil
}

func destroyVM(r *cloud.Request, vm *VM) (cloud.Body, error) {
	if err := checkMayExpunge(r); err != nil && r.Flag("expunge") {
		return nil, err
	}
	if err := vm.checkUnprotected(); err != nil {
		return nil, err
	}
	if vm.ScaledBy != nil && slices.Contains(IsScaling.Ask(r, vm.ScaledBy), true) {
		return nil, cloud.Invalid("The instance is in an autoscale group, which must be disabled first")
	}
	if r.Flag("expunge") && vm.BackupOffering != nil && len(BackupsOf.Ask(r, vm)) > 0 {
		return nil, cloud.Uncaught("This VM has backups. Before expunging it, remove the backup offering.")
	}
	doomed := cloud.Args[*Volume](r, "volumeids")
	for _, v := range doomed {
		if v.VM != vm || v.Root {
			return nil, cloud.Invalid("Please specify data volumes that are attached to the VM; volume %s is not", v.ID)
		}
	}
	destroy(r.Cloud, vm)
	for _, v := range cloud.Where(doomed, func(v *Volume) bool { return !v.Protected }) {
		DeleteVolume(r.Cloud, v)
	}
	if !r.Flag("expunge") {
		return Result(r, vm)
	}
	expunge(r.Cloud, vm)
	// The server builds the reply from a view that no longer has the instance.
	if !r.Knows("4.20") {
		return cloud.Body(`{"null":{"securitygroup":[],"nic":[],"affinitygroup":[],"tags":[]}}`), nil
	}
	return cloud.Body(`{"virtualmachine":{"securitygroup":[],"nic":[],"affinitygroup":[],"tags":[],"deleteprotection":false}}`), nil
}

func destroy(c *cloud.Cloud, vm *VM) {
	vm.halt()
	vm.State, vm.lease, vm.ScaledBy = Destroyed, lease{}, nil
	for _, v := range vm.Volumes {
		if !v.Root {
			v.Detach()
		}
	}
	cloud.Drop(c, &vm.schedules, cloud.Always)
	DestroyingVM.Raise(c, vm)
}

func expunge(c *cloud.Cloud, vm *VM) {
	ExpungingVM.Raise(c, vm)
	for _, v := range vm.Volumes {
		DeleteVolume(c, v)
	}
	for _, card := range vm.nics {
		unplugNIC(c, card)
	}
	vm.State, vm.affinityGroups, vm.securityGroups = Expunging, nil, nil
	VMs.Remove(c, vm)
}

func expungeVM(r *cloud.Request) (cloud.Body, error) {
	vm := cloud.Arg[*VM](r, "id")
	if err := cmp.Or(checkMayExpunge(r), vm.checkUnprotected()); err != nil {
		return nil, err
	}
	if vm.State != Destroyed && vm.State != Failed {
		return nil, cloud.Uncaught("Please destroy vm with specified vmId before expunge")
	}
	expunge(r.Cloud, vm)
	return cloud.Success()
}

func recoverVM(r *cloud.Request) (cloud.Body, error) {
	vm := cloud.Arg[*VM](r, "id")
	if !r.Allowed(cloud.SettingExpungeVM) {
		return nil, cloud.Denied("Recovering a vm can only be done by an Admin. Or when the allow.user.expunge.recover.vm key is set.")
	}
	if vm.State != Destroyed {
		return nil, cloud.Invalid("Vm with id %d is not in the right state", vm.Number)
	}
	vm.State = Stopped
	return Result(r, vm)
}

func restoreVM(r *cloud.Request) (cloud.Body, error) {
	vm := cloud.Arg[*VM](r, "virtualmachineid")
	t := cmp.Or(cloud.Arg[*image.Template](r, "templateid"), vm.template)
	if err := cmp.Or(vm.CheckSettled(), vm.checkTemplate(t)); err != nil {
		return nil, err
	}
	if t.IsISO() != vm.template.IsISO() {
		return nil, cloud.Invalid("Invalid ISO or template id provided to restore the VM: they cannot be crossed")
	}
	if !r.Has("templateid") && t.IsISO() && vm.iso == nil {
		return nil, cloud.Uncaught("Cannot reset VM since there is no ISO attached, please attach an ISO and then try again")
	}
	if HasVMSnapshots(r.Cloud, vm) {
		return nil, cloud.Invalid("Unable to restore VM, please remove VM snapshots before restoring VM")
	}
	old := vm.rootDisk()
	if old == nil {
		return nil, cloud.Invalid("Can not find root volume for VM %s", vm.ID)
	}
	rootSize := cmp.Or(r.Text("rootdisksize"), vm.details[detailRootSize])
	root, err := vm.planRootDisk(t, cmp.Or(cloud.Arg[*offering.Disk](r, "diskofferingid"), old.Offering), rootSize)
	if err != nil {
		return nil, err
	}
	if t != vm.template {
		vm.template, vm.osType = t, t.OSType
	}
	old.Detach()
	if old.State = VolumeDestroyed; r.Flag("expunge") {
		DeleteVolume(r.Cloud, old)
	}
	addVMDisk(r.Cloud, vm, root)
	vm.passwordDue = t.PasswordEnabled
	if vm.State == Running {
		return boot(r, vm)
	}
	return Result(r, vm)
}

// emptyHost moves a host's instances within its cluster, or else stops them.
func emptyHost(c *cloud.Cloud, host *infrastructure.Host) {
	other := infrastructure.Hosts.First(c, func(h *infrastructure.Host) bool { return h.Cluster == host.Cluster && h.Usable() })
	for _, vm := range VMs.Where(c, func(vm *VM) bool { return vm.currentHost() == host }) {
		if other == nil {
			vm.halt()
		} else {
			vm.Host = other
		}
	}
}

func runningOf(c *cloud.Cloud, a *cloud.Account) []*VM {
	return VMs.Where(c, func(vm *VM) bool { return vm.Owner == a && vm.State == Running })
}
