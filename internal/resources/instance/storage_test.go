package instance_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/storage"
)

func TestRootDisk(t *testing.T) {
	cloud := resizing(t, simulated(t))
	sized := func(gib int) string { return config(fmt.Sprint("root_disk_size = ", gib)) }
	has := func(gib int64) func() {
		return func() {
			acctest.Equal(cloud, "size", storage.GiB(rootVolume(cloud)), gib)
			acctest.Equal(cloud, "root_volume_id", cloud.Attribute(web, "root_volume_id"), rootVolume(cloud).Id)
		}
	}
	cloud.Test(
		created(sized(10), has(10)),
		edited(cloud, sized(20), 0, has(20)),
		mended(cloud, func() { cloud.Do("restoreVirtualMachine", "virtualmachineid", held(cloud).Id, "rootdisksize", "5") }, sized(20), 0, has(20)),
		resource.TestStep{PreConfig: func() { cloud.Do("resizeVolume", "id", rootVolume(cloud).Id, "size", "30") }, Config: sized(20), PlanOnly: true},
		replaced(sized(8), has(8)),
	)
}

func disk(name string, arguments ...string) string {
	return block("data_disk", append(arguments, "name = "+quoted(name))...)
}

// layout describes each data volume as name:GiB@device, with a device of 0 if it is detached.
func layout(cloud *acctest.Cloud, want ...string) func() {
	return func() {
		var have []string
		for name, volume := range dataVolumes(cloud) {
			have = append(have, fmt.Sprintf("%s:%d@%d", name, storage.GiB(&volume), volume.Deviceid))
		}
		slices.Sort(have)
		acctest.Equal(cloud, "disks", have, want)
	}
}

func TestDataDisksLifeCycle(t *testing.T) {
	cloud := resizing(t, simulated(t))
	zoneID, small := cloud.IDOf("listZones", acctest.Zone), cloud.IDOf("listDiskOfferings", "Small")
	kept := block("data_disk", "volume_id = "+quoted(cloud.Make("createVolume", "name", "kept", "zoneid", zoneID, "diskofferingid", small)))
	foreign := cloud.Make("createVolume", "name", "foreign", "zoneid", zoneID, "diskofferingid", small)
	a, b := disk("a", `disk_offering = "Small"`), disk("b", `disk_offering = "Custom IOPS"`, `size = 7`, `min_iops = 100`, `max_iops = 200`, `device_id = 1`)
	grown := config(kept, disk("b", `disk_offering = "Custom IOPS"`, `size = 9`, `min_iops = 100`, `max_iops = 300`, `device_id = 6`),
		disk("c", `disk_offering = "Medium"`))
	var first map[string]cloudstack.Volume
	cloud.Test(
		created(config(a, b, kept), func() {
			layout(cloud, "a:5@2", "b:7@1", "foreign:5@0", "kept:5@4")()
			changes := cloud.Changes()
			acctest.Equal(cloud, "the first start comes last", changes[len(changes)-1], "startVirtualMachine")
			first = dataVolumes(cloud)
		}),
		mended(cloud, func() { cloud.Do("attachVolume", "id", foreign, "virtualmachineid", held(cloud).Id) }, config(kept, b, a), 0, func() {
			acctest.Equal(cloud, "changes from reordering", cloud.Changes(), nil)
		}),
		edited(cloud, grown, 0, func() {
			layout(cloud, "a:5@0", "b:9@6", "c:20@1", "foreign:5@5", "kept:5@4")()
			acctest.Equal(cloud, "b", []string{dataVolumes(cloud)["b"].Id, fmt.Sprint(dataVolumes(cloud)["b"].Maxiops)}, []string{first["b"].Id, "300"})
		}),
		mended(cloud, func() {
			cloud.Do("detachVolume", "id", first["b"].Id)
			cloud.Do("updateVolume", "id", first["b"].Id, "name", "renamed")
			cloud.Do("detachVolume", "id", dataVolumes(cloud)["c"].Id)
			cloud.Do("deleteVolume", "id", dataVolumes(cloud)["c"].Id)
		}, grown, 0, func() {
			layout(cloud, "a:5@0", "b:9@6", "c:20@1", "foreign:5@5", "kept:5@4")()
			acctest.Equal(cloud, "b's volume", dataVolumes(cloud)["b"].Id, first["b"].Id)
		}),
		acctest.Refused(config(disk("c", `disk_offering = "Medium"`, `size = 10`)), "cannot shrink to 10"),
		edited(cloud, config(disk("c", `disk_offering = "Large"`, `delete_on_termination = false`), disk("d", `disk_offering = "Small"`, `size = 6`)), 0,
			layout(cloud, "a:5@0", "b:9@0", "c:100@1", "d:6@2", "foreign:5@5", "kept:5@0")),
	)
	layout(cloud, "a:5@0", "b:9@0", "c:100@0", "foreign:5@0", "kept:5@0")()
}

