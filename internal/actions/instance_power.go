package actions

import (
	"context"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/action/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/service/instance"
)

type machine = cloudstack.VirtualMachine

type powerAction struct {
	base
	description, doing, command string
	// from is the state that the action needs, and to the one it leaves.
	from, to string
	run      func(*instance.Client, context.Context, *machine) (*machine, error)
}

var (
	_ action.ActionWithConfigure  = (*powerAction)(nil)
	_ action.ActionWithModifyPlan = (*powerAction)(nil)
)

// NewInstanceReboot returns the cloudstack_instance_reboot action.
func NewInstanceReboot() action.Action {
	return &powerAction{
		base: base{name: "instance_reboot"}, description: "Reboots a running instance.",
		doing: "Rebooting", command: "rebootVirtualMachine", from: instance.StateRunning, to: instance.StateRunning, run: (*instance.Client).RebootInstance,
	}
}

// NewInstanceStart returns the cloudstack_instance_start action.
func NewInstanceStart() action.Action {
	return &powerAction{
		base: base{name: "instance_start"}, description: "Starts an instance, unless it is running. The next apply undoes that if its `power_state` is `stopped`.",
		doing: "Starting", command: "startVirtualMachine", from: instance.StateStopped, to: instance.StateRunning,
		run: func(client *instance.Client, ctx context.Context, vm *machine) (*machine, error) {
			return client.StartInstance(ctx, vm, instance.Placement{})
		},
	}
}

// NewInstanceStop returns the cloudstack_instance_stop action.
func NewInstanceStop() action.Action {
	return &powerAction{
		base: base{name: "instance_stop"}, description: "Shuts an instance down, unless it is stopped. The next apply undoes that if its `power_state` is `running`.",
		doing: "Stopping", command: "stopVirtualMachine", from: instance.StateRunning, to: instance.StateStopped, run: (*instance.Client).StopInstance,
	}
}

func (a *powerAction) Schema(_ context.Context, _ action.SchemaRequest, resp *action.SchemaResponse) {
	resp.Schema = schema.Schema{MarkdownDescription: a.description, Attributes: map[string]schema.Attribute{"virtual_machine_id": targetID("instance")}}
}

func (a *powerAction) ModifyPlan(ctx context.Context, _ action.ModifyPlanRequest, resp *action.ModifyPlanResponse) {
	a.require(ctx, resp, a.command)
}

func (a *powerAction) Invoke(ctx context.Context, req action.InvokeRequest, resp *action.InvokeResponse) {
	var config struct {
		InstanceID types.String `tfsdk:"virtual_machine_id"`
	}
	if errs.Append(&resp.Diagnostics, req.Config.Get(ctx, &config)) {
		return
	}
	vm, err := a.Client.Instances.SettledInstance(ctx, a.DefaultProject.ValueString(), config.InstanceID.ValueString())
	if a.failed(resp, errs.OnAttribute("virtual_machine_id", err)) {
		return
	}
	switch vm.State {
	case a.from:
		progress(resp, "%s instance %s", a.doing, vm.Name)
		if now, err := a.run(a.Client.Instances, ctx, vm); !a.failed(resp, err) {
			progress(resp, "Instance %s is %s", vm.Name, now.State)
		}
	case a.to:
		progress(resp, "Instance %s is already %s", vm.Name, vm.State)
	default:
		a.failed(resp, fmt.Errorf("instance %s is %s, and must be %s", vm.Name, vm.State, a.from))
	}
}
