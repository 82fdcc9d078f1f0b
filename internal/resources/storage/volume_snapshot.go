package storage

import (
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/service"
)

type volumeSnapshotResource struct{ kit.Resource }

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
	resp.Schema = snapshotSchema(ctx, "A snapshot of one volume, which must have been attached once. It outlives the volume.", map[string]schema.Attribute{
		"volume_id": kit.ParentID("The ID of the volume."),
		"zone_id":   kit.Reported("The ID of the zone."),
	})
}

func (m *volumeSnapshotModel) fill(provider *kit.Provider, s *cloudstack.Snapshot) {
	m.ID, m.Name, m.State, m.Created = types.StringValue(s.Id), types.StringValue(s.Name), types.StringValue(s.State), types.StringValue(s.Created)
	m.Project, m.ZoneID = kit.Home(m.Project, service.Named{ID: s.Projectid, Name: s.Project}), kit.Text(m.ZoneID, s.Zoneid)
	// Some releases stop naming a volume once it is deleted, which must not replace its last backup.
	if s.Volumeid != "" {
		m.VolumeID = types.StringValue(s.Volumeid)
	}
	provider.ReadTags(&m.Tagging, service.TagMap(s.Tags))
}

func (r *volumeSnapshotResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if p := kit.NewPlanner[volumeSnapshotModel](ctx, r.Provider, req, resp); p != nil {
		p.Plan.Tagging = p.PlanTags(p.Config.Tagging, p.Prior.Tagging)
		p.Save(ctx)
	}
}

func (r *volumeSnapshotResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	kit.RunCreate(ctx, &r.Resource, req, resp, r.create)
}

func (r *volumeSnapshotResource) create(ctx context.Context, m *volumeSnapshotModel) error {
	tags := m.Tagging
	v, err := r.Client.Volume(ctx, r.DefaultProject.ValueString(), m.VolumeID.ValueString())
	if err != nil {
		return kit.On("volume_id", err)
	}
	taken, err := r.Client.SnapshotVolume(ctx, v, m.Name.ValueString(), m.began)
	if err != nil {
		return err
	}
	m.fill(r.Provider, taken)
	return r.Retag(ctx, &m.Tagging, tags, "Snapshot", m.ID, m.Project)
}

func (r *volumeSnapshotResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, func(ctx context.Context, m *volumeSnapshotModel) error {
		held, err := r.Client.VolumeSnapshot(ctx, m.Project.ValueString(), m.ID.ValueString())
		if err == nil {
			m.fill(r.Provider, held)
		}
		return err
	})
}

func (r *volumeSnapshotResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdate(ctx, &r.Resource, req, resp, func(ctx context.Context, m, plan *volumeSnapshotModel) error {
		return r.Retag(ctx, &m.Tagging, plan.Tagging, "Snapshot", m.ID, m.Project)
	})
}

func (r *volumeSnapshotResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *volumeSnapshotModel) error {
		return r.Client.DeleteVolumeSnapshot(ctx, m.Project.ValueString(), m.ID.ValueString())
	})
}
