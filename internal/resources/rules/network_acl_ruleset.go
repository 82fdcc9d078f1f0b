package rules

import (
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/service"
)

const aclCIDRs = "The sources of ingress traffic, or the destinations of egress traffic."

// NewNetworkACLRuleset returns the cloudstack_network_acl_ruleset resource.
func NewNetworkACLRuleset() resource.Resource {
	attributes := aclAttributes("`-1`")
	attributes["rule_number"] = requiredNumber("The rule's place in the ACL. The lowest number that matches decides.", 1, service.MaxRuleNumber)
	attributes["cidr_list"] = requiredCIDRs(aclCIDRs)
	attributes["uuid"] = schema.StringAttribute{MarkdownDescription: "The ID of the rule.", Computed: true}
	return &listResource[rulesetBlock]{
		Resource: kit.Resource{Name: "network_acl_ruleset"},
		open:     (*service.Client).ACLRules, clash: service.ACLRulesClash,
		describe: func(rules []service.Rule, _ rulesetBlock) []rulesetBlock { return mapped(rules, rulesetBlockOf) },
		layout: layout{
			description: "The numbered rules of a network ACL. Rules are edited and renumbered in place. The function `acl_rules`" +
				" writes the blocks for rules that have several ports.",
			parent: "acl_id", owner: "ACL", hasManaged: true,
			blockName: "rule", blockDescription: "One rule of the ACL.", blockAttributes: attributes,
		},
	}
}

func aclAttributes(omittedICMP string) map[string]schema.Attribute {
	return withICMPAttributes(omittedICMP, map[string]schema.Attribute{
		"action":       optionalText("`allow`, the default, or `deny`.", oneOf(service.Allow, service.Deny)),
		"protocol":     anyProtocol(),
		"traffic_type": direction(),
		"port":         optionalText("For `tcp` and `udp`, a port or a range, such as `80` or `8000-8100`. Omitted, it means all of them.", isPorts),
		"description":  optionalText("Why the rule is there."),
	})
}

// aclArguments is what the blocks of both ACL types share.
type aclArguments struct {
	traffic
	Number      types.Int64  `tfsdk:"rule_number"`
	Action      types.String `tfsdk:"action"`
	Direction   types.String `tfsdk:"traffic_type"`
	Port        types.String `tfsdk:"port"`
	Description types.String `tfsdk:"description"`
}

func aclArgumentsOf(rule service.Rule) aclArguments {
	return aclArguments{
		traffic: trafficOf(rule), Action: types.StringValue(rule.Action()), Direction: types.StringValue(rule.Direction()),
		Port: kit.Text(types.StringNull(), rule.Ports.String()), Description: kit.Text(types.StringNull(), rule.Description),
	}
}

func (a aclArguments) withDefaults(omittedICMP int) aclArguments {
	a.traffic = a.withICMP(omittedICMP)
	a.Action, a.Direction = kit.Or(a.Action, types.StringValue(service.Allow)), kit.Or(a.Direction, types.StringValue(service.Ingress))
	return a
}

func (a aclArguments) port() []string {
	return strings.Fields(a.Port.ValueString())
}

// numbered returns a rule for each port. They count up from the block's number, if it has one.
func (a aclArguments) numbered(cidrs, ports []string) []entry {
	base := service.Rule{CIDRs: cidrs, Deny: is(a.Action, service.Deny), Description: a.Description.ValueString()}
	base.Egress = is(a.Direction, service.Egress)
	entries := a.expand(base, ports)
	if first := int(a.Number.ValueInt64()); first != 0 {
		for i := range entries {
			entries[i].Number = first + i
		}
	}
	return entries
}

type rulesetBlock struct {
	aclArguments
	CIDRs types.Set    `tfsdk:"cidr_list"`
	UUID  types.String `tfsdk:"uuid"`
}

func rulesetBlockOf(rule service.Rule) rulesetBlock {
	b := rulesetBlock{aclArguments: aclArgumentsOf(rule), CIDRs: setOf(rule.CIDRs...)}
	b.Number = number(rule.Number)
	return b.recorded([]service.Rule{rule})
}

func (b rulesetBlock) entries() []entry {
	entries := b.withDefaults(service.AnyICMP).numbered(kit.Strings(b.CIDRs), b.port())
	for i := range entries {
		entries[i].ID = b.UUID.ValueString()
	}
	return entries
}

func (b rulesetBlock) ids() []string {
	return []string{b.UUID.ValueString()}
}

func (b rulesetBlock) planned() rulesetBlock {
	return rulesetBlock{b.withDefaults(service.AnyICMP), b.CIDRs, types.StringUnknown()}
}

func (b rulesetBlock) recorded(rules []service.Rule) rulesetBlock {
	return rulesetBlock{b.withDefaults(service.AnyICMP), b.CIDRs, types.StringValue(rules[0].ID)}
}

func (b rulesetBlock) check() (string, error) {
	return b.checkAgainst(b.port())
}
