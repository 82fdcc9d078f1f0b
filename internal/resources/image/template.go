package image

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

type templateResource struct{ kit.Resource }

var (
	_ kit.NativeResource              = (*templateResource)(nil)
	_ resource.ResourceWithModifyPlan = (*templateResource)(nil)
)

// NewTemplate returns the cloudstack_template resource.
func NewTemplate() resource.Resource {
	return &templateResource{kit.Resource{Name: "template"}}
}

func (r *templateResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	p := kit.NewPlanner[templateModel](ctx, r.Provider, req, resp)
	if p == nil {
		return
	}
	prior, plan := &p.Prior, &p.Plan
	current := kit.FindOnce(ctx, r.Client.Template, prior.Project, prior.ID)
	p.Project(prior.Project, &plan.Project, p.Config.Project, current.Field(func(t *cloudstack.Template) (string, string) { return t.Projectid, t.Project }))
	if p.Creating && p.Config.Zone.IsNull() {
		plan.Zone = values.Coalesce(r.DefaultZone, types.StringValue(allZones))
	}
	p.RequiresReplaceIf(p.ReferenceChanged(prior.Zone, &plan.Zone, current.Field(func(t *cloudstack.Template) (string, string) {
		return zoneOf(t).ID, zoneOf(t).Name
	})), "zone")
	p.ReferenceChanged(prior.OSType, &plan.OSType, current.Field(func(t *cloudstack.Template) (string, string) { return t.Ostypeid, t.Ostypename }))
	if p.Creating && p.Config.URL.IsNull() {
		p.AddError(errs.OnAttribute("url", errors.New("`url` must be set to register a template")))
	}
	// Some servers do not report the URL, so an import may lack it.
	p.RequiresReplaceIf(!prior.URL.IsNull() && values.HasChange(prior.URL, plan.URL), "url")
	if plan.ForCKS.ValueBool() && !prior.ForCKS.ValueBool() {
		r.RequireVersion(ctx, &resp.Diagnostics, path.Root("for_cks"), "4.21")
	}
	plan.Link = planLink(prior.Link, plan.Link)
	plan.TagsModel = p.PlanTags(p.Config.TagsModel, prior.TagsModel)
	if p.Replacing() {
		r.warnOfReplacement(ctx, p)
	}
	p.Save(ctx)
}

func (r *templateResource) warnOfReplacement(ctx context.Context, p *kit.Planner[templateModel]) {
	zone := p.Plan.Zone
	if zone.ValueString() == allZones {
		zone = types.StringNull()
	}
	p.WarnIfMisplaced(ctx, p.Plan.Project, zone)
	p.WarnIfUnresolved(ctx, "os_type", p.Plan.OSType, r.Client.OSTypeID)
	p.WarnIfUsed("Template "+p.Prior.Name.String(), r.Client.TemplateUsers(ctx, p.Prior.Project.ValueString(), p.Prior.ID.ValueString()), kit.MustBeUnused)
}

func (r *templateResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	kit.RunCreate(ctx, &r.Resource, req, resp, r.create, r.read)
}

func (r *templateResource) create(ctx context.Context, m *templateModel) error {
	plan := *m
	p, err := r.registration(ctx, m)
	if err != nil {
		return err
	}
	creation, err := r.Client.RegisterTemplate(ctx, p)
	if err != nil {
		return err
	}
	m.ID = types.StringValue(creation.ID)
	projectID, _ := p.GetProjectid()
	if err := r.awaitDownload(ctx, m, projectID); err != nil {
		return err
	}
	if err := r.read(ctx, m); err != nil {
		return err
	}
	// Registering ignores some settings in silence; as an edit they are applied or refused.
	return cmp.Or(r.update(ctx, m, &plan), r.read(ctx, m))
}

