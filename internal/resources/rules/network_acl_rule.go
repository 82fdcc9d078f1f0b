package rules

import (
	"errors"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/listing"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/rulelist"
	"terraform-provider-cloudstack/internal/service/rules"
)

func newNetworkACLRule() *listResource[aclBlock] {
	attributes := aclAttributes("`0`")
	attributes["rule_number"] = optionalNumber("The rule's place in the ACL. The lowest number that matches decides. When omitted, a new"+
		" rule joins the end of the ACL, wherever its block stands, and an existing one keeps its number.", 0, rulelist.MaxRuleNumber)
	attributes["ports"] = optionalStrings("Several ports or ranges, in place of `port`. Each becomes a rule; they are numbered upwards"+
		" from `rule_number`, lowest port first.", isPorts)
	attributes["cidr_list"] = requiredCIDRs(aclCIDRs)
	attributes["uuids"] = uuids()
	return &listResource[aclBlock]{
		Resource: lifecycle.Resource{Name: "network_acl_rule"}, listCommand: "listNetworkACLs", tagKind: "NetworkACL",
		commands: commandsNamed("NetworkACL", true),
		parents:  (*rules.Client).ACLsOfVPCs, narrows: listing.WithinZone,
		open: (*rules.Client).ACLRules, claims: rules.ACLClaims, describe: describeACL, refuseNew: aclBlock.checkNew,
		layout: layout{
			description: "The rules of a network ACL, edited in place. Its blocks form a list, so when you insert one the plan shows all later blocks as" +
				" changed, although their rules are not touched. For new configurations, prefer `cloudstack_network_acl_ruleset`, whose plans show only what changes.",
			parent: "acl_id", owner: "ACL", hasManaged: true,
			pace: "Has no effect: the rules change one at a time, since each change sends the whole list to the routers.", ordered: true, orderedAttribute: "cidr_list",
			blockName: "rule", blockDescription: "One rule of the ACL, or one for each of `ports`.", blockAttributes: attributes,
		},
	}
}

type aclBlock struct {
	aclArguments
	ledger
	CIDRs types.List `tfsdk:"cidr_list"`
	Ports types.List `tfsdk:"ports"`
}

// describeACL writes `ports` only for a block that had them.
func describeACL(rules []rulelist.Rule, former aclBlock) []aclBlock {
	groups := slices.Collect(slices.Chunk(rules, 1))
	if values.IsSet(former.Ports) {
		groups = byPorts(rules)
	}
	return mapped(groups, func(group []rulelist.Rule) aclBlock {
		b := aclBlock{aclArguments: aclArgumentsOf(group[0]), CIDRs: values.StringList(former.CIDRs, group[0].CIDRs), Ports: listOf()}
		if values.IsSet(former.Ports) {
			b.Port, b.Ports = types.StringNull(), portsOf(group)
		}
		return b.recorded(group)
	})
}

func (b aclBlock) entries() []entry {
	return b.identify(b.numbered(values.ToSlice(b.CIDRs), b.allPorts()))
}

func (b aclBlock) allPorts() []string {
	return append(b.port(), values.ToSlice(b.Ports)...)
}

// planned leaves nothing null. Terraform lets a prior value stand for a
// configured one only if it is not, and a list in another order needs that.
func (b aclBlock) planned() aclBlock {
	b.aclArguments, b.ledger = b.withDefaults(0), unknownLedger
	b.Port, b.Description = values.Coalesce(b.Port, types.StringValue("")), values.Coalesce(b.Description, types.StringValue(""))
	b.Ports, b.Number = values.Coalesce(b.Ports, types.ListValueMust(types.StringType, nil)), values.Coalesce(b.Number, types.Int64Unknown())
	return b
}

func (b aclBlock) recorded(rules []rulelist.Rule) aclBlock {
	b = b.planned()
	b.ledger = ledgerOf(b.entries(), rules)
	if b.Number.IsUnknown() {
		b.Number = number(firstOfRun(rules))
	}
	return b
}

// firstOfRun returns the number from which the rules count up, or 0 if they do not.
func firstOfRun(rules []rulelist.Rule) int {
	for i, rule := range rules {
		if rule.Number != rules[0].Number+i {
			return 0
		}
	}
	return rules[0].Number
}

func (b aclBlock) check() (string, error) {
	if values.IsSet(b.Port) && values.IsSet(b.Ports) {
		return "", errors.New("a rule takes `port` or `ports`, not both")
	}
	return b.checkAgainst(b.allPorts(), rulelist.ICMP, rulelist.AllProtocols)
}

// checkNew refuses ports on a new rule that allows all protocols. One that 0.6.0 made stays, with a warning.
func (b aclBlock) checkNew(editable func() []rulelist.Rule) error {
	if !values.IsKnown(b.Protocol) || b.protocol() != rulelist.AllProtocols || len(b.allPorts()) == 0 {
		return nil
	}
	wanted := b.entries()[0].Rule
	if wanted.Deny || slices.ContainsFunc(editable(), func(held rulelist.Rule) bool { return held.Content() == wanted.Content() }) {
		return nil
	}
	return errors.New(`protocol "all" has no ports, so the rule would open every port. Write one rule for "tcp" and one for "udp", or omit the ports`)
}
