package instance_test

import (
	"fmt"
	"strconv"
	"testing"
	"time"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
)

const noTemplate = "template = null"

func withID(argument, id string) string { return fmt.Sprintf("%s = %q", argument, id) }

// backingUp is a user's cloud with backups, and with a release that makes instances from them.
func backingUp(t *testing.T) *acctest.Cloud {
	return stockUser(t, simulator.Backups, simulator.UsersMayExpunge).Needs("4.21")
}

// backUp takes a backup that outlives the instance.
func backUp(cloud *acctest.Cloud, id string) string {
	cloud.Do("assignVirtualMachineToBackupOffering", "virtualmachineid", id, "backupofferingid", cloud.Offered("listBackupOfferings", simulator.BackupOffering))
	cloud.Do("createBackup", "virtualmachineid", id)
	cloud.Do("removeVirtualMachineFromBackupOffering", "virtualmachineid", id)
	return acctest.One[api.Named](cloud, "listBackups", "virtualmachineid", id).ID
}

func TestAnInstanceIsReplacedByItsBackup(t *testing.T) {
	cloud := backingUp(t)
	small, medium := block("data_disk", `disk_offering = "Small"`), block("data_disk", `disk_offering = "Medium"`, "device_id = 5")
	w := cloud.Workspace().Configure(config(small, medium, "root_disk_size = 12"))
	w.Apply()
	old := held(cloud).Id
	backup := withID("backup_id", backUp(cloud, old))

	w.Configure(config(backup, small)).Fails("plan", "the backup has a data disk of 20 GiB in slot 5")
	w.Configure(config(backup, small, medium, "root_disk_size = 10")).Fails("plan", "has 12 GiB, and cannot shrink to 10")
	w.Configure(config(backup, block("data_disk", `disk_offering = "Small"`, `name = "logs"`), medium)).Fails("plan", "may not call updateVolume")
	w.Configure(config(withID("backup_id", old), small, medium)).Fails("plan", "backup ... "+old)

	cloud.ResetCalls()
	restored := []string{backup, noTemplate, medium, small, `user_data = "#!/bin/restored"`}
	w.Configure(config(restored...)).Applies("1 added, 0 changed, 1 destroyed")
	w.PlansEmpty()
	acctest.Equal(cloud, "commands", cloud.Changes(), []string{"destroyVirtualMachine", "createVMFromBackup", "updateVirtualMachine", "startVirtualMachine"})
	acctest.Equal(cloud, "the instance", []string{held(cloud).State, heldUserData(cloud)}, []string{"Running", "#!/bin/restored"})
	state := w.Object(web)
	acctest.Equal(cloud, "state", []string{state.Text("template"), state.Text("root_disk_size"), state.Text("data_disk.0.size"), state.Text("data_disk.1.size")},
		[]string{acctest.Template, "12", "20", "5"})
	acctest.Equal(cloud, "data disks", len(acctest.List[api.Named](cloud, "listVolumes", "type", "DATADISK")), 2)

	w.Configure(config(restored[2:]...)).Fails("plan", "`backup_id` cannot be removed")
	w.Configure(config(restored...)).Destroy()
	acctest.Equal(cloud, "volumes left", len(acctest.List[api.Named](cloud, "listVolumes")), 0)
}

func TestAFailedRestoreLeavesNoDiskBehind(t *testing.T) {
	acctest.SimulatorOnly(t, "it makes a job fail")
	cloud := backingUp(t)
	disk := block("data_disk", `disk_offering = "Small"`)
	w := cloud.Workspace().Configure(config(disk))
	w.Apply()
	backup := withID("backup_id", backUp(cloud, held(cloud).Id))
	cloud.SetJobTimes(500*time.Millisecond, 0)
	cloud.Inject(simulator.Fault{Match: simulator.Command("createVMFromBackup"), JobCode: 530, Times: 1})
	w.Configure(config(backup, disk)).Fails("apply", "createVMFromBackup")
	w.Apply()
	acctest.Equal(cloud, "data disks", len(acctest.List[api.Named](cloud, "listVolumes", "type", "DATADISK")), 1)
}

