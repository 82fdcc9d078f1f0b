package storage

import (
	"cmp"
	"context"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
)

// checkZoneNames keeps a mistyped zone from costing a snapshot that is replaced, or the copy that it was meant to keep.
func checkZoneNames(ctx context.Context, p *planning.Planner[volumeSnapshotModel]) {
	for _, zone := range values.ToSlice(p.Plan.Zones) {
		if slices.Contains(values.ToSlice(p.Prior.Zones), zone) {
			continue
		}
		reference := types.StringValue(zone)
		p.CheckName(ctx, planning.Reference{Argument: "zones", Planned: &reference, Resolve: p.Client.Infrastructure.ZoneID})
		if api.IsID(zone) && p.Client.API.NeverExisted(ctx, catalog.Lists()["zone"], zone) {
			p.AddError(errs.OnAttribute("zones", &api.NotFoundError{Kind: "zone", ID: zone}))
		}
	}
}

// homeZoneID is the zone in which a snapshot was taken. After an import, state may hold that of a copy, so the volume is asked first.
func (m *volumeSnapshotModel) homeZoneID(ctx context.Context, o *kit.Operation, s *cloudstack.Snapshot) (string, error) {
	v, err := o.Client.Storage.Volume(ctx, s.Projectid, m.VolumeID.ValueString())
	switch {
	case err == nil:
		return v.Zoneid, nil
	case api.IsNotFound(err) || !values.IsSet(m.VolumeID):
		return m.ZoneID.ValueString(), nil
	}
	return "", err
}

func setZones(ctx context.Context, o *kit.Operation, s *cloudstack.Snapshot, homeID string, references types.Set) error {
	var zones []api.Named
	for _, reference := range values.ToSlice(references) {
		id, err := kit.Resolve(ctx, "zones", types.StringValue(reference), o.Client.Infrastructure.ZoneID, nil)
		if err != nil {
			return err
		}
		zones = append(zones, api.Named{ID: id, Name: reference})
	}
	return errs.OnAttribute("zones", o.Client.Storage.SetSnapshotZones(ctx, s, homeID, zones))
}

func updateZones(ctx context.Context, o *kit.Operation, m, plan *volumeSnapshotModel) error {
	if m.Zones.Equal(plan.Zones) {
		return nil
	}
	s, err := o.Client.Storage.VolumeSnapshot(ctx, m.Project.ValueString(), m.ID.ValueString())
	if err != nil {
		return err
	}
	homeID, err := m.homeZoneID(ctx, o, s)
	if err != nil {
		return err
	}
	return setZones(ctx, o, s, homeID, plan.Zones)
}

// readZones keeps each zone as it was written, and adds any other that has a copy, except for the snapshot's own.
func readZones(ctx context.Context, o *kit.Operation, m *volumeSnapshotModel, s *cloudstack.Snapshot) error {
	if m.Zones.IsNull() {
		return nil
	}
	held, zonesErr := o.Client.Storage.SnapshotZones(ctx, s)
	homeID, homeErr := m.homeZoneID(ctx, o, s)
	if err := cmp.Or(zonesErr, homeErr); err != nil {
		return err
	}
	var zones []string
	for _, zone := range held {
		written := slices.DeleteFunc(values.ToSlice(m.Zones), func(reference string) bool { return !zone.Is(reference) })
		if len(written) == 0 && zone.ID != homeID {
			written = []string{zone.Name}
		}
		zones = append(zones, written...)
	}
	m.Zones = values.StringSet(types.SetValueMust(types.StringType, nil), zones)
	return nil
}
