package autoscale

import (
	"cmp"
	"context"
	"errors"
	"maps"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/autoscale"
	"terraform-provider-cloudstack/internal/userdata"
)

type profileResource struct{ kit.Resource }

var (
	_ kit.NativeResource              = (*profileResource)(nil)
	_ resource.ResourceWithModifyPlan = (*profileResource)(nil)
)

// NewProfile returns the cloudstack_autoscale_vm_profile resource.
func NewProfile() resource.Resource {
	return &profileResource{kit.Resource{Name: "autoscale_vm_profile"}}
}

func (r *profileResource) find(ctx context.Context, projectID, id string) (*profile, error) {
	held, err := r.Client.Autoscale.AutoscaleProfile(ctx, projectID, id)
	if err != nil {
		return nil, err
	}
	p := &profile{AutoscaleProfile: held, offering: api.Named{ID: held.Serviceofferingid}, template: api.Named{ID: held.Templateid}, zone: api.Named{ID: held.Zoneid}}
	if offering, err := r.Client.Offerings.CachedServiceOffering(ctx, p.offering.ID); err == nil {
		p.offering.Name = offering.Name
	} else if !api.IsHidden(err) {
		return nil, err
	}
	if zone, err := r.Client.Infrastructure.CachedZone(ctx, p.zone.ID); err == nil {
		p.zone.Name = zone.Name
	} else if !api.IsHidden(err) {
		return nil, err
	}
	template, err := r.Client.Images.CachedTemplate(ctx, held.Projectid, p.template.ID)
	if template != nil {
		p.template.Name, p.merges = template.Name, template.Userdatapolicy == "APPEND"
	}
	return p, err
}

func (r *profileResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	p := kit.NewPlanner[profileModel](ctx, r.Provider, req, resp)
	if p == nil {
		return
	}
	prior, plan := &p.Prior, &p.Plan
	current := kit.FindOnce(ctx, r.find, prior.ProjectID, prior.ID)
	p.CheckOwner("account_name", p.Config.ProjectID, p.Config.Account, p.Config.DomainID)
	p.RequiresReplaceAccount(ctx, "account_name", prior.account(), plan.account(), current.Field(func(p *profile) (string, string) { return p.Domainid, p.Account }))
	p.Zone(prior.Zone, &plan.Zone, p.Config.Zone, current.Field(func(p *profile) (string, string) { return p.zone.ID, p.zone.Name }))
	p.ReferenceChanged(prior.Offering, &plan.Offering, current.Field(func(p *profile) (string, string) { return p.offering.ID, p.offering.Name }))
	p.ReferenceChanged(prior.Template, &plan.Template, current.Field(func(p *profile) (string, string) { return p.template.ID, p.template.Name }))
	p.RequiresReplaceIf(values.IsSet(prior.DeployParams) && values.IsEmpty(plan.DeployParams), "other_deploy_params")
	p.RequiresReplaceIf(values.IsSet(prior.CounterParams) && values.IsEmpty(plan.CounterParams), "counter_param_list")
	if values.IsSet(plan.UserData) && values.IsSet(plan.UserDataID) {
		p.AddError(errs.OnAttribute("user_data_id", errors.New("the server takes either `user_data` or `user_data_id`; omit one of them")))
	}
	if !values.IsEmpty(plan.UserDataID) && values.HasChange(prior.UserDataID, plan.UserDataID) {
		r.RequireVersion(ctx, &resp.Diagnostics, path.Root("user_data_id"), "4.18.1")
	}
	planDisplay(ctx, p, prior.Display, &plan.Display)
	// The false that 0.6.0 stored needs no update to be mended.
	if plan.Display.ValueBool() && prior.Display.Equal(types.BoolValue(false)) {
		if held, err := current(); err == nil && !held.Hidden {
			plan.Display = prior.Display
		}
	}
	r.planMetadata(ctx, p)
	if p.Replacing() {
		p.WarnIfUsed("Autoscale profile "+prior.ID.ValueString(), r.Client.Autoscale.DescribeGroupsWith(ctx, prior.ProjectID.ValueString(), prior.ID.ValueString()),
			"A group cannot change its profile, so each must be replaced too, with all its instances.")
	}
	p.Save(ctx)
}

// planMetadata asks for the commands of an edit, which depend on the keys. Those of a create are declared.
func (r *profileResource) planMetadata(ctx context.Context, p *kit.Planner[profileModel]) {
	if p.Creating || p.Replacing() || !values.IsFullyKnown(p.Plan.Metadata) {
		return
	}
	have, want := values.ToMap(p.Prior.Metadata), values.ToMap(p.Plan.Metadata)
	if len(want) > 0 && !maps.Equal(have, want) {
		r.RequireCommand(ctx, &p.Response.Diagnostics, path.Root("metadata"), "addResourceDetail")
	}
	for key := range want {
		delete(have, key)
	}
	if len(have) > 0 {
		r.RequireCommand(ctx, &p.Response.Diagnostics, path.Root("metadata"), "removeResourceDetail")
	}
}

// profileParams is what the parameters of a create and of an update have in common.
type profileParams interface {
	SetServiceofferingid(string)
	SetTemplateid(string)
	SetExpungevmgraceperiod(int)
	SetAutoscaleuserid(string)
	SetUserdata(string)
	SetUserdataid(string)
	SetFordisplay(bool)
}

