package actions

import (
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/action/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
)

// commandAction is an action that sends one command, and needs no checks of its own. M is its model.
type commandAction[M any] struct {
	base
	description, command, done string
	attributes                 map[string]schema.Attribute
	run                        func(ctx context.Context, p *kit.Provider, m M) error
}

var (
	_ action.ActionWithConfigure  = (*commandAction[struct{}])(nil)
	_ action.ActionWithModifyPlan = (*commandAction[struct{}])(nil)
)

func (a *commandAction[M]) Schema(_ context.Context, _ action.SchemaRequest, resp *action.SchemaResponse) {
	resp.Schema = schema.Schema{MarkdownDescription: a.description, Attributes: a.attributes}
}

func (a *commandAction[M]) ModifyPlan(ctx context.Context, _ action.ModifyPlanRequest, resp *action.ModifyPlanResponse) {
	a.require(ctx, resp, a.command)
}

func (a *commandAction[M]) Invoke(ctx context.Context, req action.InvokeRequest, resp *action.InvokeResponse) {
	var config M
	if !errs.Append(&resp.Diagnostics, req.Config.Get(ctx, &config)) && !a.failed(resp, a.run(ctx, a.Provider, config)) {
		progress(resp, "%s", a.done)
	}
}

type instanceModel struct {
	InstanceID types.String `tfsdk:"virtual_machine_id"`
}

// NewInstanceCreateBackup returns the cloudstack_instance_create_backup action.
func NewInstanceCreateBackup() action.Action {
	type model struct {
		instanceModel
		Name types.String `tfsdk:"name"`
	}
	return &commandAction[model]{
		base: base{name: "instance_create_backup"}, command: "createBackup", done: "The backup has been taken",
		description: "Takes a backup of an instance. The instance needs a `cloudstack_backup_policy` whose offering lets users take backups." +
			" The data source `cloudstack_backup` finds the backup afterwards.",
		attributes: map[string]schema.Attribute{
			"virtual_machine_id": targetID("instance"),
			"name":               schema.StringAttribute{MarkdownDescription: "Name of the backup. Needs CloudStack 4.21.", Optional: true},
		},
		run: func(ctx context.Context, p *kit.Provider, m model) error {
			if values.IsSet(m.Name) {
				if err := p.Client.Require(ctx, "4.21", "`name`"); err != nil {
					return errs.OnAttribute("name", err)
				}
			}
			return p.Client.Storage.BackUp(ctx, m.InstanceID.ValueString(), m.Name.ValueString())
		},
	}
}

// NewInstanceCreateSnapshot returns the cloudstack_instance_create_snapshot action.
func NewInstanceCreateSnapshot() action.Action {
	type model struct {
		instanceModel
		Name   types.String `tfsdk:"name"`
		Memory types.Bool   `tfsdk:"snapshot_memory"`
	}
	return &commandAction[model]{
		base: base{name: "instance_create_snapshot"}, command: "createVMSnapshot", done: "The snapshot has been taken",
		description: "Takes a snapshot of a whole instance. The snapshot is not in Terraform's state; the resource `cloudstack_instance_snapshot` manages one.",
		attributes: map[string]schema.Attribute{
			"virtual_machine_id": targetID("instance"),
			"name":               schema.StringAttribute{MarkdownDescription: "Name of the snapshot. The server chooses one by default.", Optional: true},
			"snapshot_memory":    schema.BoolAttribute{MarkdownDescription: "Whether the snapshot holds the memory too. Defaults to `false`.", Optional: true},
		},
		run: func(ctx context.Context, p *kit.Provider, m model) error {
			vm, err := p.Client.Instances.SettledInstance(ctx, p.DefaultProject.ValueString(), m.InstanceID.ValueString())
			if err != nil {
				return errs.OnAttribute("virtual_machine_id", err)
			}
			params := &cloudstack.CreateVMSnapshotParams{}
			values.SetString(m.Name, params.SetName)
			values.SetTrue(m.Memory, params.SetSnapshotmemory)
			_, err = p.Client.Storage.SnapshotInstance(ctx, vm, params, func(string) {})
			return err
		},
	}
}

// NewInstanceRecover returns the cloudstack_instance_recover action.
func NewInstanceRecover() action.Action {
	return &commandAction[instanceModel]{
		base: base{name: "instance_recover"}, command: "recoverVirtualMachine", done: "The instance is recovered, and stopped",
		description: "Brings back an instance that was destroyed and is not expunged yet. It comes back stopped." +
			" An ordinary user needs the setting `allow.user.expunge.recover.vm` for this.",
		attributes: map[string]schema.Attribute{"virtual_machine_id": targetID("instance")},
		run: func(ctx context.Context, p *kit.Provider, m instanceModel) error {
			return p.Client.Instances.RecoverInstance(ctx, m.InstanceID.ValueString())
		},
	}
}

// NewVPCRestart returns the cloudstack_vpc_restart action.
func NewVPCRestart() action.Action {
	type model struct {
		VPCID   types.String `tfsdk:"vpc_id"`
		Cleanup types.Bool   `tfsdk:"cleanup"`
	}
	return &commandAction[model]{
		base: base{name: "vpc_restart"}, command: "restartVPC", done: "The VPC has restarted",
		description: "Restarts a VPC, which applies all its addresses and rules to its routers again.",
		attributes: map[string]schema.Attribute{
			"vpc_id": targetID("VPC"),
			"cleanup": schema.BoolAttribute{
				MarkdownDescription: "Whether to replace the routers too, which interrupts the traffic of all tiers. Defaults to `false`.", Optional: true,
			},
		},
		run: func(ctx context.Context, p *kit.Provider, m model) error {
			return p.Client.Networks.RestartVPC(ctx, m.VPCID.ValueString(), m.Cleanup.ValueBool())
		},
	}
}

// NewVPNConnectionReset returns the cloudstack_vpn_connection_reset action.
func NewVPNConnectionReset() action.Action {
	type model struct {
		ConnectionID types.String `tfsdk:"vpn_connection_id"`
	}
	return &commandAction[model]{
		base: base{name: "vpn_connection_reset"}, command: "resetVpnConnection", done: "The connection has been reset",
		description: "Takes a site-to-site tunnel down, and brings it up again.",
		attributes:  map[string]schema.Attribute{"vpn_connection_id": targetID("VPN connection")},
		run: func(ctx context.Context, p *kit.Provider, m model) error {
			return p.Client.VPN.ResetVPNConnection(ctx, m.ConnectionID.ValueString())
		},
	}
}
