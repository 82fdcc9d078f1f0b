package compute

import (
	"context"
	"strings"
	"time"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

type scheduleResource struct{ kit.Resource }

var (
	_ kit.NativeResource              = (*scheduleResource)(nil)
	_ resource.ResourceWithModifyPlan = (*scheduleResource)(nil)
)

// NewInstanceSchedule returns the cloudstack_instance_schedule resource.
func NewInstanceSchedule() resource.Resource {
	return &scheduleResource{kit.Resource{Name: "instance_schedule"}}
}

func (r *scheduleResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	kit.RunCreate(ctx, &r.Resource, req, resp, r.create, r.read)
}

func (r *scheduleResource) create(ctx context.Context, m *scheduleModel) error {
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
	creation, err := r.Client.Compute.CreateInstanceSchedule(ctx, p)
	made, err := kit.WaitForCreate(ctx, &m.ID, creation, err)
	if err == nil {
		m.fromAPI(made)
	}
	return err
}

func (r *scheduleResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, r.read)
}

func (r *scheduleResource) read(ctx context.Context, m *scheduleModel) error {
	held, err := r.find(ctx, m)
	if err == nil {
		m.fromAPI(held)
	}
	return err
}

func (r *scheduleResource) find(ctx context.Context, m *scheduleModel) (*cloudstack.VMSchedule, error) {
	if m.InstanceID.IsNull() {
		return r.Client.Compute.SearchInstanceSchedule(ctx, m.ID.ValueString())
	}
	return r.Client.Compute.InstanceSchedule(ctx, m.InstanceID.ValueString(), m.ID.ValueString())
}

func (r *scheduleResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdate(ctx, &r.Resource, req, resp, r.update, r.read)
}

func (r *scheduleResource) update(ctx context.Context, m, plan *scheduleModel) error {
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
	return r.Client.Compute.UpdateInstanceSchedule(ctx, p)
}

func (r *scheduleResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *scheduleModel) error {
		return r.Client.Compute.DeleteInstanceSchedule(ctx, m.InstanceID.ValueString(), m.ID.ValueString())
	})
}

// ImportState also takes virtual_machine_id/id, which spares Read the search for the instance.
func (r *scheduleResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	r.Resource.ImportState(ctx, req, resp)
	if machineID, _, found := strings.Cut(strings.ToLower(strings.TrimSpace(req.ID)), "/"); found && api.IsID(machineID) {
		resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("virtual_machine_id"), machineID)...)
	}
}
