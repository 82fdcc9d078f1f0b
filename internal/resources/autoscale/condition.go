package autoscale

import (
	"context"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/float64validator"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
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
)

type conditionModel struct {
	lifecycle.IDModel
	traits.TimeoutsModel
	ownerModel
	CounterID types.String  `tfsdk:"counter_id"`
	Operator  types.String  `tfsdk:"relational_operator"`
	Threshold types.Float64 `tfsdk:"threshold"`
}

var condition = &lifecycle.Definition[conditionModel, cloudstack.Condition]{
	Name:      "condition",
	Schema:    conditionSchema,
	Arguments: args.Table{"counter_id": {Edit: args.Replaces}, "relational_operator": {Edit: args.InPlace}, "threshold": {Edit: args.InPlace}},
	Commands: kit.Commands{
		Create: []string{"createCondition", "listConditions"}, Delete: []string{"deleteCondition"},
		Edit: map[string][]string{"updateCondition": {"relational_operator", "threshold"}},
	},
	Owner: func(c *cloudstack.Condition) traits.Holder {
		return traits.Holder{ProjectID: c.Projectid, Project: c.Project, Account: c.Account, DomainID: c.Domainid}
	},
	Timeouts: traits.Timeouts{Update: scalingTimeout},
	Create: func(ctx context.Context, o *kit.Operation, m *conditionModel) (*api.Creation[cloudstack.Condition], error) {
		return o.Client.Autoscale.CreateCondition(ctx, o.Owner, m.CounterID.ValueString(), m.Operator.ValueString(), m.threshold())
	},
	Find: func(ctx context.Context, o *kit.Operation, m *conditionModel) (*cloudstack.Condition, error) {
		return o.Client.Autoscale.Condition(ctx, m.ProjectID.ValueString(), m.ID.ValueString())
	},
	FromAPI: (*conditionModel).fromAPI,
	Update:  updateCondition,
	Delete: func(ctx context.Context, o *kit.Operation, m *conditionModel) error {
		return o.Client.Autoscale.DeleteCondition(ctx, m.ProjectID.ValueString(), m.ID.ValueString())
	},
	Plan: planThreshold,
	Users: &lifecycle.Users[conditionModel]{
		Find: func(ctx context.Context, o *kit.Operation, m *conditionModel) []string {
			return o.Client.Autoscale.ConditionUsers(ctx, m.ProjectID.ValueString(), m.ID.ValueString())
		},
		Consequence: planning.MustBeUnused,
	},
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*cloudstack.Condition, error) {
		return o.Client.Autoscale.SearchConditions(ctx, s)
	},
	Label: func(c *cloudstack.Condition) string {
		return fmt.Sprint(c.Countername, " ", c.Relationaloperator, " ", c.Threshold)
	},
}

func conditionSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "An autoscale condition, which compares a counter with a threshold." + editsPause,
		Attributes: map[string]schema.Attribute{
			"counter_id":          attrs.RequiredID("The ID of the counter."),
			"relational_operator": attrs.OneOf("How the counter compares with the threshold: `GT`, `GE`, `LT`, `LE` or `EQ`.", "GT", "GE", "LT", "LE", "EQ"),
			"threshold": schema.Float64Attribute{
				MarkdownDescription: "The value to compare with, a whole number.", Required: true, Validators: []validator.Float64{float64validator.AtLeast(0)},
			},
		},
	}
}

// threshold drops a fraction, as 0.6.0 did.
func (m *conditionModel) threshold() int64 { return int64(m.Threshold.ValueFloat64()) }

func (m *conditionModel) fromAPI(c *cloudstack.Condition) {
	m.ID, m.CounterID = types.StringValue(c.Id), types.StringValue(c.Counterid)
	m.Operator = values.StringIgnoreCase(m.Operator, c.Relationaloperator)
	if !values.IsKnown(m.Threshold) || m.threshold() != c.Threshold {
		m.Threshold = types.Float64Value(float64(c.Threshold))
	}
	m.readAccount(c.Account, c.Domainid)
}

// planThreshold lets a fraction stay that 0.6.0 has cut off, and refuses a new one.
func planThreshold(_ context.Context, p *planning.Planner[conditionModel]) {
	written, whole := p.Config.Threshold.ValueFloat64(), p.Config.threshold()
	switch {
	case float64(whole) == written:
	case !p.Creating && p.Prior.threshold() == whole:
		p.Plan.Threshold = p.Prior.Threshold
		p.Diagnostics.AddAttributeWarning(path.Root("threshold"), fmt.Sprintf("The threshold %v counts as %d", written, whole),
			"The server takes only whole numbers.")
	default:
		p.AddError(errs.OnAttribute("threshold", fmt.Errorf("the server takes only whole numbers, and would use %d for %v. Write a percentage as 80, not 0.8",
			whole, written)))
	}
}

func updateCondition(ctx context.Context, o *kit.Operation, m, plan *conditionModel) error {
	if m.Operator.Equal(plan.Operator) && m.threshold() == plan.threshold() {
		return nil
	}
	return o.Client.Autoscale.UpdateCondition(ctx, m.ProjectID.ValueString(), m.ID.ValueString(), plan.Operator.ValueString(), plan.threshold())
}
