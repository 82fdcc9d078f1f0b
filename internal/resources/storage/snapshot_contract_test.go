package storage_test

import (
	"fmt"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest/contract"
)

func TestSnapshotPolicyContract(t *testing.T) {
	type policy = cloudstack.SnapshotPolicy
	// From this release, listing a project's policies needs its ID.
	const scoped = "4.22"
	contract.Run(t, "cloudstack_snapshot_policy", func(s *contract.Site) contract.Spec[policy] {
		volumeID := s.UsedVolume()
		ofVolume := []string{"volumeid", volumeID}
		if s.AtLeast(scoped) {
			ofVolume = s.Scoped(ofVolume...)
		}
		return contract.Spec[policy]{
			Find: contract.Children[policy](s, listPolicies, ofVolume...),
			Facts: func(p policy) []string {
				return []string{fmt.Sprint(p.Maxsnaps), p.Schedule, p.Timezone, contract.Tags(p.Tags)}
			},
			Config: contract.Args("volume_id", volumeID, "interval_type", "daily"),
			Create: contract.Stage{Config: twiceAtTwoUTC + "\n" + `tags = { a = "1" }`, Facts: []string{"2", "00:02", "UTC", "a=1"}},
			Edit: contract.Stage{
				Config: contract.Args("max_snaps", "3", "schedule", "15:04", "timezone", "Europe/Berlin") + `tags = { a = "2" }`,
				Facts:  []string{"3", "15:04", "Europe/Berlin", "a=2"},
			},
			Drift: func(policy) {
				s.Do("createSnapshotPolicy", "volumeid", volumeID, "intervaltype", "DAILY", "maxsnaps", "1", "schedule", "0:0", "timezone", "UTC")
			},
			Delete:  func(p policy) { s.Do("deleteSnapshotPolicies", "id", p.Id) },
			Respelt: []string{"interval_type"},
			Samples: snapshotPolicySamples(s, volumeID),
		}
	}, contract.OnEachHypervisor(), contract.LostInProjectsFrom(scoped))
}

func TestVolumeSnapshotContract(t *testing.T) {
	type snapshot = cloudstack.Snapshot
	contract.Run(t, "cloudstack_volume_snapshot", func(s *contract.Site) contract.Spec[snapshot] {
		volumeID, name := s.UsedVolume(), s.Name("before")
		return contract.Spec[snapshot]{
			Find:    contract.Children[snapshot](s, "listSnapshots", s.Scoped("volumeid", volumeID)...),
			Facts:   func(v snapshot) []string { return []string{v.Name, v.State, contract.Tags(v.Tags)} },
			Config:  contract.Args("volume_id", volumeID, "name", name),
			Create:  contract.Stage{Config: `tags = { a = "1" }`, Facts: []string{name, "BackedUp", "a=1"}},
			Edit:    contract.Stage{Config: `tags = { a = "2" }`, Facts: []string{name, "BackedUp", "a=2"}},
			Drift:   func(v snapshot) { s.Do("deleteTags", "resourceids", v.Id, "resourcetype", "Snapshot") },
			Delete:  func(v snapshot) { s.Do("deleteSnapshot", "id", v.Id) },
			Samples: volumeSnapshotSamples(s, volumeID),
		}
	}, contract.OnEachHypervisor())
}

func TestInstanceSnapshotContract(t *testing.T) {
	type snapshot = cloudstack.VMSnapshot
	contract.Run(t, "cloudstack_instance_snapshot", func(s *contract.Site) contract.Spec[snapshot] {
		instance := s.Instance(s.Network(1))
		return contract.Spec[snapshot]{
			Find: contract.Children[snapshot](s, "listVMSnapshot", s.Scoped("virtualmachineid", instance)...),
			Facts: func(v snapshot) []string {
				return []string{v.Displayname, v.Description, v.Type, contract.Tags(v.Tags)}
			},
			Config:  contract.Args("virtual_machine_id", instance, "name", "before", "description", "first", "snapshot_memory", "true"),
			Create:  contract.Stage{Config: `tags = { a = "1" }`, Facts: []string{"before", "first", "DiskAndMemory", "a=1"}},
			Edit:    contract.Stage{Config: `tags = { a = "2" }`, Facts: []string{"before", "first", "DiskAndMemory", "a=2"}},
			Drift:   func(v snapshot) { s.Do("deleteTags", "resourceids", v.Id, "resourcetype", "VMSnapshot") },
			Delete:  func(v snapshot) { s.Do("deleteVMSnapshot", "vmsnapshotid", v.Id) },
			Samples: instanceSnapshotSamples(s, instance),
		}
	}, contract.OnEachHypervisor())
}
