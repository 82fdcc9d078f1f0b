package instance_test

import (
	"fmt"
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

const keep = `delete_on_termination = false`

func TestAUserIsToldInThePlanThatADiskCannotBeRenamed(t *testing.T) {
	cloud := stockUser(t, simulator.UsersMayExpunge)
	old, renamed := disk("old", `disk_offering = "Small"`, keep), disk("new", `disk_offering = "Small"`, keep)
	const refusal = "`data_disk[0].name` needs the command updateVolume"
	w := withOtherTemplate(cloud).Configure(config(old))
	w.Apply()
	id, volume := held(cloud).Id, dataVolumes(cloud)["old"].Id
	w.Configure(config(renamed)).Fails("plan", refusal)
	w.Configure(config(renamed, newImage)).Fails("plan", refusal)
	w.Run("taint", web)
	w.Fails("apply", `may not call updateVolume ... Give the block the name "old"`)
	acctest.Equal(cloud, "the volume's instance", dataVolumes(cloud)["old"].Virtualmachineid, id)

	w.Configure(config(old)).Run("destroy", "-auto-approve", "-target="+web)
	w.Configure(config(renamed)).Fails("plan", refusal)
	w.Configure(config(disk("new", "volume_id = "+quoted(volume)))).Fails("plan", refusal)
}

func TestAVolumeFromASnapshotIsTakenBack(t *testing.T) {
	cloud := served(t, simulator.Options{})
	source := disk("source", `disk_offering = "Small"`, keep)
	w := cloud.Workspace().Configure(config(source))
	w.Apply()
	snapshot := func() string { return cloud.Make("createSnapshot", "volumeid", dataVolumes(cloud)["source"].Id) }
	restored := func(id string) string { return config(source, disk("db", "snapshot_id = "+quoted(id), keep)) }
	attached := func() string { return w.Object(web).Text("data_disk.1.volume_id") }
	first := snapshot()
	w.Configure(restored(first)).Apply()
	volume := attached()
	w.Apply("-replace=" + web)
	acctest.Equal(cloud, "after a replacement", attached(), volume)

	// An earlier release did not tag a kept volume with its origin.
	w.Run("destroy", "-auto-approve", "-target="+web)
	cloud.Do("deleteTags", "resourceids", volume, "resourcetype", "Volume", "tags[0].key", "terraform-kept-from")
	w.Apply()
	acctest.Equal(cloud, "without a known origin", attached(), volume)

	w.Run("state", "rm", web)
	w.Configure(restored(first) + importOf(held(cloud).Id)).Apply()
	acctest.Equal(cloud, "after an import", fmt.Sprint(attached(), calls(cloud, "createVolume")), fmt.Sprint(volume, 2))

	w.Configure(restored(snapshot())).Apply("-replace=" + web)
	acctest.Equal(cloud, "another snapshot is restored", attached() != volume, true)
}
