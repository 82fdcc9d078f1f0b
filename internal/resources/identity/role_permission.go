package identity

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/private"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/core"
	"terraform-provider-cloudstack/internal/service/identity"
)

type permissionModel struct {
	lifecycle.IDModel
	traits.TimeoutsModel
	RoleID        types.String `tfsdk:"role_id"`
	Authoritative types.Bool   `tfsdk:"authoritative"`
	Rules         types.List   `tfsdk:"permission"`
	Overriding    types.List   `tfsdk:"overriding_rules"`
}

type ruleBlock struct {
	ID types.String `tfsdk:"id"`
	ruleFields
}

// roleRules is all the rules of a role, in order. Only a search knows the role's name.
type roleRules struct {
	role  api.Named
	rules []*identity.RoleRule
}

var rolePermission = &lifecycle.Definition[permissionModel, roleRules]{
	Name:      "role_permission",
	Schema:    permissionSchema,
	Arguments: args.Table{"role_id": {Edit: args.Replaces}, "authoritative": {Edit: args.Local}, "permission": {Edit: args.InPlace}},
	// The plan asks for the commands that depend on the rules which the role has.
	Commands: kit.Commands{Create: []string{"listRoles", "listRolePermissions"}, Delete: []string{"listRolePermissions"}},
	Create:   createPermission,
	Find: func(ctx context.Context, o *kit.Operation, m *permissionModel) (*roleRules, error) {
		rules, err := o.Client.Identity.RoleRules(ctx, m.ID.ValueString())
		return &roleRules{api.Named{ID: m.ID.ValueString()}, rules}, err
	},
	FromAPI: func(m *permissionModel, held *roleRules) {
		m.ID, m.RoleID = types.StringValue(held.role.ID), types.StringValue(held.role.ID)
	},
	Complete: func(_ context.Context, o *kit.Operation, m *permissionModel, held *roleRules) error {
		m.readRules(held.rules, o.Importing)
		return nil
	},
	Update: updatePermission,
	Delete: deletePermission,
	Plan:   planPermission,
	PlanDestroy: func(ctx context.Context, p *planning.Planner[permissionModel]) {
		requireRuleCommands(ctx, p, p.Prior.rules(), nil)
	},
	Search: searchRoleRules,
	Label:  func(held *roleRules) string { return held.role.Name },
}

// searchRoleRules lists the roles that have rules, by the role's name or ID.
func searchRoleRules(ctx context.Context, o *kit.Operation, s api.Search) (found []*roleRules, _ error) {
	roles, err := searchRoles(ctx, o, s)
	if err != nil {
		return nil, err
	}
	for _, held := range roles {
		rules, err := o.Client.Identity.RoleRules(ctx, held.ID)
		if err != nil && !api.IsNotFound(err) {
			return nil, err
		}
		if len(rules) > 0 {
			found = append(found, &roleRules{api.Named{ID: held.ID, Name: held.Name}, rules})
		}
	}
	return found, nil
}

func permissionSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "A role's rules, in order. The first that matches a command decides." +
			" **Where none matches, the rights of the role's type apply**," +
			" so end a narrow role with a rule that denies `*`." +
			" If the role already has a declared rule, for example because it is a copy of another role, that rule is taken over." +
			" A destroy deletes the declared rules, but keeps the denials while any account has the role. Use at most one of these resources for each role.",
		Attributes: map[string]schema.Attribute{
			"id":      attrs.Computed("The role's ID."),
			"role_id": attrs.RequiredID("The ID of the role, which must not be a default one."),
			"authoritative": attrs.BoolWithDefault("Whether rules that are not declared are deleted."+
				" Defaults to false: such rules stay, and are moved behind the declared ones.", false),
			"overriding_rules": schema.ListAttribute{
				MarkdownDescription: "Rules that are not declared, and that someone has put in front of a declared one. The next apply moves them to the end.",
				ElementType:         types.StringType, Computed: true,
			},
		},
		Blocks: map[string]schema.Block{
			"permission": ruleBlocks(map[string]schema.Attribute{"id": schema.StringAttribute{MarkdownDescription: "The rule's ID.", Computed: true}}),
		},
	}
}

