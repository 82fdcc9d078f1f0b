package storage

import (
	"context"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/listing"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

type volumeSnapshotModel struct {
	snapshot
	VolumeID types.String `tfsdk:"volume_id"`
	ZoneID   types.String `tfsdk:"zone_id"`
}

var volumeSnapshot = &lifecycle.Definition[volumeSnapshotModel, cloudstack.Snapshot]{
	Name: "volume_snapshot",
	Schema: func() schema.Schema {
		return snapshotSchema("A snapshot of one volume, which must have been attached once. It outlives the volume."+
			" On KVM, the volume of a running instance needs the setting `kvm.snapshot.enabled`.", map[string]schema.Attribute{
			"volume_id": attrs.RequiredID("The ID of the volume."),
			"zone_id":   attrs.Computed("The ID of the zone."),
		})
	},
	Arguments: args.Table{"volume_id": {Edit: args.Replaces}, "name": {Edit: args.Replaces, Omitted: args.ServerChooses}},
	Commands:  kit.Commands{Create: []string{"createSnapshot", "listSnapshots"}, Delete: []string{"deleteSnapshot"}},
	Owner: func(s *cloudstack.Snapshot) traits.Holder {
		return traits.Holder{ProjectID: s.Projectid, Project: s.Project}
	},
	Inherits: true,
	Tags:     &traits.Tagging[cloudstack.Snapshot]{Kind: "Snapshot", Of: func(s *cloudstack.Snapshot) []cloudstack.Tags { return s.Tags }},
	Timeouts: snapshotTimeouts,
	Create:   snapshotVolume,
	Find: func(ctx context.Context, o *kit.Operation, m *volumeSnapshotModel) (*cloudstack.Snapshot, error) {
		return o.Client.Storage.VolumeSnapshot(ctx, m.Project.ValueString(), m.ID.ValueString())
	},
	FromAPI: (*volumeSnapshotModel).fromAPI,
	Delete: func(ctx context.Context, o *kit.Operation, m *volumeSnapshotModel) error {
		return o.Client.Storage.DeleteVolumeSnapshot(ctx, m.Project.ValueString(), m.ID.ValueString())
	},
	Plan: planVolumeSnapshot,
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*cloudstack.Snapshot, error) {
		return o.Client.Storage.SearchVolumeSnapshots(ctx, s, "")
	},
	Narrows: listing.WithinZone,
}

func (m *volumeSnapshotModel) fromAPI(s *cloudstack.Snapshot) {
	m.ID, m.Name, m.State, m.Created = types.StringValue(s.Id), types.StringValue(s.Name), types.StringValue(s.State), types.StringValue(s.Created)
	// A copy in another zone has a row of its own.
	m.ZoneID = values.Stable(m.ZoneID, s.Zoneid)
	// Some releases stop naming a volume once it is deleted, which must not replace its last backup.
	if s.Volumeid != "" {
		m.VolumeID = types.StringValue(s.Volumeid)
	}
}

// planVolumeSnapshot refuses a new snapshot of a volume that is gone, of which the one that it replaces may be all that is left.
func planVolumeSnapshot(ctx context.Context, p *planning.Planner[volumeSnapshotModel]) {
	warnOfReplacedSnapshot(p, &p.Prior.snapshot)
	if old := p.Predecessor(ctx, p.Prior.ID, p.Prior.Project); old != nil && p.Names.Announced(kit.RestoredSnapshot, old.ID) {
		p.AddError(errs.OnAttribute("volume_id", fmt.Errorf("this plan restores a volume from the snapshot %s, and would delete that snapshot first."+
			" Add `volume_id` to this resource's `ignore_changes`, or restore the snapshot as a new disk", old.ID)))
	}
	if !p.Creating || !values.IsSet(p.Plan.VolumeID) {
		return
	}
	if _, err := p.Client.Storage.Volume(ctx, p.DefaultProject.ValueString(), p.Plan.VolumeID.ValueString()); api.IsNotFound(err) {
		p.AddError(errs.OnAttribute("volume_id", fmt.Errorf("%w, so no snapshot of it can be taken", err)))
	}
}

func snapshotVolume(ctx context.Context, o *kit.Operation, m *volumeSnapshotModel) (*api.Creation[cloudstack.Snapshot], error) {
	v, err := o.Client.Storage.Volume(ctx, o.DefaultProject.ValueString(), m.VolumeID.ValueString())
	if err != nil {
		return nil, errs.OnAttribute("volume_id", err)
	}
	var id string
	taken, err := o.Client.Storage.SnapshotVolume(ctx, v, m.Name.ValueString(), func(begun string) { id = begun })
	return ended(id, taken, err), nil
}
