package service

import (
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"
)

// A restart leaves no trace to look for, so neither is resent after a lost answer.

// RebootInstance reboots a running machine.
func (c *Client) RebootInstance(ctx context.Context, vm *cloudstack.VirtualMachine) (*cloudstack.VirtualMachine, error) {
	return run[cloudstack.VirtualMachine](ctx, c, encode(sdk.VirtualMachine.RebootVirtualMachine, sdk.VirtualMachine.NewRebootVirtualMachineParams(vm.Id)))
}

// RestartNetwork applies a network's rules anew. With cleanup it also replaces the routers.
func (c *Client) RestartNetwork(ctx context.Context, id string, cleanup bool) error {
	p := sdk.Network.NewRestartNetworkParams(id)
	p.SetCleanup(cleanup)
	return c.do(ctx, encode(sdk.Network.RestartNetwork, p))
}
