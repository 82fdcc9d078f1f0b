package autoscale

import (
	"cmp"
	"context"
	"maps"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/autoscale"
	"terraform-provider-cloudstack/internal/userdata"
)

var vmProfile = &lifecycle.Definition[profileModel, profile]{
	Name:      "autoscale_vm_profile",
	Schema:    profileSchema,
	Arguments: profileArguments,
	Commands: kit.Commands{
		Create: []string{"createAutoScaleVmProfile", "listAutoScaleVmProfiles"}, Delete: []string{"deleteAutoScaleVmProfile"},
		With: map[string][]string{"addResourceDetail": {"metadata"}},
		Edit: map[string][]string{"updateAutoScaleVmProfile": {
			"service_offering", "template", "destroy_vm_grace_period", "other_deploy_params", "counter_param_list",
			"user_data", "user_data_wo_version", "user_data_id", "user_data_details", "autoscale_user_id", "display",
		}},
	},
	Owner: func(p *profile) traits.Holder {
		return traits.Holder{ProjectID: p.Projectid, Project: p.Project, Account: p.Account, DomainID: p.Domainid}
	},
	Zone:     func(p *profile) api.Named { return p.zone },
	Timeouts: traits.Timeouts{Update: scalingTimeout},
	Create:   createProfile,
	Finish: func(ctx context.Context, o *kit.Operation, _, plan *profileModel, made *profile) error {
		return errs.OnAttribute("metadata", o.Client.Autoscale.SetProfileDetails(ctx, made.Id, nil, values.ToMap(plan.Metadata)))
	},
	Find: func(ctx context.Context, o *kit.Operation, m *profileModel) (*profile, error) {
		held, err := o.Client.Autoscale.AutoscaleProfile(ctx, m.ProjectID.ValueString(), m.ID.ValueString())
		if err != nil {
			return nil, err
		}
		return withNames(ctx, o, held)
	},
	FromAPI:  (*profileModel).fromAPI,
	Complete: completeProfile,
	Update:   updateProfile,
	Delete: func(ctx context.Context, o *kit.Operation, m *profileModel) error {
		return o.Client.Autoscale.DeleteAutoscaleProfile(ctx, m.ProjectID.ValueString(), m.ID.ValueString())
	},
	Validate: validateProfile,
	Plan:     planProfile,
	Users: &lifecycle.Users[profileModel]{
		Find: func(ctx context.Context, o *kit.Operation, m *profileModel) []string {
			return o.Client.Autoscale.DescribeGroupsWith(ctx, m.ProjectID.ValueString(), m.ID.ValueString())
		},
		Consequence: "A group cannot change its profile, so each must be replaced too, with all its instances.",
	},
	Search: searchProfiles,
}

func searchProfiles(ctx context.Context, o *kit.Operation, s api.Search) ([]*profile, error) {
	listed, err := o.Client.Autoscale.SearchAutoscaleProfiles(ctx, s)
	found := make([]*profile, len(listed))
	for i, held := range listed {
		if err == nil {
			found[i], err = withNames(ctx, o, held)
		}
	}
	if err != nil {
		return nil, err
	}
	return found, nil
}

func profileOf(held *autoscale.AutoscaleProfile) *profile {
	return &profile{
		AutoscaleProfile: held,
		offering:         api.Named{ID: held.Serviceofferingid}, template: api.Named{ID: held.Templateid}, zone: api.Named{ID: held.Zoneid},
	}
}

func withNames(ctx context.Context, o *kit.Operation, held *autoscale.AutoscaleProfile) (*profile, error) {
	p := profileOf(held)
	if offering, err := o.Client.Offerings.CachedServiceOffering(ctx, p.offering.ID); err == nil {
		p.offering.Name = offering.Name
	} else if !api.IsHidden(err) {
		return nil, err
	}
	if zone, err := o.Client.Infrastructure.CachedZone(ctx, p.zone.ID); err == nil {
		p.zone.Name = zone.Name
	} else if !api.IsHidden(err) {
		return nil, err
	}
	template, err := o.Client.Images.CachedTemplate(ctx, held.Projectid, p.template.ID)
	if template != nil {
		p.template.Name, p.merges = template.Name, template.Userdatapolicy == "APPEND"
	}
	return p, err
}

