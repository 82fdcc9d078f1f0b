package storage

import (
	"context"
	"fmt"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/path"

	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/storage"
)

func planBackupPolicy(ctx context.Context, p *planning.Planner[backupModel]) {
	prior, plan, current := &p.Prior, &p.Plan, planning.Current[cloudstack.VirtualMachine](p)
	p.ReplaceIfMoved(ctx, planning.Reference{
		Argument: "backup_offering", Prior: prior.Offering, Planned: &plan.Offering, Current: current.Named(backupOfferingOf),
		Resolve: func(ctx context.Context, reference string) (string, error) {
			// Another instance may be in any zone.
			var zoneID string
			if vm, err := current(); err == nil && plan.InstanceID.Equal(prior.InstanceID) {
				zoneID = vm.Zoneid
			}
			return p.Client.Storage.BackupOfferingID(ctx, zoneID, reference)
		},
	})
	if !plan.Schedules.Equal(prior.Schedules) {
		planBackupSchedules(ctx, p)
	}
	if p.Replacing() {
		planBackupRemoval(ctx, p)
	}
}

func planBackupSchedules(ctx context.Context, p *planning.Planner[backupModel]) {
	diags := p.Diagnostics
	diags.Append(checkBackupSchedules(p.Plan.Schedules).Warnings()...)
	if values.IsSet(p.Plan.Schedules) {
		p.RequireCommand(ctx, diags, path.Root("schedule"), "createBackupSchedule")
	}
	if !p.Replacing() && !p.Plan.Schedules.IsUnknown() && len(p.Plan.Schedules.Elements()) < len(p.Prior.Schedules.Elements()) {
		p.RequireCommand(ctx, diags, path.Root("schedule"), "deleteBackupSchedule")
	}
	for i, s := range p.Plan.schedules() {
		at := path.Root("schedule").AtListIndex(i)
		if i == 1 {
			p.RequireVersion(ctx, diags, at, "4.20")
		}
		if s.Quiescevm {
			p.RequireVersion(ctx, diags, at.AtName("quiesce"), "4.21")
		}
		if s.Maxbackups == 0 {
			continue
		}
		p.RequireVersion(ctx, diags, at.AtName("max_backups"), "4.21")
		if slices.ContainsFunc(p.Prior.schedules(), func(old cloudstack.BackupSchedule) bool {
			return old.Intervaltype == s.Intervaltype && (old.Maxbackups == 0 || old.Maxbackups > s.Maxbackups)
		}) {
			summary := fmt.Sprintf("Older %s backups of instance %s will be deleted", s.Intervaltype, p.Prior.ID.ValueString())
			diags.AddAttributeWarning(at.AtName("max_backups"), summary, fmt.Sprintf("At its next backup, the schedule deletes all but its newest %d.", s.Maxbackups))
		}
	}
}

// planBackupRemoval only warns if the backups cannot be counted, since Delete counts them again.
func planBackupRemoval(ctx context.Context, p *planning.Planner[backupModel]) {
	var count int
	vm, err := findBackedUp(ctx, p.Operation, &p.Prior)
	if err == nil {
		count, err = p.Client.Storage.BackupsAtRisk(ctx, vm)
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
