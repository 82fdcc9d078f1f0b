package storage_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
)

// addKVMCluster lets the zone take QCOW2 images, since no format is that of the hypervisor Simulator. The cluster has no hosts.
func addKVMCluster(s *contract.Site) {
	s.ParentByRoot("addCluster", "deleteCluster", "zoneid", s.ZoneID(), "podid", s.FirstPodID(), "clustername", s.ParentName(),
		"clustertype", "CloudManaged", "hypervisor", "KVM")
}

func imageURL(s *contract.Site, word string) string { return s.TemplateURL + "/" + word + ".qcow2" }

func TestADiskFromAnImageIsAwaitedAttachedAndThenGrown(t *testing.T) {
	acctest.SimulatorOnly(t, "it takes KVM, and sets how long the download takes")
	cloud, w, vm, _ := running(t, simulator.Options{Hypervisor: simulator.KVM})
	from := func(file string, arguments ...string) *acctest.Workspace {
		return w.Configure(disk("a", append(arguments, inProject, is("url", "http://images.example.com/"+file))...))
	}
	const qcow2 = `format = "qcow2"`
	attached := "attach = true\n" + is("virtual_machine_id", vm)
	from("data.qcow2").Fails("plan", "`url` needs `format`")
	from("data.vhd", qcow2).Fails("plan", "to end in .qcow2 or .img")
	from("data.qcow2", qcow2, small).Fails("plan", "needs a custom offering")
	from("data.qcow2", qcow2, "size = 20").Fails("plan", "only once it has been attached")

	cloud.SetJobTimes(time.Second, 0)
	from("missing.qcow2", qcow2).Fails("apply", "the download failed")
	from("data.qcow2", qcow2, attached, "size = 1", "shrink_ok = true").Fails("apply", "the image needs at least")
	acctest.Equal(cloud, "disks in state", len(w.Objects("cloudstack_disk.a")), 0)

	cloud.ResetCalls()
	from("data.qcow2.gz", qcow2, attached, "size = 20", `checksum = "{MD5}0123"`).Apply()
	acctest.Equal(cloud, "commands", cloud.Changes(), []string{"uploadVolume", "attachVolume", "resizeVolume"})
	acctest.Equal(cloud, "the disk", factsOf(cloud, w.Object("cloudstack_disk.a").Text("id")),
		volumeFacts{Name: "a", Offering: "Custom", GiB: 20, Instance: "web", Device: 1})
	w.PlansEmpty()
	cloud.Says(from("other.qcow2", qcow2, attached, "size = 20").Run("plan"), `Volume "a" will be erased`)
}

// The server's own Simulator takes any image, and has it at once.
func TestADiskIsMadeFromAnImage(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	zoneID := cloud.IDOf("listZones", acctest.Zone)
	cluster := cloud.Make("addCluster", "zoneid", zoneID, "podid", acctest.List[api.Named](cloud, "listPods", "zoneid", zoneID)[0].ID,
		"clustername", "for-images", "clustertype", "CloudManaged", "hypervisor", "KVM")
	defer cloud.Do("deleteCluster", "id", cluster)
	w.Configure(disk("a", `url = "http://images.example.com/data.qcow2"`, `format = "QCOW2"`)).Apply()
	acctest.Equal(cloud, "state", w.Object("cloudstack_disk.a").Text("state"), "Uploaded")
	w.PlansEmpty()
	w.Destroy()
}

func TestASnapshotNamesItsOwnZone(t *testing.T) {
	cloud, w, _, root := running(t, simulator.Options{})
	cloud.Needs("4.19")
	w.Configure(block("volume_snapshot", "a", is("volume_id", root), `zones = ["`+acctest.Zone+`"]`)).Apply()
	w.PlansEmpty()
	cloud.ResetCalls()
	w.Configure(block("volume_snapshot", "a", is("volume_id", root))).Apply()
	acctest.Equal(cloud, "commands", cloud.Changes(), nil)
	w.Destroy()
}

func TestAVolumeTakesIOPSAndAPool(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{Version: "4.22.1.0"})
	pool := acctest.List[api.Named](cloud, "listStoragePools", "zoneid", cloud.IDOf("listZones", acctest.Zone))[0].ID
	const limits = "min_iops = 100\nmax_iops = 500"
	custom := is("disk_offering", simulator.CustomIOPSDisk) + "\nsize = 6"
	w.Configure(disk("a", small, limits)).Fails("plan", "has no custom IOPS")
	w.Configure(disk("a", custom, "min_iops = 500\nmax_iops = 100")).Fails("validate", "max_iops")

	iops := func(label string) string {
		v := held[cloudstack.Volume](cloud, "listVolumes", "id", w.Object("cloudstack_disk."+label).Text("id"))
		return fmt.Sprint(v.Miniops, v.Maxiops)
	}
	pinned := disk("b", small, is("storage_id", pool))
	w.Configure(disk("a", custom, limits) + pinned).Apply()
	acctest.Equal(cloud, "IOPS", iops("a"), "100 500")
	state := w.Object("cloudstack_disk.b")
	v := held[cloudstack.Volume](cloud, "listVolumes", "id", state.Text("id"))
	acctest.Equal(cloud, "the pool", []string{v.Storageid, state.Text("state"), state.Text("path")}, []string{pool, "Ready", v.Path})

	w.Configure(disk("a", custom, limits, is("storage_id", pool))+pinned).Fails("plan", "only for a new volume")
	w.Configure(disk("a", custom, "min_iops = 200\nmax_iops = 600", "auto_migrate = true") + pinned).Apply()
	acctest.Equal(cloud, "edited IOPS", iops("a"), "200 600")
	w.Configure(disk("a", custom) + pinned).Apply()
	acctest.Equal(cloud, "removed IOPS", iops("a"), "0 0")
	w.PlansEmpty()

	cloud.ResetCalls()
	w.Configure(disk("a", strings.Replace(custom, "6", "7", 1), "auto_migrate = true") + pinned).Apply()
	acctest.Equal(cloud, "automigrate", sent(cloud, "resizeVolume", "automigrate"), "true")
	w.Destroy()
}

