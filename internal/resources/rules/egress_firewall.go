package rules

import (
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/listing"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/catalog"
	"terraform-provider-cloudstack/internal/service/rulelist"
	"terraform-provider-cloudstack/internal/service/rules"
)

const networkPace = "How many rules change at once. With `1`, each change finishes before the next begins." +
	" With a larger number, up to four times that many jobs wait in the server's queue, and that many rules can be missing while they are replaced."

func newEgressFirewall() *listResource[egressBlock] {
	attributes := firewallAttributes(
		attrs.Required("`tcp`, `udp`, `icmp` or `all`.", oneOf(rulelist.TCP, rulelist.UDP, rulelist.ICMP, rulelist.AllProtocols)),
		optionalStrings("The sources, which lie within the network. Omitted, or `0.0.0.0/0`, it means the whole network."+
			" If part of the subnet has been reserved for other uses, a new rule covers only the rest, and the plan shows no difference for that.", validate.CIDR))
	attributes["dest_cidr_list"] = optionalStrings("The destinations. Omitted, it means all of them.", validate.CIDR)
	return &listResource[egressBlock]{
		Resource: lifecycle.Resource{Name: "egress_firewall"}, listCommand: "listEgressFirewallRules", tagKind: "FirewallRule",
		commands: commandsNamed("EgressFirewallRule", false),
		parents:  (*rules.Client).NetworksForRules, narrows: listing.WithinZone,
		open: (*rules.Client).EgressFirewall, claims: catalog.FirewallClaims,
		describe: func(rules []rulelist.Rule, _ egressBlock) []egressBlock {
			return mapped(byPorts(rules), func(group []rulelist.Rule) egressBlock {
				return egressBlock{firewallBlockOf(group), listOf(group[0].Destinations...)}.recorded(group)
			})
		},
		layout: layout{
			description: "The egress rules of an isolated network. If the network's offering denies outgoing traffic by default, these rules allow traffic." +
				" If it allows by default, they block traffic." + replacedRules,
			parent: "network_id", owner: "network", hasManaged: true,
			pace:      networkPace,
			blockName: "rule", blockDescription: "Outgoing traffic.", blockAttributes: attributes,
		},
	}
}

type egressBlock struct {
	firewallBlock
	Destinations types.List `tfsdk:"dest_cidr_list"`
}

func (b egressBlock) entries() []entry {
	entries := b.firewallBlock.entries()
	for i := range entries {
		entries[i].Destinations = values.ToSlice(b.Destinations)
	}
	return entries
}

func (b egressBlock) planned() egressBlock {
	return egressBlock{b.firewallBlock.planned(), b.Destinations}
}

func (b egressBlock) recorded(rules []rulelist.Rule) egressBlock {
	return egressBlock{b.firewallBlock.recorded(rules), b.Destinations}
}
