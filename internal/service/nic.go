package service

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
)

// NIC is a NIC together with its instance.
type NIC struct {
	cloudstack.Nic
	Instance *cloudstack.VirtualMachine
}

// SecondaryAddress is a further address of a NIC.
type SecondaryAddress struct {
	ID, Address string
	NIC         *NIC
}

// FindNIC returns an instance's first NIC that matches, or nil.
func FindNIC(vm *cloudstack.VirtualMachine, matches func(cloudstack.Nic) bool) *NIC {
	if nic := nicWhere(vm, matches); nic != nil {
		return &NIC{Nic: *nic, Instance: vm}
	}
	return nil
}

// SecondaryAddresses returns the NIC's addresses beside its main one.
func (i *NIC) SecondaryAddresses() []*SecondaryAddress {
	secondary := make([]*SecondaryAddress, len(i.Secondaryip))
	for at, address := range i.Secondaryip {
		secondary[at] = &SecondaryAddress{ID: address.Id, Address: address.Ipaddress, NIC: i}
	}
	return secondary
}

// NIC reads a NIC. Without the instance's ID, all instances are searched.
func (c *Client) NIC(ctx context.Context, project, instanceID, id string) (*NIC, error) {
	return partOfInstance(ctx, c, project, instanceID, &api.NotFoundError{Kind: "NIC", ID: id}, func(vm *cloudstack.VirtualMachine) *NIC {
		return FindNIC(vm, func(nic cloudstack.Nic) bool { return nic.Id == id })
	})
}

// SecondaryAddress reads a secondary address. Without the instance's ID, all instances are searched.
func (c *Client) SecondaryAddress(ctx context.Context, project, instanceID, id string) (*SecondaryAddress, error) {
	return partOfInstance(ctx, c, project, instanceID, &api.NotFoundError{Kind: "secondary address", ID: id}, func(vm *cloudstack.VirtualMachine) *SecondaryAddress {
		for _, nic := range vm.Nic {
			for _, address := range (&NIC{Nic: nic, Instance: vm}).SecondaryAddresses() {
				if address.ID == id {
					return address
				}
			}
		}
		return nil
	})
}

// partOfInstance finds what the server lists only inside an instance.
func partOfInstance[T any](ctx context.Context, c *Client, project, instanceID string, notFound error, find func(*cloudstack.VirtualMachine) *T) (*T, error) {
	if instanceID != "" {
		vm, err := c.Instance(ctx, project, instanceID)
		if api.IsGone(err, instanceID) {
			return nil, notFound
		}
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
	for _, scope := range []string{projectID, api.AnyProject} {
		vms, err := api.List[cloudstack.VirtualMachine](ctx, c.api, instances.List.With("details", "nics").With("userdata", "false").InProject(scope))
		if err != nil {
			return nil, err
		}
		for _, vm := range vms {
			if part := find(vm); part != nil && !Destroyed(vm) {
				return part, nil
			}
		}
	}
	return nil, notFound
}

// CreateNIC is AddNIC for a caller that must keep track of the NIC: it
// returns one that has appeared also when waiting for it failed.
func (c *Client) CreateNIC(ctx context.Context, vm *cloudstack.VirtualMachine, networkID, ipAddress, macAddress string) (*NIC, error) {
	release, err := c.api.Lock(ctx, "NIC of "+vm.Id+" in "+networkID)
	if err != nil {
		return nil, err
	}
	defer release()
	if vm, err = c.SettledInstance(ctx, vm.Projectid, vm.Id); err != nil {
		return nil, err
	}
	if taken := NICOn(vm, networkID); taken != nil {
		return nil, fmt.Errorf("instance %q already has NIC %s in this network, and can have only one there; import it to manage it", vm.Name, taken.Id)
	}
	now, err := c.AddNIC(ctx, vm, networkID, ipAddress, macAddress)
	if err != nil {
		now = c.lastLook(ctx, vm)
	}
	added := FindNIC(now, func(nic cloudstack.Nic) bool { return nic.Networkid == networkID })
	if added == nil {
		return nil, cmp.Or(err, fmt.Errorf("the server reports no NIC of instance %q in network %s after adding one", vm.Name, networkID))
	}
	// The job's result need not name the instance's project.
	added.Instance = vm
	return added, err
}

// lastLook reads an instance after a failure, even an interrupt. If it cannot, nothing seems changed.
func (c *Client) lastLook(ctx context.Context, vm *cloudstack.VirtualMachine) *cloudstack.VirtualMachine {
	ctx, cancel := api.WithGracePeriod(ctx, api.InterruptGrace)
	defer cancel()
	now, _ := c.Instance(ctx, vm.Projectid, vm.Id)
	return cmp.Or(now, vm)
}

// AddSecondaryAddress gives a NIC one more address, which the server chooses if it
// is empty. It returns one that has appeared also when waiting for it failed.
func (c *Client) AddSecondaryAddress(ctx context.Context, nic *NIC, address string) (*SecondaryAddress, error) {
	// Taking turns leaves no doubt which address is new.
	release, err := c.api.Lock(ctx, "addresses of "+nic.Id)
	if err != nil {
		return nil, err
	}
	defer release()
	before, err := c.NIC(ctx, nic.Instance.Projectid, nic.Instance.Id, nic.Id)
	if err != nil {
		return nil, err
	}
	req := api.Write(sdk.Nic.AddIpToNic, sdk.Nic.NewAddIpToNicParams(nic.Id)).WithOptional("ipaddress", address)
	var added *SecondaryAddress
	result, err := c.api.Change(ctx, req, func(ctx context.Context) (bool, error) {
		vm, err := c.Instance(ctx, nic.Instance.Projectid, nic.Instance.Id)
		if err == nil {
			added = before.gained(vm, address)
		}
		return added != nil, err
	})
	if err != nil {
		return before.gained(c.lastLook(ctx, before.Instance), address), err
	}
	if added != nil {
		return added, nil
	}
	made, err := api.Decode[cloudstack.AddIpToNicResponse](result)
	if err != nil {
		return nil, err
	}
	return &SecondaryAddress{ID: made.Id, Address: made.Ipaddress, NIC: before}, nil
}

// gained returns an address that the NIC has in a later reading of its instance, and lacked before.
func (i *NIC) gained(later *cloudstack.VirtualMachine, wanted string) *SecondaryAddress {
	now := FindNIC(later, func(nic cloudstack.Nic) bool { return nic.Id == i.Id })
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
	return c.api.Remove(ctx, api.Write(sdk.Nic.RemoveIpFromNic, sdk.Nic.NewRemoveIpFromNicParams(id)), func(ctx context.Context) error {
		_, err := c.SecondaryAddress(ctx, project, instanceID, id)
		return err
	})
}
