package network

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
	"terraform-provider-cloudstack/internal/service/instance"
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
	if nic := instance.NicWhere(vm, matches); nic != nil {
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
		vm, err := c.Instances.Instance(ctx, project, instanceID)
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
		vms, err := api.List[cloudstack.VirtualMachine](ctx, c.API, catalog.Instances.List.With("details", "nics").With("userdata", "false").InProject(scope))
		if err != nil {
			return nil, err
		}
		for _, vm := range vms {
			if part := find(vm); part != nil && !catalog.Destroyed(vm) {
				return part, nil
			}
		}
	}
	return nil, notFound
}

// CreateNIC is AddNIC for a caller that must keep track of the NIC. It returns
// the NIC's ID, which may be provisional, also when waiting for it failed.
func (c *Client) CreateNIC(ctx context.Context, vm *cloudstack.VirtualMachine, networkID, ipAddress, macAddress string) (id string, _ *NIC, _ error) {
	release, err := c.API.Lock(ctx, "NIC of "+vm.Id+" in "+networkID)
	if err != nil {
		return "", nil, err
	}
	defer release()
	if vm, err = c.Instances.SettledInstance(ctx, vm.Projectid, vm.Id); err != nil {
		return "", nil, err
	}
	if taken := instance.NICOn(vm, networkID); taken != nil {
		return "", nil, fmt.Errorf("instance %q already has NIC %s in this network, and can have only one there; import it to manage it."+
			" If a job that failed has left it, it may not be plugged in: %s", vm.Name, taken.Id, howToRemoveNIC(vm.Id, taken.Id))
	}
	creation, err := api.Create(ctx, c.API, instance.AddNIC(vm, networkID, ipAddress, macAddress), api.Recovery[cloudstack.VirtualMachine]{
		Description: fmt.Sprintf("a NIC of instance %q in network %s", vm.Name, networkID),
		Nested: func(ctx context.Context) (map[string]*cloudstack.VirtualMachine, error) {
			now, err := c.Instances.Instance(ctx, vm.Projectid, vm.Id)
			if err != nil || instance.NICOn(now, networkID) == nil {
				return nil, err
			}
			return map[string]*cloudstack.VirtualMachine{instance.NICOn(now, networkID).Id: now}, nil
		},
		OnlyNew: true, Parent: vm.Id, Unique: true, IDInResult: nicIDIn(networkID),
	})
	if err != nil {
		return "", nil, err
	}
	now, err := creation.Wait(ctx)
	if left, unproven := errors.AsType[*api.UnprovenError](err); unproven && api.IsServerFailure(err) {
		// The cause is not wrapped, since that would bring the advice to import.
		return "", nil, fmt.Errorf("%s.\n\nIt is not in state. If this job left it, it may not be plugged in: %s", err.Error(), howToRemoveNIC(vm.Id, left.ImportIDs[0]))
	}
	if err != nil {
		return creation.ID, nil, err
	}
	// The job's result need not name the instance's project.
	return creation.ID, &NIC{Nic: *instance.NICOn(now, networkID), Instance: vm}, nil
}

func howToRemoveNIC(instanceID, id string) string {
	return fmt.Sprintf("remove it with `removeNicFromVirtualMachine virtualmachineid=%s nicid=%s`, and apply again", instanceID, id)
}

func nicIDIn(networkID string) func(*cloudstack.VirtualMachine) string {
	return func(vm *cloudstack.VirtualMachine) string {
		return cmp.Or(instance.NICOn(vm, networkID), &cloudstack.Nic{}).Id
	}
}

// SettleNIC returns the ID that a NIC's provisional one stands for. Unless told to wait, that is the same while its job runs.
func (c *Client) SettleNIC(ctx context.Context, id, networkID string, wait bool) (string, error) {
	if wait {
		if err := c.API.AwaitProvisional(ctx, id); err != nil {
			return "", err
		}
	}
	settled, err := api.Settle(ctx, c.API, id, nicIDIn(networkID))
	if err == nil && settled == "" {
		err = &api.NotFoundError{Kind: "NIC", ID: id}
	}
	return settled, err
}

// AddSecondaryAddress gives a NIC one more address, which the server chooses if it is empty.
func (c *Client) AddSecondaryAddress(ctx context.Context, nic *NIC, address string) (*api.Creation[cloudstack.AddIpToNicResponse], error) {
	req := api.Write(api.SDK.Nic.AddIpToNic, api.SDK.Nic.NewAddIpToNicParams(nic.Id)).WithOptional("ipaddress", address)
	// Taking turns leaves no doubt which address is new.
	release, err := c.API.Lock(ctx, "addresses of "+nic.Id)
	if err != nil {
		return nil, err
	}
	defer release()
	return api.Create(ctx, c.API, req, api.Recovery[cloudstack.AddIpToNicResponse]{
		Description: fmt.Sprintf("a new secondary address of instance %q", nic.Instance.Name),
		Nested: func(ctx context.Context) (map[string]*cloudstack.AddIpToNicResponse, error) {
			now, err := c.NIC(ctx, nic.Instance.Projectid, nic.Instance.Id, nic.Id)
			if err != nil {
				return nil, err
			}
			found := map[string]*cloudstack.AddIpToNicResponse{}
			for _, held := range now.SecondaryAddresses() {
				if address == "" || held.Address == "" || sameAddress(held.Address, address) {
					found[held.ID] = &cloudstack.AddIpToNicResponse{Id: held.ID, Ipaddress: held.Address}
				}
			}
			return found, nil
		},
		Parent: nic.Instance.Id, Unique: address != "",
		Label: func(held *cloudstack.AddIpToNicResponse) string { return held.Ipaddress },
	})
}

func sameAddress(a, b string) bool {
	first, _ := netip.ParseAddr(a)
	second, _ := netip.ParseAddr(b)
	return first == second
}

// RemoveSecondaryAddress takes an address from its NIC.
func (c *Client) RemoveSecondaryAddress(ctx context.Context, project, instanceID, id string) error {
	return c.API.Remove(ctx, api.Write(api.SDK.Nic.RemoveIpFromNic, api.SDK.Nic.NewRemoveIpFromNicParams(id)), func(ctx context.Context) error {
		_, err := c.SecondaryAddress(ctx, project, instanceID, id)
		return err
	})
}

// WithVPCsOfNICs returns an instance whose NICs all name their VPC, if an address of one has to choose among them.
// The server reports that of one NIC only. A network that cannot be read is passed over.
func (c *Client) WithVPCsOfNICs(ctx context.Context, vm *cloudstack.VirtualMachine, address *cloudstack.PublicIpAddress) *cloudstack.VirtualMachine {
	if address.Vpcid == "" || len(vm.Nic) < 2 {
		return vm
	}
	whole := *vm
	whole.Nic = slices.Clone(vm.Nic)
	for i, nic := range whole.Nic {
		if nic.Vpcid != "" {
			continue
		}
		if n, err := c.CachedNetwork(ctx, vm.Projectid, nic.Networkid); err == nil {
			whole.Nic[i].Vpcid = n.Vpcid
		}
	}
	return &whole
}