// setChanges fills in the arguments in which plan differs from m.
func (r *profileResource) setChanges(ctx context.Context, p profileParams, m, plan *profileModel, projectID, zoneID string) (more autoscale.ProfileMaps, err error) {
	if values.HasChange(m.Offering, plan.Offering) {
		_, err = kit.Resolve(ctx, "service_offering", plan.Offering, kit.InZone(zoneID, r.Client.Offerings.ServiceOfferingID), p.SetServiceofferingid)
	}
	if err == nil && values.HasChange(m.Template, plan.Template) {
		_, err = kit.Resolve(ctx, "template", plan.Template, func(ctx context.Context, reference string) (string, error) {
			return r.Client.Images.TemplateID(ctx, zoneID, api.Owner{ProjectID: projectID}, reference)
		}, p.SetTemplateid)
	}
	var edits values.Changes
	edits.String(m.GracePeriod, plan.GracePeriod, func(period string) { p.SetExpungevmgraceperiod(seconds(period)) })
	edits.String(m.UserID, plan.UserID, p.SetAutoscaleuserid)
	if !m.Display.Equal(plan.Display) {
		values.SetBool(plan.Display, p.SetFordisplay)
	}
	if values.HasChange(m.DeployParams, plan.DeployParams) {
		more.Deploy = values.ToMap(plan.DeployParams)
	}
	if values.HasChange(m.CounterParams, plan.CounterParams) {
		more.Counter = values.ToMap(plan.CounterParams)
	}
	// The server replaces the content, the ID and the variables together.
	if values.HasChange(m.UserData, plan.UserData) || !m.UserDataVersion.Equal(plan.UserDataVersion) ||
		values.HasChange(m.UserDataID, plan.UserDataID) || values.HasChange(m.Variables, plan.Variables) {
		if more.Variables = values.ToMap(plan.Variables); values.IsSet(plan.UserDataID) {
			p.SetUserdataid(plan.UserDataID.ValueString())
		} else {
			p.SetUserdata(userdata.Parse(cmp.Or(plan.UserDataWriteOnly.ValueString(), plan.UserData.ValueString(), string(blankUserData))).Base64())
		}
	}
	return more, err
}

// withWriteOnly returns a copy of the plan that has what only the configuration holds.
func withWriteOnly(plan profileModel, userData types.String) *profileModel {
	plan.UserDataWriteOnly = userData
	return &plan
}

func (r *profileResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	writeOnly := kit.Argument[types.String](ctx, req.Config, &resp.Diagnostics, "user_data_wo")
	kit.RunCreate(ctx, &r.Resource, req, resp, func(ctx context.Context, m *profileModel) error {
		return r.create(ctx, m, withWriteOnly(*m, writeOnly))
	}, r.read)
}

func (r *profileResource) create(ctx context.Context, m, plan *profileModel) error {
	p := &cloudstack.CreateAutoScaleVmProfileParams{}
	owner, ownerErr := r.Owner(ctx, "project_id", m.ProjectID, m.Account, m.DomainID)
	zoneID, zoneErr := kit.Resolve(ctx, "zone", r.ZoneOrDefault(m.Zone), r.Client.Infrastructure.ZoneID, p.SetZoneid)
	if err := cmp.Or(ownerErr, zoneErr); err != nil {
		return err
	}
	more, err := r.setChanges(ctx, p, &profileModel{}, plan, owner.ProjectID, zoneID)
	if err != nil {
		return err
	}
	creation, err := r.Client.Autoscale.CreateAutoscaleProfile(ctx, owner, p, more)
	if _, err = kit.WaitForCreate(ctx, &m.ID, creation, err); err != nil {
		return err
	}
	return errs.OnAttribute("metadata", r.Client.Autoscale.SetProfileDetails(ctx, m.ID.ValueString(), nil, values.ToMap(m.Metadata)))
}

func (r *profileResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, r.read)
}

func (r *profileResource) read(ctx context.Context, m *profileModel) error {
	held, err := r.find(ctx, m.ProjectID.ValueString(), m.ID.ValueString())
	if err != nil {
		return err
	}
	if m.fromAPI(held); !values.IsSet(m.Metadata) {
		return nil
	}
	details, err := r.Client.Autoscale.ProfileDetails(ctx, held.Id)
	if err == nil {
		declared := m.Metadata.Elements()
		maps.DeleteFunc(details, func(key, _ string) bool { return declared[key] == nil })
		m.Metadata = values.Map(m.Metadata, details)
	}
	return err
}

func (r *profileResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	writeOnly := kit.Argument[types.String](ctx, req.Config, &resp.Diagnostics, "user_data_wo")
	kit.RunUpdate(ctx, &r.Resource, req, resp, func(ctx context.Context, m, plan *profileModel) error {
		return r.update(ctx, m, withWriteOnly(*plan, writeOnly))
	}, r.read)
}

func (r *profileResource) update(ctx context.Context, m, plan *profileModel) error {
	held, err := r.Client.Autoscale.AutoscaleProfile(ctx, m.ProjectID.ValueString(), m.ID.ValueString())
	if err != nil {
		return err
	}
	p := &cloudstack.UpdateAutoScaleVmProfileParams{}
	more, err := r.setChanges(ctx, p, m, plan, held.Projectid, held.Zoneid)
	if err == nil {
		err = r.Client.Autoscale.UpdateAutoscaleProfile(ctx, held.Projectid, held.Id, p, more)
	}
	if err != nil {
		return err
	}
	return errs.OnAttribute("metadata", r.Client.Autoscale.SetProfileDetails(ctx, held.Id, values.ToMap(m.Metadata), values.ToMap(plan.Metadata)))
}

func (r *profileResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *profileModel) error {
		return r.Client.Autoscale.DeleteAutoscaleProfile(ctx, m.ProjectID.ValueString(), m.ID.ValueString())
	})
}
