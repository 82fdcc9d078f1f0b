package instance

import (
	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/infrastructure"
)

// placementPart tells the infrastructure which instances its hosts run, and which volumes its pools hold.
func placementPart() cloud.Part {
	return cloud.Part{
		Hooks: []cloud.Hook{
			infrastructure.HostUsers.AnsweredBy(func(c *cloud.Cloud, h *infrastructure.Host) []*cloud.Record {
				return cloud.Each(VMs.Where(c, func(vm *VM) bool { return vm.currentHost() == h }), (*VM).Row)
			}),
			infrastructure.StoredVolumes.AnsweredBy(func(c *cloud.Cloud, p *infrastructure.Pool) []infrastructure.StoredVolume {
				return cloud.Each(Volumes.Where(c, func(v *Volume) bool { return v.Pool(c) == p }), func(v *Volume) infrastructure.StoredVolume {
					return infrastructure.StoredVolume{Deleted: v.State == VolumeDestroyed, Expunge: func() { DeleteVolume(c, v) }}
				})
			}),
		},
		Extensions: []cloud.Extension{{Command: "listVolumes", Params: "displayvolume:bool^@4.4", Filters: map[string]cloud.Filter{
			"displayvolume": cloud.NoneHidden("displayvolume"),
		}}},
	}
}

// Pool is nil for a volume that takes no space. A local one is on the host that its instance last ran on.
func (v *Volume) Pool(c *cloud.Cloud) *infrastructure.Pool {
	var local bool
	var tags string
	switch {
	case v.State == VolumeAllocated:
		return nil
	case v.ChosenPool != nil:
		return v.ChosenPool
	case v.Offering != nil:
		local, tags = v.Offering.Storage()
	case v.VM != nil:
		local, tags = v.VM.Offering.Storage()
	}
	if local && v.VM != nil && v.VM.Host != nil {
		return infrastructure.LocalPoolOf(c, v.VM.Host)
	}
	return infrastructure.PoolTagged(c, v.Zone, tags)
}
