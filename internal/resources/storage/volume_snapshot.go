package storage

import (
	"cmp"
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

type volumeSnapshotResource struct{ kit.Resource }

var (
	_ kit.NativeResource              = (*volumeSnapshotResource)(nil)
	_ resource.ResourceWithModifyPlan = (*volumeSnapshotResource)(nil)
)

// NewVolumeSnapshot returns the cloudstack_volume_snapshot resource.
func NewVolumeSnapshot() resource.Resource {
	return &volumeSnapshotResource{kit.Resource{Name: "volume_snapshot"}}
}

type volumeSnapshotModel struct {
	snapshot
	VolumeID types.String `tfsdk:"volume_id"`
	ZoneID   types.String `tfsdk:"zone_id"`
}

func (r *volumeSnapshotResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = snapshotSchema(ctx, "A snapshot of one volume, which must have been attached once. It outlives the volume."+
		" On KVM, the volume of a running instance needs the setting `kvm.snapshot.enabled`.", map[string]schema.Attribute{
		"volume_id": attrs.ParentID("The ID of the volume."),
		"zone_id":   attrs.Computed("The ID of the zone."),
	})
}

func (m *volumeSnapshotModel) fromAPI(provider *kit.Provider, s *cloudstack.Snapshot) {
	m.ID, m.Name, m.State, m.Created = types.StringValue(s.Id), types.StringValue(s.Name), types.StringValue(s.State), types.StringValue(s.Created)
	// A copy in another zone has a row of its own.
	m.Project, m.ZoneID = values.StableNameOrID(m.Project, api.Named{ID: s.Projectid, Name: s.Project}), values.String(m.ZoneID, cmp.Or(m.ZoneID.ValueString(), s.Zoneid))
	// Some releases stop naming a volume once it is deleted, which must not replace its last backup.
	if s.Volumeid != "" {
		m.VolumeID = types.StringValue(s.Volumeid)
	}
	provider.ReadTags(&m.TagsModel, api.TagMap(s.Tags))
}

func (r *volumeSnapshotResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if p := kit.NewPlanner[volumeSnapshotModel](ctx, r.Provider, req, resp); p != nil {
		p.Plan.TagsModel = p.PlanTags(p.Config.TagsModel, p.Prior.TagsModel)
		warnOfReplacedSnapshot(p, &p.Prior.snapshot)
		p.Save(ctx)
	}
}

func (r *volumeSnapshotResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	kit.RunCreate(ctx, &r.Resource, req, resp, r.create, r.read)
}

func (r *volumeSnapshotResource) create(ctx context.Context, m *volumeSnapshotModel) error {
	tags := m.TagsModel
	v, err := r.Client.Storage.Volume(ctx, r.DefaultProject.ValueString(), m.VolumeID.ValueString())
	if err != nil {
		return errs.OnAttribute("volume_id", err)
	}
	taken, err := r.Client.Storage.SnapshotVolume(ctx, v, m.Name.ValueString(), m.began)
	if err != nil {
		return err
	}
	m.fromAPI(r.Provider, taken)
	return r.UpdateTags(ctx, &m.TagsModel, tags, "Snapshot", m.ID, m.Project)
}

func (r *volumeSnapshotResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, r.read)
}

func (r *volumeSnapshotResource) read(ctx context.Context, m *volumeSnapshotModel) error {
	held, err := r.Client.Storage.VolumeSnapshot(ctx, m.Project.ValueString(), m.ID.ValueString())
	if err == nil {
		m.fromAPI(r.Provider, held)
	}
	return err
}

func (r *volumeSnapshotResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdate(ctx, &r.Resource, req, resp, func(ctx context.Context, m, plan *volumeSnapshotModel) error {
		return r.UpdateTags(ctx, &m.TagsModel, plan.TagsModel, "Snapshot", m.ID, m.Project)
	}, r.read)
}

func (r *volumeSnapshotResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *volumeSnapshotModel) error {
		return r.Client.Storage.DeleteVolumeSnapshot(ctx, m.Project.ValueString(), m.ID.ValueString())
	})
}
