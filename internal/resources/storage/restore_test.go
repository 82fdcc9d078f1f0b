package storage_test

import (
	"fmt"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
)

func TestADiskIsRestoredFromTheNewestSnapshot(t *testing.T) {
	cloud := acctest.Alone(t, simulator.Options{}).As(simulator.User)
	cloud.ServeInProcess()
	o := cloud.InProject()
	volume := o.CreateInZone("createVolume", "name", "data", "diskofferingid", cloud.IDOf("listDiskOfferings", simulator.CustomDisk), "size", "10")
	cloud.Do("attachVolume", "id", volume, "virtualmachineid", o.Instance("db", o.Network("db", "10.1.1.1", "255.255.255.0")))
	// A snapshot belongs to its volume's owner, so the command takes no project.
	take := func() string { return acctest.Owner{Cloud: cloud}.Create("createSnapshot", "volumeid", volume) }
	w := cloud.Workspace()
	restored := func(more string) *acctest.Workspace {
		return w.Configure(fmt.Sprintf("data \"cloudstack_volume_snapshot\" \"it\" { volume_id = %q }\n", volume) + block("disk", "it", `name = "restored"`, more))
	}
	const fromNewest = "snapshot_id = data.cloudstack_volume_snapshot.it.id\n"
	take()
	newest, size := take(), int64(10)
	// From now on the snapshots report 50 GiB, though they hold 10.
	if resizesUsedVolumes(cloud) {
		cloud.Do("resizeVolume", "id", volume, "size", "50")
		size = 15
	}
	restored(fromNewest+"size = 5").Fails("apply", "the snapshot needs at least 10 GiB")
	acctest.Equal(cloud, "copies left", len(acctest.List[api.Named](cloud, "listVolumes", append(o.Scope, "name", "restored")...)), 0)
	restored(fromNewest + fmt.Sprint("size = ", size)).Apply()
	w.PlansEmpty()
	acctest.Equal(cloud, "size", acctest.One[cloudstack.Volume](cloud, "listVolumes", append(o.Scope, "name", "restored")...).Size>>30, size)
	acctest.Equal(cloud, "snapshot", w.Object("cloudstack_disk.it").Text("snapshot_id"), newest)
	acctest.Equal(cloud, "type", w.Object("data.cloudstack_volume_snapshot.it").Text("type"), "MANUAL")

	take()
	cloud.Says(w.Run("plan"), `Volume "restored" will be erased`)
	restored("").PlansEmpty()
}

func TestARootDisksSnapshotIsRestoredOntoACustomOffering(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{}).As(simulator.User)
	cloud.ServeInProcess()
	o := acctest.Owner{Cloud: cloud}
	o.Instance("db", o.Network("db", "10.1.1.1", "255.255.255.0"), "rootdisksize", "8")
	root := acctest.One[cloudstack.Volume](cloud, "listVolumes")
	from := is("snapshot_id", cloud.Make("createSnapshot", "volumeid", root.Id)) + "\n" + `disk_offering = "Custom"`
	w := cloud.Workspace().Configure(disk("sized", from, "size = 20") + disk("unsized", from))
	w.Apply()
	w.PlansEmpty()
	for name, size := range map[string]int64{"sized": 20, "unsized": (root.Size + 1<<30 - 1) >> 30} {
		acctest.Equal(cloud, name, factsOf(cloud, w.Object("cloudstack_disk."+name).Text("id")), volumeFacts{Name: name, Offering: "Custom", GiB: size})
	}
	w.Configure(disk("small", from, "size = 1")).Fails("apply", "Raise `size`")
}
