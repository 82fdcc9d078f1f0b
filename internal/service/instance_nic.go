package service

import (
	"context"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"
)

// NICOn returns a machine's interface in a network, or nil. It has at most one in each.
func NICOn(vm *cloudstack.VirtualMachine, networkID string) *cloudstack.Nic {
	return nicWhere(vm, func(nic cloudstack.Nic) bool { return nic.Networkid == networkID })
}

// DefaultNIC returns a machine's default interface, or nil if it has none left.
func DefaultNIC(vm *cloudstack.VirtualMachine) *cloudstack.Nic {
	return nicWhere(vm, func(nic cloudstack.Nic) bool { return nic.Isdefault })
}

func nicWhere(vm *cloudstack.VirtualMachine, matches func(cloudstack.Nic) bool) *cloudstack.Nic {
	if at := slices.IndexFunc(vm.Nic, matches); at >= 0 {
		return &vm.Nic[at]
	}
	return nil
}

// AddNIC connects a machine to one more network. The addresses may be empty.
func (c *Client) AddNIC(ctx context.Context, vm *cloudstack.VirtualMachine, networkID, ipAddress, macAddress string) (*cloudstack.VirtualMachine, error) {
	req := encode(sdk.VirtualMachine.AddNicToVirtualMachine, sdk.VirtualMachine.NewAddNicToVirtualMachineParams(networkID, vm.Id)).
		withOptional("ipaddress", ipAddress).withOptional("macaddress", macAddress)
	return c.changeInstance(ctx, vm, req, func(now *cloudstack.VirtualMachine) bool {
		return NICOn(vm, networkID) == nil && NICOn(now, networkID) != nil
	})
}

// RemoveNIC disconnects an interface other than the default one.
func (c *Client) RemoveNIC(ctx context.Context, vm *cloudstack.VirtualMachine, nic *cloudstack.Nic) (*cloudstack.VirtualMachine, error) {
	req := encode(sdk.VirtualMachine.RemoveNicFromVirtualMachine, sdk.VirtualMachine.NewRemoveNicFromVirtualMachineParams(nic.Id, vm.Id))
	return c.changeInstance(ctx, vm, req, func(now *cloudstack.VirtualMachine) bool { return NICOn(now, nic.Networkid) == nil })
}

// SetDefaultNIC makes another interface the default one.
func (c *Client) SetDefaultNIC(ctx context.Context, vm *cloudstack.VirtualMachine, nic *cloudstack.Nic) (*cloudstack.VirtualMachine, error) {
	req := encode(sdk.VirtualMachine.UpdateDefaultNicForVirtualMachine, sdk.VirtualMachine.NewUpdateDefaultNicForVirtualMachineParams(nic.Id, vm.Id))
	return c.changeInstance(ctx, vm, req, func(now *cloudstack.VirtualMachine) bool {
		current := DefaultNIC(now)
		return current != nil && current.Id == nic.Id
	})
}

// SetNICAddress changes an interface's IPv4 address. Most networks need the machine stopped.
func (c *Client) SetNICAddress(ctx context.Context, vm *cloudstack.VirtualMachine, nic *cloudstack.Nic, ipAddress string) (*cloudstack.VirtualMachine, error) {
	req := encode(sdk.Nic.UpdateVmNicIp, sdk.Nic.NewUpdateVmNicIpParams(nic.Id)).with("ipaddress", ipAddress)
	return c.changeInstance(ctx, vm, req, func(now *cloudstack.VirtualMachine) bool {
		current := NICOn(now, nic.Networkid)
		return current != nil && current.Ipaddress == ipAddress
	})
}
