package rules

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/listing"
	"terraform-provider-cloudstack/internal/kit/private"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/rulelist"
	"terraform-provider-cloudstack/internal/service/rules"
)

// holderKey is where private state keeps List.Holder.
const holderKey private.Key[string] = "holder"

// listResource is one type of rule list, whose blocks have the model B.
type listResource[B block[B]] struct {
	lifecycle.Resource
	layout
	// listCommand reads the rules, and tagKind is what the tag commands call one.
	listCommand, tagKind string
	commands             func(rulelist.Rule) ruleCommands
	// since is the first release that has the type, if that is later than 4.18.
	since string
	// parents serves the list resource, and narrows holds its arguments besides the owner.
	parents parentSearch
	narrows listing.Narrowing
	open    func(c *rules.Client, ctx context.Context, project, parentID string) (*rulelist.List, error)
	claims  rulelist.Claims
	// refuseNew, if set, checks a block that may be partly unknown. editable returns the rules that an edit could turn into it.
	refuseNew func(b B, editable func() []rulelist.Rule) error
	// refuseUnsupported, if set, checks the configured blocks against the server and the parent. prior holds those that the parent has already.
	refuseUnsupported func(ctx context.Context, c *rules.Client, m *model, config, prior []B) error
	// describe writes rules as blocks. former is the block that they came from, or the zero block.
	describe func(rules []rulelist.Rule, former B) []B
	// revert, if set, has the wanted rules ask for the default of what their blocks no longer name, and would otherwise leave alone.
	revert func(prior, want []rulelist.Rule)
}

var (
	_ lifecycle.NativeResource            = (*listResource[firewallBlock])(nil)
	_ resource.ResourceWithModifyPlan     = (*listResource[firewallBlock])(nil)
	_ resource.ResourceWithValidateConfig = (*listResource[firewallBlock])(nil)
	_ kit.ResourceWithListsServedAsSets   = (*listResource[firewallBlock])(nil)
)

func (r *listResource[B]) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{MarkdownDescription: r.description, Attributes: r.attributes(), Blocks: r.blocks(ctx)}
}

func (r *listResource[B]) list(ctx context.Context, m *model) (*rulelist.List, error) {
	return r.open(r.Client.Rules, ctx, m.Project.ValueString(), cmp.Or(m.Parent.ValueString(), m.ID.ValueString()))
}

func (r *listResource[B]) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var planned types.Object
	if errs.Append(&resp.Diagnostics, req.Plan.Get(ctx, &planned)) {
		return
	}
	m := r.decode(planned)
	bounded, cancel := traits.Bound(ctx, m.Timeouts.Create, defaultTimeouts.Create)
	defer cancel()
	list, outcome, err := r.apply(bounded, &m, model{})
	switch {
	case err == nil:
		m.ID = m.Parent
		if outcome.Unread != nil {
			r.WarnUnread(&resp.Diagnostics, outcome.Unread)
		} else if len(outcome.Ignored) > 0 {
			resp.Diagnostics.Append(lifecycle.IgnoredOnCreate(r.blockName, "\n\n"+lines(outcome.Ignored)))
		}
		if list.Holder != "" {
			holderKey.Set(ctx, resp.Private, list.Holder, &resp.Diagnostics)
		}
	case outcome != nil && len(outcome.Added) > 0:
		// The next apply destroys what a failed create leaves in state. So that this cuts
		// no traffic that flowed before, it holds the new rules alone and claims no others.
		m.ID, m.Managed = m.Parent, types.BoolValue(false)
		setBlocks(&m, r.observe(list, blocksOf[B](m), outcome.Added, true))
		err = fmt.Errorf("%w.\n\nThe rules made so far are in force and in state, where the resource is tainted: the next apply"+
			" removes them and starts again. To keep them and add only the others, run `untaint` on it first", err)
	default:
		m.ID = types.StringNull()
	}
	r.FinishCreate(ctx, req, resp, r.encode(m), err)
	r.arguments().Applied(ctx, req.Config.Raw, resp.Private, &resp.Diagnostics)
}

// apply takes the server from the prior blocks and tags to those in m. After a success, m is the new state.
func (r *listResource[B]) apply(ctx context.Context, m *model, prior model) (*rulelist.List, *rulelist.Outcome, error) {
	list, err := r.list(ctx, m)
	if err != nil {
		return nil, nil, errs.OnAttribute(r.parent, err)
	}
	// Later on, state may hold the old name of a project that has been renamed.
	if creating := m.ID.IsUnknown(); creating {
		if err := traits.InheritProject(&m.Project, list.Project, r.owner); err != nil {
			return nil, nil, err
		}
	}
	m.Project = values.StableNameOrID(m.Project, list.Project)
	blocks := blocksOf[B](*m)
	want := rulesOf(blocks)
	if r.revert != nil {
		r.revert(rulesOf(blocksOf[B](prior)), want)
	}
	outcome, err := list.Reconcile(ctx, rulelist.Change{
		Owned: idsOf(blocksOf[B](prior)), Exclusive: m.Managed.ValueBool(), Want: want, Parallelism: m.parallelism(),
	})
	if _, unproven := errors.AsType[*api.UnprovenError](err); unproven {
		err = fmt.Errorf("%w. An import takes all the rules of the %s", err, r.owner)
	}
	if err != nil {
		return list, outcome, err
	}
	held := outcome.Wanted
	for i, b := range blocks {
		count := len(b.entries())
		// Terraform holds us to a block that the plan knew in full. Should one of its
		// rules have been made anew, the next refresh finds it by its content.
		if !isKnown(m.Blocks[i]) {
			m.Blocks[i] = values.BlockObject(m.blockType, b.recorded(held[:count]))
		}
		held = held[count:]
	}
	return list, outcome, r.applyTags(ctx, list, outcome, prior.All(), m.All())
}