func TestABackupWhoseTemplateIsGoneNeedsAnother(t *testing.T) {
	cloud := backingUp(t)
	template := register(cloud, "retired")
	w := cloud.Workspace().Configure(config(`template = "retired"`))
	w.Apply()
	backup := withID("backup_id", backUp(cloud, held(cloud).Id))
	cloud.Do("deleteTemplate", "id", template, "forced", "true")
	w.Configure(config(backup, noTemplate)).Fails("plan", "the template of the backed-up instance is gone")
	w.Configure(config(backup)).Applies("1 added, 0 changed, 1 destroyed")
	w.PlansEmpty()
}

func onKVM(t *testing.T) (*acctest.Cloud, *acctest.Workspace) {
	acctest.SimulatorOnly(t, "only KVM boots from a volume or a snapshot")
	cloud := served(t, simulator.Options{Hypervisor: simulator.KVM, Settings: simulator.On(simulator.UsersMayExpunge)}).As(simulator.User)
	w := cloud.Workspace().Configure(config("root_disk_size = 12"))
	w.Apply()
	return cloud, w
}

func TestTheVolumeThatAnInstanceBootsFromOutlivesIt(t *testing.T) {
	cloud, w := onKVM(t)
	root := rootVolume(cloud).Id
	booting := config(noTemplate, withID("volume_id", root))
	// The first replacement takes the root disk of the instance that it destroys.
	output := w.Configure(booting).Apply()
	acctest.Equal(cloud, "warned of an erasure", acctest.Saying("will be erased").MatchString(output), false)
	w.PlansEmpty()
	w.Apply("-replace=" + web)
	w.Run("taint", web)
	w.Apply()
	acctest.Equal(cloud, "root disk and state", []string{rootVolume(cloud).Id, held(cloud).State}, []string{root, "Running"})

	snapshot := cloud.Make("createVMSnapshot", "virtualmachineid", held(cloud).Id, "snapshotmemory", "true")
	w.Fails("destroy", "web was not destroyed, because that would erase the volume")
	cloud.Do("deleteVMSnapshot", "vmsnapshotid", snapshot)
	cloud.Inject(simulator.Fault{Match: simulator.Command("detachVolume"), JobCode: 530, Times: 1})
	w.Fails("destroy", "web was not destroyed")
	acctest.Equal(cloud, "state after the refusal", held(cloud).State, "Running")

	w.Destroy()
	left := acctest.One[cloudstack.Volume](cloud, "listVolumes")
	acctest.Equal(cloud, "what is left", []string{left.Id, left.Virtualmachineid, left.State}, []string{root, "", "Ready"})

	// A deployment that fails to start would destroy the volume.
	cloud.ResetCalls()
	cloud.Inject(simulator.Fault{Match: simulator.Command("startVirtualMachine"), JobCode: 533, Times: 1})
	w.Fails("apply", "startVirtualMachine")
	w.Configure(config(noTemplate, withID("volume_id", root), "root_disk_size = 15")).Apply()
	acctest.Equal(cloud, "starts by a deployment", sent(cloud, "deployVirtualMachine", "startvm"), []string{"false", "false"})
	acctest.Equal(cloud, "root disk", []string{rootVolume(cloud).Id, strconv.FormatInt(rootVolume(cloud).Size>>30, 10)}, []string{root, "15"})
}

func TestAnInstanceIsMadeFromASnapshotOfItsRootDisk(t *testing.T) {
	cloud, w := onKVM(t)
	cloud.Do("stopVirtualMachine", "id", held(cloud).Id)
	snapshot := cloud.Make("createSnapshot", "volumeid", rootVolume(cloud).Id)
	w.Configure(config(noTemplate, withID("snapshot_id", snapshot))).Applies("1 added, 0 changed, 1 destroyed")
	w.PlansEmpty()
	acctest.Equal(cloud, "state", []string{w.Object(web).Text("root_disk_size"), w.Object(web).Text("template"), held(cloud).State},
		[]string{"12", acctest.Template, "Running"})

	// The snapshot has expired, which matters only to another instance.
	cloud.Do("deleteSnapshot", "id", snapshot)
	w.PlansEmpty()
	output, planned := w.Try("plan", "-replace="+web)
	acctest.Equal(cloud, "a replacement is planned", planned, false)
	cloud.Says(output, "snapshot ... "+snapshot)
	w.Destroy()
	acctest.Equal(cloud, "volumes left", len(acctest.List[api.Named](cloud, "listVolumes")), 0)
}

