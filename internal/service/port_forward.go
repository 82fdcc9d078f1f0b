package service

import (
	"context"
	"fmt"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/rules"
)

var forwards = rules.Table{
	List:        api.Read(sdk.Firewall.ListPortForwardingRules, &cloudstack.ListPortForwardingRulesParams{}),
	ParentField: "ipaddressid",
	Claims:      ForwardClaims,
	Creation: func(rule rules.Rule) api.Request {
		// Outside VPCs, the server's default is to open the port to the world.
		req := api.Write(sdk.Firewall.CreatePortForwardingRule, &cloudstack.CreatePortForwardingRuleParams{}).With("openfirewall", "false").
			With("protocol", rule.Protocol).WithOptional("networkid", rule.Target.NetworkID)
		return withTarget(rules.WithPorts(req, "publicport", "publicendport", rule.Ports), rule.Target)
	},
	Deletion: func(id string) api.Request {
		return api.Write(sdk.Firewall.DeletePortForwardingRule, sdk.Firewall.NewDeletePortForwardingRuleParams(id))
	},
}

func withTarget(r api.Request, target rules.Target) api.Request {
	r = r.With("virtualmachineid", target.InstanceID).WithOptional("vmguestip", target.GuestIP)
	return rules.WithPorts(r, "privateport", "privateendport", target.Ports)
}

// ForwardClaims is a forward's public ports.
func ForwardClaims(rule rules.Rule) []rules.Claim {
	return []rules.Claim{{Key: rules.Key{Traffic: rules.Traffic{Protocol: rule.Protocol}}, Ports: rule.Ports}}
}

// CheckNewForward refuses a range that leads to other ports. Only an edit of a forward can shift one.
func CheckNewForward(rule rules.Rule) error {
	if rule.Ports.First == rule.Ports.Last || rule.Ports == rule.Target.Ports {
		return nil
	}
	return fmt.Errorf("the server cannot create a forward from the ports %s to %s, as a new range must be the same on both sides."+
		" Give the same ports, or a block for each port", rule.Ports, rule.Target.Ports)
}

// PortForwards opens the forwards of a public IP address.
func (c *Client) PortForwards(ctx context.Context, project, addressID string) (*rules.List, error) {
	address, err := c.PublicIP(ctx, project, addressID)
	if err != nil {
		return nil, err
	}
	l := rulesOnAddress(c, forwards, address)
	l.Creatable = CheckNewForward
	var vms api.Cache[*cloudstack.VirtualMachine]
	l.Locate = func(ctx context.Context, rule rules.Rule) (rules.Rule, error) {
		id := rule.Target.InstanceID
		vm, err := vms.Get(ctx, id, func() (*cloudstack.VirtualMachine, error) { return c.Instance(ctx, address.Projectid, id) })
		if err == nil {
			rule.Target, err = reach(c.WithVPCsOfNICs(ctx, vm, address), address, rule.Target)
		}
		return rule, err
	}
	l.Successions = []rules.Match{{Key: func(rule rules.Rule) rules.Key {
		return rules.Key{Traffic: rule.Traffic, Target: rules.Target{NetworkID: rule.Target.NetworkID}}
	}}}
	// A VPC's address serves one tier at a time.
	l.Tier = func(rule rules.Rule) string { return rule.Target.NetworkID }
	l.Edit = func(ctx context.Context, rule rules.Rule) error {
		return c.api.Do(ctx, withTarget(api.Idempotent(sdk.Firewall.UpdatePortForwardingRule, sdk.Firewall.NewUpdatePortForwardingRuleParams(rule.ID)), rule.Target))
	}
	if address.Isstaticnat {
		l.Advice = "The address has static NAT, which forwards every port already: use another address, or remove its `cloudstack_static_nat`"
	}
	return l, nil
}

// reach completes a target with the NIC through which the public IP address reaches the instance.
func reach(vm *cloudstack.VirtualMachine, address *cloudstack.PublicIpAddress, target rules.Target) (rules.Target, error) {
	nic := NICOn(vm, address.Associatednetworkid)
	if nic == nil && address.Vpcid != "" {
		if nic = DefaultNIC(vm); nic == nil || nic.Vpcid != address.Vpcid {
			nic = nicWhere(vm, func(nic cloudstack.Nic) bool { return nic.Vpcid == address.Vpcid })
		}
	}
	if target.GuestIP != "" && (nic == nil || !HasAddress(*nic, target.GuestIP)) {
		if nic = nicWhere(vm, func(nic cloudstack.Nic) bool { return HasAddress(nic, target.GuestIP) }); nic == nil {
			return target, fmt.Errorf("`vm_guest_ip` %s is not an address of instance %s", target.GuestIP, vm.Name)
		}
	}
	if nic == nil {
		// The address is in no network yet, or the server will say what is wrong.
		if nic = DefaultNIC(vm); nic == nil {
			return target, fmt.Errorf("instance %s has no NIC", vm.Name)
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
