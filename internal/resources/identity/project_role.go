package identity

import (
	"context"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/listing"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/identity"
)

type projectRoleModel struct {
	lifecycle.IDModel
	traits.TimeoutsModel
	ProjectID   types.String `tfsdk:"project_id"`
	Name        types.String `tfsdk:"name"`
	Description types.String `tfsdk:"description"`
	Rules       types.List   `tfsdk:"permission"`
}

var projectRole = &lifecycle.Definition[projectRoleModel, identity.ProjectRole]{
	Name:   "project_role",
	Schema: projectRoleSchema,
	Arguments: args.Table{
		"project_id":  {Edit: args.Replaces},
		"name":        {Edit: args.InPlace},
		"description": {Edit: args.InPlace, Default: types.StringValue(""), Irreversible: true},
		"permission":  {Edit: args.InPlace},
	},
	// The plan asks for the commands that depend on the rules which the role has.
	Commands: kit.Commands{
		Create: []string{"createProjectRole", "listProjectRoles", "listProjectRolePermissions"}, Delete: []string{"deleteProjectRole"},
		Edit: map[string][]string{"updateProjectRole": {"name", "description"}},
	},
	Create: func(ctx context.Context, o *kit.Operation, m *projectRoleModel) (*api.Creation[identity.ProjectRole], error) {
		return o.Client.Identity.CreateProjectRole(ctx, m.ProjectID.ValueString(), m.Name.ValueString(), m.Description.ValueString())
	},
	Finish: func(ctx context.Context, o *kit.Operation, _, plan *projectRoleModel, made *identity.ProjectRole) error {
		if err := o.Client.Identity.SetProjectRoleRules(ctx, made.ProjectID, made.ID, plan.rules()); err != nil {
			return errs.OnAttribute("permission", err)
		}
		made.Rules = plan.rules()
		return nil
	},
	Find: func(ctx context.Context, o *kit.Operation, m *projectRoleModel) (*identity.ProjectRole, error) {
		held, err := o.Client.Identity.ProjectRole(ctx, m.ProjectID.ValueString(), m.ID.ValueString())
		if err == nil {
			held.Rules, err = o.Client.Identity.ProjectRoleRules(ctx, held.ProjectID, held.ID)
		}
		return held, err
	},
	FromAPI: (*projectRoleModel).fromAPI,
	Update:  updateProjectRole,
	Delete: func(ctx context.Context, o *kit.Operation, m *projectRoleModel) error {
		return o.Client.Identity.DeleteProjectRole(ctx, m.ProjectID.ValueString(), m.ID.ValueString())
	},
	Validate: func(config *projectRoleModel, diags *diag.Diagnostics) {
		seen := ruleTexts{}
		for i, block := range values.Blocks[ruleFields](config.Rules) {
			errs.Add(diags, "Invalid permission", seen.add(i, block.Rule))
		}
	},
	Plan: planProjectRole,
	Users: &lifecycle.Users[projectRoleModel]{
		Find: func(ctx context.Context, o *kit.Operation, m *projectRoleModel) []string {
			return o.Client.Identity.ProjectRoleUsers(ctx, m.ProjectID.ValueString(), m.ID.ValueString())
		},
		Consequence: planning.MustBeUnused,
	},
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*identity.ProjectRole, error) {
		return o.Client.Identity.SearchProjectRoles(ctx, s)
	},
	Narrows: listing.WithinProject,
}

func projectRoleSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "A role within a project, which narrows what the members who have it may call there. Give it to a member with the" +
			" `project_role_id` of `cloudstack_project_member`. The first rule that matches a command decides." +
			" **Where none matches, the command is allowed**, so end a narrow role with a rule that denies `*`." +
			" A project role never allows what the account's own role denies, and it does not bind administrators of the project, the domain or the cloud." +
			" Rules that are not declared here are deleted.",
		Attributes: map[string]schema.Attribute{
			"project_id":  attrs.RequiredID("The ID of the project, of which the caller must be an administrator."),
			"name":        attrs.Required("Name of the role, unique in the project.", validate.NotEmpty),
			"description": attrs.OptionalComputed("Description of the role. CloudStack cannot clear it.", validate.FitsParameter),
		},
		Blocks: map[string]schema.Block{"permission": ruleBlocks(nil)},
	}
}

func (m *projectRoleModel) rules() (rules []*identity.RoleRule) {
	for _, block := range values.Blocks[ruleFields](m.Rules) {
		rules = append(rules, block.rule())
	}
	return rules
}

func (m *projectRoleModel) fromAPI(held *identity.ProjectRole) {
	m.ID, m.ProjectID = types.StringValue(held.ID), types.StringValue(held.ProjectID)
	m.Name, m.Description = types.StringValue(held.Name), values.String(m.Description, held.Description)
	prior := map[string]ruleFields{}
	for _, block := range values.Blocks[ruleFields](m.Rules) {
		prior[strings.ToLower(block.Rule.ValueString())] = block
	}
	var blocks []ruleFields
	for _, rule := range held.Rules {
		blocks = append(blocks, prior[strings.ToLower(rule.Rule)].read(rule))
	}
	m.Rules = values.BlockList(types.ListNull(ruleBlocks(nil).NestedObject.Type()), blocks)
}

func planProjectRole(ctx context.Context, p *planning.Planner[projectRoleModel]) {
	if p.Plan.Rules.IsUnknown() || slices.ContainsFunc(values.Blocks[ruleFields](p.Plan.Rules), func(block ruleFields) bool { return !block.known() }) {
		return
	}
	held := p.Prior.rules()
	if p.Replacing() {
		held = nil
	}
	for _, command := range identity.RuleCommands(held, p.Plan.rules()) {
		p.RequireCommand(ctx, p.Diagnostics, path.Root("permission"), strings.Replace(command, "Role", "ProjectRole", 1))
	}
}

func updateProjectRole(ctx context.Context, o *kit.Operation, m, plan *projectRoleModel) error {
	projectID, id := m.ProjectID.ValueString(), m.ID.ValueString()
	var edits values.Changes
	var name, description string
	edits.String(m.Name, plan.Name, func(edited string) { name = edited })
	edits.String(m.Description, plan.Description, func(edited string) { description = edited })
	if edits.Any {
		if err := o.Client.Identity.UpdateProjectRole(ctx, projectID, id, name, description); err != nil {
			return err
		}
	}
	return errs.OnAttribute("permission", o.Client.Identity.SetProjectRoleRules(ctx, projectID, id, plan.rules()))
}
