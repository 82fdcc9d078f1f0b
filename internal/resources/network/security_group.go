package network

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/core"
	"terraform-provider-cloudstack/internal/service/network"
)

type securityGroupResource struct{ kit.Resource }

var (
	_ kit.NativeResource              = (*securityGroupResource)(nil)
	_ resource.ResourceWithModifyPlan = (*securityGroupResource)(nil)
)

// NewSecurityGroup returns the cloudstack_security_group resource.
func NewSecurityGroup() resource.Resource {
	return &securityGroupResource{kit.Resource{Name: "security_group"}}
}

type securityGroupModel struct {
	kit.TimeoutsModel
	kit.TagsModel
	ID          types.String `tfsdk:"id"`
	Name        types.String `tfsdk:"name"`
	Description types.String `tfsdk:"description"`
	Project     types.String `tfsdk:"project"`
	kit.AccountModel
}

func (r *securityGroupResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "A security group. `cloudstack_security_group_rule` fills it, and instances join it by name or ID.",
		Attributes: map[string]schema.Attribute{
			"id": attrs.ID(),
			"name": attrs.Required("The name, unique within the account or project. By default only a root administrator may rename a group;"+
				" others can apply a new name with `-replace`.", validate.NotEmpty),
			"description": attrs.RequiresReplace(attrs.OptionalComputed("The description. Defaults to the name.")),
			"project":     attrs.Project(),
			"account":     attrs.Account(),
			"domain_id":   attrs.DomainID(),
			"tags":        attrs.Tags(),
			"tags_all":    attrs.TagsAll(),
		},
		Blocks: map[string]schema.Block{"timeouts": attrs.Timeouts(ctx)},
	}
}

func (m *securityGroupModel) fromAPI(provider *kit.Provider, group *cloudstack.SecurityGroup) {
	m.ID, m.Name, m.Description = types.StringValue(group.Id), types.StringValue(group.Name), values.String(m.Description, group.Description)
	m.Project = values.StableNameOrID(m.Project, api.Named{ID: group.Projectid, Name: group.Project})
	provider.ReadTags(&m.TagsModel, api.TagMap(group.Tags))
}

func (r *securityGroupResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if p := kit.NewPlanner[securityGroupModel](ctx, r.Provider, req, resp); p != nil {
		current := kit.FindOnce(ctx, r.Client.Networks.SecurityGroup, p.Prior.Project, p.Prior.ID)
		p.Project(p.Prior.Project, &p.Plan.Project, p.Config.Project, current.Field(func(g *cloudstack.SecurityGroup) (string, string) { return g.Projectid, g.Project }))
		p.Account(ctx, p.Config.AccountModel, p.Prior.AccountModel, p.Plan.AccountModel, p.Config.Project, &p.Plan.Project, current.Field(func(g *cloudstack.SecurityGroup) (string, string) { return g.Domainid, g.Account }))
		p.Plan.TagsModel = p.PlanTags(p.Config.TagsModel, p.Prior.TagsModel)
		if p.Replacing() {
			r.checkReplacement(ctx, p)
		} else if !p.Creating && values.HasChange(p.Prior.Name, p.Plan.Name) && r.Client.BelowRootAdmin(ctx) {
			// A custom role may have the right.
			p.Warn("Security group "+p.Prior.Name.String()+" may not be renamed in place",
				"By default only root administrators may call updateSecurityGroup. "+network.RenameAdvice+".")
		}
		p.Save(ctx)
	}
}

// checkReplacement matters most here: the group's rules are revoked before its deletion fails, which locks its instances out.
func (r *securityGroupResource) checkReplacement(ctx context.Context, p *kit.Planner[securityGroupModel]) {
	prior, plan := &p.Prior, &p.Plan
	p.WarnIfUnresolved(ctx, "project", plan.Project, r.Client.ProjectID)
	users := r.Client.Networks.SecurityGroupUsers(ctx, prior.Project.ValueString(), prior.ID.ValueString())
	// Under the same name, the new group cannot come first either.
	if len(users) > 0 && strings.EqualFold(prior.Name.ValueString(), plan.Name.ValueString()) && prior.Project.Equal(plan.Project) {
		p.AddError(errs.OnAttribute("description", fmt.Errorf("the server cannot edit a description, and cannot replace security group %s, which is in use by %s."+
			" Keep the description, or give the group another `name` too and set `create_before_destroy`", prior.Name, core.Enumerate(users))))
		return
	}
	p.WarnIfUsed("Security group "+prior.Name.String(), users, kit.MustBeUnused+" Without that, its rules are revoked before the failure.")
}

func (r *securityGroupResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	kit.RunCreate(ctx, &r.Resource, req, resp, r.create, r.read)
}

func (r *securityGroupResource) create(ctx context.Context, m *securityGroupModel) error {
	p := &cloudstack.CreateSecurityGroupParams{}
	p.SetName(m.Name.ValueString())
	p.SetDescription(cmp.Or(m.Description.ValueString(), m.Name.ValueString()))
	m.Named().Set(p)
	if _, err := kit.Resolve(ctx, "project", m.Project, r.Client.ProjectID, p.SetProjectid); err != nil {
		return err
	}
	tags := m.TagsModel
	creation, err := r.Client.Networks.CreateSecurityGroup(ctx, p)
	group, err := kit.WaitForCreate(ctx, &m.ID, creation, err)
	if err != nil {
		return err
	}
	m.fromAPI(r.Provider, group)
	return r.UpdateTags(ctx, &m.TagsModel, tags, "SecurityGroup", m.ID, m.Project)
}

func (r *securityGroupResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, r.read)
}

func (r *securityGroupResource) read(ctx context.Context, m *securityGroupModel) error {
	group, err := r.Client.Networks.SecurityGroup(ctx, m.Project.ValueString(), m.ID.ValueString())
	if err == nil {
		m.fromAPI(r.Provider, group)
	}
	return err
}

func (r *securityGroupResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdate(ctx, &r.Resource, req, resp, r.update, r.read)
}

func (r *securityGroupResource) update(ctx context.Context, m, plan *securityGroupModel) error {
	if values.HasChange(m.Name, plan.Name) {
		if err := r.Client.Networks.RenameSecurityGroup(ctx, m.ID.ValueString(), plan.Name.ValueString()); err != nil {
			return errs.OnAttribute("name", err)
		}
	}
	return r.UpdateTags(ctx, &m.TagsModel, plan.TagsModel, "SecurityGroup", m.ID, m.Project)
}

func (r *securityGroupResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *securityGroupModel) error {
		return r.Client.Networks.DeleteSecurityGroup(ctx, m.Project.ValueString(), m.ID.ValueString())
	})
}
