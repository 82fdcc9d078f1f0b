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

func newEgressFirewall() *listResource[egressBlock] {
	attributes := firewallAttributes(
		attrs.Required("`tcp`, `udp`, `icmp` or `all`.", oneOf(rulelist.TCP, rulelist.UDP, rulelist.ICMP, rulelist.AllProtocols)),
		optionalStrings("The sources, which lie within the network. Omitted, or `0.0.0.0/0`, it means the whole network. After an IP reservation,"+
			" a new rule covers only the range left to instances, and that range and the subnet count as the same.", validate.CIDR))
	attributes["dest_cidr_list"] = optionalStrings("The destinations. Omitted, it means all of them.", validate.CIDR)
	return &listResource[egressBlock]{
		Resource: lifecycle.Resource{Name: "egress_firewall"}, listCommand: "listEgressFirewallRules", tagKind: "FirewallRule",
		parents: (*rules.Client).NetworksForRules, narrows: listing.WithinZone,
		open: (*rules.Client).EgressFirewall, claims: catalog.FirewallClaims,
		describe: func(rules []rulelist.Rule, _ egressBlock) []egressBlock {
			return mapped(byPorts(rules), func(group []rulelist.Rule) egressBlock {
				return egressBlock{firewallBlockOf(group), listOf(group[0].Destinations...)}.recorded(group)
			})
		},
		layout: layout{
			description: "The exceptions to an isolated network's default egress policy: the traffic that may leave if its offering" +
				" denies by default, or that may not if it allows." + replacedRules,
			parent: "network_id", owner: "network", hasManaged: true,
			pace: "The pace of changes. At `1`, each rule is finished before the next is begun. Above that, four times as many jobs may wait" +
				" in the server's queue, and this many rules may be missing while they are replaced.",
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
