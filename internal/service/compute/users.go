package compute

import (
	"context"
	"slices"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
)

// AffinityGroupUsers describes an affinity group's instances.
func (c *Client) AffinityGroupUsers(ctx context.Context, project, id string) []string {
	return c.InstancesWhere(ctx, project, "affinitygroupid", id, func(vm *cloudstack.VirtualMachine) bool {
		return slices.ContainsFunc(vm.Affinitygroup, func(group cloudstack.VirtualMachineAffinitygroup) bool { return group.Id == id })
	})
}

// KeyPairUsers describes the instances that were given a key pair.
func (c *Client) KeyPairUsers(ctx context.Context, project, name string) []string {
	return c.InstancesWhere(ctx, project, "", "", func(vm *cloudstack.VirtualMachine) bool {
		// A name may hold commas itself.
		return strings.Contains(strings.ToLower(","+vm.Keypairs+","), strings.ToLower(","+name+","))
	})
}

// InstanceGroupUsers describes an instance group's instances.
func (c *Client) InstanceGroupUsers(ctx context.Context, project, id string) []string {
	return c.InstancesWhere(ctx, project, "", "", func(vm *cloudstack.VirtualMachine) bool { return vm.Groupid == id })
}
