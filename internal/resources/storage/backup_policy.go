package storage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/diag"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/listing"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

var backupPolicy = &lifecycle.Definition[backupModel, cloudstack.VirtualMachine]{
	Name:   "backup_policy",
	Schema: backupSchema,
	Arguments: args.Table{
		"virtual_machine_id": {Edit: args.Replaces},
		"backup_offering":    {Edit: args.Decided},
		"schedule":           {Edit: args.InPlace},
		"force_destroy":      {Edit: args.Local},
	},
	// The schedules need what planBackupSchedules asks for.
	Commands: kit.Commands{
		Create: []string{"assignVirtualMachineToBackupOffering", "listBackupOfferings", "listBackupSchedule", "listVirtualMachines"},
		Delete: []string{"removeVirtualMachineFromBackupOffering"},
	},
	Owner: func(vm *cloudstack.VirtualMachine) traits.Holder {
		return traits.Holder{ProjectID: vm.Projectid, Project: vm.Project}
	},
	Inherits: true,
	Create:   assignBackupOffering,
	Finish: func(ctx context.Context, o *kit.Operation, _, plan *backupModel, vm *cloudstack.VirtualMachine) error {
		if !values.IsSet(plan.Schedules) {
			return nil
		}
		return errs.OnAttribute("schedule", o.Client.Storage.SetBackupSchedules(ctx, vm, plan.schedules()))
	},
	Find:    findBackedUp,
	FromAPI: (*backupModel).fromAPI,
	Complete: func(ctx context.Context, o *kit.Operation, m *backupModel, vm *cloudstack.VirtualMachine) error {
		held, err := o.Client.Storage.BackupSchedules(ctx, vm)
		if err == nil {
			m.readSchedules(held)
		}
		return err
	},
	Update: func(ctx context.Context, o *kit.Operation, m, plan *backupModel) error {
		vm, err := findBackedUp(ctx, o, m)
		if err != nil || m.Schedules.Equal(plan.Schedules) {
			return err
		}
		return errs.OnAttribute("schedule", o.Client.Storage.SetBackupSchedules(ctx, vm, plan.schedules()))
	},
	Delete: func(ctx context.Context, o *kit.Operation, m *backupModel) error {
		vm, err := findBackedUp(ctx, o, m)
		if err != nil {
			return err
		}
		return o.Client.Storage.RemoveBackupOffering(ctx, vm, m.Force.ValueBool())
	},
	Validate: func(config *backupModel, diags *diag.Diagnostics) {
		diags.Append(checkBackupSchedules(config.Schedules).Errors()...)
	},
	Plan:        planBackupPolicy,
	PlanDestroy: planBackupRemoval,
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*cloudstack.VirtualMachine, error) {
		found, err := o.Client.Instances.SearchInstances(ctx, s, false)
		return slices.DeleteFunc(found, func(vm *cloudstack.VirtualMachine) bool { return vm.Backupofferingid == "" }), err
	},
	Narrows: listing.WithinZone,
}

func assignBackupOffering(ctx context.Context, o *kit.Operation, m *backupModel) (*api.Creation[cloudstack.VirtualMachine], error) {
	vm, err := o.Client.Instances.Instance(ctx, m.Project.ValueString(), m.InstanceID.ValueString())
	if err == nil && vm.Backupofferingid != "" {
		err = fmt.Errorf("instance %q has the backup offering %q already. To manage that, import it:\n\n  terraform import cloudstack_backup_policy.NAME %s",
			vm.Name, vm.Backupofferingname, vm.Id)
	}
	if err != nil {
		return nil, errs.OnAttribute("virtual_machine_id", err)
	}
	offeringID, err := kit.Resolve(ctx, "backup_offering", m.Offering, kit.InZone(vm.Zoneid, o.Client.Storage.BackupOfferingID), nil)
	if err := cmp.Or(err, traits.InheritProject(&m.Project, api.Named{ID: vm.Projectid, Name: vm.Project}, "instance")); err != nil {
		return nil, err
	}
	if values.IsSet(m.Schedules) && !o.Client.Storage.TakesSchedules(ctx, offeringID) {
		return nil, errs.OnAttribute("schedule", fmt.Errorf("the backup offering %s has a schedule of its own, and takes no others", m.Offering))
	}
	if err := o.Client.Storage.AssignBackupOffering(ctx, vm, offeringID); err != nil {
		if ctx.Err() == nil {
			return nil, err
		}
		// The job outlasts an interrupt or a timeout. If it fails, the next refresh drops the policy.
		return ended(vm.Id, vm, err), nil
	}
	now, err := o.Client.Instances.Instance(ctx, vm.Projectid, vm.Id)
	// Older servers report success after their provider has failed.
	if err == nil && now.Backupofferingid == "" {
		return nil, errors.New("the server reported success, but the instance has no backup offering; the cause is in the management server's log")
	}
	return ended(vm.Id, now, err), nil
}

func findBackedUp(ctx context.Context, o *kit.Operation, m *backupModel) (*cloudstack.VirtualMachine, error) {
	vm, err := o.Client.Instances.Instance(ctx, m.Project.ValueString(), m.ID.ValueString())
	if err == nil && vm.Backupofferingid == "" {
		return nil, &api.NotFoundError{Kind: "the backup policy of instance", ID: vm.Id}
	}
	return vm, err
}
