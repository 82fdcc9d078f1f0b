package actions

import (
	"cmp"
	"context"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/action/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/errs"
)

type networkRestart struct{ base }

var (
	_ action.ActionWithConfigure  = (*networkRestart)(nil)
	_ action.ActionWithModifyPlan = (*networkRestart)(nil)
)

type networkRestartModel struct {
	NetworkID types.String `tfsdk:"network_id"`
	Cleanup   types.Bool   `tfsdk:"cleanup"`
}

// idle is the state of a network that is not in use.
const idle = "Allocated"

// NewNetworkRestart returns the cloudstack_network_restart action.
func NewNetworkRestart() action.Action {
	return &networkRestart{base{name: "network_restart"}}
}

func (a *networkRestart) Schema(_ context.Context, _ action.SchemaRequest, resp *action.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Restarts a network that is in use, which applies all its addresses and rules to its routers anew.",
		Attributes: map[string]schema.Attribute{
			"network_id": targetID("network"),
			"cleanup": schema.BoolAttribute{
				MarkdownDescription: "Whether to replace the routers too, which interrupts traffic. A tier of a VPC does not take it, as its routers" +
					" are the VPC's. Defaults to `false`.",
				Optional: true,
			},
		},
	}
}

func (a *networkRestart) ModifyPlan(ctx context.Context, req action.ModifyPlanRequest, resp *action.ModifyPlanResponse) {
	a.require(ctx, resp, "restartNetwork")
	var config networkRestartModel
	if errs.Append(&resp.Diagnostics, req.Config.Get(ctx, &config)) || a.Provider == nil || !config.Cleanup.ValueBool() {
		return
	}
	// A network that is not known yet, or cannot be read, is left to Invoke.
	if network, err := a.Client.Networks.Network(ctx, a.DefaultProject.ValueString(), config.NetworkID.ValueString()); err == nil {
		errs.Add(&resp.Diagnostics, "Cannot run cloudstack_"+a.name, config.checkCleanup(network))
	}
}

func (m networkRestartModel) checkCleanup(network *cloudstack.Network) error {
	if !m.Cleanup.ValueBool() || network.Vpcid == "" || network.State == idle {
		return nil
	}
	return errs.OnAttribute("cleanup", fmt.Errorf("network %q is a tier, whose routers are those of VPC %q, so the server will not replace them for it alone."+
		" Omit `cleanup`, or use the action `cloudstack_vpc_restart`, which interrupts all its tiers",
		network.Name, cmp.Or(network.Vpcname, network.Vpcid)))
}

func (a *networkRestart) Invoke(ctx context.Context, req action.InvokeRequest, resp *action.InvokeResponse) {
	var config networkRestartModel
	if errs.Append(&resp.Diagnostics, req.Config.Get(ctx, &config)) {
		return
	}
	network, err := a.Client.Networks.Network(ctx, a.DefaultProject.ValueString(), config.NetworkID.ValueString())
	if a.failed(resp, errs.OnAttribute("network_id", err)) || a.failed(resp, config.checkCleanup(network)) {
		return
	}
	// The server would refuse, but such a network has no routers to be out of date.
	if network.State == idle {
		progress(resp, "Network %s is not in use, so there is nothing to restart", network.Name)
		return
	}
	progress(resp, "Restarting network %s", network.Name)
	if !a.failed(resp, a.Client.Networks.RestartNetwork(ctx, network.Id, config.Cleanup.ValueBool())) {
		progress(resp, "Network %s has restarted", network.Name)
	}
}
