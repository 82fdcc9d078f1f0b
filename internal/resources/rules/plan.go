package rules

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/rulelist"
	"terraform-provider-cloudstack/internal/service/rules"
)

func (r *listResource[B]) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	var config types.Object
	if errs.Append(&resp.Diagnostics, req.Config.Get(ctx, &config)) {
		return
	}
	var sound []B
	for i, object := range r.decode(config).Blocks {
		if !isKnown(object) {
			continue
		}
		at := path.Root(r.blockName).AtListIndex(i)
		b := values.Block[B](object)
		if _, err := b.check(); !errs.Add(&resp.Diagnostics, "Invalid "+r.blockName, errs.AtPath(at, err)) {
			sound = append(sound, b)
		}
	}
	r.refuseConflicts(&resp.Diagnostics, rulesOf(sound), "")
}

func (r *listResource[B]) refuseConflicts(diags *diag.Diagnostics, rules []rulelist.Rule, advice string) {
	if earlier, later, found := r.claims.FirstConflict(rules); found {
		diags.AddAttributeError(path.Root(r.blockName), "Conflicting rules", fmt.Sprintf("The server cannot hold both %s and %s.%s", earlier, later, advice))
	}
}

func (r *listResource[B]) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if p := planning.Destroying[types.Object](ctx, r.Provider, req, resp); p != nil {
		r.requireCommands(ctx, &resp.Diagnostics, rulesOf(blocksOf[B](r.decode(p.Prior))), nil)
	}
	p := planning.NewPlanner[types.Object](ctx, r.Provider, req, resp, r.arguments())
	if p == nil {
		return
	}
	config, prior, plan := r.decode(p.Config), r.decode(p.Prior), r.decode(p.Plan)
	prior.leaving = leavingKey.Get(ctx, req.Private, &resp.Diagnostics)
	plan.TagsModel = traits.PlanTags(p, config.TagsModel, prior.TagsModel)
	open := sync.OnceValues(func() (*rulelist.List, error) { return r.list(ctx, &config) })
	if !prior.Parent.Equal(plan.Parent) {
		r.requireCommands(ctx, &resp.Diagnostics, rulesOf(blocksOf[B](prior)), nil)
		prior = model{}
	} else {
		r.planProject(p, prior, &plan, open)
	}
	if !config.blocksUnknown {
		r.warnOfIdleArguments(&resp.Diagnostics, config)
		r.checkNewBlocks(ctx, &resp.Diagnostics, config, prior, open)
		r.checkSupport(ctx, &resp.Diagnostics, config, prior)
		plan.Blocks, plan.blocksUnknown = r.planBlocks(ctx, config, prior, open), false
		if plan.Managed.ValueBool() && !prior.Managed.ValueBool() && values.IsKnown(plan.Parent) {
			r.announceTakeOver(ctx, &resp.Diagnostics, prior, plan, open)
		}
		// The plan is made again at apply, when all blocks are known.
		known := !slices.ContainsFunc(config.Blocks, func(b types.Object) bool { return !isKnown(b) })
		if known && !slices.EqualFunc(prior.Blocks, plan.Blocks, func(a, b types.Object) bool { return a.Equal(b) }) {
			r.requireCommands(ctx, &resp.Diagnostics, rulesOf(blocksOf[B](prior)), rulesOf(blocksOf[B](plan)))
		}
		if r.ordered && known {
			r.refuseConflicts(&resp.Diagnostics, rulesOf(blocksOf[B](plan)), " One of them has no `rule_number`, and keeps the number that it was given: set one.")
			checkOrder(&resp.Diagnostics, rulesOf(blocksOf[B](prior)), rulesOf(blocksOf[B](config)))
		}
	}
	p.Plan = r.encode(plan)
	p.Save(ctx)
}

// warnOfIdleArguments belongs to the plan, since the CLIs validate several times and show each warning.
func (r *listResource[B]) warnOfIdleArguments(diags *diag.Diagnostics, config model) {
	var warnings []string
	for _, object := range config.Blocks {
		if warning, _ := values.Block[B](object).check(); warning != "" && isKnown(object) {
			warnings = append(warnings, warning)
		}
	}
	if len(warnings) > 0 {
		diags.AddAttributeWarning(path.Root(r.blockName), "An argument has no effect in "+r.Name, strings.Join(slices.Compact(warnings), "\n"))
	}
}

