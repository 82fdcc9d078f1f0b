package instance

import (
	"slices"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/compute"
	"terraform-provider-cloudstack/internal/acctest/simulator/offering"
)

func groupPart() cloud.Part {
	return cloud.Part{
		Commands: []cloud.Command{
			{
				Name: "updateVMAffinityGroup", Class: "affinitygroup.UpdateVMAffinityGroupCmd", Subject: "id", Run: setAffinityGroups,
				Params: "id:vm! affinitygroupids:[]affinitygroup affinitygroupnames:list",
			},
		},
		Hooks: []cloud.Hook{compute.Members.AnsweredBy(membersOf), compute.DeletingAffinityGroup.Then(leaveAffinityGroup)},
	}
}

// BelongsTo reports whether the instance is in an affinity group or a security group.
func (vm *VM) BelongsTo(group cloud.Object) bool {
	return slices.ContainsFunc(vm.affinityGroups, func(g *compute.AffinityGroup) bool { return g == group }) ||
		slices.ContainsFunc(vm.securityGroups, func(g *compute.SecurityGroup) bool { return g == group })
}

func membersOf(c *cloud.Cloud, group cloud.Object) []compute.Member {
	return cloud.Each(VMs.Where(c, func(vm *VM) bool { return vm.BelongsTo(group) }), func(vm *VM) compute.Member { return vm })
}

func leaveAffinityGroup(c *cloud.Cloud, g *compute.AffinityGroup) {
	for _, vm := range VMs.All(c) {
		vm.affinityGroups = cloud.Without(vm.affinityGroups, g)
	}
}

func setAffinityGroups(r *cloud.Request) (cloud.Body, error) {
	vm := cloud.Arg[*VM](r, "id")
	if !r.HasAny("affinitygroupids", "affinitygroupnames") {
		return nil, cloud.Invalid("affinitygroupids parameter or affinitygroupnames parameter must be given")
	}
	if vm.State != Stopped {
		return nil, cloud.Invalid("Unable to update affinity groups of the virtual machine %s in state %s;"+
			" make sure the virtual machine is stopped and not in an error state before updating.", vm.ID, vm.State)
	}
	groups, err := compute.ChosenGroups(r, compute.AffinityGroups, "affinitygroup", vm.Owner)
	if err != nil {
		return nil, err
	}
	vm.affinityGroups = groups
	return cloud.Wrap("virtualmachine", describeSections(r, vm, sections{affinityGroups: true}))
}

func joinDefaultGroup(c *cloud.Cloud, vm *VM) {
	if len(vm.securityGroups) == 0 && vm.defaultNIC().network.Offering.Provides(offering.ServiceSecurityGroup) {
		vm.securityGroups = []*compute.SecurityGroup{compute.DefaultSecurityGroup(c, vm.Owner)}
	}
}

// joinGroup makes the instance group that the request names if need be, even one with an empty name.
func (vm *VM) joinGroup(r *cloud.Request) {
	if r.Has("group") {
		vm.group = compute.InstanceGroupNamed(r.Cloud, vm.Owner, r.Text("group"))
	}
}