func (m *permissionModel) rules() (rules []*identity.RoleRule) {
	for _, block := range values.Blocks[ruleBlock](m.Rules) {
		rule := block.rule()
		rule.Id, rules = block.ID.ValueString(), append(rules, rule)
	}
	return rules
}

// readRules takes all the rules on an import, and otherwise those that are declared or to be deleted.
func (m *permissionModel) readRules(held []*identity.RoleRule, importing bool) {
	all, known := importing || m.Authoritative.ValueBool(), map[string]ruleBlock{}
	for _, block := range values.Blocks[ruleBlock](m.Rules) {
		known[strings.ToLower(block.Rule.ValueString())] = block
	}
	var blocks []ruleBlock
	var undeclared, overriding []string
	for _, rule := range held {
		prior, declared := known[strings.ToLower(rule.Rule)]
		if !declared && !all {
			undeclared = append(undeclared, rule.Rule)
			continue
		}
		overriding = undeclared
		blocks = append(blocks, ruleBlock{types.StringValue(rule.Id), prior.read(rule)})
	}
	m.Authoritative = types.BoolValue(m.Authoritative.ValueBool())
	m.Rules, m.Overriding = values.BlockList(m.Rules, blocks), values.StringList(noRules, overriding)
}

var noRules = types.ListValueMust(types.StringType, nil)

func planPermission(ctx context.Context, p *planning.Planner[permissionModel]) {
	prior, plan := &p.Prior, &p.Plan
	if plan.Overriding = noRules; values.IsKnown(plan.Rules) {
		planRules(p)
	}
	if values.IsKnown(plan.Rules) && values.IsKnown(plan.RoleID) {
		checkRuleCommands(ctx, p)
	}
	if values.IsKnown(plan.Rules) && !plan.Rules.Equal(prior.Rules) && p.Client.Identity.IsOwnRole(ctx, plan.RoleID.ValueString()) {
		p.AddError(errs.OnAttribute("permission", identity.CheckOwnRules(prior.rules(), plan.rules())))
	}
	if p.Creating && plan.RoleID.IsUnknown() {
		roleGoesKey.Set(ctx, p.Private, true, p.Diagnostics)
	}
	if turnsOn := plan.Authoritative.ValueBool() && !prior.Authoritative.ValueBool(); turnsOn && values.IsKnown(plan.RoleID) {
		warnOfUndeclared(ctx, p)
	}
}

// checkRuleCommands compares new rules with those that the role has, since such a one is only taken over.
func checkRuleCommands(ctx context.Context, p *planning.Planner[permissionModel]) {
	for _, block := range values.Blocks[ruleBlock](p.Plan.Rules) {
		if !block.known() {
			return
		}
	}
	held, wanted := p.Prior.rules(), p.Plan.rules()
	if p.Replacing() {
		wanted = nil
	} else if slices.ContainsFunc(wanted, func(rule *identity.RoleRule) bool { return identity.RuleNamed(held, rule.Rule) == nil }) {
		all, _ := p.Client.Identity.RoleRules(ctx, p.Plan.RoleID.ValueString())
		held = append(held, slices.DeleteFunc(all, func(rule *identity.RoleRule) bool { return identity.RuleNamed(wanted, rule.Rule) == nil })...)
	}
	requireRuleCommands(ctx, p, held, wanted)
}

func requireRuleCommands(ctx context.Context, p *planning.Planner[permissionModel], held, wanted []*identity.RoleRule) {
	for _, command := range identity.RuleCommands(held, wanted) {
		p.RequireCommand(ctx, p.Diagnostics, path.Root("permission"), command)
	}
}

// planRules pairs the rules by their text, so that one inserted above the others leaves their IDs known.
func planRules(p *planning.Planner[permissionModel]) {
	prior, blocks, seen := p.Prior.rules(), values.Blocks[ruleBlock](p.Plan.Rules), ruleTexts{}
	for i := range blocks {
		block, text := &blocks[i], strings.ToLower(blocks[i].Rule.ValueString())
		p.AddError(seen.add(i, block.Rule))
		block.ID = types.StringUnknown()
		held := identity.RuleNamed(prior, text)
		if held != nil && held.Id != "" && !block.Description.IsUnknown() && held.Description == block.Description.ValueString() {
			block.ID = types.StringValue(held.Id)
		}
	}
	p.Plan.Rules = values.BlockList(p.Plan.Rules, blocks)
}

