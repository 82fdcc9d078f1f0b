package storage

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/storage"
)

// restore leaves a data disk's size and offering to the update that follows: the server takes the snapshot's.
func (r *diskResource) restore(ctx context.Context, m *diskModel) (*cloudstack.Volume, error) {
	s, err := r.Client.Storage.VolumeSnapshot(ctx, m.Project.ValueString(), m.SnapshotID.ValueString())
	if err != nil {
		return nil, errs.OnAttribute("snapshot_id", err)
	}
	p := &cloudstack.CreateVolumeParams{}
	p.SetName(m.Name.ValueString())
	p.SetSnapshotid(s.Id)
	values.SetNonEmpty(s.Projectid, p.SetProjectid)
	m.InheritAccount(ctx, r.Client, s.Account, s.Domainid)
	m.Named().Set(p)
	zoneID, zoneErr := kit.Resolve(ctx, "zone", m.Zone, r.Client.Infrastructure.ZoneID, p.SetZoneid)
	offeringID, offeringErr := kit.Resolve(ctx, "disk_offering", m.Offering, kit.InZone(cmp.Or(zoneID, s.Zoneid), r.Client.Offerings.DiskOfferingID), nil)
	if err := cmp.Or(kit.InheritProject(&m.Project, api.Named{ID: s.Projectid, Name: s.Project}, "snapshot"), zoneErr, offeringErr); err != nil {
		return nil, err
	}
	if s.Volumetype == storage.RootVolume && offeringID != "" {
		if err := r.shapeRootCopy(ctx, p, s, storage.VolumeShape{OfferingID: offeringID, GiB: m.Size.ValueInt64()}); err != nil {
			return nil, errs.OnAttribute("size", err)
		}
	}
	creation, err := r.Client.Storage.CreateVolume(ctx, p)
	if api.IsRefusal(err, "snapshot size is") {
		return nil, errs.OnAttribute("size", fmt.Errorf("%w. Raise `size` on a custom offering, or take a larger fixed one", err))
	}
	v, err := kit.WaitForCreate(ctx, &m.ID, creation, err)
	if err == nil && values.IsKnown(m.Size) && m.Size.ValueInt64() < storage.GiB(v) {
		return nil, r.discardCopy(ctx, m, v)
	}
	return v, err
}

// shapeRootCopy sets the offering, which only a root disk's snapshot takes. A custom one then needs a size.
func (r *diskResource) shapeRootCopy(ctx context.Context, p *cloudstack.CreateVolumeParams, s *cloudstack.Snapshot, want storage.VolumeShape) error {
	p.SetDiskofferingid(want.OfferingID)
	if fixed, err := r.Client.Storage.FixedDiskSize(ctx, want); err != nil || fixed != 0 {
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

// discardCopy deletes a restored volume that is larger than asked for, since cutting it would damage its content.
// The size cannot be checked beforehand: a snapshot reports that which its volume has now.
func (r *diskResource) discardCopy(ctx context.Context, m *diskModel, v *cloudstack.Volume) error {
	tooSmall := fmt.Errorf("the snapshot needs at least %d GiB", storage.GiB(v))
	err := r.Client.Storage.DeleteVolume(ctx, v.Projectid, v.Id)
	if err == nil {
		m.ID = types.StringNull()
	}
	return errs.OnAttribute("size", errors.Join(tooSmall, err))
}
