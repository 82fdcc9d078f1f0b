package storage

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/instance"
)

type restoreModel struct {
	lifecycle.IDModel
	traits.TimeoutsModel
	VolumeSnapshotID   types.String `tfsdk:"volume_snapshot_id"`
	InstanceSnapshotID types.String `tfsdk:"instance_snapshot_id"`
	BackupID           types.String `tfsdk:"backup_id"`
	Overwrite          types.Bool   `tfsdk:"overwrite"`
}

// restored stands for a restore that has happened, of which the server keeps no record.
type restored struct{ sourceID string }

var restoreInPlace = &lifecycle.Definition[restoreModel, restored]{
	Name: "restore",
	Schema: func() schema.Schema {
		source := func(what string) schema.Attribute {
			return attrs.Optional("The ID of "+what+".", validate.NotEmpty, validate.ID)
		}
		return schema.Schema{
			MarkdownDescription: "Restores a volume or an instance in place, once, when this resource is created." +
				" **The present data is overwritten.** An instance is stopped if need be, and is left running or stopped as it was.\n\nNothing but `-replace`" +
				" repeats the restore: not an edit, and not the deletion of the snapshot or the backup." +
				" Destroying the resource changes nothing on the server, so remove it once it has done its work." +
				" On Terraform, the actions `cloudstack_volume_revert`, `cloudstack_instance_revert` and `cloudstack_instance_restore_backup` do the same.",
			Attributes: map[string]schema.Attribute{
				"volume_snapshot_id":   source("a volume snapshot, to revert its volume to"),
				"instance_snapshot_id": source("an instance snapshot, to revert its instance to"),
				"backup_id":            source("a backup, to restore its instance from"),
				"overwrite":            schema.BoolAttribute{MarkdownDescription: "Must be `true`, to confirm that the present data may be lost.", Required: true},
			},
		}
	},
	// A data source that finds the newest snapshot changes its ID every night, which must not restore anything.
	Arguments: args.Join(args.All(args.Facts{Edit: args.Fixed, Unreported: true}, "volume_snapshot_id", "instance_snapshot_id", "backup_id"),
		args.Table{"overwrite": {Edit: args.Local}}),
	Commands: kit.Commands{With: map[string][]string{
		"revertSnapshot": {"volume_snapshot_id"}, "revertToVMSnapshot": {"instance_snapshot_id"}, "restoreBackup": {"backup_id"},
	}, Create: []string{"listVirtualMachines"}},
	Timeouts: traits.Timeouts{Create: 4 * time.Hour},
	Validate: func(config *restoreModel, diags *diag.Diagnostics) {
		sources := []types.String{config.VolumeSnapshotID, config.InstanceSnapshotID, config.BackupID}
		if !slices.ContainsFunc(sources, types.String.IsUnknown) && len(slices.DeleteFunc(sources, types.String.IsNull)) != 1 {
			diags.AddError("One source is needed", "Set exactly one of `volume_snapshot_id`, `instance_snapshot_id` and `backup_id`.")
		}
		if config.Overwrite.Equal(types.BoolValue(false)) {
			diags.AddAttributeError(path.Root("overwrite"), "A restore overwrites data", "Set `overwrite = true`, or remove this resource.")
		}
	},
	Plan: func(ctx context.Context, p *planning.Planner[restoreModel]) {
		if !p.Creating || !values.IsSet(p.Plan.source()) {
			return
		}
		if r, err := p.Plan.restoration(ctx, p.Operation); !errors.Is(err, api.ErrUnconfigured) && !p.AddError(err) {
			p.PlanRestoration(ctx, p.Diagnostics, r)
		}
	},
	Create: func(ctx context.Context, o *kit.Operation, m *restoreModel) (*api.Creation[restored], error) {
		r, err := m.restoration(ctx, o)
		if err == nil {
			err = o.Client.Instances.Restore(ctx, r)
		}
		// An error would have the next apply overwrite the data again, by when the instance may have been started by hand.
		if errors.Is(err, instance.ErrNotResumed) {
			o.Diagnostics.AddWarning("The instance is not as it was", "The restore is recorded as done: "+err.Error()+".")
		} else if err != nil {
			return nil, err
		}
		done := &restored{m.source().ValueString()}
		return api.Begun(done.sourceID, func(context.Context) (*restored, error) { return done, nil }), nil
	},
	Find: func(_ context.Context, _ *kit.Operation, m *restoreModel) (*restored, error) {
		return &restored{m.ID.ValueString()}, nil
	},
	FromAPI: func(m *restoreModel, done *restored) { m.ID = types.StringValue(done.sourceID) },
	Delete:  func(context.Context, *kit.Operation, *restoreModel) error { return nil },
	Import: func(_ context.Context, _ *kit.Operation, _ resource.ImportStateRequest, resp *resource.ImportStateResponse) {
		resp.Diagnostics.AddError("Cannot import cloudstack_restore", "CloudStack keeps no record of a restore.")
	},
}

func (m *restoreModel) source() types.String {
	return values.Coalesce(m.VolumeSnapshotID, values.Coalesce(m.InstanceSnapshotID, m.BackupID))
}

func (m *restoreModel) restoration(ctx context.Context, o *kit.Operation) (*instance.Restoration, error) {
	argument, check := "backup_id", o.Client.Instances.BackupRestoration
	if values.IsSet(m.VolumeSnapshotID) {
		argument, check = "volume_snapshot_id", o.Client.Instances.VolumeRestoration
	} else if values.IsSet(m.InstanceSnapshotID) {
		argument, check = "instance_snapshot_id", o.Client.Instances.InstanceRestoration
	}
	r, err := check(ctx, o.DefaultProject.ValueString(), m.source().ValueString())
	return r, errs.OnAttribute(argument, err)
}
