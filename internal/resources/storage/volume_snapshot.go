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
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/storage"
)

type volumeSnapshotModel struct {
	snapshot
	VolumeID types.String `tfsdk:"volume_id"`
	ZoneID   types.String `tfsdk:"zone_id"`
	Zones    types.Set    `tfsdk:"zones"`
	Async    types.Bool   `tfsdk:"async_backup"`
}

var volumeSnapshot = &lifecycle.Definition[volumeSnapshotModel, cloudstack.Snapshot]{
	Name: "volume_snapshot",
	Schema: func() schema.Schema {
		return snapshotSchema("A snapshot of one volume, which must have been attached once. It outlives the volume."+
			" On KVM, the volume of a running instance needs the setting `kvm.snapshot.enabled`.", map[string]schema.Attribute{
			"volume_id": attrs.RequiredID("The ID of the volume."),
			"zone_id":   attrs.Computed("The ID of the zone."),
			"zones": attrs.OptionalSet("The names or IDs of the zones that hold a copy. The volume's own zone keeps its copy, whether or not it is named."+
				" Removing a zone, or the argument, deletes the copies. If this argument was never set, copies made elsewhere are left alone.", validate.NotEmpty),
			"quiesce": schema.BoolAttribute{
				MarkdownDescription: "Whether the guest's file systems are frozen for the snapshot. Only some storage plugins can do that.", Optional: true,
			},
			"async_backup": schema.BoolAttribute{
				MarkdownDescription: "Whether creation ends once the snapshot is on primary storage, while the server goes on to back it up." +
					" No disk or template can be made from it until then. With `zones`, creation waits all the same.", Optional: true,
			},
		})
	},
	Arguments: args.Table{
		"volume_id":    {Edit: args.Replaces},
		"name":         {Edit: args.Replaces, Omitted: args.ServerChooses},
		"zones":        {Edit: args.InPlace, Since: "4.19"},
		"quiesce":      {Edit: args.Fixed, Unreported: true},
		"async_backup": {Edit: args.Local},
	},
	Commands: kit.Commands{
		Create: []string{"createSnapshot", "listSnapshots"}, Delete: []string{"deleteSnapshot"},
		With: map[string][]string{"copySnapshot": {"zones"}}, Edit: map[string][]string{"copySnapshot": {"zones"}},
	},
	Owner: func(s *cloudstack.Snapshot) traits.Holder {
		return traits.Holder{ProjectID: s.Projectid, Project: s.Project}
	},
	Inherits: true,
	Tags:     &traits.Tagging[cloudstack.Snapshot]{Kind: "Snapshot", Of: func(s *cloudstack.Snapshot) []cloudstack.Tags { return s.Tags }},
	// An update may copy the snapshot to another zone.
	Timeouts: traits.Timeouts{Create: snapshotTimeouts.Create, Update: snapshotTimeouts.Create, Delete: snapshotTimeouts.Delete},
	Create:   snapshotVolume,
	Finish: func(ctx context.Context, o *kit.Operation, _, plan *volumeSnapshotModel, s *cloudstack.Snapshot) error {
		if !values.IsSet(plan.Zones) {
			return nil
		}
		return setZones(ctx, o, s, s.Zoneid, plan.Zones)
	},
	Find: func(ctx context.Context, o *kit.Operation, m *volumeSnapshotModel) (*cloudstack.Snapshot, error) {
		return o.Client.Storage.VolumeSnapshot(ctx, m.Project.ValueString(), m.ID.ValueString())
	},
	FromAPI:  (*volumeSnapshotModel).fromAPI,
	Complete: readZones,
	Update:   updateZones,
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
	checkZoneNames(ctx, p)
	if !p.Creating || !values.IsSet(p.Plan.VolumeID) {
		return
	}
	switch v, err := p.Client.Storage.Volume(ctx, p.DefaultProject.ValueString(), p.Plan.VolumeID.ValueString()); {
	case api.IsNotFound(err):
		p.AddError(errs.OnAttribute("volume_id", fmt.Errorf("%w, so no snapshot of it can be taken", err)))
	case err == nil && p.Plan.Quiesce.ValueBool() && v.State == storage.VolumeReady && !v.Quiescevm:
		p.AddError(errs.OnAttribute("quiesce", fmt.Errorf("the storage of volume %q cannot quiesce. Omit `quiesce`, or take a `cloudstack_instance_snapshot`",
			v.Name)))
	}
}

func snapshotVolume(ctx context.Context, o *kit.Operation, m *volumeSnapshotModel) (*api.Creation[cloudstack.Snapshot], error) {
	v, err := o.Client.Storage.Volume(ctx, o.DefaultProject.ValueString(), m.VolumeID.ValueString())
	if err != nil {
		return nil, errs.OnAttribute("volume_id", err)
	}
	p := &cloudstack.CreateSnapshotParams{}
	values.SetString(m.Name, p.SetName)
	values.SetTrue(m.Quiesce, p.SetQuiescevm)
	if !values.IsSet(m.Zones) {
		values.SetTrue(m.Async, p.SetAsyncbackup)
	}
	var id string
	taken, err := o.Client.Storage.SnapshotVolumeWith(ctx, v, p, func(begun string) { id = begun })
	return ended(id, taken, err), nil
}
