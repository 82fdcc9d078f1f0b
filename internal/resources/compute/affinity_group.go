package compute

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
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

type affinityGroupResource struct{ kit.Resource }

var (
	_ kit.NativeResource              = (*affinityGroupResource)(nil)
	_ resource.ResourceWithModifyPlan = (*affinityGroupResource)(nil)
)

// NewAffinityGroup returns the cloudstack_affinity_group resource.
func NewAffinityGroup() resource.Resource {
	return &affinityGroupResource{kit.Resource{Name: "affinity_group"}}
}

type affinityGroupModel struct {
	kit.TimeoutsModel
	ID          types.String `tfsdk:"id"`
	Name        types.String `tfsdk:"name"`
	Description types.String `tfsdk:"description"`
	Type        types.String `tfsdk:"type"`
	Project     types.String `tfsdk:"project"`
	kit.AccountModel
}

func (r *affinityGroupResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "A rule that keeps instances on different hosts, or on the same one. The server cannot edit it.",
		Attributes: map[string]schema.Attribute{
			"id":          attrs.ID(),
			"name":        attrs.RequiresReplace(attrs.Required("The name, unique in the account or project.", validate.NotEmpty)),
			"description": attrs.RequiresReplace(attrs.OptionalComputed("The description. Defaults to the name.")),
			"type": attrs.RequiresReplace(attrs.Required("`host anti-affinity`, `host affinity`, `non-strict host anti-affinity`,"+
				" `non-strict host affinity`, or another type that the server has.", validate.NotEmpty)),
			"project":   attrs.Project(),
			"account":   attrs.Account(),
			"domain_id": attrs.DomainID(),
		},
		Blocks: map[string]schema.Block{"timeouts": attrs.Timeouts(ctx)},
	}
}

func (m *affinityGroupModel) fromAPI(group *cloudstack.AffinityGroup) {
	m.ID, m.Name, m.Type = types.StringValue(group.Id), types.StringValue(group.Name), values.StringIgnoreCase(m.Type, group.Type)
	m.Description = values.String(m.Description, group.Description)
	m.Project = values.StableNameOrID(m.Project, api.Named{ID: group.Projectid, Name: group.Project})
}

func (r *affinityGroupResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if p := kit.NewPlanner[affinityGroupModel](ctx, r.Provider, req, resp); p != nil {
		current := kit.FindOnce(ctx, r.Client.Compute.AffinityGroup, p.Prior.Project, p.Prior.ID)
		p.Project(p.Prior.Project, &p.Plan.Project, p.Config.Project, current.Field(func(g *cloudstack.AffinityGroup) (string, string) { return g.Projectid, g.Project }))
		p.Account(ctx, p.Config.AccountModel, p.Prior.AccountModel, p.Plan.AccountModel, p.Config.Project, &p.Plan.Project, current.Field(func(g *cloudstack.AffinityGroup) (string, string) { return g.Domainid, g.Account }))
		if p.Replacing() {
			p.WarnIfUnresolved(ctx, "project", p.Plan.Project, r.Client.ProjectID)
			p.WarnIfUsed("Affinity group "+p.Prior.Name.String(), r.Client.Compute.AffinityGroupUsers(ctx, p.Prior.Project.ValueString(), p.Prior.ID.ValueString()),
				"They leave the group when it is deleted, and must be restarted to join the new one.")
		}
		p.Save(ctx)
	}
}

func (r *affinityGroupResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	kit.RunCreate(ctx, &r.Resource, req, resp, r.create, r.read)
}

func (r *affinityGroupResource) create(ctx context.Context, m *affinityGroupModel) error {
	p := &cloudstack.CreateAffinityGroupParams{}
	p.SetName(m.Name.ValueString())
	p.SetType(m.Type.ValueString())
	p.SetDescription(cmp.Or(m.Description.ValueString(), m.Name.ValueString()))
	m.Named().Set(p)
	if _, err := kit.Resolve(ctx, "project", m.Project, r.Client.ProjectID, p.SetProjectid); err != nil {
		return err
	}
	creation, err := r.Client.Compute.CreateAffinityGroup(ctx, p)
	if api.IsRefusal(err, "invalid affinity group type") {
		return errs.OnAttribute("type", err)
	}
	group, err := kit.WaitForCreate(ctx, &m.ID, creation, err)
	if err == nil {
		m.fromAPI(group)
	}
	return err
}

func (r *affinityGroupResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, r.read)
}

func (r *affinityGroupResource) read(ctx context.Context, m *affinityGroupModel) error {
	group, err := r.Client.Compute.AffinityGroup(ctx, m.Project.ValueString(), m.ID.ValueString())
	if err == nil {
		m.fromAPI(group)
	}
	return err
}

// Update only records new timeouts, or a project's new name.
func (r *affinityGroupResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdate(ctx, &r.Resource, req, resp, kit.NoUpdate, r.read)
}

func (r *affinityGroupResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *affinityGroupModel) error {
		return r.Client.Compute.DeleteAffinityGroup(ctx, m.Project.ValueString(), m.ID.ValueString())
	})
}
