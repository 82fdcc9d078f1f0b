package actions

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/action/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/validate"
)

type routerModel struct {
	RouterID types.String `tfsdk:"router_id"`
}

func forced(kind string) schema.BoolAttribute {
	return schema.BoolAttribute{MarkdownDescription: "Whether to cut the power, for a " + kind + " that does not answer. Defaults to `false`.", Optional: true}
}

// NewRouterReboot returns the cloudstack_router_reboot action.
func NewRouterReboot() action.Action {
	type model struct {
		routerModel
		Forced types.Bool `tfsdk:"forced"`
	}
	return &commandAction[model]{
		base: base{name: "router_reboot"}, command: "rebootRouter", done: "The router has rebooted",
		description: "Reboots a running virtual router, which interrupts its networks' traffic unless it is redundant." +
			" The data source `cloudstack_router` finds the router of a network.",
		attributes: map[string]schema.Attribute{"router_id": targetID("router"), "forced": forced("router")},
		run: func(ctx context.Context, p *kit.Provider, m model) error {
			return p.Client.Networks.RebootRouter(ctx, m.RouterID.ValueString(), m.Forced.ValueBool())
		},
	}
}

// NewRouterUpgrade returns the cloudstack_router_upgrade action.
func NewRouterUpgrade() action.Action {
	return &commandAction[routerModel]{
		base: base{name: "router_upgrade"}, command: "upgradeRouterTemplate", done: "The router is up to date",
		description: "Reboots a virtual router into the present system template, and waits for it. A router that needs no upgrade is left running.",
		attributes:  map[string]schema.Attribute{"router_id": targetID("router")},
		run: func(ctx context.Context, p *kit.Provider, m routerModel) error {
			return p.Client.Networks.UpgradeRouter(ctx, m.RouterID.ValueString())
		},
	}
}

// NewSystemVMReboot returns the cloudstack_system_vm_reboot action.
func NewSystemVMReboot() action.Action {
	type model struct {
		SystemVM types.String `tfsdk:"system_vm"`
		Forced   types.Bool   `tfsdk:"forced"`
	}
	return &commandAction[model]{
		base: base{name: "system_vm_reboot"}, command: "rebootSystemVm", done: "The system VM has rebooted",
		description: "Reboots a console proxy or a secondary storage VM, which ends its console sessions or its downloads.",
		attributes: map[string]schema.Attribute{
			"system_vm": schema.StringAttribute{
				MarkdownDescription: "The name or ID of the system VM, such as `s-1-VM`.", Required: true, Validators: []validator.String{validate.NotEmpty},
			},
			"forced": forced("system VM"),
		},
		run: func(ctx context.Context, p *kit.Provider, m model) error {
			id, err := kit.Resolve(ctx, "system_vm", m.SystemVM, p.Client.Infrastructure.SystemVMID, nil)
			if err != nil {
				return err
			}
			return p.Client.Infrastructure.RebootSystemVM(ctx, id, m.Forced.ValueBool())
		},
	}
}

// NewHostReconnect returns the cloudstack_host_reconnect action.
func NewHostReconnect() action.Action {
	type model struct {
		HostID types.String `tfsdk:"host_id"`
	}
	return &commandAction[model]{
		base: base{name: "host_reconnect"}, command: "reconnectHost", done: "The host is up",
		description: "Has the management server connect to a host anew, and waits until the host is up. Its instances keep running.",
		attributes:  map[string]schema.Attribute{"host_id": targetID("host")},
		run: func(ctx context.Context, p *kit.Provider, m model) error {
			return p.Client.Infrastructure.ReconnectHost(ctx, m.HostID.ValueString())
		},
	}
}
