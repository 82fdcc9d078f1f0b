package compute

import (
	"context"
	"errors"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/compute"
)

type scheduleModel struct {
	lifecycle.IDModel
	InstanceID  types.String `tfsdk:"virtual_machine_id"`
	Action      types.String `tfsdk:"action"`
	Schedule    types.String `tfsdk:"schedule"`
	Timezone    types.String `tfsdk:"timezone"`
	Enabled     types.Bool   `tfsdk:"enabled"`
	Description types.String `tfsdk:"description"`
	StartDate   types.String `tfsdk:"start_date"`
	EndDate     types.String `tfsdk:"end_date"`
}

func scheduleSchema() schema.Schema {
	cron := attrs.Required("When to act, as a cron expression of five fields, such as `0 8 * * MON-FRI`.", validate.NotEmpty, isCron)
	return schema.Schema{
		MarkdownDescription: "A timed start, stop or reboot of an instance. Omit the instance's `power_state`, or each apply undoes the schedule's work.",
		Attributes: map[string]schema.Attribute{
			"virtual_machine_id": attrs.RequiredID("The ID of the instance."),
			"action": attrs.OneOf("`start`, `stop`, `reboot`, `force_stop` or `force_reboot`, in any letter case.",
				"start", "stop", "reboot", "force_stop", "force_reboot"),
			"schedule":    attrs.WithPlanModifiers(cron, modify.UseStateIfEquivalent("Spacing and letter case do not matter.", compute.SameCron)),
			"timezone":    attrs.Required("The time zone of `schedule` and of both dates, such as `UTC` or `Europe/Berlin`.", validate.NotEmpty, validate.Timezone),
			"enabled":     attrs.BoolWithDefault("Whether the schedule acts. Defaults to `true`.", true),
			"description": attrs.OptionalComputed("Description of the schedule. By default the server writes one at creation."),
			"start_date": attrs.OptionalComputed("When the schedule comes into force, as `YYYY-MM-DD hh:mm:ss`."+
				" If it is omitted or in the past, the schedule starts within two minutes.", validate.NotEmpty, isDate),
			"end_date": attrs.Optional("When the schedule ends, as `YYYY-MM-DD hh:mm:ss`. Another date is set in place."+
				" CloudStack cannot clear the date, so removing the argument is an error, and `\"\"` forces a replacement.", isDate),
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

func planSchedule(_ context.Context, p *planning.Planner[scheduleModel]) {
	config, prior, plan := &p.Config, &p.Prior, &p.Plan
	if values.IsSet(prior.EndDate) && plan.EndDate.IsNull() && !p.Replacing() {
		p.AddError(errs.OnAttribute("end_date", errors.New("`end_date` cannot be removed, since the server cannot clear it."+
			" Put it back to keep the schedule, or set it to \"\" to replace the schedule with one that never ends")))
	}
	// An unknown date may turn out to be none.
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
}
