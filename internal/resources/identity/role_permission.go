package identity

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/core"
	"terraform-provider-cloudstack/internal/service/identity"
)

type permissionResource struct{ kit.Resource }

var (
	_ kit.NativeResource              = (*permissionResource)(nil)
	_ resource.ResourceWithModifyPlan = (*permissionResource)(nil)
)

// NewRolePermission returns the cloudstack_role_permission resource.
func NewRolePermission() resource.Resource {
	return &permissionResource{kit.Resource{Name: "role_permission"}}
}

type permissionModel struct {
	kit.TimeoutsModel
	ID            types.String `tfsdk:"id"`
	RoleID        types.String `tfsdk:"role_id"`
	Authoritative types.Bool   `tfsdk:"authoritative"`
	Rules         types.List   `tfsdk:"permission"`
	Overriding    types.List   `tfsdk:"overriding_rules"`
}

type ruleBlock struct {
	ID          types.String `tfsdk:"id"`
	Rule        types.String `tfsdk:"rule"`
	Permission  types.String `tfsdk:"permission"`
	Description types.String `tfsdk:"description"`
}

func (r *permissionResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "A role's rules, in order. The first that matches a command decides. **Where none matches, the rights of the role's type apply**," +
			" so end a narrow role with a rule that denies `*`. A declared rule that the role already has, as a copy does, is taken over, and a destroy deletes it." +
			" Declare one of these for each role.",
		Attributes: map[string]schema.Attribute{
			"id":            attrs.Computed("The role's ID."),
			"role_id":       attrs.ParentID("The ID of the role, which must not be a default one."),
			"authoritative": attrs.BoolWithDefault("Whether rules that are not declared are deleted. Defaults to false, which keeps them after the declared ones.", false),
			"overriding_rules": schema.ListAttribute{
				MarkdownDescription: "Undeclared rules that were put before a declared one elsewhere. An apply moves them to the end.",
				ElementType:         types.StringType, Computed: true,
			},
		},
		Blocks: map[string]schema.Block{
			"timeouts": attrs.Timeouts(ctx),
			"permission": schema.ListNestedBlock{MarkdownDescription: "A rule.", NestedObject: schema.NestedBlockObject{Attributes: map[string]schema.Attribute{
				"id": schema.StringAttribute{MarkdownDescription: "The rule's ID.", Computed: true},
				"rule": attrs.Required("A command's name, in which `*` stands for anything. Letter case does not matter.",
					stringvalidator.RegexMatches(regexp.MustCompile(`^[a-zA-Z0-9*]+$`), "must be letters, digits and *")),
				"permission":  attrs.Required("`allow` or `deny`.", stringvalidator.OneOfCaseInsensitive("allow", "deny")),
				"description": schema.StringAttribute{MarkdownDescription: "The description. An edit makes the rule anew, so it is absent for a moment.", Optional: true},
			}}},
		},
	}
}

func (m *permissionModel) rules() (rules []*identity.RoleRule) {
	for _, block := range values.Blocks[ruleBlock](m.Rules) {
		rules = append(rules, &identity.RoleRule{
			Id: block.ID.ValueString(), Rule: block.Rule.ValueString(), Permission: strings.ToLower(block.Permission.ValueString()), Description: block.Description.ValueString(),
		})
	}
	return rules
}

// fromAPI takes all the rules on an import, and otherwise those that are declared or to be deleted.
func (m *permissionModel) fromAPI(held []*identity.RoleRule) {
	all, known := m.Authoritative.IsNull() || m.Authoritative.ValueBool(), map[string]ruleBlock{}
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
		blocks = append(blocks, ruleBlock{
			types.StringValue(rule.Id), values.StringIgnoreCase(prior.Rule, rule.Rule),
			values.StringIgnoreCase(prior.Permission, rule.Permission), values.String(prior.Description, rule.Description),
		})
	}
	m.RoleID, m.Authoritative = m.ID, types.BoolValue(m.Authoritative.ValueBool())
	m.Rules, m.Overriding = values.BlockList(m.Rules, blocks), values.StringList(noRules, overriding)
}

var noRules = types.ListValueMust(types.StringType, nil)

func (r *permissionResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if p := kit.Destroying[permissionModel](ctx, r.Provider, req, resp); p != nil {
		requireRuleCommands(ctx, p, p.Prior.rules(), nil)
	}
	p := kit.NewPlanner[permissionModel](ctx, r.Provider, req, resp)
	if p == nil {
		return
	}
	prior, plan := &p.Prior, &p.Plan
	if plan.Overriding = noRules; values.IsKnown(plan.Rules) {
		planRules(p)
	}
	if values.IsKnown(plan.Rules) && values.IsKnown(plan.RoleID) {
		r.checkRuleCommands(ctx, p)
	}
	if turnsOn := plan.Authoritative.ValueBool() && !prior.Authoritative.ValueBool(); turnsOn && values.IsKnown(plan.RoleID) {
		r.warnOfUndeclared(ctx, p)
	}
	p.Save(ctx)
}

