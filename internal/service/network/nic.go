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
	notFound := &api.NotFoundError{Kind: "secondary address", ID: id}
	return partOfInstance(ctx, c, project, instanceID, notFound, func(vm *cloudstack.VirtualMachine) *SecondaryAddress {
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

var instancesWithNICs = catalog.Instances.List.With("details", "nics").With("userdata", "false")

func (c *Client) searchNICs(ctx context.Context, s api.Search) (all []*NIC, _ error) {
	vms, err := api.Searcher[cloudstack.VirtualMachine]{List: instancesWithNICs, Gone: catalog.Destroyed}.Search(ctx, c.API, parentsOf(s))
	for _, vm := range vms {
		for _, nic := range vm.Nic {
			all = append(all, &NIC{Nic: nic, Instance: vm})
		}
	}
	return all, err
}

// SearchExtraNICs lists NICs other than default ones, which go only with their instance. A NIC's name is its address.
func (c *Client) SearchExtraNICs(ctx context.Context, s api.Search) ([]*NIC, error) {
	nics, err := c.searchNICs(ctx, s)
	nics = slices.DeleteFunc(nics, func(nic *NIC) bool { return nic.Isdefault })
	return sift(nics, s, func(nic *NIC) api.Named { return api.Named{ID: nic.Id, Name: nic.Ipaddress} }), err
}

// SearchSecondaryAddresses lists secondary addresses. An address is its own name.
func (c *Client) SearchSecondaryAddresses(ctx context.Context, s api.Search) (found []*SecondaryAddress, _ error) {
	nics, err := c.searchNICs(ctx, s)
	for _, nic := range nics {
		found = append(found, nic.SecondaryAddresses()...)
	}
	return sift(found, s, func(held *SecondaryAddress) api.Named { return api.Named{ID: held.ID, Name: held.Address} }), err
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
		vms, err := api.List[cloudstack.VirtualMachine](ctx, c.API, instancesWithNICs.InProject(scope))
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

// CreateNIC plugs an instance into a network. The ID is provisional until the job has ended,
// and others that would do the same are held up until the creation has been waited for.
func (c *Client) CreateNIC(ctx context.Context, vm *cloudstack.VirtualMachine, networkID, ipAddress, macAddress string) (*api.Creation[NIC], error) {
	release, err := c.API.Lock(ctx, "NIC of "+vm.Id+" in "+networkID)
	if err != nil {
		return nil, err
	}
	creation, err := c.addNIC(ctx, vm, networkID, ipAddress, macAddress)
	if err != nil {
		release()
		return nil, err
	}
	return api.Then(creation, func(_ context.Context, now *cloudstack.VirtualMachine, err error) (*NIC, error) {
		release()
		if left, unproven := errors.AsType[*api.UnprovenError](err); unproven && api.IsServerFailure(err) {
			// The cause is not wrapped, since that would bring the advice to import.
			advice := howToRemoveNIC(vm.Id, left.ImportIDs[0])
			return nil, fmt.Errorf("%s.\n\nIt is not in state. If this job left it, it may not be plugged in: %s", err.Error(), advice)
		}
		if err != nil {
			return nil, err
		}
		// The job's result need not name the instance's project.
		return &NIC{Nic: *instance.NICOn(now, networkID), Instance: vm}, nil
	}), nil
}

func (c *Client) addNIC(
	ctx context.Context, vm *cloudstack.VirtualMachine, networkID, ipAddress, macAddress string,
) (_ *api.Creation[cloudstack.VirtualMachine], err error) {
	if vm, err = c.Instances.SettledInstance(ctx, vm.Projectid, vm.Id); err != nil {
		return nil, err
	}
	if taken := instance.NICOn(vm, networkID); taken != nil {
		return nil, fmt.Errorf("instance %q already has NIC %s in this network, and can have only one there; import it to manage it."+
			" If a job that failed has left it, it may not be plugged in: %s", vm.Name, taken.Id, howToRemoveNIC(vm.Id, taken.Id))
	}
	return api.Create(ctx, c.API, instance.AddNIC(vm, networkID, ipAddress, macAddress), api.Recovery[cloudstack.VirtualMachine]{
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
func (c *Client) AddSecondaryAddress(ctx context.Context, nic *NIC, address string) (*api.Creation[SecondaryAddress], error) {
	req := api.Write(api.SDK.Nic.AddIpToNic, api.SDK.Nic.NewAddIpToNicParams(nic.Id)).WithOptional("ipaddress", address)
	// Taking turns leaves no doubt which address is new.
	release, err := c.API.Lock(ctx, "addresses of "+nic.Id)
	if err != nil {
		return nil, err
	}
	defer release()
	creation, err := api.Create(ctx, c.API, req, api.Recovery[cloudstack.AddIpToNicResponse]{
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
	if err != nil {
		return nil, err
	}
	return api.Then(creation, func(_ context.Context, added *cloudstack.AddIpToNicResponse, err error) (*SecondaryAddress, error) {
		if err != nil {
			return nil, err
		}
		return &SecondaryAddress{ID: creation.ID, Address: added.Ipaddress, NIC: nic}, nil
	}), nil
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