func TestASourceThatCannotBootCostsNoInstance(t *testing.T) {
	cloud := stockUser(t, simulator.UsersMayExpunge).Needs("4.21")
	w := cloud.Workspace().Configure(config(block("data_disk", `disk_offering = "Small"`)))
	w.Apply()
	w.Configure(config(noTemplate, withID("volume_id", rootVolume(cloud).Id))).Fails("plan", "boots from a volume or a snapshot only on KVM")
	w.Configure(config(noTemplate, withID("volume_id", w.Object(web).Text("data_disk.0.volume_id")))).Fails("plan", "does not descend from a template")
	w.Configure(config(withID("volume_id", rootVolume(cloud).Id))).Fails("validate", "`volume_id` conflicts with `template`")
	w.Configure(config(noTemplate)).Fails("validate", "An instance needs `template`")
}

func TestAnOlderServerMakesNoInstanceFromABackup(t *testing.T) {
	cloud := served(t, simulator.Options{Version: "4.18.2.5"})
	cloud.Workspace().Configure(config(withID("backup_id", "00000000-0000-4000-8000-000000000000"))).Fails("plan", "`backup_id` needs CloudStack 4.21")
}

func TestRestoresAnswerLikeTheServer(t *testing.T) {
	contract.Compare(t, "restores", func(s *contract.Script) {
		s.Unmodelled("the server notes its own bookkeeping among the details, and reports a boot type only without any", "details", "bootmode", "boottype")
		network, disk := s.Network(1), s.Volume()
		original := s.Instance(network)
		s.Do("attachVolume", "id", disk, "virtualmachineid", original, "deviceid", "5")
		s.Do("assignVirtualMachineToBackupOffering", "virtualmachineid", original, "backupofferingid", s.Offered("listBackupOfferings", s.BackupOffering))
		s.Do("createBackup", "virtualmachineid", original)
		s.Do("removeVirtualMachineFromBackupOffering", "virtualmachineid", original)
		backup := contract.One[cloudstack.Backup](s.Site, "listBackups", "virtualmachineid", original, "listvmdetails", "true")
		s.Note("the backup names its template", backup.Vmdetails["templateid"] == s.TemplateID())

		from := []string{"backupid", backup.Id, "zoneid", s.ZoneID(), "startvm", "false", "name", s.Name("copy")}
		s.Send("createVMFromBackup", append(from, "userdata", encoded("#!/bin/one"))...)
		s.Send("createVMFromBackup", append(from, "diskofferingid", s.IDOf("listDiskOfferings", s.SmallDisk))...)
		restored, _ := s.Twice("createVMFromBackup", from...)
		copied := contract.One[cloudstack.Volume](s.Site, "listVolumes", "virtualmachineid", restored.ID, "type", "DATADISK")
		s.Note("the copy of the data disk", fmt.Sprint(copied.Deviceid, copied.Size>>30, copied.Id != disk))
		s.Do("destroyVirtualMachine", "id", restored.ID, "expunge", "true", "volumeids", copied.Id)

		root := contract.One[cloudstack.Volume](s.Site, "listVolumes", "virtualmachineid", original, "type", "ROOT")
		place := []string{"zoneid", s.ZoneID(), "networkids", network, "serviceofferingid", s.IDOf("listServiceOfferings", s.SmallOffering)}
		s.Send("deployVirtualMachine", append(place, "volumeid", root.Id, "templateid", s.TemplateID())...)
		s.Send("deployVirtualMachine", append(place, "volumeid", root.Id)...)
		s.Send("deployVirtualMachine", append(place, "snapshotid", s.Parent("createSnapshot", "deleteSnapshot", "volumeid", root.Id))...)

		s.Do("stopVirtualMachine", "id", original)
		s.Do("detachVolume", "id", root.Id)
		s.Finally("deleteVolume", "id", root.Id)
		detached := contract.One[cloudstack.Volume](s.Site, "listVolumes", "id", root.Id)
		s.Note("a detached root disk", fmt.Sprint(detached.Type, " ", detached.Templateid == s.TemplateID()))
	}, contract.Since("4.21.0.0"))
}
