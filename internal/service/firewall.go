package service

import (
	"context"
	"slices"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/rules"
)

var ingressRules = rules.Table{
	List:        api.Read(sdk.Firewall.ListFirewallRules, &cloudstack.ListFirewallRulesParams{}),
	ParentField: "ipaddressid",
	Claims:      FirewallClaims,
	Creation: func(rule rules.Rule) api.Request {
		return rules.WithTraffic(api.Write(sdk.Firewall.CreateFirewallRule, &cloudstack.CreateFirewallRuleParams{}), rule)
	},
	Deletion: func(id string) api.Request {
		return api.Write(sdk.Firewall.DeleteFirewallRule, sdk.Firewall.NewDeleteFirewallRuleParams(id))
	},
}

var egressRules = rules.Table{
	List:        api.Read(sdk.Firewall.ListEgressFirewallRules, &cloudstack.ListEgressFirewallRulesParams{}),
	ParentField: "networkid",
	Claims:      FirewallClaims,
	Creation: func(rule rules.Rule) api.Request {
		return rules.WithTraffic(api.Write(sdk.Firewall.CreateEgressFirewallRule, &cloudstack.CreateEgressFirewallRuleParams{}), rule).
			WithOptional("destcidrlist", strings.Join(rule.Destinations, ","))
	},
	Deletion: func(id string) api.Request {
		return api.Write(sdk.Firewall.DeleteEgressFirewallRule, sdk.Firewall.NewDeleteEgressFirewallRuleParams(id))
	},
}

// FirewallClaims are a firewall rule's ports, for each source and destination. The server compares CIDRs as text.
func FirewallClaims(rule rules.Rule) (claims []rules.Claim) {
	orNone := func(cidrs []string) []string {
		if len(cidrs) == 0 {
			return []string{""}
		}
		return cidrs
	}
	traffic := rules.Traffic{Protocol: rule.Protocol, ICMPType: rule.ICMPType, ICMPCode: rule.ICMPCode}
	for _, source := range orNone(rule.CIDRs) {
		for _, destination := range orNone(rule.Destinations) {
			claims = append(claims, rules.Claim{Key: rules.Key{Traffic: traffic, CIDRs: source, Destinations: destination}, Ports: rule.Ports})
		}
	}
	return claims
}

// Firewall opens the ingress rules of a public IP address.
func (c *Client) Firewall(ctx context.Context, project, addressID string) (*rules.List, error) {
	address, err := c.PublicIP(ctx, project, addressID)
	if err != nil {
		return nil, err
	}
	l := rulesOnAddress(c, ingressRules, address)
	l.Normalize = func(rule rules.Rule) rules.Rule { return spelledOut(rule, rules.Anywhere) }
	if address.Vpcid != "" {
		l.Advice = "The address belongs to a VPC, whose traffic is filtered by its tiers' ACLs: use `cloudstack_network_acl_ruleset`"
	}
	return l, nil
}

// EgressFirewall opens the egress rules of a network.
func (c *Client) EgressFirewall(ctx context.Context, project, networkID string) (*rules.List, error) {
	network, err := c.Network(ctx, project, networkID)
	if err != nil {
		return nil, err
	}
	l := egressRules.Open(c.api, api.Named{ID: network.Projectid, Name: network.Project}, networkID)
	l.Router = c.Router(network.Projectid, networkID)
	// After an IP reservation, the server writes the whole network as cidr, while older rules keep networkcidr.
	l.Normalize = func(rule rules.Rule) rules.Rule { return spelledOut(rule, network.Cidr, network.Networkcidr) }
	l.Explain = func(ctx context.Context, _ rules.Rule, err error) error {
		return withFindings(err, func() []string { return c.networkState(ctx, network.Projectid, networkID) })
	}
	if network.Vpcid != "" {
		l.Advice = "The network is a VPC's tier, whose traffic is filtered by its ACL: use `cloudstack_network_acl_ruleset`"
	}
	return l, nil
}

func rulesOnAddress(c *Client, t rules.Table, address *cloudstack.PublicIpAddress) *rules.List {
	l := t.Open(c.api, api.Named{ID: address.Projectid, Name: address.Project}, address.Id)
	l.Router, l.AddLock = c.routerOf(address), api.AddressLock(address.Id)
	l.Holder = address.Domainid + "/" + address.Account + "/" + address.Projectid
	l.Explain = func(ctx context.Context, rule rules.Rule, err error) error {
		return withFindings(err, func() []string {
			target, _ := c.instanceIn(ctx, address.Projectid, rule.Target.InstanceID, rule.Target.NetworkID)
			return append(c.addressState(ctx, address), target...)
		})
	}
	return l
}

// spelledOut writes a firewall rule's "every port" and "every source" in one way.
func spelledOut(rule rules.Rule, everySource string, aliases ...string) rules.Rule {
	if rules.HasPorts(rule.Protocol) && !rule.Ports.Limited {
		rule.Ports = rules.EveryPort
	}
	sources := slices.DeleteFunc(slices.Clone(rule.CIDRs), func(cidr string) bool {
		return cidr == rules.Anywhere || cidr == everySource || slices.Contains(aliases, cidr)
	})
	if everySource != "" && (len(sources) == 0 || len(sources) < len(rule.CIDRs)) {
		rule.CIDRs = append(sources, everySource)
	}
	return rule
}