func TestUnnamedDisksKeepTheirVolumes(t *testing.T) {
	cloud := resizing(t, simulated(t))
	sized := func(sizes ...int) string {
		var blocks []string
		for _, gib := range sizes {
			blocks = append(blocks, block("data_disk", `disk_offering = "Custom"`, fmt.Sprint("size = ", gib)))
		}
		return config(blocks...)
	}
	var ids []string
	current := func(count int) (now []string) {
		for i := range count {
			now = append(now, cloud.Attribute(web, fmt.Sprintf("data_disk.%d.volume_id", i)))
		}
		acctest.Equal(cloud, "volumes on the server", len(dataVolumes(cloud)), len(slices.Compact(slices.Sorted(slices.Values(slices.Concat(ids, now))))))
		return now
	}
	cloud.Test(
		created(sized(1, 2, 3), func() { ids = current(3) }),
		edited(cloud, sized(2, 3, 4), 0, func() { acctest.Equal(cloud, "after growing", current(3), ids) }),
		edited(cloud, sized(4, 3), 0, func() {
			acctest.Equal(cloud, "after removing", current(2), []string{ids[2], ids[1]})
			acctest.Equal(cloud, "changes", cloud.Changes(), []string{"detachVolume"})
		}),
	)
}

func TestDataDiskFromASnapshot(t *testing.T) {
	cloud := resizing(t, simulated(t))
	w := cloud.Workspace()
	source := disk("source", `disk_offering = "Medium"`)
	w.Configure(config(source)).Apply()
	snapshot := cloud.Make("createSnapshot", "volumeid", dataVolumes(cloud)["source"].Id)
	w.Configure(config(source, disk("copy", "snapshot_id = "+quoted(snapshot), `size = 25`))).Apply()
	w.PlansEmpty()
	layout(cloud, "copy:25@2", "source:20@1")()
	acctest.Equal(cloud, "origins", sent(cloud, "createVolume", "snapshotid"), []string{"", snapshot})
}

func TestVolumeTags(t *testing.T) {
	cloud := simulated(t)
	a, b := disk("a", `disk_offering = "Small"`), disk("b", `disk_offering = "Small"`)
	have := func(volumes int, want map[string]string) func() {
		return func() {
			all := acctest.List[cloudstack.Volume](cloud, "listVolumes")
			acctest.Equal(cloud, "volumes", len(all), volumes)
			for _, volume := range all {
				acctest.Equal(cloud, "tags of "+volume.Name, api.TagMap(volume.Tags), want)
			}
		}
	}
	cloud.Test(
		created(config(a, `volume_tags = { x = "1", y = "1" }`), have(2, map[string]string{"x": "1", "y": "1"})),
		edited(cloud, config(a, b, `volume_tags = { x = "2" }`), 0, have(3, map[string]string{"x": "2"})),
		mended(cloud, func() { cloud.Do("deleteTags", "resourceids", dataVolumes(cloud)["b"].Id, "resourcetype", "Volume") },
			config(a, b, `volume_tags = { x = "2" }`), 0, have(3, map[string]string{"x": "2"})),
		edited(cloud, config(a, b), 0, have(3, nil)),
	)
}

func TestAMachineDestroyedElsewhereLeavesNothingBehind(t *testing.T) {
	cloud := simulated(t)
	owning := config(disk("a", `disk_offering = "Small"`), `associate_public_ip_address = true`)
	intact := func() {
		acctest.Equal(cloud, "volumes", len(acctest.List[cloudstack.Volume](cloud, "listVolumes")), 2)
		acctest.Equal(cloud, "addresses", len(mappedAddresses(cloud)), 1)
	}
	again := replaced(owning, intact)
	again.PreConfig = elsewhere(cloud, "destroyVirtualMachine", "expunge", "true")
	cloud.Test(created(owning, intact), again)
}
