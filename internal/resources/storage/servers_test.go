package storage_test

import (
	"fmt"
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
)

// running returns a workspace, and the IDs of a running instance in the project and of its root volume.
func running(t *testing.T, options simulator.Options) (cloud *acctest.Cloud, w *acctest.Workspace, vm, root string) {
	cloud = acctest.Alone(t, options).As(simulator.User)
	cloud.ServeInProcess()
	owner := cloud.InProject()
	vm = owner.Instance("web", owner.Network("lan", "10.1.1.1", "255.255.255.0"))
	return cloud, cloud.Workspace(), vm, acctest.One[api.Named](cloud, "listVolumes", owner.Scope...).ID
}

func is(argument, id string) string { return fmt.Sprintf("%s = %q", argument, id) }

func TestAVolumeSnapshotKeepsSeveralTags(t *testing.T) {
	for _, version := range []string{"4.18.0.0", "4.19.0.0", "4.22.1.0"} {
		t.Run(version, func(t *testing.T) {
			_, w, _, root := running(t, simulator.Options{Version: version})
			w.Configure(block("volume_snapshot", "a", is("volume_id", root), `tags = { a = "1", b = "2" }`)).Apply()
			w.PlansEmpty()
		})
	}
}

func TestAPolicyInAProjectIsFoundWhereListsAreScoped(t *testing.T) {
	cloud, w, _, root := running(t, simulator.Options{Version: "4.22.0.0"})
	policy := func(kept string) string {
		return block("snapshot_policy", "a", is("volume_id", root), `interval_type = "DAILY"`, `schedule = "00:02"`, `timezone = "UTC"`, "max_snaps = "+kept)
	}
	w.Configure(policy("2")).Apply()
	w.PlansEmpty()
	cloud.Workspace().Configure(policy("3")).Fails("apply", "already has a DAILY policy")
	adopts(cloud, w, "cloudstack_snapshot_policy.a")
	w.Destroy()
	acctest.Equal(cloud, "left", len(acctest.List[api.Named](cloud, "listSnapshotPolicies", "projectid", api.AnyProject)), 0)
}

func TestKVMSnapshotRulesAreExplained(t *testing.T) {
	_, w, vm, _ := running(t, simulator.Options{Version: "4.19.0.0", Hypervisor: simulator.KVM})
	w.Configure(block("instance_snapshot", "a", is("virtual_machine_id", vm))).
		Fails("apply", "Warning: KVM may refuse", "Error ... createVMSnapshot was refused ... `snapshot_memory = true`")
	w.Configure(block("instance_snapshot", "a", is("virtual_machine_id", vm), "snapshot_memory = true")).Apply()
}

func TestXenServersRefusalToResizeIsExplained(t *testing.T) {
	cloud, w, vm, _ := running(t, simulator.Options{Hypervisor: simulator.XenServer})
	both := func(size string, more ...string) string {
		return disk("a", append(more, small, size, "attach = true", is("virtual_machine_id", vm))...) +
			block("volume", "b", `name = "b"`, inProject, size, is("zone_id", cloud.IDOf("listZones", acctest.Zone)),
				is("disk_offering_id", cloud.IDOf("listDiskOfferings", "Small"))) +
			block("attach_volume", "b", "volume_id = cloudstack_volume.b.id", is("virtual_machine_id", vm))
	}
	w.Configure(both("size = 6")).Apply()
	w.Configure(both("size = 8")).Fails("apply", `Warning: XenServer does not resize volume "a"`, `Warning: XenServer does not resize volume "b"`,
		"Error ... cloudstack_disk.a ... Stop instance \"web\" ... `reattach_on_change", "Error ... cloudstack_volume.b ... Stop instance \"web\"")
	w.Configure(both("size = 8", "reattach_on_change = true")).Apply("-target=cloudstack_disk.a")
}