// checkNewBlocks refuses what the server would not make. It leaves alone what the list has already.
func (r *listResource[B]) checkNewBlocks(ctx context.Context, diags *diag.Diagnostics, config, prior model, open opener) {
	if r.refuseNew == nil {
		return
	}
	editable := sync.OnceValue(func() []rulelist.Rule {
		own := rulesOf(blocksOf[B](prior))
		if !config.Managed.ValueBool() || !values.IsKnown(config.Parent) {
			return own
		}
		list, err := open()
		if err == nil {
			var held []rulelist.Rule
			held, err = list.Read(ctx, nil)
			own = append(own, held...)
		}
		if err != nil {
			// Any of them may be there, and the apply checks again.
			return rulesOf(blocksOf[B](config))
		}
		return own
	})
	for _, b := range blocksOf[B](config) {
		errs.Add(diags, "Invalid "+r.blockName, errs.OnAttribute(r.blockName, r.refuseNew(b, editable)))
	}
}

func (r *listResource[B]) checkSupport(ctx context.Context, diags *diag.Diagnostics, config, prior model) {
	if r.refuseUnsupported == nil {
		return
	}
	if err := r.refuseUnsupported(ctx, r.Client.Rules, &config, blocksOf[B](config), blocksOf[B](prior)); !errors.Is(err, api.ErrUnconfigured) {
		errs.Add(diags, "Invalid "+r.blockName, errs.OnAttribute(r.blockName, err))
	}
}

type opener func() (*rulelist.List, error)

// planProject never replaces: the parent decides the project, and new rules would be in the same one.
func (r *listResource[B]) planProject(p *planning.Planner[types.Object], prior model, plan *model, open opener) {
	if values.IsKnown(plan.Project) && values.IsEmpty(plan.Project) && values.IsKnown(prior.Project) {
		plan.Project = prior.Project
	}
	var actual api.Named
	current := func() (api.Named, error) {
		list, err := open()
		if err == nil {
			actual = list.Project
		}
		return actual, err
	}
	if values.IsSet(plan.Project) && p.ReferenceChanged(prior.Project, &plan.Project, current) && !p.Response.Diagnostics.HasError() {
		p.AddError(traits.InheritProject(&plan.Project, actual, r.owner))
	}
}

// planBlocks keeps each prior block that the configuration still asks for, so
// that the plan shows only the rules that change.
func (r *listResource[B]) planBlocks(ctx context.Context, config, prior model, open opener) []types.Object {
	want, have := make([][]rulelist.Rule, len(config.Blocks)), make([][]rulelist.Rule, len(prior.Blocks))
	allKnown := true
	for i, object := range config.Blocks {
		if isKnown(object) {
			want[i] = rulesOf([]B{values.Block[B](object)})
		}
		allKnown = allKnown && want[i] != nil
	}
	for i, b := range blocksOf[B](prior) {
		have[i] = rulesOf([]B{b})
		markLeaving(have[i], b.ids(), prior.leaving)
	}
	unchanged := func() bool { return allKnown && sameRules(slices.Concat(have...), slices.Concat(want...)) }
	if len(have) > 0 && !unchanged() {
		resolve(ctx, open, slices.Concat(have, want))
	}
	// An import, or a release that kept a set, may have grouped or ordered the same rules in another way.
	if unchanged() && (!r.ordered || slices.EqualFunc(prior.Blocks, config.Blocks, mayStandFor)) {
		return prior.Blocks
	}

	planned, holding := make([]types.Object, len(config.Blocks)), blocksByContent(have)
	for i, object := range config.Blocks {
		b := values.Block[B](object)
		at := sameBlock(have, holding, want[i])
		switch {
		case !isKnown(object):
			planned[i] = undecided(ctx, object)
		case at < 0:
			planned[i] = values.BlockObject(config.blockType, b.planned())
		case !r.ordered || at == i && mayStandFor(prior.Blocks[at], object):
			planned[i], have[at] = prior.Blocks[at], nil
		default:
			planned[i], have[at] = values.BlockObject(config.blockType, b.recorded(pick(have[at], want[i], asksNoChange))), nil
		}
	}
	return planned
}

// blocksByContent says which blocks have a rule of each content.
func blocksByContent(blocks [][]rulelist.Rule) map[rulelist.Key][]int {
	holding := map[rulelist.Key][]int{}
	for i, rules := range blocks {
		for _, rule := range rules {
			holding[rule.Content()] = append(holding[rule.Content()], i)
		}
	}
	return holding
}

// sameBlock returns the first block that has just the wanted rules, or -1.
func sameBlock(blocks [][]rulelist.Rule, holding map[rulelist.Key][]int, want []rulelist.Rule) int {
	if len(want) > 0 {
		for _, at := range holding[want[0].Content()] {
			if sameRules(blocks[at], want) {
				return at
			}
		}
	}
	return -1
}

