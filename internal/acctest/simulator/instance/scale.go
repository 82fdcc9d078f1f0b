package instance

import (
	"cmp"
	"strconv"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/infrastructure"
	"terraform-provider-cloudstack/internal/acctest/simulator/offering"
)

func scalePart() cloud.Part {
	const params = "id:vm! serviceofferingid:offering! details:map automigrate:bool@4.17 shrinkok:bool@4.17 miniops:int@4.17 maxiops:int@4.17"
	return cloud.Part{Commands: []cloud.Command{
		{Name: "scaleVirtualMachine", Class: "vm.ScaleVMCmd", Subject: "id", Queue: "id", Params: params, Run: scaleVM},
		{Name: "changeServiceForVirtualMachine", Params: params, Run: func(r *cloud.Request) (cloud.Body, error) {
			if vm := cloud.Arg[*VM](r, "id"); vm.State != Stopped {
				return nil, cloud.Invalid("Unable to upgrade virtual machine %s in state %s; make sure the virtual machine is stopped", vm.ID, vm.State)
			}
			return scaleVM(r)
		}},
	}}
}

// recordSize keeps a custom size in the details. A move to a fixed offering leaves the old one there.
func (vm *VM) recordSize() {
	if !vm.Offering.Custom() {
		return
	}
	for key, value := range map[string]int{offering.DetailCPUs: vm.CPUs, offering.DetailSpeed: vm.Speed, offering.DetailMemory: vm.Memory} {
		delete(vm.details, key)
		if key != offering.DetailSpeed || vm.Offering.Speed == 0 {
			vm.details[key] = strconv.Itoa(value)
		}
	}
}

func scaleVM(r *cloud.Request) (cloud.Body, error) {
	vm, o := cloud.Arg[*VM](r, "id"), cloud.Arg[*offering.Service](r, "serviceofferingid")
	next, err := o.SizeWith(r.Merged("details"))
	if err := cmp.Or(vm.CheckSettled(), vm.CheckOffered(&o.Record), err); err != nil {
		return nil, err
	}
	if o == vm.Offering && !o.Custom() {
		return nil, cloud.Invalid("Not upgrading vm %s since it already has the requested service offering (%s)", vm.ID, o.Name)
	}
	if vm.State == Running {
		if err := checkLiveScale(r, vm, o, next); err != nil {
			return nil, err
		}
	}
	if root := vm.rootDisk(); root != nil && o.RootGiB != 0 {
		if err := Resize(r, root, o.RootGiB); err != nil {
			return nil, err
		}
	}
	if o.Custom() || vm.Offering.Custom() {
		vm.showLease()
	}
	vm.Offering, vm.Size, vm.ha = o, next, o.HA
	vm.scalable = vm.scalable && !o.Static
	vm.recordSize()
	return Result(r, vm)
}

func checkLiveScale(r *cloud.Request, vm *VM, o *offering.Service, next offering.Size) error {
	switch {
	case o.Static != vm.Offering.Static:
		return cloud.Invalid("Unable to Scale VM: since dynamic scaling enabled flag is not same for new service offering and old service offering")
	case next.CPUs < vm.CPUs || next.Speed < vm.Speed || next.Memory < vm.Memory || next == vm.Size:
		return cloud.Invalid("While the VM is running, only scalling up it is supported. New service offering %v should have at least one value (ram,"+
			" speed or cpu) greater than the current values %v.", next, vm.Size)
	case !r.SettingOn(cloud.SettingDynamicScaling):
		return cloud.Denied("Dynamically scaling virtual machines is disabled for this zone, please contact your admin.")
	case vm.Hypervisor == infrastructure.KVM && !vm.Offering.Custom():
		return cloud.Invalid("Unable to live scale %s. KVM needs the tag maxMemory to live scale and it is only configured when VM is deployed with a"+
			" custom service offering and Dynamic Scalable is enabled.", vm.ID)
	case !vm.scalable:
		return cloud.Uncaught("Unable to scale %s as it does not have tools to support dynamic scaling.", vm.ID)
	}
	return nil
}
