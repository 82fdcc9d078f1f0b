package rules

import (
	"context"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/listing"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/rulelist"
	"terraform-provider-cloudstack/internal/service/rules"
)

const aclCIDRs = "The sources of ingress traffic, or the destinations of egress traffic."

func newNetworkACLRuleset() rulesetResource {
	attributes := aclAttributes("`-1`")
	attributes["rule_number"] = requiredNumber("The rule's place in the ACL. The lowest number that matches decides.", 1, rulelist.MaxRuleNumber)
	attributes["cidr_list"] = requiredCIDRs(aclCIDRs)
	attributes["uuid"] = schema.StringAttribute{MarkdownDescription: "The ID of the rule.", Computed: true}
	return rulesetResource{&listResource[rulesetBlock]{
		Resource: lifecycle.Resource{Name: "network_acl_ruleset"}, listCommand: "listNetworkACLs", tagKind: "NetworkACL",
		commands: commandsNamed("NetworkACL", true),
		parents:  (*rules.Client).ACLsOfVPCs, narrows: listing.WithinZone,
		open: (*rules.Client).ACLRules, claims: rules.ACLClaims,
		describe: func(rules []rulelist.Rule, _ rulesetBlock) []rulesetBlock { return mapped(rules, rulesetBlockOf) },
		layout: layout{
			description: "The numbered rules of a network ACL. Rules are edited and renumbered in place. The function `acl_rules`" +
				" writes the blocks for rules that have several ports.",
			parent: "acl_id", owner: "ACL", hasManaged: true,
			blockName: "rule", blockDescription: "One rule of the ACL.", blockAttributes: attributes,
		},
	}}
}

type rulesetResource struct{ *listResource[rulesetBlock] }

var _ resource.ResourceWithMoveState = rulesetResource{}

// MoveState takes over a cloudstack_network_acl_rule, with a block for each of its rules.
func (r rulesetResource) MoveState(ctx context.Context) []resource.StateMover {
	source := newNetworkACLRule()
	return []resource.StateMover{lifecycle.MoveFrom(ctx, source, func(from types.Object) types.Object {
		m, kind := source.decode(from), schema.Schema{Attributes: r.attributes(), Blocks: r.blocks(ctx)}.Type()
		moved := rulesOf(blocksOf[aclBlock](m))
		m.blockType = r.blockType()
		setBlocks(&m, r.describe(moved, rulesetBlock{}))
		m.objectType, _ = kind.(types.ObjectType)
		return r.encode(m)
	})}
}

func aclAttributes(omittedICMP string) map[string]schema.Attribute {
	return withICMPAttributes(omittedICMP, map[string]schema.Attribute{
		"action":       optionalText("`allow`, the default, or `deny`.", oneOf(rulelist.Allow, rulelist.Deny)),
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

func aclArgumentsOf(rule rulelist.Rule) aclArguments {
	return aclArguments{
		traffic: trafficOf(rule), Action: types.StringValue(rule.Action()), Direction: types.StringValue(rule.Direction()),
		Port: values.String(types.StringNull(), rule.Ports.String()), Description: values.String(types.StringNull(), rule.Description),
	}
}

func (a aclArguments) withDefaults(omittedICMP int) aclArguments {
	a.traffic = a.withICMP(omittedICMP)
	a.Action, a.Direction = values.Coalesce(a.Action, types.StringValue(rulelist.Allow)), values.Coalesce(a.Direction, types.StringValue(rulelist.Ingress))
	return a
}

func (a aclArguments) port() []string {
	return strings.Fields(a.Port.ValueString())
}

// numbered returns a rule for each port. They count up from the block's number, if it has one.
func (a aclArguments) numbered(cidrs, ports []string) []entry {
	base := rulelist.Rule{CIDRs: cidrs, Deny: is(a.Action, rulelist.Deny), Description: a.Description.ValueString()}
	base.Egress = is(a.Direction, rulelist.Egress)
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
	CIDRs types.List   `tfsdk:"cidr_list"`
	UUID  types.String `tfsdk:"uuid"`
}

func rulesetBlockOf(rule rulelist.Rule) rulesetBlock {
	b := rulesetBlock{aclArguments: aclArgumentsOf(rule), CIDRs: listOf(rule.CIDRs...)}
	b.Number = number(rule.Number)
	return b.recorded([]rulelist.Rule{rule})
}

func (b rulesetBlock) entries() []entry {
	entries := b.withDefaults(rulelist.AnyICMP).numbered(values.ToSlice(b.CIDRs), b.port())
	for i := range entries {
		entries[i].ID = b.UUID.ValueString()
	}
	return entries
}

func (b rulesetBlock) ids() []string {
	return []string{b.UUID.ValueString()}
}

func (b rulesetBlock) planned() rulesetBlock {
	return rulesetBlock{b.withDefaults(rulelist.AnyICMP), b.CIDRs, types.StringUnknown()}
}

func (b rulesetBlock) recorded(rules []rulelist.Rule) rulesetBlock {
	// A moved block may not know its number.
	b.Number = number(rules[0].Number)
	return rulesetBlock{b.withDefaults(rulelist.AnyICMP), b.CIDRs, types.StringValue(rules[0].ID)}
}

func (b rulesetBlock) check() (string, error) {
	return b.checkAgainst(b.port())
}
