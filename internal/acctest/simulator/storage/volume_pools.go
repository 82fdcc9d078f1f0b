package storage

import (
	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/infrastructure"
	"terraform-provider-cloudstack/internal/acctest/simulator/instance"
)

// placement is the pool that an administrator chose for a volume.
type placement struct {
	cloud.Record
	volume *instance.Volume
	pool   *infrastructure.Pool
}

var placements = cloud.NewTable[*placement](&cloud.Kind{Name: "placement", Noun: "placement"})

func placementPart() cloud.Part {
	return cloud.Part{
		Kinds: []*cloud.Kind{placements.Kind},
		Hooks: []cloud.Hook{instance.DeletingVolume.Then(func(c *cloud.Cloud, v *instance.Volume) {
			placements.Drop(c, func(p *placement) bool { return p.volume == v })
		})},
	}
}

func poolOf(c *cloud.Cloud, v *instance.Volume) *infrastructure.Pool {
	if onlyOnImageStore(v) {
		return nil
	}
	if chosen := placements.First(c, func(p *placement) bool { return p.volume == v }); chosen != nil {
		return chosen.pool
	}
	return v.Pool(c)
}

// place gives a new, empty volume its storage at once, if the request names a pool.
func place(r *cloud.Request, v *instance.Volume) error {
	switch pool := cloud.Arg[*infrastructure.Pool](r, "storageid"); {
	case pool == nil:
	case pool.Zone != v.Zone:
		return cloud.Invalid("Cannot create volume %s in zone %s on storage pool %s in another zone.", v.ID, v.Zone.ID, pool.ID)
	default:
		v.State = instance.VolumeReady
		placements.Insert(r, &placement{volume: v, pool: pool})
	}
	return nil
}
