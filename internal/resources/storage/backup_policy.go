package storage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/storage"
)

type backupResource struct{ kit.Resource }

var (
	_ kit.NativeResource                  = (*backupResource)(nil)
	_ resource.ResourceWithModifyPlan     = (*backupResource)(nil)
	_ resource.ResourceWithValidateConfig = (*backupResource)(nil)
)

// NewBackupPolicy returns the cloudstack_backup_policy resource.
func NewBackupPolicy() resource.Resource {
	return &backupResource{kit.Resource{Name: "backup_policy"}}
}

func (r *backupResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if p := kit.Destroying[backupModel](ctx, r.Provider, req, resp); p != nil {
		r.planRemoval(ctx, p)
	}
	p := kit.NewPlanner[backupModel](ctx, r.Provider, req, resp)
	if p == nil {
		return
	}
	prior, plan := &p.Prior, &p.Plan
	current := kit.FindOnce(ctx, r.Client.Instances.Instance, prior.Project, prior.ID)
	p.ChildProject(prior.Project, &plan.Project, p.Config.Project, current.Field(func(vm *cloudstack.VirtualMachine) (string, string) { return vm.Projectid, vm.Project }))
	p.RequiresReplaceIf(p.ReferenceChanged(prior.Offering, &plan.Offering, current.Field(func(vm *cloudstack.VirtualMachine) (string, string) {
		return vm.Backupofferingid, vm.Backupofferingname
	})), "backup_offering")
	if !plan.Schedules.Equal(prior.Schedules) {
		r.planSchedules(ctx, p)
	}
	if p.Replacing() {
		r.planRemoval(ctx, p)
		if vm, err := current(); err == nil {
			p.WarnIfUnresolved(ctx, "backup_offering", plan.Offering, kit.InZone(vm.Zoneid, r.Client.Storage.BackupOfferingID))
		}
	}
	p.Save(ctx)
}

func (r *backupResource) planSchedules(ctx context.Context, p *kit.Planner[backupModel]) {
	diags := &p.Response.Diagnostics
	diags.Append(checkBackupSchedules(p.Plan.Schedules).Warnings()...)
	if values.IsSet(p.Plan.Schedules) {
		r.RequireCommand(ctx, diags, path.Root("schedule"), "createBackupSchedule")
	}
	if !p.Replacing() && !p.Plan.Schedules.IsUnknown() && len(p.Plan.Schedules.Elements()) < len(p.Prior.Schedules.Elements()) {
		r.RequireCommand(ctx, diags, path.Root("schedule"), "deleteBackupSchedule")
	}
	for i, s := range p.Plan.schedules() {
		at := path.Root("schedule").AtListIndex(i)
		if i == 1 {
			r.RequireVersion(ctx, diags, at, "4.20")
		}
		if s.Quiescevm {
			r.RequireVersion(ctx, diags, at.AtName("quiesce"), "4.21")
		}
		if s.Maxbackups == 0 {
			continue
		}
		r.RequireVersion(ctx, diags, at.AtName("max_backups"), "4.21")
		if slices.ContainsFunc(p.Prior.schedules(), func(old cloudstack.BackupSchedule) bool {
			return old.Intervaltype == s.Intervaltype && (old.Maxbackups == 0 || old.Maxbackups > s.Maxbackups)
		}) {
			diags.AddAttributeWarning(at.AtName("max_backups"), fmt.Sprintf("Older %s backups of instance %s will be deleted", s.Intervaltype, p.Prior.ID.ValueString()),
				fmt.Sprintf("At its next backup, the schedule deletes all but its newest %d.", s.Maxbackups))
		}
	}
}

// planRemoval only warns if the backups cannot be counted, since Delete counts them again.
func (r *backupResource) planRemoval(ctx context.Context, p *kit.Planner[backupModel]) {
	var count int
	vm, err := r.find(ctx, &p.Prior)
	if err == nil {
		count, err = r.Client.Storage.BackupsAtRisk(ctx, vm)
	}
	const rule = "Some backup providers delete an instance's backups when its offering is removed"
	switch {
	case api.IsNotFound(err) || err == nil && count == 0:
	case err != nil:
		p.Warn("Cannot count the backups of instance "+p.Prior.ID.ValueString(), fmt.Sprintf("%s, which only `force_destroy` allows. %v", rule, err))
	case p.Prior.Force.ValueBool():
		p.Warn(fmt.Sprintf("The %d backup(s) of instance %q may be deleted", count, vm.Name), rule+", and `force_destroy` allows that.")
	default:
		p.AddError(storage.BackupsAtRiskError(vm, count))
	}
}

