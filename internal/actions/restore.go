package actions

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/action/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"

	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/raw"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/instance"
)

// restoreAction puts a snapshot or a backup back in place.
type restoreAction struct {
	base
	description, argument, kind string
	check                       func(*instance.Client, context.Context, string, string) (*instance.Restoration, error)
}

var (
	_ action.ActionWithConfigure  = (*restoreAction)(nil)
	_ action.ActionWithModifyPlan = (*restoreAction)(nil)
)

// NewVolumeRevert returns the cloudstack_volume_revert action.
func NewVolumeRevert() action.Action {
	return &restoreAction{base{name: "volume_revert"}, "Reverts a volume to one of its snapshots." +
		" CloudStack can do that only on KVM, or on storage whose driver can.",
		"snapshot_id", "volume snapshot", (*instance.Client).VolumeRestoration}
}

// NewInstanceRevert returns the cloudstack_instance_revert action.
func NewInstanceRevert() action.Action {
	return &restoreAction{base{name: "instance_revert"}, "Reverts an instance to one of its instance snapshots.",
		"snapshot_id", "instance snapshot", (*instance.Client).InstanceRestoration}
}

// NewInstanceRestoreBackup returns the cloudstack_instance_restore_backup action.
func NewInstanceRestoreBackup() action.Action {
	return &restoreAction{base{name: "instance_restore_backup"}, "Restores an instance from one of its backups.",
		"backup_id", "backup", (*instance.Client).BackupRestoration}
}

func (a *restoreAction) Schema(_ context.Context, _ action.SchemaRequest, resp *action.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: a.description + " **The present data is overwritten.** An instance is stopped if need be, and is left running or stopped as it" +
			" was. On OpenTofu, use the resource `cloudstack_restore`.",
		Attributes: map[string]schema.Attribute{a.argument: targetID(a.kind)},
	}
}

// restoration is nil while the ID is not known.
func (a *restoreAction) restoration(ctx context.Context, config tfsdk.Config) (*instance.Restoration, error) {
	id := raw.Text(raw.At(config.Raw, a.argument))
	if id == "" || a.Provider == nil {
		return nil, nil
	}
	r, err := a.check(a.Client.Instances, ctx, a.DefaultProject.ValueString(), id)
	return r, errs.OnAttribute(a.argument, err)
}

func (a *restoreAction) ModifyPlan(ctx context.Context, req action.ModifyPlanRequest, resp *action.ModifyPlanResponse) {
	r, err := a.restoration(ctx, req.Config)
	if !errors.Is(err, api.ErrUnconfigured) && !errs.Add(&resp.Diagnostics, "Cannot run cloudstack_"+a.name, err) && r != nil {
		a.PlanRestoration(ctx, &resp.Diagnostics, r)
	}
}

func (a *restoreAction) Invoke(ctx context.Context, req action.InvokeRequest, resp *action.InvokeResponse) {
	r, err := a.restoration(ctx, req.Config)
	if a.failed(resp, err) {
		return
	}
	progress(resp, "Restoring %s from the %s", r.Overwrites, r.Source)
	if !a.failed(resp, a.Client.Instances.Restore(ctx, r)) {
		progress(resp, "Restored %s", r.Overwrites)
	}
}
