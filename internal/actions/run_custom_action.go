package actions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/action/schema"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/settings"
)

type runCustomAction struct{ base }

var (
	_ action.ActionWithConfigure  = (*runCustomAction)(nil)
	_ action.ActionWithModifyPlan = (*runCustomAction)(nil)
)

type runCustomActionModel struct {
	ActionID   types.String `tfsdk:"custom_action_id"`
	InstanceID types.String `tfsdk:"virtual_machine_id"`
	Parameters types.Map    `tfsdk:"parameters"`
}

// NewRunCustomAction returns the cloudstack_run_custom_action action.
func NewRunCustomAction() action.Action {
	return &runCustomAction{base{name: "run_custom_action"}}
}

func (a *runCustomAction) Schema(_ context.Context, _ action.SchemaRequest, resp *action.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Runs a `cloudstack_custom_action` on an instance that an extension drives, and fails if the extension's program does." +
			" Needs CloudStack 4.21.",
		Attributes: map[string]schema.Attribute{
			"custom_action_id":   targetID("custom action"),
			"virtual_machine_id": targetID("instance"),
			"parameters": schema.MapAttribute{
				MarkdownDescription: "Values for the action's parameters, by name. Take a password from a sensitive variable, which keeps it out of the plan's output.",
				ElementType:         types.StringType, Optional: true,
			},
		},
	}
}

func (a *runCustomAction) ModifyPlan(ctx context.Context, _ action.ModifyPlanRequest, resp *action.ModifyPlanResponse) {
	if a.Provider == nil {
		return
	}
	if a.RequireVersion(ctx, &resp.Diagnostics, path.Root("custom_action_id"), "4.21"); !resp.Diagnostics.HasError() {
		a.require(ctx, resp, "runCustomAction")
	}
}

// Invoke makes its checks here and not in the plan, since the same apply may edit the custom action first.
func (a *runCustomAction) Invoke(ctx context.Context, req action.InvokeRequest, resp *action.InvokeResponse) {
	var config runCustomActionModel
	if errs.Append(&resp.Diagnostics, req.Config.Get(ctx, &config)) {
		return
	}
	given := values.ToMap(config.Parameters)
	custom, err := a.usable(ctx, config.ActionID.ValueString())
	if a.failed(resp, errs.OnAttribute("custom_action_id", err)) || a.failed(resp, errs.OnAttribute("parameters", checkParameters(custom, given))) {
		return
	}
	vm, err := a.Client.Instances.Instance(ctx, a.DefaultProject.ValueString(), config.InstanceID.ValueString())
	if err == nil && vm.Hypervisor != "External" {
		err = fmt.Errorf("instance %q has the hypervisor %s, and a custom action needs one that an extension drives", vm.Name, vm.Hypervisor)
	}
	if a.failed(resp, errs.OnAttribute("virtual_machine_id", err)) {
		return
	}
	progress(resp, "Running %s on instance %s", custom.Name, vm.Name)
	for _, parameter := range custom.Parameters {
		if parameter.Format == "PASSWORD" {
			a.Client.API.Hide(given[parameter.Name])
		}
	}
	outcome, err := a.Client.Settings.RunCustomAction(ctx, custom.ID, vm.Id, given)
	if a.failed(resp, err) {
		return
	}
	if said := a.Client.API.Redact(strings.TrimSpace(outcome.Result.Message + "\n" + outcome.Result.Details)); outcome.Success {
		progress(resp, "%s", said)
	} else {
		a.failed(resp, errors.New(cmp.Or(said, "the extension reported a failure")))
	}
}

// usable gives the reasons that the server hides behind an internal error.
func (a *runCustomAction) usable(ctx context.Context, id string) (*settings.CustomAction, error) {
	custom, err := a.Client.Settings.CustomAction(ctx, id)
	switch {
	case api.IsNotFound(err):
		return nil, fmt.Errorf("custom action %s does not exist, or its `allowed_role_types` lack the type of your role", id)
	case err == nil && !custom.Enabled:
		return nil, fmt.Errorf("custom action %q is disabled", custom.Name)
	}
	return custom, err
}

// checkParameters also refuses a name that the action does not declare, which the server would drop or pass on unchecked.
func checkParameters(custom *settings.CustomAction, given map[string]string) error {
	undeclared := maps.Clone(given)
	for _, parameter := range custom.Parameters {
		if delete(undeclared, parameter.Name); parameter.Required && given[parameter.Name] == "" {
			return fmt.Errorf("custom action %q needs the parameter %q", custom.Name, parameter.Name)
		}
	}
	if len(undeclared) > 0 {
		return fmt.Errorf("custom action %q has no parameter named %s", custom.Name, strings.Join(slices.Sorted(maps.Keys(undeclared)), " or "))
	}
	return nil
}
