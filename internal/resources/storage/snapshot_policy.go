package storage

import (
	"context"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

type policyResource struct{ kit.Resource }

var (
	_ kit.NativeResource                  = (*policyResource)(nil)
	_ resource.ResourceWithModifyPlan     = (*policyResource)(nil)
	_ resource.ResourceWithValidateConfig = (*policyResource)(nil)
)

// NewSnapshotPolicy returns the cloudstack_snapshot_policy resource.
func NewSnapshotPolicy() resource.Resource {
	return &policyResource{kit.Resource{Name: "snapshot_policy", MutableID: true}}
}

// request carries the tags too, since rewriting a policy drops those it had.
func (m *policyModel) request() *cloudstack.CreateSnapshotPolicyParams {
	p := &cloudstack.CreateSnapshotPolicyParams{}
	p.SetVolumeid(m.VolumeID.ValueString())
	p.SetIntervaltype(strings.ToUpper(m.Interval.ValueString()))
	values.SetInt(m.MaxSnaps, p.SetMaxsnaps)
	p.SetSchedule(m.Schedule.ValueString())
	p.SetTimezone(m.Timezone.ValueString())
	if values.IsSet(m.ZoneIDs) {
		p.SetZoneids(values.ToSlice(m.ZoneIDs))
	}
	if tags := m.All(); len(tags) > 0 {
		p.SetTags(tags)
	}
	return p
}

// locate stores where the policy's volume lives.
func (r *policyResource) locate(ctx context.Context, m *policyModel, volumeID string) (*cloudstack.Volume, error) {
	v, err := r.Client.Storage.Volume(ctx, r.DefaultProject.ValueString(), volumeID)
	if err == nil {
		m.ZoneID, m.Project = types.StringValue(v.Zoneid), projectOf(m.Project, v)
	}
	return v, err
}

func (r *policyResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	kit.RunCreate(ctx, &r.Resource, req, resp, r.create, r.read)
}

func (r *policyResource) create(ctx context.Context, m *policyModel) error {
	v, err := r.locate(ctx, m, m.VolumeID.ValueString())
	if err != nil {
		return errs.OnAttribute("volume_id", err)
	}
	policy, err := r.Client.Storage.CreateSnapshotPolicy(ctx, v, m.request())
	if err != nil {
		return err
	}
	m.fromAPI(r.Provider, policy)
	if custom := m.CustomID.ValueString(); api.IsID(custom) {
		if err := r.Client.Storage.SetSnapshotPolicyID(ctx, v.Projectid, policy.Id, custom); err != nil {
			return errs.OnAttribute("custom_id", err)
		}
		m.ID = m.CustomID
	}
	return nil
}

func (r *policyResource) read(ctx context.Context, m *policyModel) error {
	policy, err := r.Client.Storage.SnapshotPolicy(ctx, m.Project.ValueString(), m.ID.ValueString())
	if err == nil && m.ZoneID.IsNull() {
		_, err = r.locate(ctx, m, policy.Volumeid)
	}
	if err == nil {
		m.fromAPI(r.Provider, policy)
	}
	return err
}

func (r *policyResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	markIfFromLegacy(ctx, req, resp)
	kit.RunRead(ctx, &r.Resource, req, resp, r.read)
}

func (r *policyResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdate(ctx, &r.Resource, req, resp, r.update, r.read)
	if !resp.Diagnostics.HasError() {
		kit.SetPrivate[bool](ctx, resp.Private, guessedIDKey, nil, &resp.Diagnostics)
	}
}

func (r *policyResource) update(ctx context.Context, m, plan *policyModel) error {
	// The plan has found that state holds the ID of another policy.
	if !m.ID.Equal(plan.ID) {
		own, err := r.Client.Storage.SnapshotPolicy(ctx, m.Project.ValueString(), plan.ID.ValueString())
		if err != nil {
			return err
		}
		m.fromAPI(r.Provider, own)
	}
	newZones := values.HasChange(m.ZoneIDs, plan.ZoneIDs)
	if !newZones && m.MaxSnaps.Equal(plan.MaxSnaps) && m.Schedule.Equal(plan.Schedule) && m.Timezone.Equal(plan.Timezone) {
		return r.UpdateTags(ctx, &m.TagsModel, plan.TagsModel, "SnapshotPolicy", m.ID, m.Project)
	}
	// Rewriting a policy that has been deleted would make another, which state would not know.
	if err := r.read(ctx, m); err != nil {
		return err
	}
	p := plan.request()
	if newZones && !values.IsSet(plan.ZoneIDs) {
		// The server takes no zones to mean no change.
		p.SetZoneids([]string{m.ZoneID.ValueString()})
	}
	return r.Client.Storage.RewriteSnapshotPolicy(ctx, p)
}

func (r *policyResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *policyModel) error {
		return r.Client.Storage.DeleteSnapshotPolicy(ctx, m.Project.ValueString(), m.ID.ValueString())
	})
}