// resolve rewrites rules in place as the server would. A rule that cannot be
// looked up stays as written: it then shows as a change, and apply reports the failure.
func resolve(ctx context.Context, open opener, groups [][]rulelist.Rule) {
	list, err := open()
	if err != nil {
		return
	}
	for _, rules := range groups {
		for i := range rules {
			if resolved, err := list.Resolve(ctx, rules[i]); err == nil {
				rules[i] = resolved
			}
		}
	}
}

func sameRules(have, want []rulelist.Rule) bool {
	return len(have) == len(want) && pick(have, want, asksNoChange) != nil
}

// asksNoChange is stricter than Satisfying in that removing a forward's guest address or sources is an edit.
var asksNoChange = rulelist.Match{Key: rulelist.Rule.Content, Fits: func(old, want rulelist.Rule) bool {
	return old.Satisfies(want) && old.Target.GuestIP == want.Target.GuestIP && old.Target.Sources == want.Target.Sources
}}

// mayStandFor reports whether Terraform accepts a list's prior block in place of the configured one.
func mayStandFor(prior, configured types.Object) bool {
	attributes := prior.Attributes()
	for name, value := range configured.Attributes() {
		if !value.IsNull() && attributes[name].IsNull() {
			return false
		}
	}
	return true
}

// undecided leaves open all that a block omits, because it may yet turn out to be a prior block.
func undecided(ctx context.Context, object types.Object) types.Object {
	attributes := map[string]attr.Value{}
	for name, value := range object.Attributes() {
		attributes[name] = value
		if kind := value.Type(ctx); value.IsNull() {
			// Every type has an unknown value.
			attributes[name], _ = kind.ValueFromTerraform(ctx, tftypes.NewValue(kind.TerraformType(ctx), tftypes.UnknownValue))
		}
	}
	return types.ObjectValueMust(object.AttributeTypes(ctx), attributes)
}

// announceTakeOver names the rules that turning managed on will delete. They
// are not in state, so the plan itself cannot show them.
func (r *listResource[B]) announceTakeOver(ctx context.Context, diags *diag.Diagnostics, prior, plan model, open opener) {
	list, err := open()
	if err != nil {
		return
	}
	// Apply reports a failure to read.
	rules, _ := list.Read(ctx, nil)
	want := mapped(rulesOf(blocksOf[B](plan)), list.Stored)
	rules, _ = sortOutLeaving(slices.DeleteFunc(rules, among(idsOf(blocksOf[B](prior)))), among(nil))
	var declared []string
	for _, partner := range rulelist.Pair(rules, want, rulelist.Satisfying) {
		if partner != rulelist.Unpaired {
			declared = append(declared, rules[partner].ID)
		}
	}
	rules = slices.DeleteFunc(slices.DeleteFunc(rules, among(declared)), rulelist.Rule.IsTheServers)
	if len(rules) > 0 {
		diags.AddAttributeWarning(path.Root("managed"), "Rules made elsewhere will be deleted",
			"With `managed`, applying removes these rules, which no block declares:\n\n"+lines(rules))
	}
}

// checkOrder points out an ACL's allow and deny that the server will read in
// another order than they are written, because one of them has no number.
func checkOrder(diags *diag.Diagnostics, prior, configured []rulelist.Rule) {
	arranged := rules.ArrangeACL(prior, configured)
	highest, warning := map[bool]int{}, ""
	for j, second := range arranged {
		highest[second.Deny] = max(highest[second.Deny], second.Number)
		if highest[!second.Deny] < second.Number {
			continue
		}
		for i, first := range arranged[:j] {
			overlap := first.Egress == second.Egress && first.Ports.Overlaps(second.Ports) &&
				(first.Protocol == second.Protocol || first.Protocol == rulelist.AllProtocols || second.Protocol == rulelist.AllProtocols)
			if overlap && first.Deny != second.Deny && first.Number > second.Number && min(configured[i].Number, configured[j].Number) == 0 {
				// An order that the ACL has already must not stop the first plan over it.
				if first.Deny && (first.ID == "" || second.ID == "") {
					diags.AddAttributeError(path.Root("rule"), "A deny would come too late", fmt.Sprintf("%s is written before %s, but the server would read"+
						" it later, since a new rule without `rule_number` joins the end of the ACL. Give both a `rule_number`.", configured[i], configured[j]))
					return
				}
				warning = cmp.Or(warning, fmt.Sprintf("%s is written before %s, but the server reads it later. A rule without `rule_number`"+
					" joins the end of the ACL and stays there. Set `rule_number` to decide the order.", configured[i], configured[j]))
			}
		}
	}
	if warning != "" {
		diags.AddAttributeWarning(path.Root("rule"), "Rules apply in another order than they are written", warning)
	}
}
