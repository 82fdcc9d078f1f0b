package storage_test

import (
	"strings"
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
)

func (b backedUp) restores(source string) (output, commands string) {
	b.ResetCalls()
	output = b.w.Configure(source).Apply()
	return output, strings.Join(b.Changes(), " ")
}

func TestABackupIsRestoredOnceOnEitherCLIsLifeCycle(t *testing.T) {
	b := newBackedUp(t, "4.22.1.0")
	b.Do("assignVirtualMachineToBackupOffering", "virtualmachineid", b.id, "backupofferingid", b.Offered("listBackupOfferings", simulator.BackupOffering))
	b.Do("createBackup", "virtualmachineid", b.id)
	newest := `data "cloudstack_backup" "newest" { ` + is("virtual_machine_id", b.id) + " }\n"
	restoring := func(overwrite string) string {
		return newest + block("restore", "it", "backup_id = data.cloudstack_backup.newest.id", "overwrite = "+overwrite)
	}
	b.w.Configure(restoring("false")).Fails("validate", "A restore overwrites data")
	output, commands := b.restores(restoring("true"))
	b.Says(output, `The data on all the disks of instance "db" will be overwritten ... is stopped for that`)
	acctest.Equal(b.Cloud, "commands", commands, "stopVirtualMachine restoreBackup startVirtualMachine")

	b.Do("createBackup", "virtualmachineid", b.id)
	output, commands = b.restores(restoring("true"))
	b.Says(output, "`backup_id` stays as it was at creation")
	acctest.Equal(b.Cloud, "commands after a newer backup", commands, "")

	b.ResetCalls()
	b.w.Apply("-replace=cloudstack_restore.it")
	acctest.Equal(b.Cloud, "commands of -replace", b.Changes(), []string{"stopVirtualMachine", "restoreBackup", "startVirtualMachine"})
	_, commands = b.restores("")
	acctest.Equal(b.Cloud, "commands of the destroy", commands, "")
}

func TestABackupOfFewerDisksIsRefusedInThePlan(t *testing.T) {
	b := newBackedUp(t, "4.22.1.0")
	b.Do("assignVirtualMachineToBackupOffering", "virtualmachineid", b.id, "backupofferingid", b.Offered("listBackupOfferings", simulator.BackupOffering))
	b.Do("createBackup", "virtualmachineid", b.id)
	// A stock server attaches no volume to an instance that has both an offering and backups.
	b.Do("removeVirtualMachineFromBackupOffering", "virtualmachineid", b.id)
	volume := acctest.Owner{Cloud: b.Cloud}.CreateInZone("createVolume", "name", "more", "diskofferingid", b.IDOf("listDiskOfferings", "Small"))
	b.Do("attachVolume", "id", volume, "virtualmachineid", b.id)
	b.w.Configure(block("restore", "it", is("backup_id", acctest.One[api.Named](b.Cloud, "listBackups").ID), "overwrite = true")).
		Fails("plan", `has 1 disk(s), and instance "db" now has 2`)
}

func TestAnInstanceIsLeftAsItWasAfterARevert(t *testing.T) {
	for memory, want := range map[string][2]string{
		"true":  {"revertToVMSnapshot", "startVirtualMachine revertToVMSnapshot stopVirtualMachine"},
		"false": {"stopVirtualMachine revertToVMSnapshot startVirtualMachine", "revertToVMSnapshot"},
	} {
		t.Run(memory, func(t *testing.T) {
			b := newBackedUp(t, "4.22.1.0")
			source := is("instance_snapshot_id", b.Make("createVMSnapshot", "virtualmachineid", b.id, "snapshotmemory", memory))
			_, running := b.restores(block("restore", "running", source, "overwrite = true"))
			b.Do("stopVirtualMachine", "id", b.id)
			_, stopped := b.restores(block("restore", "stopped", source, "overwrite = true"))
			acctest.Equal(b.Cloud, "commands", [2]string{running, stopped}, want)
		})
	}
}

func TestAVolumeIsRevertedWhereTheHypervisorCan(t *testing.T) {
	for _, hypervisor := range []string{simulator.KVM, simulator.Hypervisor} {
		t.Run(hypervisor, func(t *testing.T) {
			cloud := acctest.New(t, simulator.Options{Hypervisor: hypervisor, Settings: simulator.On("kvm.snapshot.enabled")}).As(simulator.User)
			o := acctest.Owner{Cloud: cloud}
			id := o.Instance("db", o.Network("db", "10.1.1.1", "255.255.255.0"))
			snapshotID := cloud.Make("createSnapshot", "volumeid", acctest.One[api.Named](cloud, "listVolumes", "virtualmachineid", id).ID)
			w := cloud.Workspace().Configure(block("restore", "it", is("volume_snapshot_id", snapshotID), "overwrite = true"))
			cloud.ResetCalls()
			if hypervisor == simulator.KVM {
				w.Apply()
			} else {
				w.Fails("apply", "reverts a volume only on KVM ... give a `cloudstack_disk` this `snapshot_id`")
			}
			acctest.Equal(cloud, "commands", cloud.Changes(), []string{"stopVirtualMachine", "revertSnapshot", "startVirtualMachine"})
			if cloud.Do("deleteSnapshot", "id", snapshotID); hypervisor == simulator.KVM {
				w.PlansEmpty()
			}
		})
	}
}
