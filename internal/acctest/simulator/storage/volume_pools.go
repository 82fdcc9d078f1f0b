package storage

import (
	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/infrastructure"
	"terraform-provider-cloudstack/internal/acctest/simulator/instance"
)

func poolOf(c *cloud.Cloud, v *instance.Volume) *infrastructure.Pool {
	if onlyOnImageStore(v) {
		return nil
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
		v.State, v.ChosenPool = instance.VolumeReady, pool
	}
	return nil
}
