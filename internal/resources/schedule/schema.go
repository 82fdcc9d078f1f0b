package schedule

import (
	"context"
	"errors"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/service"
)

type model struct {
	ID          types.String `tfsdk:"id"`
	MachineID   types.String `tfsdk:"virtual_machine_id"`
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
		MarkdownDescription: "A timed start, stop or reboot of a machine. Omit the machine's `power_state`, or each apply undoes" +
			" the schedule's work. Needs CloudStack 4.19.",
		Attributes: map[string]schema.Attribute{
			"id":                 kit.ID(),
			"virtual_machine_id": kit.ParentID("The ID of the machine."),
			"action": kit.Immutable(kit.Modified(kit.Required("`start`, `stop`, `reboot`, `force_stop` or `force_reboot`, in any letter case.",
				stringvalidator.OneOfCaseInsensitive("start", "stop", "reboot", "force_stop", "force_reboot")), kit.IgnoreCase)),
			"schedule": kit.Modified(kit.Required("When to act, as a cron expression of five fields, such as `0 8 * * MON-FRI`.", kit.NotEmpty, isCron),
				kit.KeepEquivalent("Spacing and letter case do not matter.", service.SameCron)),
			"timezone":    kit.Required("The time zone of `schedule` and of both dates, such as `UTC` or `Europe/Berlin`.", kit.NotEmpty, kit.IsTimezone),
			"enabled":     kit.Flag("Whether the schedule acts. Defaults to `true`.", true),
			"description": kit.Chosen("The description. By default the server writes one at creation.", kit.NotEmpty),
			"start_date": kit.Chosen("When the schedule comes into force, as `YYYY-MM-DD hh:mm:ss`. If that has passed, or by"+
				" default, it does so within two minutes.", kit.NotEmpty, isDate),
			"end_date": kit.Optional("When the schedule ends, as `YYYY-MM-DD hh:mm:ss`. Removing it forces a replacement.", isDate),
		},
	}
}

func (m *model) fill(s *cloudstack.VMSchedule) {
	m.ID, m.MachineID, m.Action = types.StringValue(s.Id), types.StringValue(s.Virtualmachineid), kit.Spelling(m.Action, s.Action)
	if !service.SameCron(m.Schedule.ValueString(), s.Schedule) {
		m.Schedule = types.StringValue(s.Schedule)
	}
	m.Timezone, m.Enabled, m.Description = types.StringValue(s.Timezone), types.BoolValue(s.Enabled), kit.Text(m.Description, s.Description)
	wall := clockOf(m.Timezone)
	m.StartDate, m.EndDate = wall.readStart(m.StartDate, s.Startdate), wall.read(m.EndDate, s.Enddate)
}

func (r *scheduleResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	p := kit.NewPlanner[model](ctx, r.Provider, req, resp)
	if p == nil {
		return
	}
	config, prior, plan := &p.Config, &p.Prior, &p.Plan
	if p.Creating {
		if err := r.Client.Require(ctx, "4.19", "cloudstack_instance_schedule"); !errors.Is(err, service.ErrUnconfigured) {
			p.Fail(err)
		}
	}
	// The server cannot clear an end date, and an unknown one may turn out to be none.
	p.ReplaceIf(kit.Given(prior.EndDate) && !kit.Given(plan.EndDate), "end_date")
	if config.StartDate.IsNull() && kit.Changed(prior.Timezone, plan.Timezone) {
		plan.StartDate = types.StringUnknown()
	}
	// Dates of this form sort as text.
	if kit.Given(config.StartDate) && kit.Given(plan.EndDate) && plan.EndDate.ValueString() < config.StartDate.ValueString() {
		p.Fail(kit.On("end_date", errors.New("`end_date` is before `start_date`")))
	}
	if *plan != *prior && kit.Known(plan.Timezone) && clockOf(plan.Timezone).passed(plan.EndDate) {
		p.Fail(kit.On("end_date", errors.New("`end_date` has passed, and the server neither creates nor edits a schedule that has ended")))
	}
	p.Save(ctx)
}
