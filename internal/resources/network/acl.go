package network

import (
	"cmp"
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
)

type aclResource struct{ kit.Resource }

var (
	_ kit.NativeResource              = (*aclResource)(nil)
	_ resource.ResourceWithModifyPlan = (*aclResource)(nil)
)

// NewNetworkACL returns the cloudstack_network_acl resource.
func NewNetworkACL() resource.Resource {
	return &aclResource{kit.Resource{Name: "network_acl"}}
}

type aclModel struct {
	kit.TimeoutsModel
	ID          types.String `tfsdk:"id"`
	Name        types.String `tfsdk:"name"`
	Description types.String `tfsdk:"description"`
	VPCID       types.String `tfsdk:"vpc_id"`
	Project     types.String `tfsdk:"project"`
}

func (r *aclResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "An ACL list of a VPC. `cloudstack_network_acl_ruleset` fills it, and a tier takes it as `acl_id`.",
		Attributes: map[string]schema.Attribute{
			"id":          attrs.ID(),
			"name":        attrs.Required("The name.", validate.NotEmpty),
			"description": attrs.OptionalComputed("The description. Defaults to the name."),
			"vpc_id":      attrs.ParentID("The ID of the VPC."),
			"project":     attrs.Project(),
		},
		Blocks: map[string]schema.Block{"timeouts": attrs.Timeouts(ctx)},
	}
}

func (m *aclModel) fromAPI(acl *cloudstack.NetworkACLList) {
	m.ID, m.Name = types.StringValue(acl.Id), types.StringValue(acl.Name)
	m.Description, m.VPCID = values.String(m.Description, acl.Description), values.String(m.VPCID, acl.Vpcid)
}

func (r *aclResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if p := kit.NewPlanner[aclModel](ctx, r.Provider, req, resp); p != nil {
		vpc := kit.FindOnce(ctx, r.Client.Networks.VPC, p.Prior.Project, p.Prior.VPCID)
		p.ChildProject(p.Prior.Project, &p.Plan.Project, p.Config.Project, vpc.Field(vpcProject))
		if prior := &p.Prior; p.Replacing() {
			p.WarnIfUsed("Network ACL "+prior.Name.String(), r.Client.Networks.Tiers(ctx, prior.Project.ValueString(), prior.VPCID.ValueString(), prior.ID.ValueString()), kit.MustBeUnused)
		}
		p.Save(ctx)
	}
}

func (r *aclResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	kit.RunCreate(ctx, &r.Resource, req, resp, r.create, r.read)
}

func (r *aclResource) create(ctx context.Context, m *aclModel) error {
	if err := r.inheritProject(ctx, m); err != nil {
		return err
	}
	name := m.Name.ValueString()
	creation, err := r.Client.Networks.CreateNetworkACL(ctx, m.VPCID.ValueString(), name, cmp.Or(m.Description.ValueString(), name))
	acl, err := kit.WaitForCreate(ctx, &m.ID, creation, err)
	if err == nil {
		m.fromAPI(acl)
	}
	return err
}

func (r *aclResource) inheritProject(ctx context.Context, m *aclModel) error {
	_, err := kit.InheritFromVPC(ctx, r.Client, &m.Project, m.VPCID)
	return err
}

func (r *aclResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, r.read)
}

func (r *aclResource) read(ctx context.Context, m *aclModel) error {
	acl, err := r.Client.Networks.NetworkACL(ctx, m.Project.ValueString(), m.ID.ValueString())
	if err != nil {
		return err
	}
	if m.fromAPI(acl); values.IsSet(m.Project) || acl.Vpcid == "" {
		return nil
	}
	return r.inheritProject(ctx, m)
}

func (r *aclResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdate(ctx, &r.Resource, req, resp, r.update, r.read)
}

func (r *aclResource) update(ctx context.Context, m, plan *aclModel) error {
	p := &cloudstack.UpdateNetworkACLListParams{}
	p.SetId(m.ID.ValueString())
	var edits values.Changes
	edits.String(m.Name, plan.Name, p.SetName)
	edits.String(m.Description, plan.Description, p.SetDescription)
	if !edits.Any {
		return nil
	}
	return r.Client.Networks.UpdateNetworkACL(ctx, p)
}

func (r *aclResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *aclModel) error {
		return r.Client.Networks.DeleteNetworkACL(ctx, m.Project.ValueString(), m.ID.ValueString())
	})
}
