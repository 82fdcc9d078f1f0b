package storage_test

import (
	"fmt"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
)

const (
	daily  = `interval_type = "DAILY"`
	utc    = `timezone = "UTC"`
	ofDisk = "volume_id = cloudstack_disk.data.id"

	ofVolume      = "cloudstack_volume_snapshot.data"
	unusedUUID    = "8a4e7c1c-6d0b-4f6e-9d57-0c1f6a1b2c3d"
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
	cloud := acctest.New(t, simulator.Options{})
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
	cloud := acctest.New(t, simulator.Options{})
	cloud.Inject(simulator.Fault{Match: simulator.Command("createSnapshot"), Times: 1, JobCode: 530, JobText: "the store is full"})
	w := cloud.Workspace().Configure(instances("", "one") + disk("data", small, attachedTo("one")) + block("volume_snapshot", "data", ofDisk))
	w.Fails("apply", "the store is full")
	acctest.Equal(cloud, "status", w.Object(ofVolume).Status, "tainted")
	w.Apply()
	acctest.Equal(cloud, "the one snapshot", acctest.One[cloudstack.Snapshot](cloud, "listSnapshots").Id, w.Object(ofVolume).Text("id"))
}
