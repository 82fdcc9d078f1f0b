package infrastructure

import (
	"context"
	"fmt"

	"terraform-provider-cloudstack/internal/service/api"
)

// SystemVMID resolves the name or ID of a console proxy or a secondary storage VM.
func (c *Client) SystemVMID(ctx context.Context, reference string) (string, error) {
	return c.API.Resolve(ctx, api.Catalog{Kind: systemVMs.Kind, Lists: []api.Request{systemVMs.List}, Unfiltered: true}, reference)
}

// RebootSystemVM reboots a system VM.
func (c *Client) RebootSystemVM(ctx context.Context, id string, forced bool) error {
	p := api.SDK.SystemVM.NewRebootSystemVmParams(id)
	p.SetForced(forced)
	return systemVMs.Explain(ctx, c.API, "", id, c.API.Do(ctx, api.Write(api.SDK.SystemVM.RebootSystemVm, p)))
}

// ReconnectHost drops the connection to a host's agent. The job ends before that is back, so this waits until the host is up.
func (c *Client) ReconnectHost(ctx context.Context, id string) error {
	if err := c.API.Do(ctx, api.Write(api.SDK.Host.ReconnectHost, api.SDK.Host.NewReconnectHostParams(id))); err != nil {
		return err
	}
	var state string
	err := c.API.Poll(ctx, func(ctx context.Context) (bool, error) {
		host, err := c.Host(ctx, id)
		if err == nil {
			state = host.State
		}
		return state == "Up", err
	})
	if err != nil && state != "" {
		return fmt.Errorf("the host is still %s: %w", state, err)
	}
	return err
}
