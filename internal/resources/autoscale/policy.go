package autoscale

import (
	"context"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/setvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/autoscale"
)

type policyResource struct{ kit.Resource }

var (
	_ kit.NativeResource              = (*policyResource)(nil)
	_ resource.ResourceWithModifyPlan = (*policyResource)(nil)
)

// NewPolicy returns the cloudstack_autoscale_policy resource.
func NewPolicy() resource.Resource {
	return &policyResource{kit.Resource{Name: "autoscale_policy"}}
}

type policyModel struct {
	kit.TimeoutsModel
	ID           types.String `tfsdk:"id"`
	Name         types.String `tfsdk:"name"`
	Action       types.String `tfsdk:"action"`
	Duration     types.Int64  `tfsdk:"duration"`
	QuietTime    types.Int64  `tfsdk:"quiet_time"`
	ConditionIDs types.Set    `tfsdk:"condition_ids"`
	Project      types.String `tfsdk:"project"`
}

func (r *policyResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "When an autoscale group grows or shrinks. It belongs to the owner of its conditions." + editsPause,
		Attributes: map[string]schema.Attribute{
			"id":            attrs.ID(),
			"name":          attrs.OptionalComputed("The name. A policy that is made without one has none."),
			"action":        attrs.RequiresReplace(attrs.OneOf("`scaleup` or `scaledown`.", "scaleup", "scaledown")),
			"duration":      attrs.RequiredInt64("For how many seconds the conditions must hold; at least the `interval` of its groups.", int64validator.AtLeast(1)),
			"quiet_time":    attrs.OptionalComputedInt64("For how many seconds the policy rests after it has acted. Defaults to 300.", int64validator.AtLeast(0)),
			"condition_ids": attrs.IDs("The IDs of the conditions, all of which must hold. No two may test the same counter.", setvalidator.SizeAtLeast(1)),
			"project":       attrs.Project(),
		},
		Blocks: map[string]schema.Block{"timeouts": attrs.Timeouts(ctx)},
	}
}

func (m *policyModel) fromAPI(p *cloudstack.AutoScalePolicy) {
	m.ID, m.Name, m.Action = types.StringValue(p.Id), values.String(m.Name, p.Name), values.StringIgnoreCase(m.Action, p.Action)
	m.Duration, m.QuietTime = types.Int64Value(int64(p.Duration)), types.Int64Value(int64(p.Quiettime))
	m.ConditionIDs = values.StringSet(m.ConditionIDs, autoscale.ConditionIDs(p))
	m.Project = values.StableNameOrID(m.Project, api.Named{ID: p.Projectid, Name: p.Project})
}

func (r *policyResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	p := kit.NewPlanner[policyModel](ctx, r.Provider, req, resp)
	if p == nil {
		return
	}
	prior, plan := &p.Prior, &p.Plan
	current := kit.FindOnce(ctx, r.Client.Autoscale.AutoscalePolicy, prior.Project, prior.ID)
	p.ChildProject(prior.Project, &plan.Project, p.Config.Project, current.Field(func(p *cloudstack.AutoScalePolicy) (string, string) { return p.Projectid, p.Project }))
	if p.Replacing() {
		p.WarnIfUsed("Autoscale policy "+prior.Name.String(), r.Client.Autoscale.DescribeGroupsWith(ctx, prior.Project.ValueString(), prior.ID.ValueString()), kit.MustBeUnused)
	} else if values.IsKnown(plan.Duration) && plan.Duration.ValueInt64() < prior.Duration.ValueInt64() {
		// The groups depend on the policy, so an edit of theirs would come too late.
		groups, _ := r.Client.Autoscale.GroupsWith(ctx, prior.Project.ValueString(), prior.ID.ValueString())
		for _, g := range groups {
			if int64(g.Interval) > plan.Duration.ValueInt64() {
				p.AddError(errs.OnAttribute("duration", fmt.Errorf("autoscale group %q measures every %d seconds, and the server refuses a shorter `duration`."+
					" Apply a shorter `interval` to the group first", g.Name, g.Interval)))
			}
		}
	}
	p.Save(ctx)
}

func (r *policyResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	kit.RunCreate(ctx, &r.Resource, req, resp, r.create, r.read)
}

func (r *policyResource) create(ctx context.Context, m *policyModel) error {
	ids := values.ToSlice(m.ConditionIDs)
	first, err := r.Client.Autoscale.Condition(ctx, m.Project.ValueString(), ids[0])
	if err != nil {
		return errs.OnAttribute("condition_ids", err)
	}
	if err := kit.InheritProject(&m.Project, api.Named{ID: first.Projectid, Name: first.Project}, "condition"); err != nil {
		return err
	}
	p := &cloudstack.CreateAutoScalePolicyParams{}
	p.SetAction(m.Action.ValueString())
	p.SetConditionids(ids)
	values.SetString(m.Name, p.SetName)
	values.SetInt(m.Duration, p.SetDuration)
	values.SetInt(m.QuietTime, p.SetQuiettime)
	creation, err := r.Client.Autoscale.CreateAutoscalePolicy(ctx, first, p)
	policy, err := kit.WaitForCreate(ctx, &m.ID, creation, err)
	if err == nil {
		m.fromAPI(policy)
	}
	return err
}

func (r *policyResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, r.read)
}

func (r *policyResource) read(ctx context.Context, m *policyModel) error {
	policy, err := r.Client.Autoscale.AutoscalePolicy(ctx, m.Project.ValueString(), m.ID.ValueString())
	if err == nil {
		m.fromAPI(policy)
	}
	return err
}

func (r *policyResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdate(ctx, &r.Resource, req, resp, r.update, r.read)
}

func (r *policyResource) update(ctx context.Context, m, plan *policyModel) error {
	p := &cloudstack.UpdateAutoScalePolicyParams{}
	p.SetId(m.ID.ValueString())
	var edits values.Changes
	edits.String(m.Name, plan.Name, p.SetName)
	values.SetChangedInt(&edits, m.Duration, plan.Duration, p.SetDuration)
	values.SetChangedInt(&edits, m.QuietTime, plan.QuietTime, p.SetQuiettime)
	setChangedIDs(&edits, m.ConditionIDs, plan.ConditionIDs, p.SetConditionids)
	if !edits.Any {
		return nil
	}
	return r.Client.Autoscale.UpdateAutoscalePolicy(ctx, m.Project.ValueString(), p)
}

func (r *policyResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *policyModel) error {
		return r.Client.Autoscale.DeleteAutoscalePolicy(ctx, m.Project.ValueString(), m.ID.ValueString())
	})
}
