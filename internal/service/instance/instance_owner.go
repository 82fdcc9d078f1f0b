package instance

import (
	"context"
	"fmt"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/core"
)

// SameOwner compares two projects, or else two named accounts.
func SameOwner(a, b api.Owner) bool {
	return a.ProjectID == b.ProjectID && (a.ProjectID != "" || strings.EqualFold(a.Account, b.Account) && a.DomainID == b.DomainID)
}

// BelongsTo reports whether a project or a named account has the instance.
func BelongsTo(vm *cloudstack.VirtualMachine, owner api.Owner) bool {
	return SameOwner(api.Owner{ProjectID: vm.Projectid, Account: vm.Account, DomainID: vm.Domainid}, owner)
}

// CheckAssignable names the snapshots for which the server would refuse to give an instance to another owner.
func (c *Client) CheckAssignable(ctx context.Context, vm *cloudstack.VirtualMachine) error {
	volumes, err := c.Storage.InstanceVolumes(ctx, vm, func([]*cloudstack.Volume) bool { return false })
	if err != nil {
		return err
	}
	var blockers []string
	for _, volume := range volumes {
		snapshots, err := c.Storage.SearchVolumeSnapshots(ctx, api.Search{ProjectID: vm.Projectid, AllAccounts: true}, volume.Id)
		if err != nil {
			return err
		}
		for _, snapshot := range snapshots {
			blockers = append(blockers, fmt.Sprintf("snapshot %q of volume %q", snapshot.Name, volume.Name))
		}
	}
	if len(blockers) > 0 {
		return fmt.Errorf("CloudStack moves no instance whose volumes have snapshots, and %s has %s", vm.Name, core.Enumerate(blockers))
	}
	return nil
}

// AssignInstance gives a stopped instance and its volumes to another owner, whose DomainID a project needs too.
// All its NICs are made anew, in the given networks or else in one that the server chooses.
func (c *Client) AssignInstance(ctx context.Context, vm *cloudstack.VirtualMachine, to api.Owner, networkIDs []string) error {
	req := api.Write(api.SDK.VirtualMachine.AssignVirtualMachine, api.SDK.VirtualMachine.NewAssignVirtualMachineParams(vm.Id)).
		OwnedBy(to).With("domainid", to.DomainID).WithOptional("networkids", strings.Join(networkIDs, ","))
	_, err := c.changeInstance(ctx, vm, req, func(now *cloudstack.VirtualMachine) bool { return BelongsTo(now, to) })
	if api.IsRefusal(err, "Failed to move") {
		return fmt.Errorf("%w\nThe server may not say why. It refuses if a port forward, a load balancer or static NAT leads to the instance;"+
			" if the new owner may not use its template or a network, or has reached a limit; or if that owner has several networks and none is named", err)
	}
	return err
}