func (r *templateResource) registration(ctx context.Context, m *templateModel) (*cloudstack.RegisterTemplateParams, error) {
	p := &cloudstack.RegisterTemplateParams{}
	p.SetName(m.Name.ValueString())
	p.SetDisplaytext(cmp.Or(m.DisplayText.ValueString(), m.Name.ValueString()))
	p.SetFormat(m.Format.ValueString())
	p.SetHypervisor(m.Hypervisor.ValueString())
	p.SetUrl(m.URL.ValueString())
	values.SetBool(m.DynamicallyScalable, p.SetIsdynamicallyscalable)
	values.SetBool(m.Extractable, p.SetIsextractable)
	values.SetBool(m.Featured, p.SetIsfeatured)
	values.SetBool(m.Public, p.SetIspublic)
	values.SetBool(m.PasswordEnabled, p.SetPasswordenabled)
	if m.ForCKS.ValueBool() {
		p.SetForcks(true)
	}
	zone := r.ZoneOrDefault(m.Zone)
	if values.IsEmpty(zone) || zone.ValueString() == allZones {
		zone = types.StringValue(allZonesID)
	}
	_, zoneErr := kit.Resolve(ctx, "zone", zone, r.Client.ZoneID, p.SetZoneid)
	_, osErr := kit.Resolve(ctx, "os_type", m.OSType, r.Client.OSTypeID, p.SetOstypeid)
	_, projectErr := kit.Resolve(ctx, "project", m.Project, r.Client.ProjectID, p.SetProjectid)
	return p, cmp.Or(zoneErr, osErr, projectErr)
}

func (r *templateResource) awaitDownload(ctx context.Context, m *templateModel, projectID string) error {
	if _, bounded := ctx.Deadline(); !bounded {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Duration(max(m.ReadyTimeout.ValueInt64(), 1))*time.Second)
		defer cancel()
	}
	err := r.Client.AwaitTemplate(ctx, projectID, m.ID.ValueString())
	if errors.Is(err, api.ErrTimeout) {
		return errs.OnAttribute("is_ready_timeout", fmt.Errorf("the template is not ready within `is_ready_timeout`: %w", err))
	}
	return errs.OnAttribute("url", err)
}

func (r *templateResource) read(ctx context.Context, m *templateModel) error {
	t, err := r.Client.Template(ctx, m.Project.ValueString(), m.ID.ValueString())
	if err == nil {
		m.fromAPI(r.Provider, t)
	}
	return err
}

func (r *templateResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, r.read)
}

func (r *templateResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdate(ctx, &r.Resource, req, resp, r.update, r.read)
}

func (r *templateResource) update(ctx context.Context, m, plan *templateModel) error {
	err := r.updateSettings(ctx, m, plan)
	if err == nil {
		err = r.updatePermissions(ctx, m, plan)
	}
	if was, link := linkOf(m.Link), linkOf(plan.Link); err == nil && (!was.ID.Equal(link.ID) || !was.Policy.Equal(link.Policy)) {
		err = errs.OnAttribute("userdata_link", r.Client.LinkUserData(ctx, m.ID.ValueString(), link.ID.ValueString(), strings.ToUpper(link.Policy.ValueString())))
	}
	if err == nil {
		err = r.UpdateTags(ctx, &m.TagsModel, plan.TagsModel, "Template", m.ID, m.Project)
	}
	return err
}

func (r *templateResource) updateSettings(ctx context.Context, m, plan *templateModel) error {
	p := &cloudstack.UpdateTemplateParams{}
	var edits values.Changes
	edits.String(m.Name, plan.Name, p.SetName)
	edits.String(m.DisplayText, plan.DisplayText, p.SetDisplaytext)
	edits.String(m.Format, plan.Format, p.SetFormat)
	edits.String(m.OSType, plan.OSType, p.SetOstypeid)
	edits.Bool(m.DynamicallyScalable, plan.DynamicallyScalable, p.SetIsdynamicallyscalable)
	edits.Bool(m.PasswordEnabled, plan.PasswordEnabled, p.SetPasswordenabled)
	edits.Bool(m.ForCKS, plan.ForCKS, p.SetForcks)
	if !edits.Any {
		return nil
	}
	if _, edited := p.GetOstypeid(); edited {
		if _, err := kit.Resolve(ctx, "os_type", plan.OSType, r.Client.OSTypeID, p.SetOstypeid); err != nil {
			return err
		}
	}
	p.SetId(m.ID.ValueString())
	return r.Client.UpdateTemplate(ctx, p)
}

func (r *templateResource) updatePermissions(ctx context.Context, m, plan *templateModel) error {
	p := &cloudstack.UpdateTemplatePermissionsParams{}
	var edits values.Changes
	edits.Bool(m.Public, plan.Public, p.SetIspublic)
	edits.Bool(m.Featured, plan.Featured, p.SetIsfeatured)
	edits.Bool(m.Extractable, plan.Extractable, p.SetIsextractable)
	if !edits.Any {
		return nil
	}
	p.SetId(m.ID.ValueString())
	return r.Client.UpdateTemplatePermissions(ctx, p)
}

func (r *templateResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *templateModel) error {
		return r.Client.DeleteTemplate(ctx, m.Project.ValueString(), m.ID.ValueString())
	})
}