// warnOfUndeclared names what the plan deletes and cannot show, since state does not hold it yet.
func warnOfUndeclared(ctx context.Context, p *planning.Planner[permissionModel]) {
	held, _ := p.Client.Identity.RoleRules(ctx, p.Plan.RoleID.ValueString())
	declared := slices.Concat(p.Plan.rules(), p.Prior.rules())
	var lost []string
	for _, rule := range held {
		if identity.RuleNamed(declared, rule.Rule) == nil {
			lost = append(lost, rule.Permission+" "+rule.Rule)
		}
	}
	if len(lost) > 0 {
		p.Warn("Undeclared rules of role "+strconv.Quote(held[0].Rolename)+" will be deleted", "They are: "+core.Enumerate(lost)+".")
	}
}

func createPermission(ctx context.Context, o *kit.Operation, m *permissionModel) (*api.Creation[roleRules], error) {
	role, err := o.Client.Identity.Role(ctx, m.RoleID.ValueString())
	if err == nil && role.Default {
		err = fmt.Errorf("%q is a default role, whose rules cannot change; copy it with the `role_id` of a cloudstack_role", role.Name)
	}
	if err != nil {
		return nil, errs.OnAttribute("role_id", err)
	}
	return api.Begun(role.ID, func(ctx context.Context) (*roleRules, error) {
		return nil, o.Client.Identity.SetRoleRules(ctx, role.ID, m.rules(), func(*identity.RoleRule) bool { return m.Authoritative.ValueBool() })
	}), nil
}

func updatePermission(ctx context.Context, o *kit.Operation, m, plan *permissionModel) error {
	former, imported := m.rules(), private.Trusted(ctx, o.Private, o.Diagnostics)
	err := o.Client.Identity.SetRoleRules(ctx, m.ID.ValueString(), plan.rules(), func(rule *identity.RoleRule) bool {
		// An import puts all the role's rules into state, declared or not.
		return plan.Authoritative.ValueBool() || identity.RuleNamed(former, rule.Rule) != nil && !imported
	})
	// After a failure, the read must look for both the old rules and the new.
	blocks := values.Blocks[ruleBlock](plan.Rules)
	if err != nil {
		blocks = append(values.Blocks[ruleBlock](m.Rules), blocks...)
	}
	m.Rules = values.BlockList(m.Rules, blocks)
	return err
}

// roleGoesKey reaches the delete of a replacement whose role is replaced too.
const roleGoesKey private.Key[bool] = "role_goes"

// deletePermission never widens a role that accounts have, since a command that no rule matches has the default of the role's type.
// The rules that stay go with the role.
func deletePermission(ctx context.Context, o *kit.Operation, m *permissionModel) error {
	id, declared := m.ID.ValueString(), m.rules()
	users := o.Client.Identity.RoleUsers(ctx, id)
	keepsAll := len(users) > 0 && (roleGoesKey.Get(ctx, o.Private, o.Diagnostics) || o.Client.Identity.IsOwnRole(ctx, id))
	var kept []string
	err := o.Client.Identity.SetRoleRules(ctx, id, nil, func(rule *identity.RoleRule) bool {
		ours := identity.RuleNamed(declared, rule.Rule) != nil
		if ours && (keepsAll || len(users) > 0 && strings.EqualFold(rule.Permission, identity.Deny)) {
			kept = append(kept, rule.Permission+" "+rule.Rule)
			return false
		}
		return ours
	})
	if err == nil && len(kept) > 0 {
		o.Diagnostics.AddWarning("Role "+id+" keeps some of its rules", fmt.Sprintf("It is used by %s, whose rights must not grow."+
			" So these stay until the role is deleted: %s.",
			core.Enumerate(users), core.Enumerate(kept)))
	}
	return err
}
