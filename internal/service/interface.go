package service

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"
)

// Interface is a NIC together with its machine.
type Interface struct {
	cloudstack.Nic
	Machine *cloudstack.VirtualMachine
}

// SecondaryAddress is a further address of a NIC.
type SecondaryAddress struct {
	ID, Address string
	NIC         *Interface
}

// InterfaceWhere returns a machine's first NIC that matches, or nil.
func InterfaceWhere(vm *cloudstack.VirtualMachine, matches func(cloudstack.Nic) bool) *Interface {
	if nic := nicWhere(vm, matches); nic != nil {
		return &Interface{Nic: *nic, Machine: vm}
	}
	return nil
}

// SecondaryAddresses returns the NIC's addresses beside its main one.
func (i *Interface) SecondaryAddresses() []*SecondaryAddress {
	secondary := make([]*SecondaryAddress, len(i.Secondaryip))
	for at, address := range i.Secondaryip {
		secondary[at] = &SecondaryAddress{ID: address.Id, Address: address.Ipaddress, NIC: i}
	}
	return secondary
}

// Interface reads a NIC. Without the machine's ID, all machines are searched.
func (c *Client) Interface(ctx context.Context, project, instanceID, id string) (*Interface, error) {
	return partOfMachine(ctx, c, project, instanceID, &NotFoundError{Kind: "NIC", ID: id}, func(vm *cloudstack.VirtualMachine) *Interface {
		return InterfaceWhere(vm, func(nic cloudstack.Nic) bool { return nic.Id == id })
	})
}

// SecondaryAddress reads a secondary address. Without the machine's ID, all machines are searched.
func (c *Client) SecondaryAddress(ctx context.Context, project, instanceID, id string) (*SecondaryAddress, error) {
	return partOfMachine(ctx, c, project, instanceID, &NotFoundError{Kind: "secondary address", ID: id}, func(vm *cloudstack.VirtualMachine) *SecondaryAddress {
		for _, nic := range vm.Nic {
			for _, address := range (&Interface{Nic: nic, Machine: vm}).SecondaryAddresses() {
				if address.ID == id {
					return address
				}
			}
		}
		return nil
	})
}

// partOfMachine finds what the server lists only inside a machine.
func partOfMachine[T any](ctx context.Context, c *Client, project, instanceID string, notFound error, find func(*cloudstack.VirtualMachine) *T) (*T, error) {
	if instanceID != "" {
		vm, err := c.Instance(ctx, project, instanceID)
		if err != nil {
			return nil, err
		}
		if part := find(vm); part != nil {
			return part, nil
		}
		return nil, notFound
	}
	projectID, err := c.ProjectID(ctx, project)
	if err != nil {
		return nil, err
	}
	for _, scope := range []string{projectID, AnyProject} {
		machines, err := list[cloudstack.VirtualMachine](ctx, c, instances.list.with("details", "nics").with("userdata", "false").inProject(scope))
		if err != nil {
			return nil, err
		}
		for _, vm := range machines {
			if part := find(vm); part != nil && !Destroyed(vm) {
				return part, nil
			}
		}
	}
	return nil, notFound
}

// AddInterface is AddNIC for a caller that must keep track of the NIC: it
// returns one that has appeared also when waiting for it failed.
func (c *Client) AddInterface(ctx context.Context, vm *cloudstack.VirtualMachine, networkID, ipAddress, macAddress string) (*Interface, error) {
	release, err := c.Lock(ctx, "NIC of "+vm.Id+" in "+networkID)
	if err != nil {
		return nil, err
	}
	defer release()
	if vm, err = c.SettledInstance(ctx, vm.Projectid, vm.Id); err != nil {
		return nil, err
	}
	if taken := NICOn(vm, networkID); taken != nil {
		return nil, fmt.Errorf("machine %q already has NIC %s in this network, and can have only one there; import it to manage it", vm.Name, taken.Id)
	}
	now, err := c.AddNIC(ctx, vm, networkID, ipAddress, macAddress)
	if err != nil {
		now = c.lastLook(ctx, vm)
	}
	added := InterfaceWhere(now, func(nic cloudstack.Nic) bool { return nic.Networkid == networkID })
	if added == nil {
		return nil, cmp.Or(err, fmt.Errorf("the server reports no NIC of machine %q in network %s after adding one", vm.Name, networkID))
	}
	// The job's result need not name the machine's project.
	added.Machine = vm
	return added, err
}

// lastLook reads a machine after a failure, even an interrupt. If it cannot, nothing seems changed.
func (c *Client) lastLook(ctx context.Context, vm *cloudstack.VirtualMachine) *cloudstack.VirtualMachine {
	ctx, cancel := Linger(ctx, interruptGrace)
	defer cancel()
	now, _ := c.Instance(ctx, vm.Projectid, vm.Id)
	return cmp.Or(now, vm)
}

// AddSecondaryAddress gives a NIC one more address, which the server chooses if it
// is empty. It returns one that has appeared also when waiting for it failed.
func (c *Client) AddSecondaryAddress(ctx context.Context, nic *Interface, address string) (*SecondaryAddress, error) {
	// Taking turns leaves no doubt which address is new.
	release, err := c.Lock(ctx, "addresses of "+nic.Id)
	if err != nil {
		return nil, err
	}
	defer release()
	before, err := c.Interface(ctx, nic.Machine.Projectid, nic.Machine.Id, nic.Id)
	if err != nil {
		return nil, err
	}
	req := encode(sdk.Nic.AddIpToNic, sdk.Nic.NewAddIpToNicParams(nic.Id)).withOptional("ipaddress", address)
	var added *SecondaryAddress
	result, err := c.change(ctx, req, func(ctx context.Context) (bool, error) {
		vm, err := c.Instance(ctx, nic.Machine.Projectid, nic.Machine.Id)
		if err == nil {
			added = before.gained(vm, address)
		}
		return added != nil, err
	})
	if err != nil {
		return before.gained(c.lastLook(ctx, before.Machine), address), err
	}
	if added != nil {
		return added, nil
	}
	made, err := decode[cloudstack.AddIpToNicResponse](result)
	if err != nil {
		return nil, err
	}
	return &SecondaryAddress{ID: made.Id, Address: made.Ipaddress, NIC: before}, nil
}

// gained returns an address that the NIC has in a later reading of its machine, and lacked before.
func (i *Interface) gained(later *cloudstack.VirtualMachine, wanted string) *SecondaryAddress {
	now := InterfaceWhere(later, func(nic cloudstack.Nic) bool { return nic.Id == i.Id })
	if now == nil {
		return nil
	}
	for _, address := range now.SecondaryAddresses() {
		old := slices.ContainsFunc(i.SecondaryAddresses(), func(had *SecondaryAddress) bool { return had.ID == address.ID })
		if !old && (wanted == "" || address.Address == "" || wanted == address.Address) {
			return address
		}
	}
	return nil
}

// RemoveSecondaryAddress takes an address from its NIC.
func (c *Client) RemoveSecondaryAddress(ctx context.Context, project, instanceID, id string) error {
	return c.remove(ctx, encode(sdk.Nic.RemoveIpFromNic, sdk.Nic.NewRemoveIpFromNicParams(id)), func(ctx context.Context) error {
		_, err := c.SecondaryAddress(ctx, project, instanceID, id)
		return err
	})
}
