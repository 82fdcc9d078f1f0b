package instance

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
)

// A block with a volume_id can move from one instance to another in one apply. The two resources need not refer to each other.

// announceRelease names the volumes of the instance that the planned blocks lack.
func (x *machine) announceRelease(planned []diskModel) {
	for _, disk := range values.Blocks[diskModel](x.m.DataDisks) {
		if !slices.ContainsFunc(planned, func(d diskModel) bool { return d.VolumeID.Equal(disk.VolumeID) }) {
			x.Names.Announce(kit.ReleasedVolume, disk.VolumeID.ValueString(), "")
		}
	}
}

// exchangeVolumes goes before any other change. It waits for the volumes that another instance
// is letting go of, and refuses those that one keeps, so that no instance is made in vain.
func (e *updater) exchangeVolumes(ctx context.Context) error {
	planned := values.Blocks[diskModel](e.plan.DataDisks)
	e.announceRelease(planned)
	for i, disk := range planned {
		if slices.Contains(values.Blocks[diskModel](e.m.DataDisks), disk) {
			continue
		}
		volume, err := e.volume(ctx, disk.VolumeID)
		switch {
		case err != nil:
		case volume == nil && values.IsSet(disk.VolumeID):
			err = fmt.Errorf("the volume %s does not exist", disk.VolumeID.ValueString())
		case volume == nil || volume.Virtualmachineid == "" || volume.Virtualmachineid == e.m.ID.ValueString():
		case !e.Names.Await(ctx, kit.ReleasedVolume, volume.Id):
			err = attachedElsewhere(volume)
		default:
			err = e.awaitRelease(ctx, volume, planned)
		}
		if err != nil {
			return errs.AtPath(diskPath(i), err)
		}
	}
	return nil
}

// awaitRelease lets go of this instance's volumes first, since the other instance may be waiting for one of those.
func (e *updater) awaitRelease(ctx context.Context, volume *cloudstack.Volume, planned []diskModel) error {
	if e.vm != nil {
		if err := e.freeSlots(ctx, planned); err != nil {
			return err
		}
	}
	return e.Client.API.Poll(ctx, func(ctx context.Context) (bool, error) {
		now, err := e.Client.Storage.Volume(ctx, volume.Projectid, volume.Id)
		return err == nil && now.Virtualmachineid == "", err
	})
}

func attachedElsewhere(volume *cloudstack.Volume) error {
	return fmt.Errorf("the volume %q is attached to another instance, %s, and must be detached first."+
		" If that is the instance being replaced, remove `create_before_destroy`",
		volume.Name, cmp.Or(volume.Vmname, volume.Virtualmachineid))
}
