package compute

import (
	"context"
	"errors"

	"terraform-provider-cloudstack/internal/kit/sdkv2"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/compute"
)

type scheduleModel struct {
	ID          types.String `tfsdk:"id"`
	InstanceID  types.String `tfsdk:"virtual_machine_id"`
	Action      types.String `tfsdk:"action"`
	Schedule    types.String `tfsdk:"schedule"`
	Timezone    types.String `tfsdk:"timezone"`
	Enabled     types.Bool   `tfsdk:"enabled"`
	Description types.String `tfsdk:"description"`
	StartDate   types.String `tfsdk:"start_date"`
	EndDate     types.String `tfsdk:"end_date"`
}

func (r *scheduleResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "A timed start, stop or reboot of an instance. Omit the instance's `power_state`, or each apply undoes" +
			" the schedule's work. Needs CloudStack 4.19.",
		Attributes: map[string]schema.Attribute{
			"id":                 attrs.ID(),
			"virtual_machine_id": attrs.ParentID("The ID of the instance."),
			"action": attrs.RequiresReplace(attrs.WithPlanModifiers(attrs.Required("`start`, `stop`, `reboot`, `force_stop` or `force_reboot`, in any letter case.",
				stringvalidator.OneOfCaseInsensitive("start", "stop", "reboot", "force_stop", "force_reboot")), modify.IgnoreCase)),
			"schedule": attrs.WithPlanModifiers(attrs.Required("When to act, as a cron expression of five fields, such as `0 8 * * MON-FRI`.", validate.NotEmpty, isCron),
				modify.UseStateIfEquivalent("Spacing and letter case do not matter.", compute.SameCron)),
			"timezone":    attrs.Required("The time zone of `schedule` and of both dates, such as `UTC` or `Europe/Berlin`.", validate.NotEmpty, validate.Timezone),
			"enabled":     attrs.BoolWithDefault("Whether the schedule acts. Defaults to `true`.", true),
			"description": attrs.OptionalComputed("The description. By default the server writes one at creation.", validate.NotEmpty),
			"start_date": attrs.OptionalComputed("When the schedule comes into force, as `YYYY-MM-DD hh:mm:ss`. If that has passed, or by"+
				" default, it does so within two minutes.", validate.NotEmpty, isDate),
			"end_date": sdkv2.Optional("When the schedule ends, as `YYYY-MM-DD hh:mm:ss`. Removing it forces a replacement.", isDate),
		},
	}
}

func (m *scheduleModel) fromAPI(s *cloudstack.VMSchedule) {
	m.ID, m.InstanceID, m.Action = types.StringValue(s.Id), types.StringValue(s.Virtualmachineid), values.StringIgnoreCase(m.Action, s.Action)
	if !compute.SameCron(m.Schedule.ValueString(), s.Schedule) {
		m.Schedule = types.StringValue(s.Schedule)
	}
	m.Timezone, m.Enabled, m.Description = types.StringValue(s.Timezone), types.BoolValue(s.Enabled), values.String(m.Description, s.Description)
	wall := clockOf(m.Timezone)
	m.StartDate, m.EndDate = wall.readStart(m.StartDate, s.Startdate), wall.read(m.EndDate, s.Enddate)
}

func (r *scheduleResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	p := kit.NewPlanner[scheduleModel](ctx, r.Provider, req, resp)
	if p == nil {
		return
	}
	config, prior, plan := &p.Config, &p.Prior, &p.Plan
	if p.Creating {
		if err := r.Client.Require(ctx, "4.19", "cloudstack_instance_schedule"); !errors.Is(err, api.ErrUnconfigured) {
			p.AddError(err)
		}
	}
	// The server cannot clear an end date, and an unknown one may turn out to be none.
	p.RequiresReplaceIf(values.IsSet(prior.EndDate) && !values.IsSet(plan.EndDate), "end_date")
	if config.StartDate.IsNull() && values.HasChange(prior.Timezone, plan.Timezone) {
		plan.StartDate = types.StringUnknown()
	}
	// Dates of this form sort as text.
	if values.IsSet(config.StartDate) && values.IsSet(plan.EndDate) && plan.EndDate.ValueString() < config.StartDate.ValueString() {
		p.AddError(errs.OnAttribute("end_date", errors.New("`end_date` is before `start_date`")))
	}
	if *plan != *prior && values.IsKnown(plan.Timezone) && clockOf(plan.Timezone).passed(plan.EndDate) {
		p.AddError(errs.OnAttribute("end_date", errors.New("`end_date` has passed, and the server neither creates nor edits a schedule that has ended")))
	}
	p.Save(ctx)
}
