package functions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/service/rulelist"
)

const maxICMP = 255

type aclRulesFunction struct{}

// NewACLRules returns the acl_rules function.
func NewACLRules() function.Function {
	return aclRulesFunction{}
}

// aclRule holds the arguments of one block of cloudstack_network_acl_ruleset.
type aclRule struct {
	Number      int      `tfsdk:"rule_number"`
	Action      string   `tfsdk:"action"`
	CIDRs       []string `tfsdk:"cidr_list"`
	Protocol    string   `tfsdk:"protocol"`
	Direction   string   `tfsdk:"traffic_type"`
	Port        *string  `tfsdk:"port"`
	ICMPType    int      `tfsdk:"icmp_type"`
	ICMPCode    int      `tfsdk:"icmp_code"`
	Description *string  `tfsdk:"description"`
}

func (aclRulesFunction) Metadata(_ context.Context, _ function.MetadataRequest, resp *function.MetadataResponse) {
	resp.Name = "acl_rules"
}

func (aclRulesFunction) Definition(_ context.Context, _ function.DefinitionRequest, resp *function.DefinitionResponse) {
	resp.Definition = function.Definition{
		Summary: "Numbered single-port ACL rules, from rules with several ports",
		MarkdownDescription: "Returns one rule for each port, in the order of their numbers and with every argument of a `rule` block of" +
			" `cloudstack_network_acl_ruleset`.\n\nA rule's first port takes its `rule_number`, and each further port the next number." +
			" So no rule's numbers depend on another's: leave gaps, and add new ports at the end of `ports`. Two rules that" +
			" need the same number are an error.",
		Parameters: []function.Parameter{function.DynamicParameter{
			Name: "rules",
			MarkdownDescription: "A list or map of objects. Each has `rule_number`, `protocol` and `cidr_list`, and may have `ports`" +
				" (or a single `port`), `action`, `traffic_type`, `icmp_type`, `icmp_code` and `description`.",
		}},
		Return: function.ListReturn{ElementType: types.ObjectType{AttrTypes: map[string]attr.Type{
			"rule_number": types.Int64Type, "action": types.StringType, "cidr_list": types.ListType{ElemType: types.StringType},
			"protocol": types.StringType, "traffic_type": types.StringType, "port": types.StringType,
			"icmp_type": types.Int64Type, "icmp_code": types.Int64Type, "description": types.StringType,
		}}},
	}
}

func (aclRulesFunction) Run(ctx context.Context, req function.RunRequest, resp *function.RunResponse) {
	var argument types.Dynamic
	if resp.Error = req.Arguments.Get(ctx, &argument); resp.Error != nil {
		return
	}
	rules, err := numberRules(argument.UnderlyingValue())
	if err != nil {
		resp.Error = function.NewArgumentFuncError(0, err.Error())
		return
	}
	resp.Error = resp.Result.Set(ctx, rules)
}

func numberRules(argument attr.Value) ([]aclRule, error) {
	items, isList := elementsOf(argument)
	labels := make([]string, len(items))
	for i := range items {
		labels[i] = fmt.Sprintf("rules[%d]", i)
	}
	named, isMap := attributesOf(argument)
	for _, name := range slices.Sorted(maps.Keys(named)) {
		items, labels = append(items, named[name]), append(labels, fmt.Sprintf("rules[%q]", name))
	}
	if !isList && !isMap {
		return nil, errors.New("expected a list or map of rules")
	}
	all, takenBy := []aclRule{}, map[int]string{}
	for i, item := range items {
		rules, err := expandRule(item)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", labels[i], err)
		}
		for _, rule := range rules {
			if other, taken := takenBy[rule.Number]; taken {
				return nil, fmt.Errorf("%s and %s both need number %d; each port takes a number, so leave a wider gap", other, labels[i], rule.Number)
			}
			takenBy[rule.Number] = labels[i]
		}
		all = append(all, rules...)
	}
	slices.SortFunc(all, func(a, b aclRule) int { return cmp.Compare(a.Number, b.Number) })
	return all, nil
}

func expandRule(item attr.Value) ([]aclRule, error) {
	fields, err := newFields(item)
	if err != nil {
		return nil, err
	}
	rule := aclRule{
		Number:    fields.number("rule_number", 0, 1, rulelist.MaxRuleNumber),
		Action:    fields.choice("action", rulelist.Allow, rulelist.Deny),
		Direction: fields.choice("traffic_type", rulelist.Ingress, rulelist.Egress),
		Protocol:  fields.text("protocol"),
		CIDRs:     fields.texts("cidr_list"),
		ICMPType:  fields.number("icmp_type", rulelist.AnyICMP, rulelist.AnyICMP, maxICMP),
		ICMPCode:  fields.number("icmp_code", rulelist.AnyICMP, rulelist.AnyICMP, maxICMP),
	}
	if description := fields.text("description"); description != "" {
		rule.Description = &description
	}
	ports := append(strings.Fields(fields.text("port")), fields.texts("ports")...)
	if err := cmp.Or(fields.finish(), rule.check(ports)); err != nil {
		return nil, err
	}
	if len(ports) == 0 {
		return []aclRule{rule}, nil
	}
	rules := slices.Repeat([]aclRule{rule}, len(ports))
	for i := range rules {
		rules[i].Number, rules[i].Port = rule.Number+i, &ports[i]
	}
	return rules, nil
}

func (r aclRule) check(ports []string) error {
	protocol, err := rulelist.ParseProtocol(r.Protocol)
	switch {
	case r.Number == 0:
		return errors.New("rule_number is required, so that adding a rule never renumbers the others")
	case err != nil:
		return fmt.Errorf("protocol: %w", err)
	case len(r.CIDRs) == 0:
		return errors.New("cidr_list needs at least one CIDR")
	case len(ports) > 0 && !rulelist.HasPorts(protocol):
		return fmt.Errorf("protocol %q has no ports", r.Protocol)
	case r.Number+len(ports)-1 > rulelist.MaxRuleNumber:
		return fmt.Errorf("its ports would be numbered past %d", rulelist.MaxRuleNumber)
	}
	for _, cidr := range r.CIDRs {
		if _, err := netip.ParsePrefix(cidr); err != nil {
			return fmt.Errorf("cidr_list: %q is not a CIDR such as 10.0.0.0/24", cidr)
		}
	}
	for _, port := range ports {
		if _, err := rulelist.ParsePorts(port); err != nil {
			return fmt.Errorf("ports: %w", err)
		}
	}
	return nil
}
