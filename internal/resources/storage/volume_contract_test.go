package storage_test

import (
	"fmt"
	"maps"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/storage"
)

// names returns a volume's first name, and its second, which differs only if the caller's role can rename a volume.
func names(s *contract.Site) (name, renamed string) {
	if s.RootAdmin() {
		return s.Name("data"), s.Name("renamed")
	}
	return s.Name("data"), s.Name("data")
}

func driftLabels(s *contract.Site, v cloudstack.Volume) {
	s.Do("deleteTags", "resourceids", v.Id, "resourcetype", "Volume")
	if s.RootAdmin() {
		s.Do("updateVolume", "id", v.Id, "name", s.Name("drifted"))
	}
}

func TestDiskContract(t *testing.T) {
	contract.Run(t, "cloudstack_disk", func(s *contract.Site) contract.Spec[cloudstack.Volume] {
		network := s.Network(1)
		name, renamed := names(s)
		one, two := s.Instance(network), s.Instance(network)
		// XenServer grows no disk of a running instance.
		s.StopOn(simulator.XenServer, one, two)
		small, medium := s.DiskGiB(s.SmallDisk), s.DiskGiB(s.MediumDisk)
		grown, larger, grownAgain := fmt.Sprint(small+1), s.MediumDisk, fmt.Sprint(medium+10)
		if !resizesUsedVolumes(s) {
			larger, grownAgain = s.SmallDisk, grown
		}
		return contract.Spec[cloudstack.Volume]{
			Find: contract.Named[cloudstack.Volume](s, "listVolumes"),
			Facts: func(v cloudstack.Volume) []string {
				return []string{v.Name, v.Diskofferingname, fmt.Sprint(storage.GiB(&v)), v.Virtualmachineid, fmt.Sprint(v.Deviceid), contract.Tags(v.Tags)}
			},
			Config: contract.Args("zone", s.Zone, "attach", "true"),
			Create: contract.Stage{
				Config: contract.Args("name", name, "disk_offering", s.SmallDisk, "size", grown, "virtual_machine_id", one) + `tags = { a = "1", b = "1" }`,
				Facts:  []string{name, s.SmallDisk, grown, one, "1", "a=1 b=1"},
			},
			Edit: contract.Stage{
				Config: contract.Args("name", renamed, "disk_offering", larger, "size", grownAgain, "virtual_machine_id", two, "device_id", "4") + `tags = { a = "2" }`,
				Facts:  []string{renamed, larger, grownAgain, two, "4", "a=2"},
			},
			Legacy: contract.Stage{
				Config: contract.Args("name", name, "disk_offering", s.SmallDisk, "virtual_machine_id", one),
				Facts:  []string{name, s.SmallDisk, fmt.Sprint(small), one, "1", ""},
			},
			Drift: func(v cloudstack.Volume) {
				s.Do("detachVolume", "id", v.Id)
				driftLabels(s, v)
			},
			Delete: func(v cloudstack.Volume) {
				if v.Virtualmachineid != "" {
					s.Do("detachVolume", "id", v.Id)
				}
				s.Do("deleteVolume", "id", v.Id)
			},
			Samples: diskSamples(s, one, two),
		}
	}, contract.OnEachHypervisor())
}

func TestVolumeContract(t *testing.T) {
	contract.Run(t, "cloudstack_volume", func(s *contract.Site) contract.Spec[cloudstack.Volume] {
		name, renamed := names(s)
		return contract.Spec[cloudstack.Volume]{
			Find: contract.Named[cloudstack.Volume](s, "listVolumes"),
			Facts: func(v cloudstack.Volume) []string {
				return []string{v.Name, v.Diskofferingname, fmt.Sprint(storage.GiB(&v)), contract.Tags(v.Tags)}
			},
			Config: s.InProject() + contract.Args("zone_id", s.ZoneID()),
			Create: contract.Stage{
				Config: contract.Args("name", name, "disk_offering_id", s.IDOf("listDiskOfferings", s.SmallDisk)),
				Facts:  []string{name, s.SmallDisk, fmt.Sprint(s.DiskGiB(s.SmallDisk)), ""},
			},
			Edit: contract.Stage{
				Config: contract.Args("name", renamed, "disk_offering_id", s.IDOf("listDiskOfferings", s.MediumDisk)) + `tags = { a = "1" }`,
				Facts:  []string{renamed, s.MediumDisk, fmt.Sprint(s.DiskGiB(s.MediumDisk)), "a=1"},
			},
			Drift:   func(v cloudstack.Volume) { driftLabels(s, v) },
			Delete:  func(v cloudstack.Volume) { s.Do("deleteVolume", "id", v.Id) },
			Samples: volumeSamples(s),
		}
	}, contract.Without(contract.TakeOverInProject, "in 0.6.0 the type has no project"), contract.OnEachHypervisor())
}

func TestAttachVolumeContract(t *testing.T) {
	contract.Run(t, "cloudstack_attach_volume", func(s *contract.Site) contract.Spec[cloudstack.Volume] {
		volumeID, network := s.Volume(), s.Network(1)
		one, two := s.Instance(network), s.Instance(network)
		detach := func(cloudstack.Volume) { s.Do("detachVolume", "id", volumeID) }
		return contract.Spec[cloudstack.Volume]{
			Find: func() map[string]cloudstack.Volume {
				found := contract.Children[cloudstack.Volume](s, "listVolumes", s.Scoped("id", volumeID)...)()
				maps.DeleteFunc(found, func(_ string, v cloudstack.Volume) bool { return v.Virtualmachineid == "" })
				return found
			},
			Facts:  func(v cloudstack.Volume) []string { return []string{v.Virtualmachineid, fmt.Sprint(v.Deviceid)} },
			Config: contract.Args("volume_id", volumeID),
			Create: contract.Stage{Config: contract.Args("virtual_machine_id", one), Facts: []string{one, "1"}},
			Edit:   contract.Stage{Config: contract.Args("virtual_machine_id", two, "device_id", "5"), Plans: contract.Replace, Facts: []string{two, "5"}},
			Drift: func(v cloudstack.Volume) {
				detach(v)
				s.Do("attachVolume", "id", volumeID, "virtualmachineid", one)
			},
			Mend:    contract.Replace,
			Delete:  detach,
			Samples: attachmentSamples(s, volumeID, one, two),
		}
	}, contract.Without(contract.TakeOverInProject, "0.6.0 does not find a project's volume"),
		contract.Without(contract.SecondWriter, "attaching this volume to this instance is the same attachment, whoever asks"), contract.OnEachHypervisor())
}
