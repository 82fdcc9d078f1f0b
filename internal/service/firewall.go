package service

import (
	"context"
	"slices"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
)

var ingressRules = ruleTable{
	list:        encode(sdk.Firewall.ListFirewallRules, &cloudstack.ListFirewallRulesParams{}),
	parentField: "ipaddressid",
	clash:       FirewallRulesClash,
	creation: func(rule Rule) request {
		return encode(sdk.Firewall.CreateFirewallRule, &cloudstack.CreateFirewallRuleParams{}).withTraffic(rule)
	},
	deletion: func(id string) request {
		return encode(sdk.Firewall.DeleteFirewallRule, sdk.Firewall.NewDeleteFirewallRuleParams(id))
	},
}

var egressRules = ruleTable{
	list:        encode(sdk.Firewall.ListEgressFirewallRules, &cloudstack.ListEgressFirewallRulesParams{}),
	parentField: "networkid",
	clash:       FirewallRulesClash,
	creation: func(rule Rule) request {
		return encode(sdk.Firewall.CreateEgressFirewallRule, &cloudstack.CreateEgressFirewallRuleParams{}).
			withTraffic(rule).withOptional("destcidrlist", strings.Join(rule.Destinations, ","))
	},
	deletion: func(id string) request {
		return encode(sdk.Firewall.DeleteEgressFirewallRule, sdk.Firewall.NewDeleteEgressFirewallRuleParams(id))
	},
}

// FirewallRulesClash reports whether the server refuses to hold both rules. It compares CIDRs as text.
func FirewallRulesClash(a, b Rule) bool {
	share := func(a, b []string) bool {
		return len(a)+len(b) == 0 || slices.ContainsFunc(a, func(cidr string) bool { return slices.Contains(b, cidr) })
	}
	return a.Protocol == b.Protocol && a.ICMPType == b.ICMPType && a.ICMPCode == b.ICMPCode && a.Ports.Overlaps(b.Ports) &&
		share(a.CIDRs, b.CIDRs) && share(a.Destinations, b.Destinations)
}

// Firewall opens the ingress rules of a public address.
func (c *Client) Firewall(ctx context.Context, project, addressID string) (*RuleList, error) {
	address, err := c.Address(ctx, project, addressID)
	if err != nil {
		return nil, err
	}
	l := ingressRules.onAddress(c, address)
	l.stored = func(rule Rule) Rule { return spelledOut(rule, Anywhere) }
	if address.Vpcid != "" {
		l.advice = "The address belongs to a VPC, whose traffic is filtered by its tiers' ACLs: use `cloudstack_network_acl_ruleset`"
	}
	return l, nil
}

// EgressFirewall opens the egress rules of a network.
func (c *Client) EgressFirewall(ctx context.Context, project, networkID string) (*RuleList, error) {
	network, err := c.Network(ctx, project, networkID)
	if err != nil {
		return nil, err
	}
	l := egressRules.open(c, Named{ID: network.Projectid, Name: network.Project}, networkID)
	l.stored = func(rule Rule) Rule { return spelledOut(rule, network.Cidr) }
	if network.Vpcid != "" {
		l.advice = "The network is a VPC's tier, whose traffic is filtered by its ACL: use `cloudstack_network_acl_ruleset`"
	}
	return l, nil
}

func (t ruleTable) onAddress(c *Client, address *cloudstack.PublicIpAddress) *RuleList {
	l := t.open(c, Named{ID: address.Projectid, Name: address.Project}, address.Id)
	l.Holder = address.Domainid + "/" + address.Account + "/" + address.Projectid
	return l
}

// spelledOut writes a firewall rule's "every port" and "every source" in one way.
func spelledOut(rule Rule, everySource string) Rule {
	if HasPorts(rule.Protocol) && !rule.Ports.Limited {
		rule.Ports = EveryPort
	}
	sources := slices.DeleteFunc(slices.Clone(rule.CIDRs), func(cidr string) bool { return cidr == Anywhere || cidr == everySource })
	if everySource != "" && (len(sources) == 0 || len(sources) < len(rule.CIDRs)) {
		rule.CIDRs = append(sources, everySource)
	}
	return rule
}
