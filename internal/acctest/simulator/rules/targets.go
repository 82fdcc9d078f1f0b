package rules

import (
	"cmp"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/instance"
	"terraform-provider-cloudstack/internal/acctest/simulator/network"
)

// guestNetwork is the network that an address serves, or that it would serve by this request.
func guestNetwork(r *cloud.Request, a *network.Address, service string) (*network.Network, error) {
	asked := cloud.Arg[*network.Network](r, "networkid")
	n := cmp.Or(a.Network, asked)
	switch {
	case a.Owner == nil:
		return nil, cloud.Invalid("Unable to use ip address %s, as it is not allocated", a.Name)
	case n == nil:
		return nil, cloud.Invalid("Ip address %s is not associated with any network; please specify networkId", a.Name)
	case asked != nil && asked != n, n.VPC != a.VPC:
		return nil, cloud.Invalid("Invalid network id is given: ip address %s is associated with another network or VPC", a.Name)
	case !n.Offering.Provides(service):
		return nil, cloud.Invalid("Service %s is not supported in network id=%d", service, n.Number)
	}
	return n, nil
}

// endpointIn checks that an instance has an address in a network. Without one it takes the primary.
func endpointIn(vm *instance.VM, n *network.Network, ip string) (network.Endpoint, error) {
	card := vm.NICIn(n)
	switch {
	case vm.State == instance.Destroyed || vm.State == instance.Failed:
		return network.Endpoint{}, cloud.Invalid("Invalid user vm: %d", vm.Number)
	case card == nil:
		return network.Endpoint{}, cloud.Invalid("Vm doesn't belong to the network with specified id")
	case ip == "" || ip == card.IP.String():
		return network.Endpoint{VM: vm, IP: card.IP}, nil
	}
	if s := cloud.First(card.Secondary, func(s *instance.SecondaryIP) bool { return s.IP.String() == ip }); s != nil {
		return network.Endpoint{VM: vm, IP: s.IP}, nil
	}
	return network.Endpoint{}, cloud.Invalid("Vm ip %s is not associated with the vm", ip)
}

// leaveTierIfUnused frees a VPC's address for its other tiers.
func leaveTierIfUnused(c *cloud.Cloud, a *network.Address) {
	if a != nil && a.VPC != nil && a.Target.VM == nil && !Rules.Any(c, func(rule *Rule) bool { return rule.address == a }) {
		a.Network = nil
	}
}

// targetsAt finds every place where public traffic is sent to a guest address.
func targetsAt(c *cloud.Cloud, guest instance.GuestIP) []*network.Endpoint {
	var targets []*network.Endpoint
	for _, a := range network.Addresses.All(c) {
		if a.Network == guest.Network && a.Target.VM != nil && a.Target.IP == guest.IP {
			targets = append(targets, &a.Target)
		}
	}
	for _, rule := range Rules.All(c) {
		for i := range rule.targets {
			if rule.network == guest.Network && rule.targets[i].IP == guest.IP {
				targets = append(targets, &rule.targets[i])
			}
		}
	}
	return targets
}

// unexpose drops an instance's static NAT, forwards and balancer memberships.
func unexpose(c *cloud.Cloud, vm *instance.VM) {
	for _, a := range vm.PublicAddresses {
		endStaticNAT(c, a)
	}
	for _, rule := range Rules.All(c) {
		rule.targets = cloud.Where(rule.targets, func(target network.Endpoint) bool { return target.VM != vm })
	}
	dropRules(c, func(rule *Rule) bool { return rule.Kind == forwardKind && len(rule.targets) == 0 })
}

func clearAddress(c *cloud.Cloud, a *network.Address) {
	dropRules(c, func(rule *Rule) bool { return rule.address == a })
	unbind(a)
}

func clearNetwork(c *cloud.Cloud, n *network.Network) {
	dropRules(c, func(rule *Rule) bool { return rule.network == n })
}
