package image

import (
	"cmp"
	"context"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"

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
	current := kit.FindOnce(ctx, r.Client.Images.Template, prior.Project, prior.ID)
	if p.Config.isCopy() {
		p.ChildProject(prior.Project, &plan.Project, p.Config.Project, current.Field(imageProject))
	} else {
		p.Project(prior.Project, &plan.Project, p.Config.Project, current.Field(imageProject))
	}
	p.Account(ctx, p.Config.AccountModel, prior.AccountModel, plan.AccountModel, p.Config.Project, &plan.Project, current.Field(imageAccount))
	if p.Creating && p.Config.isCopy() && values.IsSet(plan.Account) {
		r.RequireVersion(ctx, &resp.Diagnostics, path.Root("account"), "4.19")
	}
	r.planZones(ctx, p, current)
	planSource(p)
	p.ReferenceChanged(prior.OSType, &plan.OSType, current.Field(imageOSType))
	if plan.ForCKS.ValueBool() && !prior.ForCKS.ValueBool() {
		r.RequireVersion(ctx, &resp.Diagnostics, path.Root("for_cks"), "4.21")
	}
	if p.Config.isCopy() {
		r.planCopy(ctx, p)
	} else {
		planDownload(ctx, p, &p.Config.imageModel, &plan.imageModel)
	}
	planPermissions(ctx, p, &prior.imageModel, &plan.imageModel)
	plan.Link = planLink(prior.Link, plan.Link)
	requireTemplateCommands(ctx, p, current)
	plan.TagsModel = p.PlanTags(p.Config.TagsModel, prior.TagsModel)
	if p.Replacing() {
		warnIfUnresolved(ctx, p, &p.Config.imageModel, &plan.imageModel)
		p.WarnIfUsed("Template "+prior.Name.String(), r.Client.Images.TemplateUsers(ctx, prior.Project.ValueString(), prior.ID.ValueString()), kit.MustBeUnused)
	}
	p.Save(ctx)
}

// requireTemplateCommands asks for the rights that depend on the values of the link and of the zones.
func requireTemplateCommands(ctx context.Context, p *kit.Planner[templateModel], current kit.Lookup[cloudstack.Template]) {
	// A replacement is planned again as a create.
	if p.Replacing() {
		return
	}
	require := func(argument, command string) {
		p.RequireCommand(ctx, &p.Response.Diagnostics, path.Root(argument), command)
	}
	if !linkOf(p.Prior.Link).equal(linkOf(p.Plan.Link)) {
		require("userdata_link", "linkUserDataToTemplate")
	}
	if !values.IsSet(p.Plan.Zones) || p.Plan.Zones.Equal(p.Prior.Zones) {
		return
	}
	// A new template starts in one zone.
	held := make([]api.Named, 1)
	if !p.Creating {
		t, err := current()
		if err == nil {
			held, err = p.Client.Images.TemplateZones(ctx, t.Projectid, t.Id)
		}
		if err != nil {
			return
		}
	}
	if len(p.Plan.Zones.Elements()) > len(held) {
		require("zones", "copyTemplate")
	}
}

func (r *templateResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	kit.RunCreate(ctx, &r.Resource, req, resp, r.create, r.read)
}

func (r *templateResource) create(ctx context.Context, m *templateModel) error {
	plan, begin := *m, r.register
	if m.isCopy() {
		begin = r.copySource
	}
	if err := begin(ctx, m); err != nil {
		return err
	}
	if err := r.read(ctx, m); err != nil {
		return err
	}
	// Both commands ignore some settings in silence; as an edit they are applied or refused.
	return cmp.Or(r.update(ctx, m, &plan), r.read(ctx, m))
}

func (r *templateResource) read(ctx context.Context, m *templateModel) error {
	t, err := r.Client.Images.Template(ctx, m.Project.ValueString(), m.ID.ValueString())
	if err != nil {
		return err
	}
	m.fromAPI(r.Provider, t)
	return r.readZones(ctx, m, t)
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
	if link := linkOf(plan.Link); err == nil && !link.equal(linkOf(m.Link)) {
		err = errs.OnAttribute("userdata_link", r.Client.Images.LinkUserData(ctx, m.ID.ValueString(), link.ID.ValueString(), strings.ToUpper(link.Policy.ValueString())))
	}
	if err == nil && values.IsSet(plan.Zones) && !plan.Zones.Equal(m.Zones) {
		m.Zones = plan.Zones
		err = r.updateZones(ctx, m)
	}
	if err == nil {
		err = r.UpdateTags(ctx, &m.TagsModel, plan.TagsModel, "Template", m.ID, m.Project)
	}
	return err
}

func (r *templateResource) updateSettings(ctx context.Context, m, plan *templateModel) error {
	p := &cloudstack.UpdateTemplateParams{}
	p.SetId(m.ID.ValueString())
	edits, err := m.setSettings(ctx, r.Client, &plan.imageModel, p)
	edits.String(m.Format, plan.Format, p.SetFormat)
	edits.Bool(m.ForCKS, plan.ForCKS, p.SetForcks)
	if err != nil || !edits.Any {
		return err
	}
	return r.Client.Images.UpdateTemplate(ctx, p)
}

func (r *templateResource) updatePermissions(ctx context.Context, m, plan *templateModel) error {
	p := &cloudstack.UpdateTemplatePermissionsParams{}
	if p.SetId(m.ID.ValueString()); !m.setPermissions(&plan.imageModel, p) {
		return nil
	}
	return r.Client.Images.UpdateTemplatePermissions(ctx, p)
}

func (r *templateResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *templateModel) error {
		return r.Client.Images.DeleteTemplate(ctx, m.Project.ValueString(), m.ID.ValueString())
	})
}
