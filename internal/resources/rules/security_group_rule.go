package rules

import (
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/rulelist"
	"terraform-provider-cloudstack/internal/service/rules"
)

func newSecurityGroupRule() *listResource[groupBlock] {
	attributes := firewallAttributes(anyProtocol(), optionalStrings("The addresses at the other end.", validate.CIDR))
	attributes["user_security_group_list"] = optionalStrings("The names of the security groups at the other end.")
	attributes["icmp_code"] = optionalNumber("For `icmp`, the message code."+
		" It must be `-1`, for all codes, if `icmp_type` is `-1`, and cannot be `-1` otherwise. Defaults to `-1` or `0` accordingly.",
		rulelist.AnyICMP, maxICMP)
	attributes["traffic_type"] = direction()
	return &listResource[groupBlock]{
		Resource: lifecycle.Resource{Name: "security_group_rule"}, listCommand: "listSecurityGroups", tagKind: "SecurityGroupRule",
		commands: func(rule rulelist.Rule) ruleCommands {
			if rule.Egress {
				return ruleCommands{add: "authorizeSecurityGroupEgress", remove: "revokeSecurityGroupEgress"}
			}
			return ruleCommands{add: "authorizeSecurityGroupIngress", remove: "revokeSecurityGroupIngress"}
		},
		parents: (*rules.Client).SecurityGroupsForRules,
		open:    (*rules.Client).GroupRules, claims: rules.GroupRuleClaims,
		describe: func(rules []rulelist.Rule, _ groupBlock) []groupBlock { return mapped(byPorts(rules), groupBlockOf) },
		layout: layout{
			description: "The traffic that a security group allows. A changed rule is added before the old one is removed," +
				" and the group's other rules are left alone.",
			parent: "security_group_id", owner: "security group",
			pace:      "Has no effect: the rules change one at a time, since each change locks the group.",
			blockName: "rule", blockAttributes: attributes,
			blockDescription: "Traffic to allow. It needs `cidr_list`, `user_security_group_list` or both.",
		},
	}
}

// groupBlock stands for one rule for each port and each CIDR or peer.
type groupBlock struct {
	firewallBlock
	Peers     types.List   `tfsdk:"user_security_group_list"`
	Direction types.String `tfsdk:"traffic_type"`
}

func groupBlockOf(group []rulelist.Rule) groupBlock {
	b := groupBlock{firewallBlockOf(group), listOf(), types.StringValue(group[0].Direction())}
	if peer := group[0].Peer; peer != "" {
		b.Peers = listOf(peer)
	}
	return b.recorded(group)
}

// withCode gives every type of message every code, which is all that the server takes for it.
func (b groupBlock) withCode() groupBlock {
	if b.protocol() == rulelist.ICMP && b.ICMPType.ValueInt64() == rulelist.AnyICMP {
		b.ICMPCode = values.Coalesce(b.ICMPCode, number(rulelist.AnyICMP))
	}
	return b
}

func (b groupBlock) entries() (entries []entry) {
	b = b.withCode()
	add := func(remote string, base rulelist.Rule) {
		base.Egress = is(b.Direction, rulelist.Egress)
		for _, e := range b.expand(base, values.ToSlice(b.Ports)) {
			entries = append(entries, entry{remote + e.key, e.Rule})
		}
	}
	for _, cidr := range values.ToSlice(b.CIDRs) {
		add(cidr, rulelist.Rule{CIDRs: []string{cidr}})
	}
	for _, peer := range values.ToSlice(b.Peers) {
		add(peer, rulelist.Rule{Peer: peer})
	}
	return b.identify(entries)
}

func (b groupBlock) planned() groupBlock {
	return groupBlock{b.withCode().firewallBlock.planned(), b.Peers, values.Coalesce(b.Direction, types.StringValue(rulelist.Ingress))}
}

func (b groupBlock) recorded(rules []rulelist.Rule) groupBlock {
	b = b.planned()
	b.ledger = ledgerOf(b.entries(), rules)
	return b
}

func (b groupBlock) check() (string, error) {
	if values.IsEmpty(b.CIDRs) && values.IsEmpty(b.Peers) {
		return "", errors.New("a rule needs an entry in `cidr_list` or `user_security_group_list`")
	}
	kind, code := b.ICMPType.ValueInt64(), b.withCode().ICMPCode.ValueInt64()
	if b.protocol() == rulelist.ICMP && (kind == rulelist.AnyICMP) != (code == rulelist.AnyICMP) {
		return "", fmt.Errorf("a security group takes -1 for both or neither of `icmp_type` and `icmp_code`, and they are %d and %d", kind, code)
	}
	return b.firewallBlock.check()
}
