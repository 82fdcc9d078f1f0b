package storage_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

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

func TestVolumeAndAttachmentLifeCycle(t *testing.T) {
	cloud := acctest.New(t)
	const data, twin, link = "cloudstack_volume.data", "cloudstack_volume.twin", "cloudstack_attach_volume.data"
	// The twin has the same name, and the disk is edited while its attachment moves.
	base := machines("", "one", "two") + volume(cloud, "twin", "Small", `name = "data"`)
	edited := base + volume(cloud, "data", "Medium", `name = "renamed"`, `tags = { a = "1" }`) + attachment("data", data, on("two"), `device_id = 5`) +
		disk("other", small, `tags = { a = "1" }`) + attachment("other", "cloudstack_disk.other", on("one"))
	holdsEdits := acctest.Then(func() {
		tags := map[string]string{"a": "1"}
		holdsVolume(cloud, data, volumeFacts{Name: "renamed", Offering: "Medium", GiB: 20, Machine: "two", Device: 5, Tags: tags})
		holdsVolume(cloud, twin, volumeFacts{Name: "data", Offering: "Small", GiB: 5})
		acctest.Equal(cloud, "the disk's instance", factsOf(cloud, cloud.ID("cloudstack_disk.other")).Machine, "one")
	})
	cloud.Test(
		resource.TestStep{
			Config: base + volume(cloud, "data", "Small", `name = "data"`) + attachment("data", data, on("one")) +
				disk("other", small) + attachment("other", "cloudstack_disk.other", on("two")),
			Check: acctest.Then(func() {
				holdsVolume(cloud, data, volumeFacts{Name: "data", Offering: "Small", GiB: 5, Machine: "one", Device: 1})
			}),
		},
		resource.TestStep{Config: edited, ConfigPlanChecks: acctest.InPlace(data, "cloudstack_disk.other"), Check: holdsEdits},
		acctest.Imported(data),
		acctest.Imported(link),
		resource.TestStep{
			PreConfig: func() {
				cloud.Do("detachVolume", "id", cloud.ID(data))
				cloud.Do("updateVolume", "id", cloud.ID(data), "name", "drifted")
				cloud.Do("deleteVolume", "id", cloud.ID(twin))
				cloud.Do("detachVolume", "id", cloud.ID("cloudstack_disk.other"))
				cloud.Do("attachVolume", "id", cloud.ID("cloudstack_disk.other"), "virtualmachineid", cloud.ID("cloudstack_instance.two"))
			},
			Config: edited, Check: holdsEdits, ConfigPlanChecks: mendsAndRemakes([]string{data}, twin, link),
		},
	)
}

func TestStorageTakeOverFromRelease(t *testing.T) {
	cloud := acctest.New(t)
	ownZone := fmt.Sprintf("zone_ids = [%q]", cloud.IDOf("listZones", acctest.Zone))
	config := machines("", "one") + disk("data", small, attachedTo("one"), `device_id = 4`, `tags = { a = "1" }`) +
		disk("idle", `disk_offering = "Custom"`, `size = 3`, on("one"), inProject) + disk("loose", small, `attach = false`, `project = ""`) +
		volume(cloud, "plain", "Small", `name = "plain"`) + attachment("plain", "cloudstack_volume.plain", on("one")) +
		policy("daily", daily, `max_snaps = 2`, `schedule = "02:30"`, utc, ownZone, `custom_id = "nightly"`, `tags = { a = "1" }`) +
		policy("hourly", `interval_type = "HOURLY"`, `max_snaps = 2`, `schedule = "0"`, utc, `depends_on = [cloudstack_snapshot_policy.daily]`)
	w := cloud.Workspace().Configure(config)
	w.Legacy().Apply()
	w.PlansEmpty()
	w.Destroy()
}

func TestStorageInAProjectIsImportedByBareID(t *testing.T) {
	cloud := acctest.Simulated(t, simulator.Options{}).As(simulator.User)
	w := cloud.Workspace().Configure(`provider "cloudstack" {` + "\n" + inZone + "\n" + `default_tags { tags = { team = "a" } }` + "\n}\n" +
		machines(inProject, "one", "two") + disk("data", small, attachedTo("one")) +
		block("volume", "plain", `name = "plain"`, inProject, fmt.Sprintf("disk_offering_id = %q", cloud.IDOf("listDiskOfferings", "Small"))) +
		attachment("plain", "cloudstack_volume.plain", on("one")) + policy("daily", daily, `max_snaps = 2`, `schedule = "30:02"`, utc) +
		block("volume_snapshot", "data", ofDisk) + block("instance_snapshot", "two", on("two")))
	w.Apply()
	w.PlansEmpty()
	tagged := []string{"cloudstack_disk.data", "cloudstack_volume.plain", "cloudstack_snapshot_policy.daily", "cloudstack_volume_snapshot.data", "cloudstack_instance_snapshot.two"}
	for _, address := range tagged {
		tag := acctest.One[struct{ Value string }](cloud, "listTags", "resourceid", w.Object(address).Text("id"), "key", "team", "projectid", "-1")
		acctest.Equal(cloud, address, []string{tag.Value, w.Object(address).Text("project")}, []string{"a", acctest.Project})
	}
	adopts(cloud, w, append(tagged, "cloudstack_attach_volume.plain")...)
	w.Destroy()
}

func TestAttachmentThatOutlastsItsTimeoutIsKeptInState(t *testing.T) {
	cloud := acctest.Simulated(t, simulator.Options{})
	base := machines("", "one") + disk("data", small)
	w := cloud.Workspace().Configure(base)
	w.Apply()
	cloud.SetJobTimes(0, time.Hour)
	w.Configure(base+attachment("data", "cloudstack_disk.data", on("one"), `timeouts { create = "3s" }`)).Fails("apply", "timed out")
	acctest.Equal(cloud, "status", w.Object("cloudstack_attach_volume.data").Status, "tainted")
	cloud.SetJobTimes(0, 0)
	cloud.FinishJobs()
	w.Configure(base).Apply()
	acctest.Equal(cloud, "instance", factsOf(cloud, w.Object("cloudstack_disk.data").Text("id")).Machine, "")
}
