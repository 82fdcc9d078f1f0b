package storage_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
)

func everyDay(schedule, more string) string { return scheduled("DAILY", schedule, more) }

func scheduled(interval, schedule, more string) string {
	return "schedule {\n" + contract.Args("interval_type", interval, "schedule", schedule, "timezone", "UTC") + more + "\n}\n"
}

func TestBackupPolicyContract(t *testing.T) {
	type instance = cloudstack.VirtualMachine
	contract.Run(t, "cloudstack_backup_policy", func(s *contract.Site) contract.Spec[instance] {
		s.Offered("listBackupOfferings", s.BackupOffering)
		id := s.Instance(s.Network(1))
		return contract.Spec[instance]{
			Find: contract.Keyed(contract.Children[instance](s, "listVirtualMachines", s.Scoped("id", id)...), func(vm instance) string {
				return map[string]string{s.BackupOffering: vm.Id}[vm.Backupofferingname]
			}),
			Facts: func(instance) []string {
				params := []string{"virtualmachineid", id}
				if s.AtLeast("4.22") {
					params = s.Scoped(params...)
				}
				held := contract.One[cloudstack.BackupSchedule](s, "listBackupSchedule", params...)
				return []string{held.Intervaltype, held.Schedule}
			},
			Config: contract.Args("virtual_machine_id", id, "backup_offering", s.BackupOffering),
			Create: contract.Stage{Config: everyDay("30:02", ""), Facts: []string{"DAILY", "30:02"}},
			Edit:   contract.Stage{Config: scheduled("WEEKLY", "00:04:1", ""), Facts: []string{"WEEKLY", "00:04:1"}},
			Drift: func(instance) {
				s.Do("createBackupSchedule", "virtualmachineid", id, "intervaltype", "HOURLY", "schedule", "5", "timezone", "UTC")
			},
			Delete: func(instance) {
				s.Do("removeVirtualMachineFromBackupOffering", "virtualmachineid", id, "forced", "true")
			},
		}
	}, contract.Without(contract.SecondWriter, "this offering on this instance is the same policy, whoever asks"))
}

func TestNoBackupIsDeletedUnannounced(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{Settings: simulator.On(simulator.Backups)}).As(simulator.User)
	o := cloud.InProject()
	id := o.Instance("db", o.Network("db", "10.1.1.1", "255.255.255.0"))
	w := cloud.Workspace()
	policy := func(offering, more string) *acctest.Workspace {
		return w.Configure(`resource "cloudstack_backup_policy" "it" {` + "\n" + contract.Args("virtual_machine_id", id, "backup_offering", offering) + more + "\n}")
	}
	backups := func() int { return len(acctest.List[api.Named](cloud, "listBackups", o.Scope...)) }

	policy(simulator.FixedBackupOffering, everyDay("0:2", "")).Fails("apply", "has a schedule of its own")
	policy(simulator.FixedBackupOffering, everyDay("0:2", "")+everyDay("0:3", "")).Fails("validate", "two DAILY schedules")
	policy(simulator.FixedBackupOffering, "").Apply()
	// Without backups there is nothing to lose.
	policy(simulator.BackupOffering, scheduled("weekly", "0:2:1", "quiesce = true")+everyDay("0:2", "max_backups = 7")).Applies("1 added, 0 changed, 1 destroyed")
	w.PlansEmpty()
	cloud.Do("createBackup", "virtualmachineid", id)
	cloud.Says(policy(simulator.BackupOffering, everyDay("0:2", "max_backups = 3")).Apply(), "Older DAILY backups ... will be deleted")
	w.PlansEmpty()

	policy(simulator.DeletingBackupOffering, "").Apply()
	w.Fails("destroy", `The 1 backup(s) of instance "db" may block this change`, "apply `force_destroy = true` first")
	acctest.Equal(cloud, "backups", backups(), 1)
	policy(simulator.DeletingBackupOffering, "force_destroy = true").Applies("0 added, 1 changed, 0 destroyed")
	cloud.Says(w.Destroy(), `The 1 backup(s) of instance "db" may be deleted`)
	acctest.Equal(cloud, "backups", backups(), 0)

	cloud.Do("assignVirtualMachineToBackupOffering", "virtualmachineid", id, "backupofferingid", cloud.Offered("listBackupOfferings", simulator.BackupOffering))
	policy(simulator.BackupOffering, "").Fails("apply", "terraform import cloudstack_backup_policy.NAME "+id)
}

func TestADiskIsRestoredFromTheNewestSnapshot(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{}).As(simulator.User)
	o := cloud.InProject()
	volume := o.CreateInZone("createVolume", "name", "data", "diskofferingid", cloud.IDOf("listDiskOfferings", simulator.CustomDisk), "size", "10")
	cloud.Do("attachVolume", "id", volume, "virtualmachineid", o.Instance("db", o.Network("db", "10.1.1.1", "255.255.255.0")))
	take := func() string {
		cloud.Advance(time.Hour)
		return cloud.Make("createSnapshot", "volumeid", volume)
	}
	w := cloud.Workspace()
	restored := func(more string) *acctest.Workspace {
		return w.Configure(fmt.Sprintf("data \"cloudstack_volume_snapshot\" \"it\" { volume_id = %q }\nresource \"cloudstack_disk\" \"it\" {\nname = \"restored\"\n%s\n}", volume, more))
	}
	const fromNewest = "snapshot_id = data.cloudstack_volume_snapshot.it.id\n"
	take()
	newest := take()
	restored(fromNewest+"size = 5").Fails("apply", "the snapshot needs at least 10 GiB")
	restored(fromNewest + "size = 15").Apply()
	w.PlansEmpty()
	held := acctest.One[cloudstack.Volume](cloud, "listVolumes", append(o.Scope, "name", "restored")...)
	acctest.Equal(cloud, "disk", fmt.Sprint(held.Snapshotid, " ", held.Size>>30), newest+" 15")

	take()
	cloud.Says(w.Run("plan"), `Volume "restored" will be erased`)
	restored("").PlansEmpty()
}
