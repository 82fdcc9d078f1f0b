package storage_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/acctest/simulator/backup"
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
				var held cloudstack.BackupSchedule
				if s.AtLeast("4.20") {
					held = contract.One[cloudstack.BackupSchedule](s, "listBackupSchedule", params...)
				} else {
					// The reply is one schedule, and no list.
					contract.Equal(s, "decoding", json.Unmarshal(acctest.Members(s.Do("listBackupSchedule", params...))["backupschedule"], &held), nil)
				}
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
			Samples: backupPolicySamples(s, id),
		}
	}, contract.Without(contract.SecondWriter, "this offering on this instance is the same policy, whoever asks"))
}

// backedUp is an instance of a user's, and the workspace of its backup policy.
type backedUp struct {
	*acctest.Cloud
	w  *acctest.Workspace
	id string
}

func newBackedUp(t *testing.T, release string) backedUp {
	cloud := acctest.New(t, simulator.Options{Version: release, Settings: simulator.On(simulator.Backups)}).As(simulator.User)
	cloud.ServeInProcess()
	o := acctest.Owner{Cloud: cloud}
	return backedUp{cloud, cloud.Workspace(), o.Instance("db", o.Network("db", "10.1.1.1", "255.255.255.0"))}
}

func (b backedUp) policy(offering, more string) *acctest.Workspace {
	return b.w.Configure(block("backup_policy", "it", is("virtual_machine_id", b.id), is("backup_offering", offering), more))
}

func (b backedUp) backups() int { return len(acctest.List[api.Named](b.Cloud, "listBackups")) }

func TestBackupSchedulesFollowTheirOffering(t *testing.T) {
	acctest.SimulatorOnly(t, "it takes offerings of the NAS and Veeam providers")
	b := newBackedUp(t, "")
	b.policy(simulator.FixedBackupOffering, everyDay("0:2", "")).Fails("apply", "has a schedule of its own")
	b.policy(simulator.FixedBackupOffering, everyDay("0:2", "")+everyDay("0:3", "")).Fails("validate", "two DAILY schedules")
	b.policy(simulator.FixedBackupOffering, "").Apply()
	b.policy(simulator.BackupOffering, scheduled("weekly", "0:2:1", "quiesce = true")+
		everyDay("0:2", "max_backups = 7")).Applies("1 added, 0 changed, 1 destroyed")
	b.w.PlansEmpty()
	b.Says(b.policy(simulator.BackupOffering, everyDay("0:2", "max_backups = 3")).Apply(), "Older DAILY backups ... will be deleted")
	b.w.PlansEmpty()
	b.w = b.Workspace()
	b.policy(simulator.BackupOffering, "").Fails("apply", "terraform import cloudstack_backup_policy.NAME "+b.id)
}

func TestNoBackupIsDeletedWithoutForce(t *testing.T) {
	for _, c := range []struct{ release, offering string }{{"4.22.1.0", backup.ErasingOffering}, {"4.18.2.5", simulator.DeletingBackupOffering}} {
		t.Run(c.release, func(t *testing.T) {
			if acctest.Live() && c.offering == backup.ErasingOffering {
				acctest.SimulatorOnly(t, "it takes an offering of the NetWorker provider")
			} else if acctest.Live() {
				// On this release the dummy provider deletes backups as Veeam does.
				c.offering = simulator.BackupOffering
			}
			b := newBackedUp(t, c.release)
			b.policy(c.offering, "").Apply()
			// There is nothing to lose when this plan is made, so only the delete can refuse.
			b.w.Run("plan", "-destroy", "-out=stale")
			b.Do("createBackup", "virtualmachineid", b.id)
			const refusal = `may delete the 1 backup(s) of instance "db" ... apply ` + "`force_destroy = true` first"
			output, _ := b.w.Try("apply", "stale")
			b.Says(output, refusal)
			b.policy("another", "").Fails("plan", `no backup offering is named "another"`)
			if !acctest.Live() {
				b.policy(simulator.BackupOffering, "").Fails("plan", refusal)
			}
			b.w.Configure("").Fails("plan", refusal)
			acctest.Equal(b.Cloud, "backups", b.backups(), 1)

			b.policy(c.offering, "force_destroy = true").Applies("0 added, 1 changed, 0 destroyed")
			b.Says(b.w.Destroy(), `The 1 backup(s) of instance "db" may be deleted`)
			acctest.Equal(b.Cloud, "backups", b.backups(), 0)
		})
	}
}

func TestAPolicyWhoseProviderKeepsBackupsNeedsNoForce(t *testing.T) {
	b := newBackedUp(t, "4.22.1.0")
	b.policy(simulator.BackupOffering, "").Apply()
	b.Do("createBackup", "virtualmachineid", b.id)
	acctest.Equal(b.Cloud, "a warning", strings.Contains(b.w.Destroy(), "backup(s)"), false)
	acctest.Equal(b.Cloud, "backups", b.backups(), 1)
}

func TestSchedulesAreDeletedWhereACallTakesOnlyOne(t *testing.T) {
	b := newBackedUp(t, "4.20.0.0")
	hourly := scheduled("HOURLY", "5", "")
	b.policy(simulator.BackupOffering, hourly+everyDay("0:2", "")).Apply()
	b.policy(simulator.BackupOffering, hourly).Apply()
	acctest.Equal(b.Cloud, "left", acctest.One[cloudstack.BackupSchedule](b.Cloud, "listBackupSchedule", "virtualmachineid", b.id).Intervaltype, "HOURLY")
	b.policy(simulator.BackupOffering, hourly+everyDay("0:2", "")).Apply()
	b.w.Destroy()
	_, err := b.TryAs(simulator.User, "listBackupSchedule", "virtualmachineid", b.id)
	b.Says(fmt.Sprint(err), "No backup schedule exists")
}

func TestAPolicyThatAnEarlierJobHasRemovedIsDeleted(t *testing.T) {
	b := newBackedUp(t, "4.22.1.0")
	b.policy(simulator.BackupOffering, "").Apply()
	b.Inject(simulator.Fault{
		Match: simulator.Command("removeVirtualMachineFromBackupOffering"), AfterActing: true, JobCode: 530, JobText: "the instance has no offering",
	})
	b.Says(b.w.Destroy(), "1 destroyed")
}
