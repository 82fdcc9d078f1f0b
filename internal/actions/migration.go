package actions

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework-validators/mapvalidator"
	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/action/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/instance"
)

type migrateAction struct{ base }

var (
	_ action.ActionWithConfigure  = (*migrateAction)(nil)
	_ action.ActionWithModifyPlan = (*migrateAction)(nil)
)

// NewInstanceMigrate returns the cloudstack_instance_migrate action.
func NewInstanceMigrate() action.Action {
	return &migrateAction{base{name: "instance_migrate"}}
}

type migrateModel struct {
	instanceModel
	HostID      types.String `tfsdk:"host_id"`
	WithVolumes types.Bool   `tfsdk:"with_volumes"`
	Pools       types.Map    `tfsdk:"volume_pools"`
}

func (m migrateModel) migration() instance.Migration {
	return instance.Migration{HostID: m.HostID.ValueString(), WithVolumes: m.WithVolumes.ValueBool(), Pools: values.ToMap(m.Pools)}
}

func (a *migrateAction) Schema(_ context.Context, _ action.SchemaRequest, resp *action.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Moves a running instance to another host without a restart, or the volumes of a stopped one to other pools." +
			" The instance's own `host_id` says only where it is started, so no plan undoes the move.",
		Attributes: map[string]schema.Attribute{
			"virtual_machine_id": targetID("instance"),
			"host_id": schema.StringAttribute{
				MarkdownDescription: "The ID of the new host. The server chooses one by default, which with volumes needs CloudStack 4.19.",
				Optional:            true, Validators: []validator.String{validate.ID},
			},
			"with_volumes": schema.BoolAttribute{
				MarkdownDescription: "Whether the server also moves the volumes that the new host cannot reach. Defaults to `false`.", Optional: true,
			},
			"volume_pools": schema.MapAttribute{
				MarkdownDescription: "The ID of the storage pool for each volume that is to move, by the volume's ID.", ElementType: types.StringType, Optional: true,
				Validators: []validator.Map{
					mapvalidator.KeysAre(validate.NotEmpty, validate.ID), mapvalidator.NoNullValues(), mapvalidator.ValueStringsAre(validate.NotEmpty, validate.ID),
				},
			},
		},
	}
}

func (a *migrateAction) ModifyPlan(ctx context.Context, req action.ModifyPlanRequest, resp *action.ModifyPlanResponse) {
	var config migrateModel
	switch {
	case errs.Append(&resp.Diagnostics, req.Config.Get(ctx, &config)):
	case config.WithVolumes.ValueBool() || values.IsSet(config.Pools):
		a.require(ctx, resp, "migrateVirtualMachineWithVolume")
	case !config.WithVolumes.IsUnknown() && !config.Pools.IsUnknown():
		a.require(ctx, resp, "migrateVirtualMachine")
	}
}

func (a *migrateAction) Invoke(ctx context.Context, req action.InvokeRequest, resp *action.InvokeResponse) {
	var config migrateModel
	if errs.Append(&resp.Diagnostics, req.Config.Get(ctx, &config)) {
		return
	}
	vm, err := a.Client.Instances.SettledInstance(ctx, a.DefaultProject.ValueString(), config.InstanceID.ValueString())
	if a.failed(resp, errs.OnAttribute("virtual_machine_id", err)) {
		return
	}
	to := config.migration()
	if to.HostID != "" && to.HostID == vm.Hostid && len(to.Pools) == 0 {
		progress(resp, "Instance %s is already on host %s", vm.Name, vm.Hostname)
		return
	}
	progress(resp, "Migrating instance %s", vm.Name)
	switch now, err := a.Client.Instances.MigrateInstance(ctx, vm, to); {
	case a.failed(resp, err):
	case now.State == instance.StateRunning:
		progress(resp, "Instance %s is on host %s", vm.Name, now.Hostname)
	default:
		progress(resp, "The volumes of instance %s have moved", vm.Name)
	}
}

// NewVolumeMigrate returns the cloudstack_volume_migrate action.
func NewVolumeMigrate() action.Action {
	type model struct {
		VolumeID types.String `tfsdk:"volume_id"`
		PoolID   types.String `tfsdk:"storage_pool_id"`
	}
	return &commandAction[model]{
		base: base{name: "volume_migrate"}, command: "migrateVolume", done: "The volume is on the pool",
		description: "Moves a volume to another storage pool, unless it is there. On KVM, stop its instance first, or use `cloudstack_instance_migrate`.",
		attributes:  map[string]schema.Attribute{"volume_id": targetID("volume"), "storage_pool_id": targetID("storage pool")},
		run: func(ctx context.Context, p *kit.Provider, m model) error {
			volume, err := p.Client.Storage.SettledVolume(ctx, p.DefaultProject.ValueString(), m.VolumeID.ValueString())
			if err != nil {
				return errs.OnAttribute("volume_id", err)
			}
			return p.Client.Storage.MigrateVolume(ctx, volume, m.PoolID.ValueString())
		},
	}
}