// sent returns a parameter of the latest call of a command.
func sent(cloud *acctest.Cloud, command, param string) (value string) {
	for _, call := range cloud.Calls() {
		if call.Command == command {
			value = call.Params.Get(param)
		}
	}
	return value
}

func TestASnapshotIsCopiedToZonesAndKeepsItsLastCopy(t *testing.T) {
	acctest.SimulatorOnly(t, "a real server's Simulator copies no snapshot")
	cloud, w, vm, root := running(t, simulator.Options{})
	snapshot := func(arguments ...string) *acctest.Workspace {
		return w.Configure(block("volume_snapshot", "a", append(arguments, is("volume_id", root))...))
	}
	in := func(zones ...string) string { return `zones = ["` + strings.Join(zones, `", "`) + `"]` }
	copies := func() (zones []string) {
		for _, row := range acctest.List[cloudstack.Snapshot](cloud, "listSnapshots", "projectid", api.AnyProject, "showunique", "false") {
			zones = append(zones, row.Zonename)
		}
		return zones
	}
	snapshot("quiesce = true").Fails("plan", "cannot quiesce")
	snapshot(in(simulator.BasicZone)).Apply()
	acctest.Equal(cloud, "copies", copies(), []string{acctest.Zone, simulator.BasicZone})
	id := w.Object("cloudstack_volume_snapshot.a").Text("id")
	snapshot(in("Basc")).Fails("plan", `no zone is named "Basc"`)

	cloud.Do("deleteSnapshot", "id", id, "zoneid", cloud.IDOf("listZones", acctest.Zone))
	snapshot().Fails("apply", "would delete its last copy")
	snapshot(in(acctest.Zone, simulator.SecurityGroupZone)).Applies("0 added, 1 changed, 0 destroyed")
	acctest.Equal(cloud, "moved copies", slices.Sorted(slices.Values(copies())), slices.Sorted(slices.Values([]string{acctest.Zone, simulator.SecurityGroupZone})))
	w.PlansEmpty()
	snapshot().Apply()
	acctest.Equal(cloud, "copies after the removal", copies(), []string{acctest.Zone})

	w.Configure(block("volume_snapshot", "b", is("volume_id", root), "async_backup = true") +
		block("instance_snapshot", "c", is("virtual_machine_id", vm), "quiesce = true")).Apply()
	acctest.Equal(cloud, "options", []string{sent(cloud, "createSnapshot", "asyncbackup"), sent(cloud, "createVMSnapshot", "quiescevm")}, []string{"true", "true"})
}

func TestUploadsAndCopiesAnswerLikeTheServer(t *testing.T) {
	contract.Compare(t, "uploads_and_copies", func(s *contract.Script) {
		used := s.UsedVolume()
		s.Send("resizeVolume", "id", used, "miniops", "100", "maxiops", "500")
		if s.AtLeast("4.19") {
			compareCopies(s, used)
		}
		upload := func(more ...string) contract.Reply {
			return s.Send("uploadVolume", append(more, "name", s.Name("image"), "zoneid", s.ZoneID(), "format", "QCOW2", "url", imageURL(s.Site, "data"))...)
		}
		upload()
		addKVMCluster(s.Site)
		upload("diskofferingid", s.IDOf("listDiskOfferings", s.SmallDisk))
		id := upload().IDOrNone()
		s.Send("listVolumes", "id", id)
		s.Send("resizeVolume", "id", id, "size", "20")
		s.Send("deleteVolume", "id", id)
	}, contract.ForRootAdmins())
}

// compareCopies shows only refusals, since a real server's Simulator copies no snapshot.
func compareCopies(s *contract.Script, volumeID string) {
	snapshot, other := s.Parent("createSnapshot", "deleteSnapshot", "volumeid", volumeID), s.IDOf("listZones", simulator.BasicZone)
	s.Send("copySnapshot", "id", snapshot, "destzoneid", s.ZoneID())
	s.Send("copySnapshot", "id", snapshot, "sourcezoneid", other, "destzoneid", s.ZoneID())
	s.Send("deleteSnapshot", "id", snapshot, "zoneid", other)
}
