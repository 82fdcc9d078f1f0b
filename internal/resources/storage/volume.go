package storage

import (
	"context"
	"errors"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
)

type volumeResource struct{ dataVolumeResource }

var (
	_ kit.NativeResource              = (*volumeResource)(nil)
	_ resource.ResourceWithModifyPlan = (*volumeResource)(nil)
)

// NewVolume returns the cloudstack_volume resource.
func NewVolume() resource.Resource {
	return &volumeResource{newDataVolumeResource("volume")}
}

type volumeModel struct {
	dataVolume
	OfferingID types.String `tfsdk:"disk_offering_id"`
	ZoneID     types.String `tfsdk:"zone_id"`
}

func (r *volumeResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = dataVolumeSchema(ctx, "A data volume, for `cloudstack_attach_volume` to attach. `cloudstack_disk` manages"+
		" the same object, but also takes names and can attach it.", map[string]schema.Attribute{
		"disk_offering_id": attrs.Required("The ID of the disk offering. It changes in place.", validate.NotEmpty, validate.ID),
		"zone_id":          attrs.OptionalComputed("The ID of the zone. Defaults to the provider's `zone`. Changing it forces a replacement.", validate.ID),
	})
}

func (m *volumeModel) fromAPI(provider *kit.Provider, v *cloudstack.Volume) {
	m.dataVolume.fromAPI(provider, v)
	m.OfferingID, m.ZoneID = types.StringValue(v.Diskofferingid), types.StringValue(v.Zoneid)
}

func (r *volumeResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if p := kit.Destroying[volumeModel](ctx, r.Provider, req, resp); p != nil {
		planDestruction(ctx, p, &p.Prior.dataVolume)
	}
	p := kit.NewPlanner[volumeModel](ctx, r.Provider, req, resp)
	if p == nil {
		return
	}
	if p.Creating && values.IsEmpty(r.ZoneOrDefault(p.Config.ZoneID)) {
		p.AddError(errs.OnAttribute("zone_id", errors.New("`zone_id` must be set, or else the provider's `zone`")))
	}
	p.RequiresReplaceIf(values.HasChange(p.Prior.ZoneID, p.Plan.ZoneID), "zone_id")
	current := kit.FindOnce(ctx, r.Client.Storage.Volume, p.Prior.Project, p.Prior.ID)
	p.Project(p.Prior.Project, &p.Plan.Project, p.Config.Project, current.Field(volumeProject))
	p.Account(ctx, p.Config.AccountModel, p.Prior.AccountModel, p.Plan.AccountModel, p.Config.Project, &p.Plan.Project, current.Field(volumeAccount))
	planDataVolume(ctx, p, &p.Config.dataVolume, &p.Prior.dataVolume, &p.Plan.dataVolume, values.HasChange(p.Prior.OfferingID, p.Plan.OfferingID))
	warnOfLiveResize(ctx, p, &p.Prior.dataVolume, &p.Plan.dataVolume)
	p.Save(ctx)
}

func (r *volumeResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	kit.RunCreate(ctx, &r.Resource, req, resp, r.create, r.read)
	recordSize(ctx, req.Config, resp.State, resp.Private, &resp.Diagnostics)
}

func (r *volumeResource) create(ctx context.Context, m *volumeModel) error {
	plan, zone := *m, m.ZoneID
	if !values.IsSet(zone) {
		zone = r.DefaultZone
	}
	zoneID, err := kit.Resolve(ctx, "zone_id", zone, r.Client.Infrastructure.ZoneID, nil)
	if err != nil {
		return err
	}
	v, err := r.allocate(ctx, &m.dataVolume, m.Project, zoneID, m.OfferingID.ValueString())
	if err != nil {
		return err
	}
	return r.update(ctx, v, m, &plan)
}

func (r *volumeResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	recordEarlierSize(ctx, req, resp)
	kit.RunRead(ctx, &r.Resource, req, resp, r.read)
}

func (r *volumeResource) read(ctx context.Context, m *volumeModel) error {
	v, err := r.volume(ctx, &m.dataVolume)
	if err == nil {
		m.fromAPI(r.Provider, v)
	}
	return err
}

func (r *volumeResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdate(ctx, &r.Resource, req, resp, func(ctx context.Context, m, plan *volumeModel) error {
		v, err := r.volume(ctx, &m.dataVolume)
		if err != nil {
			return err
		}
		return r.update(ctx, v, m, plan)
	}, r.read)
	recordSize(ctx, req.Config, resp.State, resp.Private, &resp.Diagnostics)
}

func (r *volumeResource) update(ctx context.Context, v *cloudstack.Volume, m, plan *volumeModel) error {
	defer m.fromAPI(r.Provider, v)
	if err := r.reshape(ctx, v, &plan.dataVolume, plan.OfferingID.ValueString()); err != nil {
		return err
	}
	return r.relabel(ctx, v, &plan.dataVolume)
}

func (r *volumeResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *volumeModel) error {
		v, err := r.deletable(ctx, &m.dataVolume)
		if err == nil && v.Virtualmachineid != "" {
			err = fmt.Errorf("the volume is attached to instance %s; detach it first", instanceOf(v))
		}
		if err == nil {
			err = r.Client.Storage.DeleteVolume(ctx, v.Projectid, v.Id)
		}
		return err
	})
}
