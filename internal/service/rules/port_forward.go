package rules

import (
	"context"
	"fmt"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
	"terraform-provider-cloudstack/internal/service/instance"
	"terraform-provider-cloudstack/internal/service/rulelist"
)

// CheckNewForward refuses a range that leads to other ports. Only an edit of a forward can shift one.
func CheckNewForward(rule rulelist.Rule) error {
	if rule.Ports.First == rule.Ports.Last || rule.Ports == rule.Target.Ports {
		return nil
	}
	return fmt.Errorf("the server cannot create a forward from the ports %s to %s, as a new range must be the same on both sides."+
		" Give the same ports, or a block for each port", rule.Ports, rule.Target.Ports)
}

// PortForwards opens the forwards of a public IP address.
func (c *Client) PortForwards(ctx context.Context, project, addressID string) (*rulelist.List, error) {
	address, err := c.Networks.PublicIP(ctx, project, addressID)
	if err != nil {
		return nil, err
	}
	l := rulesOnAddress(c, catalog.Forwards, address)
	l.Creatable = CheckNewForward
	var vms api.Cache[*cloudstack.VirtualMachine]
	l.Locate = func(ctx context.Context, rule rulelist.Rule) (rulelist.Rule, error) {
		if rule.Target.Sources != "" {
			if err := c.checkFilters(ctx, address); err != nil {
				return rule, err
			}
		}
		id := rule.Target.InstanceID
		vm, err := vms.Get(ctx, id, func() (*cloudstack.VirtualMachine, error) { return c.Instances.Instance(ctx, address.Projectid, id) })
		if err == nil {
			rule.Target, err = reach(c.Networks.WithVPCsOfNICs(ctx, vm, address), address, rule.Target)
		}
		return rule, err
	}
	l.Successions = []rulelist.Match{{Key: func(rule rulelist.Rule) rulelist.Key {
		return rulelist.Key{Traffic: rule.Traffic, Target: rulelist.Target{NetworkID: rule.Target.NetworkID}}
	}}}
	// A VPC's address serves one tier at a time.
	l.Tier = func(rule rulelist.Rule) string { return rule.Target.NetworkID }
	l.Edit = func(ctx context.Context, rule rulelist.Rule) error {
		req := api.Idempotent(api.SDK.Firewall.UpdatePortForwardingRule, api.SDK.Firewall.NewUpdatePortForwardingRuleParams(rule.ID))
		if rule.Target.Sources != "" {
			req = req.With("cidrlist", rule.Target.Filter())
		}
		return c.API.Do(ctx, catalog.WithTarget(req, rule.Target))
	}
	if address.Isstaticnat {
		l.Advice = "The address has static NAT, which forwards every port already: use another address, or remove its `cloudstack_static_nat`"
	}
	return l, nil
}

// CheckForwardFilters is the plan's form of checkFilters. An address that is not known yet has no ID, and one that cannot be read is left to the apply.
func (c *Client) CheckForwardFilters(ctx context.Context, project, addressID string) error {
	if addressID != "" {
		if address, err := c.Networks.PublicIP(ctx, project, addressID); err == nil {
			return c.checkFilters(ctx, address)
		}
	}
	return c.requireFilters(ctx)
}

// checkFilters refuses a source filter that no router would enforce.
func (c *Client) checkFilters(ctx context.Context, address *cloudstack.PublicIpAddress) error {
	if address.Vpcid == "" {
		return fmt.Errorf("only a VPC filters a forward by `cidr_list`, and %s is in none: use `cloudstack_firewall`", address.Ipaddress)
	}
	return c.requireFilters(ctx)
}

func (c *Client) requireFilters(ctx context.Context) error {
	return c.Require(ctx, "4.20.1", "`cidr_list` of a forward")
}

// reach completes a target with the NIC through which the public IP address reaches the instance.
func reach(vm *cloudstack.VirtualMachine, address *cloudstack.PublicIpAddress, target rulelist.Target) (rulelist.Target, error) {
	nic := instance.NICOn(vm, address.Associatednetworkid)
	if nic == nil && address.Vpcid != "" {
		if nic = instance.DefaultNIC(vm); nic == nil || nic.Vpcid != address.Vpcid {
			nic = instance.NicWhere(vm, func(nic cloudstack.Nic) bool { return nic.Vpcid == address.Vpcid })
		}
	}
	if target.GuestIP != "" && (nic == nil || !HasAddress(*nic, target.GuestIP)) {
		if nic = instance.NicWhere(vm, func(nic cloudstack.Nic) bool { return HasAddress(nic, target.GuestIP) }); nic == nil {
			return target, fmt.Errorf("`vm_guest_ip` %s is not an address of instance %s", target.GuestIP, vm.Name)
		}
	}
	if nic == nil {
		// The address is in no network yet, or the server will say what is wrong.
		if nic = instance.DefaultNIC(vm); nic == nil {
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