func (r *backupResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	kit.RunCreate(ctx, &r.Resource, req, resp, r.create, r.read)
}

func (r *backupResource) create(ctx context.Context, m *backupModel) error {
	vm, err := r.Client.Instances.Instance(ctx, m.Project.ValueString(), m.InstanceID.ValueString())
	if err == nil && vm.Backupofferingid != "" {
		err = fmt.Errorf("instance %q has the backup offering %q already. To manage that, import it:\n\n  terraform import cloudstack_backup_policy.NAME %s",
			vm.Name, vm.Backupofferingname, vm.Id)
	}
	if err != nil {
		return errs.OnAttribute("virtual_machine_id", err)
	}
	offeringID, err := kit.Resolve(ctx, "backup_offering", m.Offering, kit.InZone(vm.Zoneid, r.Client.Storage.BackupOfferingID), nil)
	if err := cmp.Or(err, kit.InheritProject(&m.Project, api.Named{ID: vm.Projectid, Name: vm.Project}, "instance")); err != nil {
		return err
	}
	if values.IsSet(m.Schedules) && !r.Client.Storage.TakesSchedules(ctx, offeringID) {
		return errs.OnAttribute("schedule", fmt.Errorf("the backup offering %s has a schedule of its own, and takes no others", m.Offering))
	}
	if err := r.Client.Storage.AssignBackupOffering(ctx, vm, offeringID); err != nil {
		// The job outlasts an interrupt or a timeout. If it fails, the next refresh drops the policy.
		if ctx.Err() != nil {
			m.ID = m.InstanceID
		}
		return err
	}
	m.ID = m.InstanceID
	// Older servers report success after their provider has failed.
	if vm, err = r.find(ctx, m); api.IsNotFound(err) {
		m.ID = types.StringNull()
		return errors.New("the server reported success, but the instance has no backup offering; the cause is in the management server's log")
	}
	if err != nil || !values.IsSet(m.Schedules) {
		return err
	}
	return errs.OnAttribute("schedule", r.Client.Storage.SetBackupSchedules(ctx, vm, m.schedules()))
}

func (r *backupResource) find(ctx context.Context, m *backupModel) (*cloudstack.VirtualMachine, error) {
	vm, err := r.Client.Instances.Instance(ctx, m.Project.ValueString(), m.ID.ValueString())
	if err == nil && vm.Backupofferingid == "" {
		return nil, &api.NotFoundError{Kind: "the backup policy of instance", ID: vm.Id}
	}
	return vm, err
}

func (r *backupResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	kit.RunRead(ctx, &r.Resource, req, resp, r.read)
}

func (r *backupResource) read(ctx context.Context, m *backupModel) error {
	vm, err := r.find(ctx, m)
	if err != nil {
		return err
	}
	schedules, err := r.Client.Storage.BackupSchedules(ctx, vm)
	if err == nil {
		m.fromAPI(vm, schedules)
	}
	return err
}

func (r *backupResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	kit.RunUpdate(ctx, &r.Resource, req, resp, r.update, r.read)
}

func (r *backupResource) update(ctx context.Context, m, plan *backupModel) error {
	vm, err := r.find(ctx, m)
	if err != nil || m.Schedules.Equal(plan.Schedules) {
		return err
	}
	return errs.OnAttribute("schedule", r.Client.Storage.SetBackupSchedules(ctx, vm, plan.schedules()))
}

func (r *backupResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	kit.RunDelete(ctx, &r.Resource, req, resp, func(ctx context.Context, m *backupModel) error {
		vm, err := r.find(ctx, m)
		if err != nil {
			return err
		}
		return r.Client.Storage.RemoveBackupOffering(ctx, vm, m.Force.ValueBool())
	})
}
