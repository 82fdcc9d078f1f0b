package instance

import (
	"context"
	"fmt"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
)

// NICOn returns an instance's NIC in a network, or nil. It has at most one in each.
func NICOn(vm *cloudstack.VirtualMachine, networkID string) *cloudstack.Nic {
	return NicWhere(vm, func(nic cloudstack.Nic) bool { return nic.Networkid == networkID })
}

// DefaultNIC returns an instance's default NIC, or nil if it has none left.
func DefaultNIC(vm *cloudstack.VirtualMachine) *cloudstack.Nic {
	return NicWhere(vm, func(nic cloudstack.Nic) bool { return nic.Isdefault })
}

func NicWhere(vm *cloudstack.VirtualMachine, matches func(cloudstack.Nic) bool) *cloudstack.Nic {
	if at := slices.IndexFunc(vm.Nic, matches); at >= 0 {
		return &vm.Nic[at]
	}
	return nil
}

// changeNICs takes only the NICs from a command's result, which lacks the template, the offering and the groups.
func (c *Client) changeNICs(ctx context.Context, vm *cloudstack.VirtualMachine, req api.Request, done effect) (*cloudstack.VirtualMachine, error) {
	partial, err := c.changeInstance(ctx, vm, req, done)
	if err != nil {
		return nil, err
	}
	whole := *vm
	whole.Nic = partial.Nic
	return &whole, nil
}

// AddNIC connects an instance to one more network. The addresses may be empty.
func (c *Client) AddNIC(ctx context.Context, vm *cloudstack.VirtualMachine, networkID, ipAddress, macAddress string) (*cloudstack.VirtualMachine, error) {
	return c.changeNICs(ctx, vm, AddNIC(vm, networkID, ipAddress, macAddress), func(now *cloudstack.VirtualMachine) bool {
		return NICOn(vm, networkID) == nil && NICOn(now, networkID) != nil
	})
}

func AddNIC(vm *cloudstack.VirtualMachine, networkID, ipAddress, macAddress string) api.Request {
	return api.Write(api.SDK.VirtualMachine.AddNicToVirtualMachine, api.SDK.VirtualMachine.NewAddNicToVirtualMachineParams(networkID, vm.Id)).
		WithOptional("ipaddress", ipAddress).WithOptional("macaddress", macAddress)
}

// RemoveNIC disconnects a NIC other than the default one. A removal that finds another pending on the
// instance joins it, whichever NIC that is for, and succeeds with it. So removals take turns, and
// one that has joined somebody else's is sent again.
func (c *Client) RemoveNIC(ctx context.Context, vm *cloudstack.VirtualMachine, nic *cloudstack.Nic) (*cloudstack.VirtualMachine, error) {
	req := api.Write(api.SDK.VirtualMachine.RemoveNicFromVirtualMachine, api.SDK.VirtualMachine.NewRemoveNicFromVirtualMachineParams(nic.Id, vm.Id))
	gone := func(now *cloudstack.VirtualMachine) bool {
		return NicWhere(now, func(held cloudstack.Nic) bool { return held.Id == nic.Id }) == nil
	}
	release, err := c.API.Lock(ctx, "NIC removals of "+vm.Id)
	if err != nil {
		return nil, err
	}
	defer release()
	// Each removal that this one can join takes another of the NICs.
	for range len(vm.Nic) {
		if now, err := c.changeNICs(api.Hurried(ctx), vm, req, gone); err != nil || gone(now) {
			return now, err
		}
	}
	return nil, fmt.Errorf("the server reported success, and instance %q still has NIC %s", vm.Name, nic.Id)
}

// SetDefaultNIC makes another NIC the default one.
func (c *Client) SetDefaultNIC(ctx context.Context, vm *cloudstack.VirtualMachine, nic *cloudstack.Nic) (*cloudstack.VirtualMachine, error) {
	req := api.Write(api.SDK.VirtualMachine.UpdateDefaultNicForVirtualMachine, api.SDK.VirtualMachine.NewUpdateDefaultNicForVirtualMachineParams(nic.Id, vm.Id))
	return c.changeNICs(ctx, vm, req, func(now *cloudstack.VirtualMachine) bool {
		current := DefaultNIC(now)
		return current != nil && current.Id == nic.Id
	})
}

// SetNICAddress changes a NIC's IPv4 address. Most networks need the instance stopped.
func (c *Client) SetNICAddress(ctx context.Context, vm *cloudstack.VirtualMachine, nic *cloudstack.Nic, ipAddress string) (*cloudstack.VirtualMachine, error) {
	req := api.Write(api.SDK.Nic.UpdateVmNicIp, api.SDK.Nic.NewUpdateVmNicIpParams(nic.Id)).With("ipaddress", ipAddress)
	return c.changeNICs(ctx, vm, req, func(now *cloudstack.VirtualMachine) bool {
		current := NICOn(now, nic.Networkid)
		return current != nil && current.Ipaddress == ipAddress
	})
}
