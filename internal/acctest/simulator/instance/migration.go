package instance

import (
	"reflect"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/infrastructure"
)

func migrationPart() cloud.Part {
	onVM := func(name, class, params string, run cloud.Handler) cloud.Command {
		return cloud.Command{
			Name: name, Admin: true, Class: class, Subject: "virtualmachineid", Queue: "virtualmachineid", Run: run,
			Params: "virtualmachineid:vm! hostid:host " + params,
		}
	}
	return cloud.Part{
		Commands: []cloud.Command{
			onVM("migrateVirtualMachine", "vm.MigrateVMCmd", "autoselect:bool@4.16.0", migrateVM),
			onVM("migrateVirtualMachineWithVolume", "vm.MigrateVirtualMachineWithVolumeCmd", "autoselect:bool@4.19.0 migrateto:map", migrateWithVolumes),
			{
				Name: "migrateVolume", Since: "3.0.0", Admin: true, Class: "volume.MigrateVolumeCmd", Subject: "volumeid", Run: migrateVolume,
				Params: "volumeid:volume! storageid:pool! livemigrate:bool",
			},
		},
		Replies: cloud.Replies{"migrateVolume": reflect.TypeFor[migratedVolumeReply]()},
	}
}

// destination returns the host that a request names, or else has the server choose.
func (vm *VM) destination(r *cloud.Request) (*infrastructure.Host, error) {
	host := cloud.Arg[*infrastructure.Host](r, "hostid")
	if vm.State != Running {
		return nil, cloud.Invalid("VM is not Running, unable to migrate the vm with specified id")
	}
	if host == nil && r.Flag("autoselect") {
		host = infrastructure.Hosts.First(r, func(other *infrastructure.Host) bool { return other.Cluster == vm.Host.Cluster && other != vm.Host })
	}
	switch {
	case host == nil:
		return nil, cloud.Invalid("Unable to find a destination host for the VM; specify hostid")
	case host == vm.Host:
		return nil, cloud.Invalid("Cannot migrate VM, VM is already present on this host, please specify valid destination host to migrate the VM")
	case host.Zone != vm.Zone:
		return nil, cloud.Invalid("Cannot migrate VM, destination host is in another zone")
	}
	return host, nil
}

func migrateVM(r *cloud.Request) (cloud.Body, error) {
	vm := cloud.Arg[*VM](r, "virtualmachineid")
	host, err := vm.destination(r)
	if err != nil {
		return nil, err
	}
	vm.Host = host
	return Result(r, vm)
}

// migrateWithVolumes moves only the volumes of a stopped instance.
func migrateWithVolumes(r *cloud.Request) (cloud.Body, error) {
	vm, pools := cloud.Arg[*VM](r, "virtualmachineid"), map[*Volume]*infrastructure.Pool{}
	for _, entry := range r.Entries("migrateto") {
		v, _ := cloud.Lookup[*Volume](r.Cloud, entry["volume"])
		pool, found := cloud.Lookup[*infrastructure.Pool](r.Cloud, entry["pool"])
		if v == nil || v.VM != vm || !found {
			return nil, cloud.Invalid("There is no such volume of the instance, or no such pool: %v", entry)
		}
		pools[v] = pool
	}
	host, err := vm.Host, error(nil)
	if r.HasAny("hostid", "autoselect") || vm.State != Stopped || len(pools) == 0 {
		host, err = vm.destination(r)
	}
	switch {
	case err != nil:
		return nil, err
	case HasVMSnapshots(r.Cloud, vm):
		return nil, cloud.Invalid("An instance with instance snapshots cannot be migrated with its storage")
	case vm.State == Running && vm.Hypervisor == infrastructure.Simulator:
		return nil, cloud.Uncaught("The source host does not support migration with storage")
	case len(pools) == 0 && r.Has("hostid") && host.Cluster == vm.Host.Cluster:
		return nil, cloud.Invalid("The migration of %s doesn't involve migrating the volumes", vm.ID)
	}
	vm.Host = host
	for v, pool := range pools {
		v.ChosenPool = pool
	}
	return Result(r, vm)
}

type migratedVolumeReply struct {
	cloud.IdentityReply
	State string `json:"state"`
}

func migrateVolume(r *cloud.Request) (cloud.Body, error) {
	v, pool := cloud.Arg[*Volume](r, "volumeid"), cloud.Arg[*infrastructure.Pool](r, "storageid")
	live := v.VM != nil && v.VM.State == Running
	switch {
	case v.State != VolumeReady:
		return nil, cloud.Invalid("Volume must be in ready state")
	case v.Pool(r.Cloud) == pool:
		return nil, cloud.Invalid("Volume %s is already on the destination storage pool", v.ID)
	case v.VM != nil && HasVMSnapshots(r.Cloud, v.VM):
		return nil, cloud.Invalid("The volume's instance has instance snapshots")
	case live && v.VM.Hypervisor == infrastructure.KVM:
		return nil, cloud.Invalid("KVM does not support volume live migration")
	case live && v.VM.Hypervisor == infrastructure.Simulator:
		return nil, cloud.Invalid("Volume needs to be detached from VM")
	case live && !r.Flag("livemigrate"):
		return nil, cloud.Invalid("The volume of a running instance needs the parameter livemigrate")
	}
	v.ChosenPool = pool
	return cloud.Wrap("volume", migratedVolumeReply{v.Identity(), v.State})
}