// checkRuleCommands compares new rules with those that the role has, since such a one is only taken over.
func (r *permissionResource) checkRuleCommands(ctx context.Context, p *kit.Planner[permissionModel]) {
	for _, block := range values.Blocks[ruleBlock](p.Plan.Rules) {
		if block.Rule.IsUnknown() || block.Permission.IsUnknown() || block.Description.IsUnknown() {
			return
		}
	}
	held, wanted := p.Prior.rules(), p.Plan.rules()
	if p.Replacing() {
		wanted = nil
	} else if slices.ContainsFunc(wanted, func(rule *identity.RoleRule) bool { return identity.RuleNamed(held, rule.Rule) == nil }) {
		all, _ := r.Client.Identity.RoleRules(ctx, p.Plan.RoleID.ValueString())
		held = append(held, slices.DeleteFunc(all, func(rule *identity.RoleRule) bool { return identity.RuleNamed(wanted, rule.Rule) == nil })...)
	}
	requireRuleCommands(ctx, p, held, wanted)
}

func requireRuleCommands(ctx context.Context, p *kit.Planner[permissionModel], held, wanted []*identity.RoleRule) {
	for _, command := range identity.RuleCommands(held, wanted) {
		p.RequireCommand(ctx, &p.Response.Diagnostics, path.Root("permission"), command)
	}
}

// planRules pairs the rules by their text, so that one inserted above the others leaves their IDs known.
func planRules(p *kit.Planner[permissionModel]) {
	prior, blocks, seen := p.Prior.rules(), values.Blocks[ruleBlock](p.Plan.Rules), map[string]bool{}
	for i := range blocks {
		block, text := &blocks[i], strings.ToLower(blocks[i].Rule.ValueString())
		if seen[text] && values.IsKnown(block.Rule) {
			p.AddError(errs.AtPath(path.Root("permission").AtListIndex(i).AtName("rule"), fmt.Errorf("the rule %s is declared twice, and a role can hold it only once", block.Rule)))
		}
		seen[text], block.ID = true, types.StringUnknown()
		if held := identity.RuleNamed(prior, text); held != nil && held.Id != "" && !block.Description.IsUnknown() && held.Description == block.Description.ValueString() {
			block.ID = types.StringValue(held.Id)
		}
	}
	p.Plan.Rules = values.BlockList(p.Plan.Rules, blocks)
}

// warnOfUndeclared names what the plan deletes and cannot show, since state does not hold it yet.
func (r *permissionResource) warnOfUndeclared(ctx context.Context, p *kit.Planner[permissionModel]) {
	held, _ := r.Client.Identity.RoleRules(ctx, p.Plan.RoleID.ValueString())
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

func (r *permissionResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	kit.RunCreate(ctx, &r.Resource, req, resp, r.create, r.read)
}

func (r *permissionResource) create(ctx context.Context, m *permissionModel) error {
	role, err := r.Client.Identity.Role(ctx, m.RoleID.ValueString())
	if err == nil && role.Default {
		err = fmt.Errorf("%q is a default role, whose rules cannot change; copy it with the `role_id` of a cloudstack_role", role.Name)
	}
	if err != nil {
		return errs.OnAttribute("role_id", err)
	}
	m.ID = m.RoleID
	return r.Client.Identity.SetRoleRules(ctx, role.ID, m.rules(), func(*identity.RoleRule) bool { return m.Authoritative.ValueBool() })
}

func (r *permissionResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, r.read)
}

func (r *permissionResource) read(ctx context.Context, m *permissionModel) error {
	held, err := r.Client.Identity.RoleRules(ctx, m.ID.ValueString())
	if err == nil {
		m.fromAPI(held)
	}
	return err
}

func (r *permissionResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdate(ctx, &r.Resource, req, resp, r.update, r.read)
}

func (r *permissionResource) update(ctx context.Context, m, plan *permissionModel) error {
	former := m.rules()
	err := r.Client.Identity.SetRoleRules(ctx, m.ID.ValueString(), plan.rules(), func(rule *identity.RoleRule) bool {
		return plan.Authoritative.ValueBool() || identity.RuleNamed(former, rule.Rule) != nil
	})
	// After a failure, the read must look for both the old rules and the new.
	blocks := values.Blocks[ruleBlock](plan.Rules)
	if err != nil {
		blocks = append(values.Blocks[ruleBlock](m.Rules), blocks...)
	}
	m.Rules = values.BlockList(m.Rules, blocks)
	return err
}

func (r *permissionResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, r.remove)
}

func (r *permissionResource) remove(ctx context.Context, m *permissionModel) error {
	declared := m.rules()
	return r.Client.Identity.SetRoleRules(ctx, m.ID.ValueString(), nil, func(rule *identity.RoleRule) bool { return identity.RuleNamed(declared, rule.Rule) != nil })
}
