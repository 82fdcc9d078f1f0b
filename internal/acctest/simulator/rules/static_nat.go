package rules

import (
	"slices"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/instance"
	"terraform-provider-cloudstack/internal/acctest/simulator/network"
	"terraform-provider-cloudstack/internal/acctest/simulator/offering"
)

func staticNATPart() cloud.Part {
	return cloud.Part{Commands: []cloud.Command{
		{Name: "enableStaticNat", Params: "ipaddressid:address! virtualmachineid:vm! networkid:network vmguestip", Run: enableStaticNAT},
		{Name: "disableStaticNat", Class: "nat.DisableStaticNatCmd", Queue: "ipaddressid", Params: "ipaddressid:address!", Run: disableStaticNAT},
	}}
}

func enableStaticNAT(r *cloud.Request) (cloud.Body, error) {
	a, vm := cloud.Arg[*network.Address](r, "ipaddressid"), cloud.Arg[*instance.VM](r, "virtualmachineid")
	n, err := guestNetwork(r, a, offering.ServiceStaticNAT)
	if err != nil {
		return nil, err
	}
	target, err := endpointIn(vm, n, r.Text("vmguestip"))
	switch {
	case err != nil:
		return nil, err
	case a.SourceNAT:
		return nil, cloud.Invalid("Can't enable static, ip address %s is a sourceNat ip address", a.Name)
	case Rules.Any(r, func(rule *Rule) bool { return rule.address == a && rule.Kind != firewallKind }):
		return nil, cloud.APIError(cloud.CodeRuleConflict,
			"Failed to enable static nat for the ip address %s as it already has PortForwarding or LoadBalancing rules assigned", a.Name)
	case a.Target.VM != nil && a.Target.VM != vm:
		return nil, cloud.APIError(cloud.CodeRuleConflict, "Failed to enable static for the ip address %s and vm id=%d as it's already assigned to antoher vm",
			a.Name, vm.Number)
	case slices.ContainsFunc(vm.PublicAddresses, func(other *network.Address) bool { return other.Network == n && other.Target == target }):
		return nil, cloud.Invalid("Failed to enable static nat on the ip %s, the vm ip %s is already associated with another public ip", a.Name, target.IP)
	case n.RouterRefuses():
		return nil, cloud.APIError(cloud.CodeInternal, "Failed to enable static NAT")
	}
	unbind(a)
	a.Network, a.Target, vm.PublicAddresses = n, target, append(vm.PublicAddresses, a)
	return cloud.Success()
}

func disableStaticNAT(r *cloud.Request) (cloud.Body, error) {
	a := cloud.Arg[*network.Address](r, "ipaddressid")
	if a.Target.VM == nil {
		return nil, cloud.Invalid("Specified IP address id is not associated with any vm Id")
	}
	if a.Network.RouterRefuses() {
		return nil, cloud.APIError(cloud.CodeInternal, "Failed to disable static NAT")
	}
	endStaticNAT(r.Cloud, a)
	return cloud.Success()
}

func endStaticNAT(c *cloud.Cloud, a *network.Address) {
	unbind(a)
	dropRules(c, func(rule *Rule) bool { return rule.address == a })
	leaveTierIfUnused(c, a)
}

func unbind(a *network.Address) {
	if vm, bound := a.Target.VM.(*instance.VM); bound {
		vm.PublicAddresses, a.Target = cloud.Without(vm.PublicAddresses, a), network.Endpoint{}
	}
}
