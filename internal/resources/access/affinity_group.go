// Package access holds what decides who reaches a machine and where it runs: key pairs and affinity groups.
package access

import (
	"cmp"
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/service"
)

type affinityGroupResource struct{ kit.Resource }

// NewAffinityGroup returns the cloudstack_affinity_group resource.
func NewAffinityGroup() resource.Resource {
	return &affinityGroupResource{kit.Resource{Name: "affinity_group"}}
}

type affinityGroupModel struct {
	kit.Timed
	ID          types.String `tfsdk:"id"`
	Name        types.String `tfsdk:"name"`
	Description types.String `tfsdk:"description"`
	Type        types.String `tfsdk:"type"`
	Project     types.String `tfsdk:"project"`
}

func (r *affinityGroupResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "A rule that keeps machines on different hosts, or on the same one. The server cannot edit it.",
		Attributes: map[string]schema.Attribute{
			"id":          kit.ID(),
			"name":        kit.Immutable(kit.Required("The name, unique in the account or project.", kit.NotEmpty)),
			"description": kit.Immutable(kit.Chosen("The description. Defaults to the name.")),
			"type": kit.Immutable(kit.Required("`host anti-affinity`, `host affinity`, `non-strict host anti-affinity`,"+
				" `non-strict host affinity`, or another type that the server has.", kit.NotEmpty)),
			"project": kit.Project(),
		},
		Blocks: map[string]schema.Block{"timeouts": kit.Timeouts(ctx)},
	}
}

func (m *affinityGroupModel) fill(group *cloudstack.AffinityGroup) {
	m.ID, m.Name, m.Type = types.StringValue(group.Id), types.StringValue(group.Name), kit.Spelling(m.Type, group.Type)
	m.Description = kit.Text(m.Description, group.Description)
	m.Project = kit.Home(m.Project, service.Named{ID: group.Projectid, Name: group.Project})
}

func (r *affinityGroupResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if p := kit.NewPlanner[affinityGroupModel](ctx, r.Provider, req, resp); p != nil {
		current := kit.Lazily(ctx, r.Client.AffinityGroup, p.Prior.Project, p.Prior.ID)
		p.Project(p.Prior.Project, &p.Plan.Project, p.Config.Project, current.Field(func(g *cloudstack.AffinityGroup) (string, string) { return g.Projectid, g.Project }))
		p.Save(ctx)
	}
}

func (r *affinityGroupResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	kit.RunCreate(ctx, &r.Resource, req, resp, r.create)
}

func (r *affinityGroupResource) create(ctx context.Context, m *affinityGroupModel) error {
	p := &cloudstack.CreateAffinityGroupParams{}
	p.SetName(m.Name.ValueString())
	p.SetType(m.Type.ValueString())
	p.SetDescription(cmp.Or(m.Description.ValueString(), m.Name.ValueString()))
	if _, err := kit.Resolve(ctx, "project", m.Project, r.Client.ProjectID, p.SetProjectid); err != nil {
		return err
	}
	creation, err := r.Client.CreateAffinityGroup(ctx, p)
	if service.Refused(err, "invalid affinity group type") {
		return kit.On("type", err)
	}
	group, err := kit.Await(ctx, &m.ID, creation, err)
	if err == nil {
		m.fill(group)
	}
	return err
}

func (r *affinityGroupResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, func(ctx context.Context, m *affinityGroupModel) error {
		group, err := r.Client.AffinityGroup(ctx, m.Project.ValueString(), m.ID.ValueString())
		if err == nil {
			m.fill(group)
		}
		return err
	})
}

// Update only records new timeouts, or a project's new name.
func (r *affinityGroupResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdate(ctx, &r.Resource, req, resp, kit.NothingToSend[affinityGroupModel])
}

func (r *affinityGroupResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *affinityGroupModel) error {
		return r.Client.DeleteAffinityGroup(ctx, m.Project.ValueString(), m.ID.ValueString())
	})
}
