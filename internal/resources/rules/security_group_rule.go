package rules

import (
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/service"
)

// NewSecurityGroupRule returns the cloudstack_security_group_rule resource.
func NewSecurityGroupRule() resource.Resource {
	attributes := firewallAttributes(anyProtocol(), optionalSet("The addresses at the other end.", kit.IsCIDR))
	attributes["user_security_group_list"] = optionalSet("The names of the security groups at the other end.")
	attributes["traffic_type"] = direction()
	return &listResource[groupBlock]{
		Resource: kit.Resource{Name: "security_group_rule"},
		open:     (*service.Client).GroupRules, clash: service.GroupRulesClash,
		describe: func(rules []service.Rule, _ groupBlock) []groupBlock { return mapped(byPorts(rules), groupBlockOf) },
		layout: layout{
			description: "The traffic that a security group allows. A changed rule is added before the old one is removed," +
				" and the group's other rules are left alone.",
			parent: "security_group_id", owner: "security group", hasParallelism: true,
			blockName: "rule", blockAttributes: attributes,
			blockDescription: "Traffic to allow. It needs `cidr_list`, `user_security_group_list` or both.",
		},
	}
}

// groupBlock stands for one rule for each port and each CIDR or peer.
type groupBlock struct {
	firewallBlock
	Peers     types.Set    `tfsdk:"user_security_group_list"`
	Direction types.String `tfsdk:"traffic_type"`
}

func groupBlockOf(group []service.Rule) groupBlock {
	b := groupBlock{firewallBlockOf(group), setOf(), types.StringValue(group[0].Direction())}
	if peer := group[0].Peer; peer != "" {
		b.Peers = setOf(peer)
	}
	return b.recorded(group)
}

func (b groupBlock) entries() (entries []entry) {
	add := func(remote string, base service.Rule) {
		base.Egress = is(b.Direction, service.Egress)
		for _, e := range b.expand(base, kit.Strings(b.Ports)) {
			entries = append(entries, entry{remote + e.key, e.Rule})
		}
	}
	for _, cidr := range kit.Strings(b.CIDRs) {
		add(cidr, service.Rule{CIDRs: []string{cidr}})
	}
	for _, peer := range kit.Strings(b.Peers) {
		add(peer, service.Rule{Peer: peer})
	}
	return b.identify(entries)
}

func (b groupBlock) planned() groupBlock {
	return groupBlock{b.firewallBlock.planned(), b.Peers, kit.Or(b.Direction, types.StringValue(service.Ingress))}
}

func (b groupBlock) recorded(rules []service.Rule) groupBlock {
	b = b.planned()
	b.ledger = ledgerOf(b.entries(), rules)
	return b
}

func (b groupBlock) check() (string, error) {
	if kit.Empty(b.CIDRs) && kit.Empty(b.Peers) {
		return "", errors.New("a rule needs an entry in `cidr_list` or `user_security_group_list`")
	}
	return b.firewallBlock.check()
}
