package rules

import (
	"errors"
	"fmt"
	"net/netip"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/listing"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/rulelist"
	"terraform-provider-cloudstack/internal/service/rules"
)

func newIPv6Firewall() *listResource[directedBlock] {
	r := newNetworkFirewall("IPv6", "`::/0`", netip.Addr.Is6, "The IPv6 firewall of a dual-stack isolated network.")
	r.Resource, r.listCommand = lifecycle.Resource{Name: "ipv6_firewall"}, "listIpv6FirewallRules"
	r.commands = commandsNamed("Ipv6FirewallRule", false)
	r.parents, r.open, r.claims = (*rules.Client).NetworksForRules, (*rules.Client).IPv6Firewall, rules.IPv6Claims
	return r
}

func newRoutingFirewall() *listResource[directedBlock] {
	r := newNetworkFirewall("IPv4", "`0.0.0.0/0`", netip.Addr.Is4, "The IPv4 firewall of a routed network, whose instances are reached without NAT.")
	r.Resource, r.listCommand, r.since = lifecycle.Resource{Name: "routing_firewall"}, "listRoutingFirewallRules", "4.20"
	r.commands = commandsNamed("RoutingFirewallRule", false)
	r.parents, r.open, r.claims = (*rules.Client).RoutedNetworksForRules, (*rules.Client).RoutingFirewall, rules.RoutingClaims
	return r
}

func newNetworkFirewall(family, anywhere string, inFamily func(netip.Addr) bool, description string) *listResource[directedBlock] {
	isCIDR := validate.Address("must be an "+family+" CIDR", func(value string) error {
		if prefix, err := netip.ParsePrefix(value); err != nil || !inFamily(prefix.Addr()) {
			return fmt.Errorf("%q is not an %s CIDR", value, family)
		}
		return nil
	})
	return &listResource[directedBlock]{
		tagKind: "FirewallRule", narrows: listing.WithinZone,
		describe: func(rules []rulelist.Rule, _ directedBlock) []directedBlock {
			return mapped(byPorts(rules), func(group []rulelist.Rule) directedBlock {
				return directedBlock{egressBlock{firewallBlockOf(group), listOf(group[0].Destinations...)}, types.StringValue(group[0].Direction())}.recorded(group)
			})
		},
		layout: layout{
			description: description + " Ingress rules allow traffic. Egress rules allow traffic if the network's `egress_default_policy` is `deny`, and block" +
				" it otherwise. A tier of a VPC has its ACL instead. CloudStack cannot edit a rule, so a changed one is replaced.",
			parent: "network_id", owner: "network", hasManaged: true, pace: networkPace,
			blockName: "rule", blockDescription: "Traffic in one direction.",
			blockAttributes: withICMPAttributes("`-1`", map[string]schema.Attribute{
				"traffic_type": direction(),
				"protocol": attrs.Required("`tcp`, `udp` or `icmp`, or for egress also"+
					" `all`.", oneOf(rulelist.TCP, rulelist.UDP, rulelist.ICMP, rulelist.AllProtocols)),
				"ports":          optionalStrings("Ports and ranges, such as `80` and `8000-8100`. Required for `tcp` and `udp`.", isPorts),
				"cidr_list":      required(optionalStrings("The sources, or "+anywhere+" for all.", isCIDR)),
				"dest_cidr_list": optionalStrings("The destinations. Omitted, it means all of them.", isCIDR),
				"uuids":          uuids(),
			}),
		},
	}
}

type directedBlock struct {
	egressBlock
	Direction types.String `tfsdk:"traffic_type"`
}

func (b directedBlock) withDefaults() directedBlock {
	b.traffic, b.Direction = b.withICMP(-1), values.Coalesce(b.Direction, types.StringValue(rulelist.Ingress))
	return b
}

func (b directedBlock) entries() []entry {
	entries := b.withDefaults().egressBlock.entries()
	for i := range entries {
		entries[i].Egress = is(b.Direction, rulelist.Egress)
	}
	return entries
}

func (b directedBlock) planned() directedBlock {
	b = b.withDefaults()
	return directedBlock{b.egressBlock.planned(), b.Direction}
}

func (b directedBlock) recorded(rules []rulelist.Rule) directedBlock {
	b = b.withDefaults()
	return directedBlock{b.egressBlock.recorded(rules), b.Direction}
}

func (b directedBlock) check() (string, error) {
	if b.protocol() == rulelist.AllProtocols && !b.Direction.IsUnknown() && !is(b.Direction, rulelist.Egress) {
		return "", errors.New("CloudStack takes the protocol `all` only for egress; write a rule for each protocol")
	}
	if _, err := b.checkAgainst(values.ToSlice(b.Ports)); err != nil {
		return "", err
	}
	return b.egressBlock.check()
}
