package actions

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/action/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/errs"
)

type rebuildAction struct{ base }

var (
	_ action.ActionWithConfigure  = (*rebuildAction)(nil)
	_ action.ActionWithModifyPlan = (*rebuildAction)(nil)
)

// NewInstanceRebuild returns the cloudstack_instance_rebuild action.
func NewInstanceRebuild() action.Action {
	return &rebuildAction{base{name: "instance_rebuild"}}
}

type rebuildModel struct {
	InstanceID types.String `tfsdk:"virtual_machine_id"`
	Expunge    types.Bool   `tfsdk:"expunge"`
}

func (a *rebuildAction) Schema(_ context.Context, _ action.SchemaRequest, resp *action.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Reinstalls an instance from its template, which erases its root disk. Its ID, addresses, rules, data disks, and the" +
			" root disk's size and tags stay, and a running instance is restarted. For another template, use the instance's `rebuild_on_template_change`.",
		Attributes: map[string]schema.Attribute{
			"virtual_machine_id": targetID("instance"),
			"expunge": schema.BoolAttribute{
				MarkdownDescription: "Whether the old root volume is expunged at once, from CloudStack 4.19.1. Defaults to `false`.", Optional: true,
			},
		},
	}
}

func (a *rebuildAction) ModifyPlan(ctx context.Context, req action.ModifyPlanRequest, resp *action.ModifyPlanResponse) {
	a.require(ctx, resp, "restoreVirtualMachine")
	var config rebuildModel
	if !errs.Append(&resp.Diagnostics, req.Config.Get(ctx, &config)) {
		resp.Diagnostics.AddWarning("The root disk of instance "+config.InstanceID.String()+" will be erased",
			"The action reinstalls it from its template. Its data disks stay.")
	}
}

func (a *rebuildAction) Invoke(ctx context.Context, req action.InvokeRequest, resp *action.InvokeResponse) {
	var config rebuildModel
	if errs.Append(&resp.Diagnostics, req.Config.Get(ctx, &config)) {
		return
	}
	vm, err := a.Client.Instances.SettledInstance(ctx, a.DefaultProject.ValueString(), config.InstanceID.ValueString())
	if a.failed(resp, errs.OnAttribute("virtual_machine_id", err)) {
		return
	}
	progress(resp, "Rebuilding instance %s", vm.Name)
	if !a.failed(resp, a.Client.Instances.RebuildInstance(ctx, vm, vm.Templateid, config.Expunge.ValueBool())) {
		progress(resp, "Instance %s is rebuilt", vm.Name)
	}
}
