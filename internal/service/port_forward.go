package service

import (
	"context"
	"fmt"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"
)

var forwards = ruleTable{
	list:        encode(sdk.Firewall.ListPortForwardingRules, &cloudstack.ListPortForwardingRulesParams{}),
	parentField: "ipaddressid",
	clash:       ForwardsClash,
	creation: func(rule Rule) request {
		// Outside VPCs, the server's default is to open the port to the world.
		return encode(sdk.Firewall.CreatePortForwardingRule, &cloudstack.CreatePortForwardingRuleParams{}).with("openfirewall", "false").
			with("protocol", rule.Protocol).withPorts("publicport", "publicendport", rule.Ports).
			withTarget(rule.Target).withOptional("networkid", rule.Target.NetworkID)
	},
	deletion: func(id string) request {
		return encode(sdk.Firewall.DeletePortForwardingRule, sdk.Firewall.NewDeletePortForwardingRuleParams(id))
	},
}

func (r request) withTarget(target Target) request {
	return r.with("virtualmachineid", target.InstanceID).withOptional("vmguestip", target.GuestIP).
		withPorts("privateport", "privateendport", target.Ports)
}

// ForwardsClash reports whether the server refuses to hold both forwards.
func ForwardsClash(a, b Rule) bool {
	return a.Protocol == b.Protocol && a.Ports.Overlaps(b.Ports)
}

// PortForwards opens the forwards of a public address.
func (c *Client) PortForwards(ctx context.Context, project, addressID string) (*RuleList, error) {
	address, err := c.Address(ctx, project, addressID)
	if err != nil {
		return nil, err
	}
	l := forwards.onAddress(c, address)
	var machines registry[memo[*cloudstack.VirtualMachine]]
	l.locate = func(ctx context.Context, rule Rule) (Rule, error) {
		id := rule.Target.InstanceID
		vm, err := machines.get(id).get(ctx, func() (*cloudstack.VirtualMachine, error) { return c.Instance(ctx, address.Projectid, id) })
		if err == nil {
			rule.Target, err = reach(vm, address, rule.Target)
		}
		return rule, err
	}
	l.successions = []func(old, want Rule) bool{
		func(old, want Rule) bool {
			return old.Traffic == want.Traffic && old.Target.NetworkID == want.Target.NetworkID
		},
	}
	// A VPC's address serves one tier at a time.
	l.displaces = func(want, old Rule) bool { return want.Target.NetworkID != old.Target.NetworkID }
	l.edit = func(ctx context.Context, rule Rule) error {
		return c.do(ctx, encode(sdk.Firewall.UpdatePortForwardingRule, sdk.Firewall.NewUpdatePortForwardingRuleParams(rule.ID)).withTarget(rule.Target))
	}
	if address.Isstaticnat {
		l.advice = "The address has static NAT, which forwards every port already: use another address, or remove its `cloudstack_static_nat`"
	}
	return l, nil
}

// reach completes a target with the interface through which the public address reaches the machine.
func reach(vm *cloudstack.VirtualMachine, address *cloudstack.PublicIpAddress, target Target) (Target, error) {
	nic := NICOn(vm, address.Associatednetworkid)
	if nic == nil && address.Vpcid != "" {
		if nic = DefaultNIC(vm); nic == nil || nic.Vpcid != address.Vpcid {
			nic = nicWhere(vm, func(nic cloudstack.Nic) bool { return nic.Vpcid == address.Vpcid })
		}
	}
	if target.GuestIP != "" && (nic == nil || !HasAddress(*nic, target.GuestIP)) {
		if nic = nicWhere(vm, func(nic cloudstack.Nic) bool { return HasAddress(nic, target.GuestIP) }); nic == nil {
			return target, fmt.Errorf("`vm_guest_ip` %s is not an address of machine %s", target.GuestIP, vm.Name)
		}
	}
	if nic == nil {
		// The address is in no network yet, or the server will say what is wrong.
		if nic = DefaultNIC(vm); nic == nil {
			return target, fmt.Errorf("machine %s has no network interface", vm.Name)
		}
	}
	if target.NetworkID = nic.Networkid; target.GuestIP == "" {
		target.GuestIP = nic.Ipaddress
	}
	return target, nil
}

// HasAddress reports whether an address is a NIC's primary one, or one of its secondary ones.
func HasAddress(nic cloudstack.Nic, ip string) bool {
	addresses := []string{nic.Ipaddress}
	for _, secondary := range nic.Secondaryip {
		addresses = append(addresses, secondary.Ipaddress)
	}
	return slices.Contains(addresses, ip)
}
