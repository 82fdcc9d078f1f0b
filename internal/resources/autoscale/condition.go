package autoscale

import (
	"context"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/float64validator"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

type conditionResource struct{ kit.Resource }

var (
	_ kit.NativeResource              = (*conditionResource)(nil)
	_ resource.ResourceWithModifyPlan = (*conditionResource)(nil)
)

// NewCondition returns the cloudstack_condition resource.
func NewCondition() resource.Resource {
	return &conditionResource{kit.Resource{Name: "condition"}}
}

type conditionModel struct {
	kit.TimeoutsModel
	ownerModel
	ID        types.String  `tfsdk:"id"`
	CounterID types.String  `tfsdk:"counter_id"`
	Operator  types.String  `tfsdk:"relational_operator"`
	Threshold types.Float64 `tfsdk:"threshold"`
}

func (r *conditionResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "A test of a counter, for autoscale policies." + editsPause,
		Attributes: map[string]schema.Attribute{
			"id":                  attrs.ID(),
			"counter_id":          attrs.ParentID("The ID of the counter."),
			"relational_operator": attrs.OneOf("How the counter compares with the threshold: `GT`, `GE`, `LT`, `LE` or `EQ`.", "GT", "GE", "LT", "LE", "EQ"),
			"threshold": schema.Float64Attribute{
				MarkdownDescription: "The value to compare with, a whole number.", Required: true, Validators: []validator.Float64{float64validator.AtLeast(0)},
			},
			"account_name": attrs.Account(),
			"domain_id":    attrs.DomainID(),
			"project_id":   attrs.ProjectID(),
		},
		Blocks: map[string]schema.Block{"timeouts": attrs.Timeouts(ctx)},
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
	m.readOwner(api.Owner{ProjectID: c.Projectid, Account: c.Account, DomainID: c.Domainid})
}

func (r *conditionResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	p := kit.NewPlanner[conditionModel](ctx, r.Provider, req, resp)
	if p == nil {
		return
	}
	p.CheckOwner("account_name", p.Config.ProjectID, p.Config.Account, p.Config.DomainID)
	p.RequiresReplaceAccount(ctx, "account_name", p.Prior.account(), p.Plan.account(),
		kit.FindOnce(ctx, r.Client.Autoscale.Condition, p.Prior.ProjectID, p.Prior.ID).Field(func(c *cloudstack.Condition) (string, string) { return c.Domainid, c.Account }))
	if whole := p.Config.threshold(); float64(whole) != p.Config.Threshold.ValueFloat64() {
		resp.Diagnostics.AddAttributeWarning(path.Root("threshold"), fmt.Sprintf("The threshold %v counts as %d", p.Config.Threshold.ValueFloat64(), whole), "The server takes only whole numbers.")
		if !p.Creating && p.Prior.threshold() == whole {
			p.Plan.Threshold = p.Prior.Threshold
			p.Save(ctx)
		}
	}
	if p.Replacing() {
		p.WarnIfUsed("Condition "+p.Prior.ID.ValueString(), r.Client.Autoscale.ConditionUsers(ctx, p.Prior.ProjectID.ValueString(), p.Prior.ID.ValueString()), kit.MustBeUnused)
	}
}

func (r *conditionResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	kit.RunCreate(ctx, &r.Resource, req, resp, r.create, r.read)
}

func (r *conditionResource) create(ctx context.Context, m *conditionModel) error {
	owner, err := r.Owner(ctx, "project_id", m.ProjectID, m.Account, m.DomainID)
	if err != nil {
		return err
	}
	creation, err := r.Client.Autoscale.CreateCondition(ctx, owner, m.CounterID.ValueString(), m.Operator.ValueString(), m.threshold())
	condition, err := kit.WaitForCreate(ctx, &m.ID, creation, err)
	if err == nil {
		m.fromAPI(condition)
	}
	return err
}

func (r *conditionResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, r.read)
}

func (r *conditionResource) read(ctx context.Context, m *conditionModel) error {
	condition, err := r.Client.Autoscale.Condition(ctx, m.ProjectID.ValueString(), m.ID.ValueString())
	if err == nil {
		m.fromAPI(condition)
	}
	return err
}

func (r *conditionResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdate(ctx, &r.Resource, req, resp, r.update, r.read)
}

func (r *conditionResource) update(ctx context.Context, m, plan *conditionModel) error {
	if m.Operator.Equal(plan.Operator) && m.threshold() == plan.threshold() {
		return nil
	}
	return r.Client.Autoscale.UpdateCondition(ctx, m.ProjectID.ValueString(), m.ID.ValueString(), plan.Operator.ValueString(), plan.threshold())
}

func (r *conditionResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *conditionModel) error {
		return r.Client.Autoscale.DeleteCondition(ctx, m.ProjectID.ValueString(), m.ID.ValueString())
	})
}
