package rules

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/rulelist"
)

// traffic is the arguments that say which packets a block is about.
type traffic struct {
	Protocol types.String `tfsdk:"protocol"`
	ICMPType types.Int64  `tfsdk:"icmp_type"`
	ICMPCode types.Int64  `tfsdk:"icmp_code"`
}

func trafficOf(rule rulelist.Rule) traffic {
	t := traffic{Protocol: types.StringValue(rule.Protocol)}
	if rule.Protocol == rulelist.ICMP {
		t.ICMPType, t.ICMPCode = number(rule.ICMPType), number(rule.ICMPCode)
	}
	return t
}

func number(n int) types.Int64 {
	return types.Int64Value(int64(n))
}

func (t traffic) protocol() string {
	// The validator has refused what cannot be parsed.
	protocol, _ := rulelist.ParseProtocol(t.Protocol.ValueString())
	return protocol
}

// withICMP gives an omitted ICMP type and code a value.
func (t traffic) withICMP(omitted int) traffic {
	t.ICMPType, t.ICMPCode = values.Coalesce(t.ICMPType, number(omitted)), values.Coalesce(t.ICMPCode, number(omitted))
	return t
}

// expand returns a copy of base for each port, lowest first, under the keys that 0.6.0 gave them.
func (t traffic) expand(base rulelist.Rule, ports []string) (entries []entry) {
	base.Protocol = t.protocol()
	switch {
	case base.Protocol == rulelist.ICMP:
		base.ICMPType, base.ICMPCode = int(t.ICMPType.ValueInt64()), int(t.ICMPCode.ValueInt64())
		fallthrough
	case !rulelist.HasPorts(base.Protocol):
		return []entry{{base.Protocol, base}}
	case len(ports) == 0:
		return []entry{{"all_ports", base}}
	}
	for _, port := range ports {
		if parsed, err := rulelist.ParsePorts(port); err == nil {
			base.Ports = parsed
			entries = append(entries, entry{port, base})
		}
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return a.Ports.Compare(b.Ports) })
	return entries
}

// checkAgainst finds arguments that do not go with the protocol. Stray ports are
// only a warning with the tolerated protocols, with which 0.6.0 ignored them.
func (t traffic) checkAgainst(ports []string, tolerated ...string) (warning string, err error) {
	protocol, invalid := rulelist.ParseProtocol(t.Protocol.ValueString())
	switch {
	case invalid != nil:
	case len(ports) > 0 && !rulelist.HasPorts(protocol):
		problem := fmt.Sprintf("protocol %q has no ports, so the rule would not be limited to %s", protocol, strings.Join(ports, ", "))
		if !slices.Contains(tolerated, protocol) {
			return "", errors.New(problem)
		}
		return "The " + problem + ".", nil
	case protocol != rulelist.ICMP && max(t.ICMPType.ValueInt64(), t.ICMPCode.ValueInt64()) > 0:
		return fmt.Sprintf("`icmp_type` and `icmp_code` mean nothing to protocol %q.", protocol), nil
	}
	return "", nil
}

// ledger is the attribute that records the IDs of a block's rules.
type ledger struct {
	UUIDs types.Map `tfsdk:"uuids"`
}

var unknownLedger = ledger{types.MapUnknown(types.StringType)}

func ledgerOf(entries []entry, rules []rulelist.Rule) ledger {
	ids := map[string]string{}
	for i, e := range entries {
		ids[e.key] = rules[i].ID
	}
	return ledger{values.StringMap(ids)}
}

func (l ledger) ids() []string {
	return slices.Sorted(maps.Values(values.ToMap(l.UUIDs)))
}

func (l ledger) identify(entries []entry) []entry {
	ids := values.ToMap(l.UUIDs)
	for i := range entries {
		entries[i].ID = ids[entries[i].key]
	}
	return entries
}

// byPorts groups the rules that differ only in their ports and numbers, each group lowest port first.
func byPorts(rules []rulelist.Rule) (groups [][]rulelist.Rule) {
	// A rule that an ACL holds twice goes to a second group.
	alike, repeats := map[rulelist.Key][]int{}, map[rulelist.Key]int{}
	for _, rule := range rules {
		content := rule.Content()
		key, nth := content, repeats[content]
		if repeats[content]++; rule.Ports.Limited {
			key.Traffic.Ports = rulelist.EveryPort
		}
		if nth == len(alike[key]) {
			alike[key], groups = append(alike[key], len(groups)), append(groups, nil)
		}
		groups[alike[key][nth]] = append(groups[alike[key][nth]], rule)
	}
	for _, group := range groups {
		slices.SortFunc(group, func(a, b rulelist.Rule) int { return a.Ports.Compare(b.Ports) })
	}
	return groups
}

func portsOf(group []rulelist.Rule) types.List {
	if !group[0].Ports.Limited {
		return listOf()
	}
	return listOf(mapped(group, func(rule rulelist.Rule) string { return rule.Ports.String() })...)
}

// listOf is null without items. It stands for a set, so it holds each once.
func listOf(items ...string) types.List {
	return values.StringList(types.ListNull(types.StringType), slices.Compact(slices.Sorted(slices.Values(items))))
}

func is(argument types.String, word string) bool {
	return strings.EqualFold(argument.ValueString(), word)
}
