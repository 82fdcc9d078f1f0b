package instance

import (
	"cmp"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/image"
	"terraform-provider-cloudstack/internal/acctest/simulator/infrastructure"
)

// Copy is a snapshot of a volume. Its package imports this one.
type Copy interface {
	cloud.Object
	CopiedVolume() (v *Volume, gib int)
}

// chosenTemplate finds the template of a deployment, which a backup, a volume or a snapshot may bring.
func (d *deployment) chosenTemplate() (*image.Template, error) {
	t := cloud.Arg[*image.Template](d.Request, "templateid")
	if d.saved != nil {
		if t = cmp.Or(t, d.saved.template); t.Removed {
			return nil, cloud.Uncaught("The template of the backup no longer exists; specify a template or an ISO")
		}
		return t, d.vm.checkTemplate(t)
	}
	if len(cloud.Where([]string{"templateid", "volumeid", "snapshotid"}, d.Has)) > 1 {
		return nil, cloud.Uncaught("Only one of a template, a volume and a snapshot may be given")
	}
	v := cloud.Arg[*Volume](d.Request, "volumeid")
	if snapshot := cloud.Arg[Copy](d.Request, "snapshotid"); snapshot != nil {
		v, _ = snapshot.CopiedVolume()
	}
	switch {
	case v == nil:
		return t, d.vm.checkTemplate(t)
	case v.State == VolumeAllocated:
		return nil, cloud.Invalid("An instance can be deployed only from a zone-wide storage pool")
	case v.VM != nil && d.Has("volumeid"):
		return nil, cloud.Invalid("The volume %s is already attached to a VM", v.ID)
	case v.Template == nil:
		return nil, cloud.Uncaught("java.lang.NullPointerException")
	case v.Template.Hypervisor != infrastructure.KVM && d.Text("hypervisor") != infrastructure.KVM:
		return nil, cloud.Invalid("An instance can be deployed from a volume or a snapshot only on KVM")
	case v.Zone != d.vm.Zone:
		return nil, cloud.Invalid("The volume or the snapshot is not in zone %d", d.vm.Zone.Number)
	}
	return v.Template, nil
}

// originalRoot returns the root disk that a volume or a snapshot gives, in place of the planned one.
func (d *deployment) originalRoot(planned *Volume) *Volume {
	if snapshot := cloud.Arg[Copy](d.Request, "snapshotid"); snapshot != nil {
		_, gib := snapshot.CopiedVolume()
		planned.GiB, planned.SnapshotID = max(planned.GiB, gib), snapshot.Row().ID
	}
	return cmp.Or(cloud.Arg[*Volume](d.Request, "volumeid"), planned)
}
