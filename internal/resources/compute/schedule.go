package compute

import (
	"context"
	"strings"
	"time"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/listing"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

var instanceSchedule = &lifecycle.Definition[scheduleModel, cloudstack.VMSchedule]{
	Name:   "instance_schedule",
	Schema: scheduleSchema,
	Arguments: args.Join(
		args.All(args.Facts{Edit: args.Replaces}, "virtual_machine_id", "action"),
		args.All(args.Facts{Edit: args.InPlace}, "schedule", "timezone", "enabled"),
		args.All(args.Facts{Edit: args.InPlace, Omitted: args.ServerChooses}, "description", "start_date"),
		args.Table{"end_date": {Edit: args.Decided}},
	),
	Commands: kit.Commands{
		Create: []string{"createVMSchedule", "listVMSchedule"}, Delete: []string{"deleteVMSchedule"},
		Edit: map[string][]string{"updateVMSchedule": {"schedule", "timezone", "enabled", "description", "start_date", "end_date"}},
	},
	Since:   "4.19",
	Create:  createSchedule,
	Find:    findSchedule,
	FromAPI: (*scheduleModel).fromAPI,
	Update:  updateSchedule,
	Delete: func(ctx context.Context, o *kit.Operation, m *scheduleModel) error {
		return o.Client.Compute.DeleteInstanceSchedule(ctx, m.InstanceID.ValueString(), m.ID.ValueString())
	},
	Plan: planSchedule,
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*cloudstack.VMSchedule, error) {
		return o.Client.Compute.SearchInstanceSchedules(ctx, s)
	},
	Narrows: listing.WithinProject | listing.WithinAccount | listing.WithinZone,
	Import:  importSchedule,
}

func createSchedule(ctx context.Context, o *kit.Operation, m *scheduleModel) (*api.Creation[cloudstack.VMSchedule], error) {
	p := &cloudstack.CreateVMScheduleParams{}
	p.SetVirtualmachineid(m.InstanceID.ValueString())
	p.SetAction(strings.ToUpper(m.Action.ValueString()))
	p.SetSchedule(m.Schedule.ValueString())
	p.SetTimezone(m.Timezone.ValueString())
	values.SetBool(m.Enabled, p.SetEnabled)
	values.SetString(m.Description, p.SetDescription)
	values.SetString(m.EndDate, p.SetEnddate)
	// A schedule must be able to follow an instance that is replaced long after its start.
	if !clockOf(m.Timezone).passed(m.StartDate) {
		values.SetString(m.StartDate, p.SetStartdate)
	}
	return o.Client.Compute.CreateInstanceSchedule(ctx, p)
}

func findSchedule(ctx context.Context, o *kit.Operation, m *scheduleModel) (*cloudstack.VMSchedule, error) {
	if !values.IsSet(m.InstanceID) {
		return o.Client.Compute.SearchInstanceSchedule(ctx, m.ID.ValueString())
	}
	return o.Client.Compute.InstanceSchedule(ctx, m.InstanceID.ValueString(), m.ID.ValueString())
}

func updateSchedule(ctx context.Context, o *kit.Operation, m, plan *scheduleModel) error {
	p := &cloudstack.UpdateVMScheduleParams{}
	p.SetId(m.ID.ValueString())
	p.SetSchedule(plan.Schedule.ValueString())
	p.SetTimezone(plan.Timezone.ValueString())
	values.SetBool(plan.Enabled, p.SetEnabled)
	values.SetString(plan.Description, p.SetDescription)
	// The server holds instants, so in another zone the same text is another date.
	values.SetString(plan.EndDate, p.SetEnddate)
	if wall := clockOf(plan.Timezone); values.HasChange(m.StartDate, plan.StartDate) || values.HasChange(m.Timezone, plan.Timezone) {
		if !wall.passed(plan.StartDate) {
			values.SetString(plan.StartDate, p.SetStartdate)
		} else if !clockOf(m.Timezone).passed(m.StartDate) {
			p.SetStartdate(wall.write(time.Now().Add(startLead)))
		}
	}
	return o.Client.Compute.UpdateInstanceSchedule(ctx, p)
}

// importSchedule also takes virtual_machine_id/id, which spares the read a search for the instance.
func importSchedule(ctx context.Context, _ *kit.Operation, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	(&lifecycle.Resource{Name: "instance_schedule"}).ImportState(ctx, req, resp)
	if machineID, _, found := strings.Cut(strings.ToLower(strings.TrimSpace(req.ID)), "/"); found && api.IsID(machineID) {
		resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("virtual_machine_id"), machineID)...)
	}
}