func (r *listResource[B]) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	r.Resource.ImportState(ctx, req, resp)
	lifecycle.MarkImport(ctx, resp)
}

func (r *listResource[B]) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var prior types.Object
	holder := holderKey.Get(ctx, req.Private, &resp.Diagnostics)
	if errs.Append(&resp.Diagnostics, req.State.Get(ctx, &prior)) {
		return
	}
	m := r.decode(prior)
	m.importing = lifecycle.EndsImport(ctx, resp.Private, &resp.Diagnostics)
	list, err := r.list(ctx, &m)
	if err == nil {
		err = r.refresh(ctx, list, &m, holder != "" && holder != list.Holder)
		if leavingKey.Remove(ctx, resp.Private, &resp.Diagnostics); len(m.leaving) > 0 {
			leavingKey.Set(ctx, resp.Private, m.leaving, &resp.Diagnostics)
		}
		if list.Holder != "" {
			holderKey.Set(ctx, resp.Private, list.Holder, &resp.Diagnostics)
		}
	}
	r.FinishRead(ctx, resp, r.encode(m), err)
}

func (r *listResource[B]) refresh(ctx context.Context, list *rulelist.List, m *model, changedHands bool) error {
	prior := blocksOf[B](*m)
	owned := idsOf(prior)
	// While the job of a rule still runs, state stays as it is.
	if ended, err := list.SettleAll(ctx, owned); !ended {
		return err
	}
	rules, err := list.Read(ctx, mapped(owned, list.Settled))
	if err != nil {
		return err
	}
	isOwned := among(owned)
	rules, m.leaving = sortOutLeaving(rules, func(rule rulelist.Rule) bool { return isOwned(rule) || m.Managed.ValueBool() })
	gone := &api.NotFoundError{Kind: "rule list", ID: m.ID.ValueString()}
	// The rules of an address's next holder are not ours to manage.
	if changedHands && !slices.ContainsFunc(rules, isOwned) {
		return gone
	}
	blocks := r.observe(list, prior, rules, m.importing || m.Managed.ValueBool())
	if len(blocks) == 0 && len(prior) > 0 && !m.Managed.ValueBool() {
		return gone
	}
	m.Parent, m.Project = m.ID, values.StableNameOrID(m.Project, list.Project)
	m.Managed, m.Parallelism = values.Coalesce(m.Managed, types.BoolValue(false)), values.Coalesce(m.Parallelism, types.Int64Value(defaultParallelism))
	setBlocks(m, blocks)
	r.readTags(m, only(rules, idsOf(blocks)))
	return nil
}

func (r *listResource[B]) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var before, planned types.Object
	if errs.Append(&resp.Diagnostics, req.State.Get(ctx, &before), req.Plan.Get(ctx, &planned)) {
		return
	}
	defer r.arguments().Applied(ctx, req.Config.Raw, resp.Private, &resp.Diagnostics)
	prior, m := r.decode(before), r.decode(planned)
	bounded, cancel := traits.Bound(ctx, m.Timeouts.Update, defaultTimeouts.Update)
	defer cancel()
	list, outcome, err := r.apply(bounded, &m, prior)
	if err != nil {
		if outcome != nil {
			setBlocks(&prior, r.observe(list, blocksOf[B](prior), outcome.Held, true))
		}
		m = prior
	}
	if r.FinishUpdate(ctx, req, resp, r.encode(m), err); err != nil {
		return
	}
	errs.Add(&resp.Diagnostics, "Cannot read the rules back after their update", outcome.Unread)
	if len(outcome.Ignored) > 0 {
		setBlocks(&m, r.observe(list, blocksOf[B](m), outcome.Held, true))
		resp.Diagnostics.Append(lifecycle.IgnoredOnUpdate(r.blockName, "\n\n"+lines(outcome.Ignored)))
		resp.Diagnostics.Append(resp.State.Set(ctx, r.encode(m))...)
	}
}

func (r *listResource[B]) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	var prior types.Object
	if errs.Append(&resp.Diagnostics, req.State.Get(ctx, &prior)) {
		return
	}
	m := r.decode(prior)
	bounded, cancel := traits.Bound(ctx, m.Timeouts.Delete, defaultTimeouts.Delete)
	defer cancel()
	list, err := r.list(bounded, &m)
	if err == nil {
		var outcome *rulelist.Outcome
		outcome, err = list.Reconcile(bounded, rulelist.Change{Owned: idsOf(blocksOf[B](m)), Parallelism: m.parallelism()})
		if err == nil && len(outcome.Ignored) > 0 {
			err = fmt.Errorf("the server reported success, and still holds these rules:\n\n%s", lines(outcome.Ignored))
		}
		if err != nil && outcome != nil {
			setBlocks(&m, r.observe(list, blocksOf[B](m), outcome.Held, true))
			resp.Diagnostics.Append(resp.State.Set(ctx, r.encode(m))...)
		}
	}
	r.FinishDelete(resp, err)
}
