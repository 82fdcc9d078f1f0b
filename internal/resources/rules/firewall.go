package rules

import (
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/listing"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/catalog"
	"terraform-provider-cloudstack/internal/service/rulelist"
	"terraform-provider-cloudstack/internal/service/rules"
)

const replacedRules = " The server cannot edit a rule, so a changed one is added before the old one is removed." +
	" If the old and the new rule overlap in ports and share a CIDR, CloudStack needs the old one removed first, so the port has no rule for a moment."

func newFirewall() *listResource[firewallBlock] {
	return &listResource[firewallBlock]{
		Resource: lifecycle.Resource{Name: "firewall"}, listCommand: "listFirewallRules", tagKind: "FirewallRule",
		commands: commandsNamed("FirewallRule", false),
		parents:  (*rules.Client).AddressesForRules, narrows: listing.WithinZone,
		open: (*rules.Client).Firewall, claims: catalog.FirewallClaims,
		describe: func(rules []rulelist.Rule, _ firewallBlock) []firewallBlock {
			return mapped(byPorts(rules), func(group []rulelist.Rule) firewallBlock { return firewallBlockOf(group).recorded(group) })
		},
		layout: layout{
			description: "The traffic that may reach a public IP address of an isolated network." + replacedRules,
			parent:      "ip_address_id", owner: "public IP address", hasManaged: true,
			pace: "How many rules are removed at once. With `1`, each removal finishes before the next begins." +
				" With a larger number, up to four times that many jobs wait in the server's queue." +
				" New rules are always created one at a time, because each locks the address.",
			blockName: "rule", blockDescription: "Traffic to let in.",
			blockAttributes: firewallAttributes(
				attrs.Required("`tcp`, `udp` or `icmp`.", oneOf(rulelist.TCP, rulelist.UDP, rulelist.ICMP)),
				requiredCIDRs("The sources to let in.")),
		},
	}
}

func firewallAttributes(protocol schema.StringAttribute, cidrs schema.ListAttribute) map[string]schema.Attribute {
	return withICMPAttributes("`0`", map[string]schema.Attribute{
		"protocol":  protocol,
		"cidr_list": cidrs,
		"ports":     optionalStrings("Ports and ranges, such as `80` and `8000-8100`. Required for `tcp` and `udp`.", isPorts),
		"uuids":     uuids(),
	})
}

// firewallBlock stands for one rule for each port. The blocks of egress firewalls and security groups extend it.
type firewallBlock struct {
	traffic
	ledger
	CIDRs types.List `tfsdk:"cidr_list"`
	Ports types.List `tfsdk:"ports"`
}

func firewallBlockOf(group []rulelist.Rule) firewallBlock {
	return firewallBlock{traffic: trafficOf(group[0]), CIDRs: listOf(group[0].CIDRs...), Ports: portsOf(group)}
}

func (b firewallBlock) entries() []entry {
	return b.identify(b.expand(rulelist.Rule{CIDRs: values.ToSlice(b.CIDRs)}, values.ToSlice(b.Ports)))
}

func (b firewallBlock) planned() firewallBlock {
	b.traffic, b.ledger = b.withICMP(0), unknownLedger
	return b
}

func (b firewallBlock) recorded(rules []rulelist.Rule) firewallBlock {
	b.traffic, b.ledger = b.withICMP(0), ledgerOf(b.entries(), rules)
	return b
}

func (b firewallBlock) check() (string, error) {
	// 0.6.0 made no rule of such a block, so it must not come to mean every port.
	if rulelist.HasPorts(b.protocol()) && values.IsEmpty(b.Ports) {
		return "", fmt.Errorf("a %s rule needs `ports`; for all of them, write %q", b.protocol(), rulelist.EveryPort)
	}
	return b.checkAgainst(values.ToSlice(b.Ports), rulelist.ICMP)
}
