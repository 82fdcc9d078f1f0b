package autoscale

import (
	"context"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/setvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/autoscale"
)

type policyModel struct {
	lifecycle.IDModel
	traits.ProjectModel
	traits.TimeoutsModel
	Name         types.String `tfsdk:"name"`
	Action       types.String `tfsdk:"action"`
	Duration     types.Int64  `tfsdk:"duration"`
	QuietTime    types.Int64  `tfsdk:"quiet_time"`
	ConditionIDs types.Set    `tfsdk:"condition_ids"`
}

var policy = &lifecycle.Definition[policyModel, cloudstack.AutoScalePolicy]{
	Name:   "autoscale_policy",
	Schema: policySchema,
	Arguments: args.Table{
		"name":          {Edit: args.InPlace, Default: types.StringValue("")},
		"action":        {Edit: args.Replaces},
		"duration":      {Edit: args.InPlace},
		"quiet_time":    {Edit: args.InPlace, Default: types.Int64Value(300)},
		"condition_ids": {Edit: args.InPlace},
	},
	Commands: kit.Commands{
		Create: []string{"createAutoScalePolicy", "listAutoScalePolicies", "listConditions"}, Delete: []string{"deleteAutoScalePolicy"},
		Edit: map[string][]string{"updateAutoScalePolicy": {"name", "duration", "quiet_time", "condition_ids"}},
	},
	Owner: func(p *cloudstack.AutoScalePolicy) traits.Holder {
		return traits.Holder{ProjectID: p.Projectid, Project: p.Project}
	},
	Inherits: true,
	Timeouts: traits.Timeouts{Update: scalingTimeout},
	Create:   createPolicy,
	Find: func(ctx context.Context, o *kit.Operation, m *policyModel) (*cloudstack.AutoScalePolicy, error) {
		return o.Client.Autoscale.AutoscalePolicy(ctx, m.Project.ValueString(), m.ID.ValueString())
	},
	FromAPI: (*policyModel).fromAPI,
	Update:  updatePolicy,
	Delete: func(ctx context.Context, o *kit.Operation, m *policyModel) error {
		return o.Client.Autoscale.DeleteAutoscalePolicy(ctx, m.Project.ValueString(), m.ID.ValueString())
	},
	Plan: planPolicy,
	Users: &lifecycle.Users[policyModel]{
		Find: func(ctx context.Context, o *kit.Operation, m *policyModel) []string {
			return o.Client.Autoscale.DescribeGroupsWith(ctx, m.Project.ValueString(), m.ID.ValueString())
		},
		Consequence: planning.MustBeUnused,
	},
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*cloudstack.AutoScalePolicy, error) {
		return o.Client.Autoscale.SearchAutoscalePolicies(ctx, s)
	},
}

func policySchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "An autoscale policy, which says when a group adds or removes an instance. It belongs to the owner of its conditions." + editsPause,
		Attributes: map[string]schema.Attribute{
			"name":   attrs.OptionalComputed("Name of the policy."),
			"action": attrs.OneOf("`scaleup` or `scaledown`.", "scaleup", "scaledown"),
			"duration": attrs.RequiredInt64("For how many seconds the conditions must be true."+
				" It must be at least the `interval` of each group that uses the policy.", int64validator.AtLeast(1)),
			"quiet_time":    attrs.OptionalComputedInt64("How many seconds must pass after the policy has acted before it can act again.", int64validator.AtLeast(0)),
			"condition_ids": attrs.IDs("The IDs of the conditions, all of which must hold. No two may test the same counter.", setvalidator.SizeAtLeast(1)),
		},
	}
}

func (m *policyModel) fromAPI(p *cloudstack.AutoScalePolicy) {
	m.ID, m.Name, m.Action = types.StringValue(p.Id), values.String(m.Name, p.Name), values.StringIgnoreCase(m.Action, p.Action)
	m.Duration, m.QuietTime = types.Int64Value(int64(p.Duration)), types.Int64Value(int64(p.Quiettime))
	m.ConditionIDs = values.StringSet(m.ConditionIDs, autoscale.ConditionIDs(p))
}

func planPolicy(ctx context.Context, p *planning.Planner[policyModel]) {
	prior, plan := &p.Prior, &p.Plan
	if !p.Replacing() && values.IsKnown(plan.Duration) && plan.Duration.ValueInt64() < prior.Duration.ValueInt64() {
		// The groups depend on the policy, so an edit of theirs would come too late.
		groups, _ := p.Client.Autoscale.GroupsWith(ctx, prior.Project.ValueString(), prior.ID.ValueString())
		for _, g := range groups {
			if int64(g.Interval) > plan.Duration.ValueInt64() {
				p.AddError(errs.OnAttribute("duration", fmt.Errorf("autoscale group %q measures every %d seconds, and the server refuses a shorter `duration`."+
					" Apply a shorter `interval` to the group first", g.Name, g.Interval)))
			}
		}
	}
}

func createPolicy(ctx context.Context, o *kit.Operation, m *policyModel) (*api.Creation[cloudstack.AutoScalePolicy], error) {
	ids := values.ToSlice(m.ConditionIDs)
	first, err := o.Client.Autoscale.Condition(ctx, m.Project.ValueString(), ids[0])
	if err != nil {
		return nil, errs.OnAttribute("condition_ids", err)
	}
	if err := traits.InheritProject(&m.Project, api.Named{ID: first.Projectid, Name: first.Project}, "condition"); err != nil {
		return nil, err
	}
	p := &cloudstack.CreateAutoScalePolicyParams{}
	p.SetAction(m.Action.ValueString())
	p.SetConditionids(ids)
	values.SetString(m.Name, p.SetName)
	values.SetInt(m.Duration, p.SetDuration)
	values.SetInt(m.QuietTime, p.SetQuiettime)
	return o.Client.Autoscale.CreateAutoscalePolicy(ctx, first, p)
}

func updatePolicy(ctx context.Context, o *kit.Operation, m, plan *policyModel) error {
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
	return o.Client.Autoscale.UpdateAutoscalePolicy(ctx, m.Project.ValueString(), p)
}