func planProfile(ctx context.Context, p *planning.Planner[profileModel]) {
	prior, plan := &p.Prior, &p.Plan
	current := planning.Current[profile](p)
	p.ReferenceChanged(prior.Offering, &plan.Offering, current.Named(func(held *profile) api.Named { return held.offering }))
	p.ReferenceChanged(prior.Template, &plan.Template, current.Named(func(held *profile) api.Named { return held.template }))
	p.RequiresReplaceIf(values.IsSet(prior.DeployParams) && values.IsEmpty(plan.DeployParams), "other_deploy_params")
	p.RequiresReplaceIf(values.IsSet(prior.CounterParams) && values.IsEmpty(plan.CounterParams), "counter_param_list")
	planDisplay(ctx, p, prior.Display, &plan.Display)
	// The false that 0.6.0 stored needs no update to be mended.
	if plan.Display.ValueBool() && prior.Display.Equal(types.BoolValue(false)) {
		if held, err := current(); err == nil && !held.Hidden {
			plan.Display = prior.Display
		}
	}
	planMetadata(ctx, p)
}

// planMetadata asks for the commands of an edit, which depend on the keys. Those of a create are declared.
func planMetadata(ctx context.Context, p *planning.Planner[profileModel]) {
	if p.Creating || p.Replacing() || !values.IsFullyKnown(p.Plan.Metadata) {
		return
	}
	have, want := values.ToMap(p.Prior.Metadata), values.ToMap(p.Plan.Metadata)
	if len(want) > 0 && !maps.Equal(have, want) {
		p.RequireCommand(ctx, p.Diagnostics, path.Root("metadata"), "addResourceDetail")
	}
	for key := range want {
		delete(have, key)
	}
	if len(have) > 0 {
		p.RequireCommand(ctx, p.Diagnostics, path.Root("metadata"), "removeResourceDetail")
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

// setChanges fills in the arguments in which plan differs from m. It resolves names for the operation's owner and zone.
func setChanges(ctx context.Context, o *kit.Operation, p profileParams, m, plan *profileModel) (more autoscale.ProfileMaps, err error) {
	if values.HasChange(m.Offering, plan.Offering) {
		_, err = kit.Resolve(ctx, "service_offering", plan.Offering, kit.InZone(o.ZoneID, o.Client.Offerings.ServiceOfferingID), p.SetServiceofferingid)
	}
	if err == nil && values.HasChange(m.Template, plan.Template) {
		_, err = kit.Resolve(ctx, "template", plan.Template, func(ctx context.Context, reference string) (string, error) {
			return o.Client.Images.TemplateID(ctx, o.ZoneID, api.Owner{ProjectID: o.Owner.ProjectID}, reference)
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
			p.SetUserdata(userdata.Parse(cmp.Or(o.Secret("user_data", plan.UserData).ValueString(), string(blankUserData))).Base64())
		}
		if !plan.UserDataVersion.IsNull() {
			more.Variables[userdata.WriteOnlyMark] = "true"
		}
	}
	return more, err
}

func createProfile(ctx context.Context, o *kit.Operation, m *profileModel) (*api.Creation[profile], error) {
	p := &cloudstack.CreateAutoScaleVmProfileParams{}
	p.SetZoneid(o.ZoneID)
	more, err := setChanges(ctx, o, p, &profileModel{}, m)
	if err != nil {
		return nil, err
	}
	creation, err := o.Client.Autoscale.CreateAutoscaleProfile(ctx, o.Owner, p, more)
	if err != nil {
		return nil, err
	}
	return api.Then(creation, func(_ context.Context, made *autoscale.AutoscaleProfile, err error) (*profile, error) {
		if made == nil || err != nil {
			return nil, err
		}
		return profileOf(made), nil
	}), nil
}

func completeProfile(ctx context.Context, o *kit.Operation, m *profileModel, held *profile) error {
	if m.readUserData(held, o.Importing); !values.IsSet(m.Metadata) {
		return nil
	}
	details, err := o.Client.Autoscale.ProfileDetails(ctx, held.Id)
	if err == nil {
		declared := m.Metadata.Elements()
		maps.DeleteFunc(details, func(key, _ string) bool { return declared[key] == nil })
		m.Metadata = values.Map(m.Metadata, details)
	}
	return err
}

func updateProfile(ctx context.Context, o *kit.Operation, m, plan *profileModel) error {
	held, err := o.Client.Autoscale.AutoscaleProfile(ctx, m.ProjectID.ValueString(), m.ID.ValueString())
	if err != nil {
		return err
	}
	p := &cloudstack.UpdateAutoScaleVmProfileParams{}
	o.Owner.ProjectID, o.ZoneID = held.Projectid, held.Zoneid
	more, err := setChanges(ctx, o, p, m, plan)
	if err == nil {
		err = o.Client.Autoscale.UpdateAutoscaleProfile(ctx, held.Projectid, held.Id, p, more)
	}
	if err != nil {
		return err
	}
	return errs.OnAttribute("metadata", o.Client.Autoscale.SetProfileDetails(ctx, held.Id, values.ToMap(m.Metadata), values.ToMap(plan.Metadata)))
}
