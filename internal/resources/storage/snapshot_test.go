package storage_test

import (
	"fmt"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
)

const (
	daily  = `interval_type = "DAILY"`
	utc    = `timezone = "UTC"`
	ofDisk = "volume_id = cloudstack_disk.data.id"

	nightly       = "cloudstack_snapshot_policy.nightly"
	ofVolume      = "cloudstack_volume_snapshot.data"
	ofMachine     = "cloudstack_instance_snapshot.two"
	unusedUUID    = "8a4e7c1c-6d0b-4f6e-9d57-0c1f6a1b2c3d"
	listPolicies  = "listSnapshotPolicies"
	twiceAtTwoUTC = "max_snaps = 2\nschedule = \"00:02\"\n" + utc
)

func policy(label string, arguments ...string) string {
	return block("snapshot_policy", label, append(arguments, ofDisk)...)
}

func TestSnapshotsAndPolicyLifeCycle(t *testing.T) {
	cloud := acctest.New(t)
	config := func(tags string, schedule ...string) string {
		return machines("", "one", "two") + disk("data", small, attachedTo("one")) +
			policy("nightly", append(schedule, `interval_type = "daily"`, tags)...) +
			block("volume_snapshot", "data", ofDisk, `name = "before"`, tags) +
			block("instance_snapshot", "two", on("two"), `name = "before"`, `description = "first"`, `snapshot_memory = true`, tags) +
			block("instance_snapshot", "unnamed", on("two"))
	}
	holds := func(tag, schedule string) resource.TestCheckFunc {
		return acctest.Then(func() {
			p := acctest.One[cloudstack.SnapshotPolicy](cloud, listPolicies, "volumeid", cloud.ID("cloudstack_disk.data"))
			v := held[cloudstack.Snapshot](cloud, "listSnapshots", "id", cloud.ID(ofVolume))
			m := held[cloudstack.VMSnapshot](cloud, "listVMSnapshot", "vmsnapshotid", cloud.ID(ofMachine))
			acctest.Equal(cloud, "policy", fmt.Sprint(p.Id, " ", p.Maxsnaps, " ", p.Schedule, " ", p.Timezone), cloud.ID(nightly)+" "+schedule)
			acctest.Equal(cloud, "snapshots", []string{v.Name, v.State, m.Displayname, m.Description, m.Type}, []string{"before", "BackedUp", "before", "first", "DiskAndMemory"})
			for _, tags := range [][]cloudstack.Tags{p.Tags, v.Tags, m.Tags} {
				acctest.Equal(cloud, "tags", api.TagMap(tags), map[string]string{"a": tag})
			}
		})
	}
	edited := config(`tags = { a = "2" }`, `max_snaps = 3`, `schedule = "15:04"`, `timezone = "Europe/Berlin"`)
	holdsEdits := holds("2", "3 15:04 Europe/Berlin")
	cloud.Test(
		resource.TestStep{Config: config(`tags = { a = "1" }`, twiceAtTwoUTC), Check: holds("1", "2 00:02 UTC")},
		resource.TestStep{Config: edited, ConfigPlanChecks: acctest.InPlace(nightly, ofVolume, ofMachine), Check: holdsEdits},
		acctest.ImportedByIdentity(nightly),
		acctest.Imported(ofVolume),
		acctest.Imported(ofMachine),
		resource.TestStep{
			PreConfig: func() {
				cloud.Do("createSnapshotPolicy", "volumeid", cloud.ID("cloudstack_disk.data"), "intervaltype", "DAILY", "maxsnaps", "1", "schedule", "0:0", "timezone", "UTC")
				cloud.Do("deleteTags", "resourceids", cloud.ID(ofVolume), "resourcetype", "Snapshot")
				cloud.Do("deleteTags", "resourceids", cloud.ID(ofMachine), "resourcetype", "VMSnapshot")
			},
			Config: edited, ConfigPlanChecks: acctest.InPlace(nightly, ofVolume, ofMachine), Check: holdsEdits,
		},
		resource.TestStep{
			PreConfig: func() {
				cloud.Do("deleteSnapshotPolicies", "id", cloud.ID(nightly))
				cloud.Do("deleteSnapshot", "id", cloud.ID(ofVolume))
				cloud.Do("deleteVMSnapshot", "vmsnapshotid", cloud.ID(ofMachine))
			},
			Config: edited, ConfigPlanChecks: mendsAndRemakes(nil, nightly, ofVolume, ofMachine), Check: holdsEdits,
		},
	)
}

func TestPolicyTakesZonesAndAnIDAndOverwritesNoOther(t *testing.T) {
	cloud := acctest.Simulated(t, simulator.Options{})
	own := cloud.IDOf("listZones", acctest.Zone)
	var other string
	for _, zone := range acctest.List[api.Named](cloud, "listZones") {
		if zone.ID != own {
			other = zone.ID
		}
	}
	config := func(zones string) string {
		return machines("", "one") + disk("data", small, attachedTo("one")) + policy("nightly", daily, twiceAtTwoUTC, `custom_id = "`+unusedUUID+`"`, zones)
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
	cloud := acctest.Simulated(t, simulator.Options{})
	cloud.Inject(simulator.Fault{Match: simulator.Command("createSnapshot"), Times: 1, JobCode: 530, JobText: "the store is full"})
	w := cloud.Workspace().Configure(machines("", "one") + disk("data", small, attachedTo("one")) + block("volume_snapshot", "data", ofDisk))
	w.Fails("apply", "the store is full")
	acctest.Equal(cloud, "status", w.Object(ofVolume).Status, "tainted")
	cloud.Inject(simulator.Fault{Match: simulator.Command("createSnapshot"), Times: 1, AfterActing: true, Drop: true})
	w.Apply()
	acctest.Equal(cloud, "the one snapshot", acctest.One[cloudstack.Snapshot](cloud, "listSnapshots").Id, w.Object(ofVolume).Text("id"))
}
