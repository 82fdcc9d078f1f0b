package storage

import (
	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/infrastructure"
	"terraform-provider-cloudstack/internal/acctest/simulator/instance"
)

// The simulator's volumes hold no data, so a revert only checks what the server checks.

func revertPart() cloud.Part {
	return cloud.Part{Commands: []cloud.Command{
		{Name: "revertSnapshot", Class: "snapshot.RevertSnapshotCmd", Subject: "id", Params: "id:snapshot!", Run: revertVolume},
		{Name: "revertToVMSnapshot", Since: "4.2.0", Class: "vmsnapshot.RevertToVMSnapshotCmd", Params: "vmsnapshotid:vmsnapshot!", Run: revertInstance},
	}}
}

func revertVolume(r *cloud.Request) (cloud.Body, error) {
	s := cloud.Arg[*Snapshot](r, "id")
	switch vm := s.volume.VM; {
	case vm != nil && vm.State != instance.Stopped:
		return nil, cloud.Invalid("The Instance the specified disk is attached to is not in the shutdown state.")
	case vm != nil && len(snapshotsOf(r.Cloud, vm)) > 0:
		return nil, cloud.Invalid("Unable to revert Snapshot for Instance, please remove Instance Snapshots before reverting Instance from Snapshot")
	case s.hypervisor != infrastructure.KVM:
		return nil, cloud.Uncaught("Revert snapshot command failed for snapshot %d, because this command is supported only for KVM hypervisor", s.Number)
	}
	s.volume.GiB = s.gib
	return cloud.Wrap("snapshot", s.Identity())
}

func revertInstance(r *cloud.Request) (cloud.Body, error) {
	s := cloud.Arg[*VMSnapshot](r, "vmsnapshotid")
	if s.memory != (s.vm.State == instance.Running) {
		return nil, cloud.Invalid("Reverting to the Instance Snapshot is not allowed, as this would result in an Instance state change.")
	}
	for _, other := range VMSnapshots.Where(r, func(other *VMSnapshot) bool { return other.vm == s.vm }) {
		other.current = other == s
	}
	return instance.Result(r, s.vm)
}
