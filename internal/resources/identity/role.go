package identity

import (
	"context"
	"errors"

	"terraform-provider-cloudstack/internal/kit/sdkv2"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/core"
	"terraform-provider-cloudstack/internal/service/identity"
)

type roleResource struct{ kit.ResourceWithUnreported }

var (
	_ kit.NativeResource              = (*roleResource)(nil)
	_ resource.ResourceWithModifyPlan = (*roleResource)(nil)
)

// NewRole returns the cloudstack_role resource.
func NewRole() resource.Resource {
	return &roleResource{kit.ResourceWithUnreported{Resource: kit.Resource{Name: "role"}}}
}

type roleModel struct {
	kit.TimeoutsModel
	ID          types.String `tfsdk:"id"`
	Name        types.String `tfsdk:"name"`
	Type        types.String `tfsdk:"type"`
	Description types.String `tfsdk:"description"`
	Public      types.Bool   `tfsdk:"is_public"`
	ModelID     types.String `tfsdk:"role_id"`
}

func (r *roleResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "A role, which decides what an account may call. Give it rules with `cloudstack_role_permission`.",
		Attributes: map[string]schema.Attribute{
			"id":   attrs.ID(),
			"name": attrs.Required("The name, unique among the roles of its type.", validate.NotEmpty),
			"type": attrs.OptionalWord("`Admin`, `ResourceAdmin`, `DomainAdmin` or `User`. Defaults to that of `role_id`. It can change only while no account has the role.",
				"Admin", "ResourceAdmin", "DomainAdmin", "User"),
			"description": attrs.OptionalComputed("The description. The server cannot clear it."),
			"is_public":   attrs.BoolWithDefault("Whether callers other than root administrators see the role. Defaults to true; false needs CloudStack 4.19.", true),
			"role_id":     sdkv2.Optional("The ID of a role whose type and rules are copied, once."+kit.Unreported, validate.IDOrKey),
		},
		Blocks: map[string]schema.Block{"timeouts": attrs.Timeouts(ctx)},
	}
}

func (m *roleModel) fromAPI(role *identity.Role) {
	m.ID, m.Name, m.Type = types.StringValue(role.ID), types.StringValue(role.Name), values.StringIgnoreCase(m.Type, role.Type)
	m.Description, m.Public = values.String(m.Description, role.Description), types.BoolValue(role.IsPublic())
}

func (r *roleResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	p := kit.NewPlanner[roleModel](ctx, r.Provider, req, resp)
	if p == nil {
		return
	}
	prior, plan := &p.Prior, &p.Plan
	if p.Creating && values.IsEmpty(p.Config.Type) && values.IsEmpty(p.Config.ModelID) {
		p.AddError(errs.OnAttribute("type", errors.New("`type` or `role_id` must be set to create a role")))
	}
	if plan.Public.Equal(types.BoolValue(false)) && !prior.Public.Equal(plan.Public) {
		p.RequireVersion(ctx, &resp.Diagnostics, path.Root("is_public"), "4.19")
	}
	if p.RequiresReplaceUnreported(ctx, prior.ModelID, plan.ModelID, "role_id"); p.Replacing() {
		p.WarnIfUsed("Role "+prior.Name.String(), r.Client.Identity.RoleUsers(ctx, prior.ID.ValueString()), kit.MustBeUnused+" The new one then needs another name.")
	} else if !p.Creating && values.HasChange(prior.Type, plan.Type) {
		if users := r.Client.Identity.RoleUsers(ctx, prior.ID.ValueString()); len(users) > 0 {
			p.Warn("The type of role "+prior.Name.String()+" cannot change while it is in use", "The apply fails unless these have another role by then: "+core.Enumerate(users)+".")
		}
	}
}

func (r *roleResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	kit.RunCreate(ctx, &r.Resource, req, resp, r.create, r.read)
}

func (r *roleResource) create(ctx context.Context, m *roleModel) error {
	p := &cloudstack.CreateRoleParams{}
	p.SetName(m.Name.ValueString())
	values.SetString(m.Description, p.SetDescription)
	if values.SetString(m.ModelID, p.SetRoleid); !values.IsSet(m.ModelID) {
		p.SetType(m.Type.ValueString())
	}
	if !m.Public.ValueBool() {
		p.SetIspublic(false)
	}
	plan := *m
	creation, err := r.Client.Identity.CreateRole(ctx, p)
	role, err := kit.WaitForCreate(ctx, &m.ID, creation, err)
	if err != nil {
		return kit.AdviseImport("name", err)
	}
	// A copy starts with the type of its model.
	m.fromAPI(role)
	return r.update(ctx, m, &plan)
}

func (r *roleResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, r.read)
}

func (r *roleResource) read(ctx context.Context, m *roleModel) error {
	held, err := r.Client.Identity.Role(ctx, m.ID.ValueString())
	if err == nil {
		m.fromAPI(held)
	}
	return err
}

func (r *roleResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdate(ctx, &r.Resource, req, resp, r.update, r.read)
}

func (r *roleResource) update(ctx context.Context, m, plan *roleModel) error {
	var edits values.Changes
	p := &cloudstack.UpdateRoleParams{}
	p.SetId(m.ID.ValueString())
	edits.String(m.Name, plan.Name, p.SetName)
	edits.String(m.Description, plan.Description, p.SetDescription)
	edits.Bool(m.Public, plan.Public, p.SetIspublic)
	if values.IsSet(plan.Type) {
		edits.String(m.Type, plan.Type, p.SetType)
	}
	if !edits.Any {
		return nil
	}
	return r.Client.Identity.UpdateRole(ctx, p)
}

func (r *roleResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *roleModel) error {
		return r.Client.Identity.DeleteRole(ctx, m.ID.ValueString())
	})
}
