package storage_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/google/uuid"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
)

const (
	daily  = `interval_type = "DAILY"`
	utc    = `timezone = "UTC"`
	ofDisk = "volume_id = cloudstack_disk.data.id"

	ofVolume      = "cloudstack_volume_snapshot.data"
	listPolicies  = "listSnapshotPolicies"
	twiceAtTwoUTC = "max_snaps = 2\nschedule = \"00:02\"\n" + utc
)

func policy(label string, arguments ...string) string {
	return block("snapshot_policy", label, append(arguments, ofDisk)...)
}

func TestLifeCycleOfTwoSnapshotsOfAnInstanceAtOnce(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{})
	w := cloud.Workspace().Configure(instances("", "one") + block("instance_snapshot", "unnamed", on("one")) +
		block("instance_snapshot", "named", on("one"), `name = "before"`, `snapshot_memory = true`))
	defer w.Destroy()
	w.Apply()
	acctest.Equal(cloud, "snapshots", len(acctest.List[api.Named](cloud, "listVMSnapshot", "virtualmachineid", w.Object("cloudstack_instance.one").Text("id"))), 2)
	w.PlansEmpty()
}

func TestPolicyTakesZonesAndAnIDAndOverwritesNoOther(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{}).Needs("4.19")
	// A server never takes an ID twice.
	unusedUUID := uuid.NewString()
	own := cloud.IDOf("listZones", acctest.Zone)
	var other string
	for _, zone := range acctest.List[api.Named](cloud, "listZones") {
		if zone.ID != own {
			other = zone.ID
		}
	}
	config := func(zones string) string {
		return instances("", "one") + disk("data", small, attachedTo("one")) + policy("nightly", daily, twiceAtTwoUTC, `custom_id = "`+unusedUUID+`"`, zones)
	}
	zones := func() int {
		return len(acctest.One[cloudstack.SnapshotPolicy](cloud, listPolicies, "id", unusedUUID).Zone)
	}
	w := cloud.Workspace().Configure(config(fmt.Sprintf("zone_ids = [%q]", other)))
	w.Apply()
	acctest.Equal(cloud, "zones", zones(), 2)
	w.Configure(config(fmt.Sprintf("zone_ids = [%q, %q]", other, own))).PlansEmpty()

	cloud.ResetCalls()
	w.Configure(config("")).Apply()
	acctest.Equal(cloud, "commands", cloud.Changes(), []string{"createSnapshotPolicy"})
	acctest.Equal(cloud, "zones", zones(), 1)
	w.PlansEmpty()

	w.Configure(config("")+policy("second", daily, twiceAtTwoUTC)+disk("new", small)+block("volume_snapshot", "new", "volume_id = cloudstack_disk.new.id")).
		Fails("apply", "already has a DAILY policy ... "+unusedUUID, "no storage until it is attached")
}

func TestFailedSnapshotIsKeptInState(t *testing.T) {
	acctest.SimulatorOnly(t, "it needs a job that fails after its snapshot was begun")
	cloud := acctest.New(t, simulator.Options{})
	cloud.Inject(simulator.Fault{Match: simulator.Command("createSnapshot"), Times: 1, JobCode: 530, JobText: "the store is full"})
	w := cloud.Workspace().Configure(instances("", "one") + disk("data", small, attachedTo("one")) + block("volume_snapshot", "data", ofDisk))
	w.Fails("apply", "the store is full")
	acctest.Equal(cloud, "status", w.Object(ofVolume).Status, "tainted")
	w.Apply()
	acctest.Equal(cloud, "the one snapshot", acctest.One[cloudstack.Snapshot](cloud, "listSnapshots").Id, w.Object(ofVolume).Text("id"))
}

func TestASnapshotWhoseAnswerIsLostIsFound(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{}).As(simulator.User)
	cloud.Inject(simulator.Fault{Match: simulator.Command("createSnapshot"), Times: 1, AfterActing: true, Drop: true})
	w := cloud.Workspace().Configure(instances("", "one") + disk("data", small, attachedTo("one")) + block("volume_snapshot", "data", ofDisk))
	w.Apply()
	acctest.Equal(cloud, "the one snapshot", acctest.One[cloudstack.Snapshot](cloud, "listSnapshots").Id, w.Object(ofVolume).Text("id"))
}

func TestASnapshotThatIsStillBeingTakenIsAwaitedAndDeleted(t *testing.T) {
	acctest.SimulatorOnly(t, "it sets how long jobs take")
	for _, c := range []struct{ kind, create, list string }{
		{"volume_snapshot", "createSnapshot", "listSnapshots"}, {"instance_snapshot", "createVMSnapshot", "listVMSnapshot"},
	} {
		t.Run(c.kind, func(t *testing.T) {
			cloud, w, vm, root := running(t, simulator.Options{})
			parent := map[string]string{"volume_snapshot": is("volume_id", root), "instance_snapshot": is("virtual_machine_id", vm)}[c.kind]
			w.TimesOut(acctest.Occurrence{Command: c.create, N: 1}, func(timeouts string) string { return block(c.kind, "it", parent, timeouts) })
			// The job ends only once the provider asks for it.
			cloud.Inject(simulator.Fault{Match: func(call simulator.Call) bool {
				if simulator.Command("listAsyncJobs")(call) {
					cloud.FinishJobs()
				}
				return false
			}})
			w.Destroy()
			acctest.Equal(cloud, "left", len(acctest.List[api.Named](cloud, c.list, "projectid", api.AnyProject)), 0)
		})
	}
}

// From 4.22, 0.6.0 stores the ID of a volume's first policy for all of them.
func TestTakeOverOfSeveralPoliciesOfAVolumeDeletesNone(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{Version: "4.22.1.0"})
	config := func(second string) string {
		return instances("", "one") + disk("data", small, attachedTo("one")) + policy("daily", daily, twiceAtTwoUTC) +
			policy("second", second, `max_snaps = 3`, `schedule = "5:1"`, utc, `depends_on = [cloudstack_snapshot_policy.daily]`)
	}
	const hourly = `interval_type = "HOURLY"`
	w := cloud.Workspace().Configure(config(hourly))
	w.Legacy().Apply()
	policies := func() []cloudstack.SnapshotPolicy {
		return acctest.List[cloudstack.SnapshotPolicy](cloud, listPolicies, "volumeid", w.Object("cloudstack_disk.data").Text("id"))
	}
	ids := func() []string {
		return []string{w.Object("cloudstack_snapshot_policy.second").Text("id"), w.Object("cloudstack_snapshot_policy.daily").Text("id")}
	}
	before := policies()
	acctest.Equal(cloud, "what 0.6.0 stored", ids(), []string{before[1].Id, before[1].Id})
	output, _ := w.Try("plan", "-replace=cloudstack_snapshot_policy.second")
	cloud.Says(output, "already has a HOURLY policy ... would delete policy "+before[1].Id)

	cloud.ResetCalls()
	cloud.Says(w.Apply(), "takes its place in state", "0 added, 1 changed, 0 destroyed")
	acctest.Equal(cloud, "commands", cloud.Changes(), nil)
	acctest.Equal(cloud, "state", ids(), []string{before[0].Id, before[1].Id})
	w.PlansEmpty()

	w.Configure(config(daily)).Fails("plan", "already has a DAILY policy ... would delete policy "+before[0].Id)
	w.Configure(strings.Replace(config(`interval_type = "WEEKLY"`), "5:1", "5:1:1", 1)).Applies("1 added, 0 changed, 1 destroyed")
	acctest.Equal(cloud, "policies", len(policies()), 2)
}
