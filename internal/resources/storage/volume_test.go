package storage_test

import (
	"fmt"
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

func volume(cloud *acctest.Cloud, label, offering string, arguments ...string) string {
	return block("volume", label, append(arguments,
		fmt.Sprintf("disk_offering_id = %q\nzone_id = %q", cloud.IDOf("listDiskOfferings", offering), cloud.IDOf("listZones", acctest.Zone)))...)
}

func attachment(label, volume string, arguments ...string) string {
	return block("attach_volume", label, append(arguments, "volume_id = "+volume+".id")...)
}

// The twin has the same name, and each volume is edited while its attachment moves.
func TestVolumeLifeCycleBesideItsAttachment(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{})
	const data, twin, other = "cloudstack_volume.data", "cloudstack_volume.twin", "cloudstack_disk.other"
	base := instances("", "one", "two") + volume(cloud, "twin", "Small", `name = "data"`)
	w := cloud.Workspace().Configure(base + volume(cloud, "data", "Small", `name = "data"`) + attachment("data", data, on("one")) +
		disk("other", small) + attachment("other", other, on("two")))
	defer w.Destroy()
	id := func(address string) string { return w.Object(address).Text("id") }
	w.Apply()
	acctest.Equal(cloud, data, factsOf(cloud, id(data)), volumeFacts{Name: "data", Offering: "Small", GiB: 5, Instance: "one", Device: 1})
	w.PlansEmpty()

	offering, size := "Medium", int64(20)
	if !resizesUsedVolumes(cloud) {
		offering, size = "Small", 5
	}
	w.Configure(base + volume(cloud, "data", offering, `name = "renamed"`, `tags = { a = "1" }`) + attachment("data", data, on("two"), `device_id = 5`) +
		disk("other", small, `tags = { a = "1" }`) + attachment("other", other, on("one")))
	applies := func(summary string) {
		t.Helper()
		w.Applies(summary)
		acctest.Equal(cloud, data, factsOf(cloud, id(data)),
			volumeFacts{Name: "renamed", Offering: offering, GiB: size, Instance: "two", Device: 5, Tags: map[string]string{"a": "1"}})
		acctest.Equal(cloud, twin, factsOf(cloud, id(twin)), volumeFacts{Name: "data", Offering: "Small", GiB: 5})
		acctest.Equal(cloud, "the disk's instance", factsOf(cloud, id(other)).Instance, "one")
		w.PlansEmpty()
	}
	applies("2 added, 2 changed, 2 destroyed")

	cloud.Do("detachVolume", "id", id(data))
	cloud.Do("updateVolume", "id", id(data), "name", "drifted")
	cloud.Do("deleteVolume", "id", id(twin))
	cloud.Do("detachVolume", "id", id(other))
	cloud.Do("attachVolume", "id", id(other), "virtualmachineid", id("cloudstack_instance.two"))
	applies("3 added, 1 changed, 1 destroyed")
}

func TestStorageTakeOverFromRelease(t *testing.T) {
	cloud := acctest.Alone(t, simulator.Options{})
	ownZone := fmt.Sprintf("zone_ids = [%q]", cloud.IDOf("listZones", acctest.Zone))
	if !cloud.AtLeast("4.19") {
		ownZone = ""
	}
	config := instances("", "one") + disk("data", small, attachedTo("one"), `device_id = 4`, `tags = { a = "1" }`) +
		disk("idle", `disk_offering = "Custom"`, `size = 3`, on("one"), inProject) + disk("loose", small, `attach = false`, `project = ""`) +
		volume(cloud, "plain", "Small", `name = "plain"`) + attachment("plain", "cloudstack_volume.plain", on("one")) +
		policy("daily", daily, `max_snaps = 2`, `schedule = "02:30"`, utc, ownZone, `custom_id = "nightly"`, `tags = { a = "1" }`)
	// From 4.22, 0.6.0 mistakes a second policy for the first, which has a test of its own.
	if !cloud.AtLeast("4.22") {
		config += policy("hourly", `interval_type = "HOURLY"`, `max_snaps = 2`, `schedule = "0"`, utc, `depends_on = [cloudstack_snapshot_policy.daily]`)
	}
	w := cloud.Workspace().Configure(config)
	w.Legacy().Apply()
	w.PlansEmpty()
	w.Destroy()
}

func TestStorageInAProjectIsImportedByBareID(t *testing.T) {
	cloud := acctest.Alone(t, simulator.Options{Settings: simulator.On(simulator.UsersMayExpunge)}).As(simulator.User)
	w := cloud.Workspace().Configure(`provider "cloudstack" {` + "\n" + inZone + "\n" + `default_tags { tags = { team = "a" } }` + "\n}\n" +
		instances(inProject, "one", "two") + disk("data", small, attachedTo("one")) +
		block("volume", "plain", `name = "plain"`, inProject, fmt.Sprintf("disk_offering_id = %q", cloud.IDOf("listDiskOfferings", "Small"))) +
		attachment("plain", "cloudstack_volume.plain", on("one")) + policy("daily", daily, `max_snaps = 2`, `schedule = "30:02"`, utc) +
		block("volume_snapshot", "data", ofDisk) + block("instance_snapshot", "two", on("two")))
	w.Apply()
	w.PlansEmpty()
	tagged := []string{
		"cloudstack_disk.data", "cloudstack_volume.plain", "cloudstack_snapshot_policy.daily", "cloudstack_volume_snapshot.data", "cloudstack_instance_snapshot.two",
	}
	for _, address := range tagged {
		tag := acctest.One[struct{ Value string }](cloud, "listTags", "resourceid", w.Object(address).Text("id"), "key", "team", "projectid", "-1")
		acctest.Equal(cloud, address, []string{tag.Value, w.Object(address).Text("project")}, []string{"a", acctest.Project})
	}
	adopts(cloud, w, append(tagged, "cloudstack_attach_volume.plain")...)
	w.Destroy()
}

func TestAttachmentThatOutlastsItsTimeoutIsKeptInState(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{})
	base := instances("", "one") + disk("data", small)
	w := cloud.Workspace().Configure(base)
	w.Apply()
	w.TimesOut(acctest.Occurrence{Command: "attachVolume", N: 1}, func(timeouts string) string {
		return base + attachment("data", "cloudstack_disk.data", on("one"), timeouts)
	})
	acctest.Equal(cloud, "status", w.Object("cloudstack_attach_volume.data").Status, "tainted")
	cloud.FinishJobs()
	w.Configure(base).Apply()
	acctest.Equal(cloud, "instance", factsOf(cloud, w.Object("cloudstack_disk.data").Text("id")).Instance, "")
}
