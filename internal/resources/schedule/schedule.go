// Package schedule holds the timed starts, stops and reboots of machines.
package schedule

import (
	"context"
	"strings"
	"time"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/service"
)

type scheduleResource struct{ kit.Resource }

// NewInstanceSchedule returns the cloudstack_instance_schedule resource.
func NewInstanceSchedule() resource.Resource {
	return &scheduleResource{kit.Resource{Name: "instance_schedule"}}
}

func (r *scheduleResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	kit.RunCreate(ctx, &r.Resource, req, resp, r.create)
}

func (r *scheduleResource) create(ctx context.Context, m *model) error {
	plan := *m
	p := &cloudstack.CreateVMScheduleParams{}
	p.SetVirtualmachineid(m.MachineID.ValueString())
	p.SetAction(strings.ToUpper(m.Action.ValueString()))
	p.SetSchedule(m.Schedule.ValueString())
	p.SetTimezone(m.Timezone.ValueString())
	kit.SetBool(m.Enabled, p.SetEnabled)
	kit.SetString(m.Description, p.SetDescription)
	kit.SetString(m.EndDate, p.SetEnddate)
	// A schedule must be able to follow a machine that is replaced long after its start.
	if !clockOf(m.Timezone).passed(m.StartDate) {
		kit.SetString(m.StartDate, p.SetStartdate)
	}
	creation, err := r.Client.CreateInstanceSchedule(ctx, p)
	made, err := kit.Await(ctx, &m.ID, creation, err)
	if err != nil {
		return err
	}
	m.fill(made)
	return kit.TimezoneKept(plan.Timezone, made.Timezone)
}

func (r *scheduleResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, func(ctx context.Context, m *model) error {
		held, err := r.find(ctx, m)
		if err == nil {
			m.fill(held)
		}
		return err
	})
}

func (r *scheduleResource) find(ctx context.Context, m *model) (*cloudstack.VMSchedule, error) {
	if m.MachineID.IsNull() {
		return r.Client.SearchInstanceSchedule(ctx, m.ID.ValueString())
	}
	return r.Client.InstanceSchedule(ctx, m.MachineID.ValueString(), m.ID.ValueString())
}

func (r *scheduleResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdate(ctx, &r.Resource, req, resp, r.update)
}

func (r *scheduleResource) update(ctx context.Context, m, plan *model) error {
	p := &cloudstack.UpdateVMScheduleParams{}
	p.SetId(m.ID.ValueString())
	p.SetSchedule(plan.Schedule.ValueString())
	p.SetTimezone(plan.Timezone.ValueString())
	kit.SetBool(plan.Enabled, p.SetEnabled)
	kit.SetString(plan.Description, p.SetDescription)
	// The server holds instants, so in another zone the same text is another date.
	kit.SetString(plan.EndDate, p.SetEnddate)
	if wall := clockOf(plan.Timezone); kit.Changed(m.StartDate, plan.StartDate) || kit.Changed(m.Timezone, plan.Timezone) {
		if !wall.passed(plan.StartDate) {
			kit.SetString(plan.StartDate, p.SetStartdate)
		} else if !clockOf(m.Timezone).passed(m.StartDate) {
			p.SetStartdate(wall.write(time.Now().Add(startLead)))
		}
	}
	held, err := r.Client.UpdateInstanceSchedule(ctx, p)
	if err != nil {
		return err
	}
	*m = *plan
	m.fill(held)
	return kit.TimezoneKept(plan.Timezone, held.Timezone)
}

func (r *scheduleResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *model) error {
		return r.Client.DeleteInstanceSchedule(ctx, m.MachineID.ValueString(), m.ID.ValueString())
	})
}

// ImportState also takes virtual_machine_id/id, which spares Read the search for the machine.
func (r *scheduleResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	r.Resource.ImportState(ctx, req, resp)
	if machineID, _, found := strings.Cut(strings.ToLower(strings.TrimSpace(req.ID)), "/"); found && service.IsID(machineID) {
		resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("virtual_machine_id"), machineID)...)
	}
}
