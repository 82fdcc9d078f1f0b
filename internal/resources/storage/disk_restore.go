package storage

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/storage"
)

// restore leaves a data disk's size and offering to the update that follows: the server takes the snapshot's.
func restore(ctx context.Context, o *kit.Operation, m *diskModel) (*api.Creation[cloudstack.Volume], error) {
	s, err := o.Client.Storage.VolumeSnapshot(ctx, m.Project.ValueString(), m.SnapshotID.ValueString())
	if err != nil {
		return nil, errs.OnAttribute("snapshot_id", err)
	}
	p := &cloudstack.CreateVolumeParams{}
	p.SetName(m.Name.ValueString())
	p.SetSnapshotid(s.Id)
	values.SetNonEmpty(s.Projectid, p.SetProjectid)
	m.InheritAccount(ctx, o.Client, s.Account, s.Domainid)
	m.Named().Set(p)
	zoneID, zoneErr := kit.Resolve(ctx, "zone", m.Zone, o.Client.Infrastructure.ZoneID, p.SetZoneid)
	offeringID, offeringErr := kit.Resolve(ctx, "disk_offering", m.Offering, kit.InZone(cmp.Or(zoneID, s.Zoneid), o.Client.Offerings.DiskOfferingID), nil)
	if err := cmp.Or(traits.InheritProject(&m.Project, api.Named{ID: s.Projectid, Name: s.Project}, "snapshot"), zoneErr, offeringErr); err != nil {
		return nil, err
	}
	if s.Volumetype == storage.RootVolume && offeringID != "" {
		if err := shapeRootCopy(ctx, o, p, s, storage.VolumeShape{OfferingID: offeringID, GiB: m.Size.ValueInt64()}); err != nil {
			return nil, errs.OnAttribute("size", err)
		}
	}
	creation, err := o.Client.Storage.CreateVolume(ctx, p)
	if api.IsRefusal(err, "snapshot size is") {
		return nil, errs.OnAttribute("size", fmt.Errorf("%w. Raise `size` on a custom offering, or take a larger fixed one", err))
	}
	if err != nil {
		return nil, err
	}
	v, err := creation.Wait(ctx)
	if err == nil && values.IsKnown(m.Size) && m.Size.ValueInt64() < storage.GiB(v) {
		return discardCopy(ctx, o, v, "snapshot")
	}
	return ended(creation.ID, v, err), nil
}

// shapeRootCopy sets the offering, which only a root disk's snapshot takes. A custom one then needs a size.
func shapeRootCopy(ctx context.Context, o *kit.Operation, p *cloudstack.CreateVolumeParams, s *cloudstack.Snapshot, want storage.VolumeShape) error {
	p.SetDiskofferingid(want.OfferingID)
	if fixed, err := o.Client.Storage.FixedDiskSize(ctx, want); err != nil || fixed != 0 {
		return err
	}
	const gibibyte = 1 << 30
	size := cmp.Or(want.GiB, (s.Virtualsize+gibibyte-1)/gibibyte)
	if size == 0 {
		return errors.New("a custom offering needs `size`, since the server no longer reports that of the snapshot's volume")
	}
	p.SetSize(size)
	return nil
}

// discardCopy deletes a restored or uploaded volume that is larger than asked for, since cutting it would damage its content.
// The size cannot be checked beforehand: a snapshot reports that which its volume has now.
func discardCopy(ctx context.Context, o *kit.Operation, v *cloudstack.Volume, source string) (*api.Creation[cloudstack.Volume], error) {
	tooSmall := fmt.Errorf("the %s needs at least %d GiB", source, storage.GiB(v))
	if err := o.Client.Storage.DeleteVolume(ctx, v.Projectid, v.Id); err != nil {
		return ended(v.Id, v, errs.OnAttribute("size", errors.Join(tooSmall, err))), nil
	}
	return nil, errs.OnAttribute("size", tooSmall)
}
