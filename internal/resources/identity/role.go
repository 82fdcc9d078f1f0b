package identity

import (
	"context"
	"errors"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/sdkv2"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/core"
	"terraform-provider-cloudstack/internal/service/identity"
)

type roleModel struct {
	lifecycle.IDModel
	traits.TimeoutsModel
	Name        types.String `tfsdk:"name"`
	Type        types.String `tfsdk:"type"`
	Description types.String `tfsdk:"description"`
	Public      types.Bool   `tfsdk:"is_public"`
	Enabled     types.Bool   `tfsdk:"enabled"`
	ModelID     types.String `tfsdk:"role_id"`
}

var role = &lifecycle.Definition[roleModel, identity.Role]{
	Name:   "role",
	Schema: roleSchema,
	Arguments: args.Table{
		"name":        {Edit: args.InPlace},
		"type":        {Edit: args.InPlace, Omitted: args.ServerChooses},
		"description": {Edit: args.InPlace, Default: types.StringValue(""), Irreversible: true},
		"is_public":   {Edit: args.InPlace},
		"enabled":     {Edit: args.InPlace, Default: types.BoolValue(true)},
		"role_id":     {Edit: args.Replaces, Unreported: true},
	},
	Commands: kit.Commands{
		Create: []string{"createRole", "listRoles"}, Delete: []string{"deleteRole"},
		Edit: map[string][]string{"updateRole": {"name", "type", "description", "is_public"}},
	},
	Create: createRole,
	// A copy starts with the type of its model.
	Finish: func(ctx context.Context, o *kit.Operation, m, plan *roleModel, _ *identity.Role) error {
		return updateRole(ctx, o, m, plan)
	},
	Find: func(ctx context.Context, o *kit.Operation, m *roleModel) (*identity.Role, error) {
		return o.Client.Identity.Role(ctx, m.ID.ValueString())
	},
	FromAPI: (*roleModel).fromAPI,
	Update:  updateRole,
	Delete: func(ctx context.Context, o *kit.Operation, m *roleModel) error {
		return o.Client.Identity.DeleteRole(ctx, m.ID.ValueString())
	},
	Plan: planRole,
	Users: &lifecycle.Users[roleModel]{
		Find: func(ctx context.Context, o *kit.Operation, m *roleModel) []string {
			return o.Client.Identity.RoleUsers(ctx, m.ID.ValueString())
		},
		Consequence: planning.MustBeUnused + " The new one then needs another name.",
	},
	Search: searchRoles,
}

// searchRoles leaves out the default roles, which cannot change.
func searchRoles(ctx context.Context, o *kit.Operation, s api.Search) ([]*identity.Role, error) {
	found, err := o.Client.Identity.SearchRoles(ctx, s)
	return slices.DeleteFunc(found, func(held *identity.Role) bool { return held.Default }), err
}

func roleSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "A role, which decides what an account may call. Give it rules with `cloudstack_role_permission`.",
		Attributes: map[string]schema.Attribute{
			"name": attrs.Required("Name of the role, unique among the roles of its type.", validate.NotEmpty),
			"type": attrs.OptionalWord("`Admin`, `ResourceAdmin`, `DomainAdmin` or `User`. Defaults to that of `role_id`."+
				" It can change only while no account has the role.",
				"Admin", "ResourceAdmin", "DomainAdmin", "User"),
			"description": attrs.OptionalComputed("Description of the role. CloudStack cannot clear it."),
			"is_public": attrs.BoolWithDefault("Whether callers other than root administrators see the role."+
				" Defaults to true; false needs CloudStack 4.19.", true),
			"enabled": attrs.OptionalComputedBool("Whether CloudStack's UI offers the role for new accounts. False needs CloudStack 4.20." +
				" **It shuts nobody out**: accounts that have a disabled role keep their rights."),
			"role_id": sdkv2.Optional("The ID of a role whose type and rules are copied when this role is created.", validate.IDOrKey),
		},
	}
}

func (m *roleModel) fromAPI(role *identity.Role) {
	m.ID, m.Name, m.Type = types.StringValue(role.ID), types.StringValue(role.Name), values.StringIgnoreCase(m.Type, role.Type)
	m.Description, m.Public = values.String(m.Description, role.Description), types.BoolValue(role.IsPublic())
	m.Enabled = types.BoolValue(role.IsEnabled())
}

// toggles reports a plan that enables or disables the role. A new role is enabled.
func (m *roleModel) toggles(plan *roleModel) bool {
	return values.IsKnown(plan.Enabled) && !plan.Enabled.Equal(values.Coalesce(m.Enabled, types.BoolValue(true)))
}

func planRole(ctx context.Context, p *planning.Planner[roleModel]) {
	prior, plan := &p.Prior, &p.Plan
	if p.Creating && values.IsEmpty(p.Config.Type) && values.IsEmpty(p.Config.ModelID) {
		p.AddError(errs.OnAttribute("type", errors.New("`type` or `role_id` must be set to create a role")))
	}
	if plan.Public.Equal(types.BoolValue(false)) && !prior.Public.Equal(plan.Public) {
		p.RequireVersion(ctx, p.Diagnostics, path.Root("is_public"), "4.19")
	}
	switch toggles := prior.toggles(plan); {
	case toggles && plan.Enabled.ValueBool():
		p.RequireCommand(ctx, p.Diagnostics, path.Root("enabled"), "enableRole")
	case toggles:
		if p.RequireVersion(ctx, p.Diagnostics, path.Root("enabled"), "4.20"); !p.Diagnostics.HasError() {
			p.RequireCommand(ctx, p.Diagnostics, path.Root("enabled"), "disableRole")
		}
	}
	if !p.Creating && !p.Replacing() && values.HasChange(prior.Type, plan.Type) {
		if users := p.Client.Identity.RoleUsers(ctx, prior.ID.ValueString()); len(users) > 0 {
			p.Warn("The type of role "+prior.Name.String()+" cannot change while it is in use",
				"The apply fails unless these have another role by then: "+core.Enumerate(users)+".")
		}
	}
}

func createRole(ctx context.Context, o *kit.Operation, m *roleModel) (*api.Creation[identity.Role], error) {
	p := &cloudstack.CreateRoleParams{}
	p.SetName(m.Name.ValueString())
	values.SetString(m.Description, p.SetDescription)
	if values.SetString(m.ModelID, p.SetRoleid); !values.IsSet(m.ModelID) {
		p.SetType(m.Type.ValueString())
	}
	if !m.Public.ValueBool() {
		p.SetIspublic(false)
	}
	creation, err := o.Client.Identity.CreateRole(ctx, p)
	return creation, lifecycle.AdviseImport("name", err)
}

func updateRole(ctx context.Context, o *kit.Operation, m, plan *roleModel) error {
	if m.toggles(plan) {
		if err := o.Client.Identity.SetRoleEnabled(ctx, m.ID.ValueString(), plan.Enabled.ValueBool()); err != nil {
			return errs.OnAttribute("enabled", err)
		}
	}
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
	return o.Client.Identity.UpdateRole(ctx, p)
}
