package actions

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/action/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/errs"
)

type networkRestart struct{ base }

var _ action.ActionWithConfigure = (*networkRestart)(nil)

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
				MarkdownDescription: "Whether to replace the routers too, which interrupts traffic. Defaults to `false`.", Optional: true,
			},
		},
	}
}

func (a *networkRestart) Invoke(ctx context.Context, req action.InvokeRequest, resp *action.InvokeResponse) {
	var config struct {
		NetworkID types.String `tfsdk:"network_id"`
		Cleanup   types.Bool   `tfsdk:"cleanup"`
	}
	if errs.Append(&resp.Diagnostics, req.Config.Get(ctx, &config)) {
		return
	}
	network, err := a.Client.Network(ctx, a.DefaultProject.ValueString(), config.NetworkID.ValueString())
	if a.failed(resp, errs.OnAttribute("network_id", err)) {
		return
	}
	// The server would refuse, but such a network has no routers to be out of date.
	if network.State == "Allocated" {
		progress(resp, "Network %s is not in use, so there is nothing to restart", network.Name)
		return
	}
	progress(resp, "Restarting network %s", network.Name)
	if !a.failed(resp, a.Client.RestartNetwork(ctx, network.Id, config.Cleanup.ValueBool())) {
		progress(resp, "Network %s has restarted", network.Name)
	}
}
