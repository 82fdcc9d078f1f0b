package rules

import (
	"slices"

	"terraform-provider-cloudstack/internal/kit/private"
	"terraform-provider-cloudstack/internal/service/rulelist"
)

// A rule whose deletion failed at the router is still listed, and may still be in force. It stays
// in state, so that the next apply removes it. The server also drops it unasked at the list's next
// change, so a block that still asks for it is planned anew.

// leavingKey is where private state keeps the IDs of such rules.
const leavingKey private.Key[[]string] = "leaving"

// sortOutLeaving returns the rules that stay and, as if they did, those of the others that keep accepts, with their IDs.
func sortOutLeaving(listed []rulelist.Rule, keep func(rulelist.Rule) bool) (rules []rulelist.Rule, kept []string) {
	for _, rule := range listed {
		if rule.Leaving && !keep(rule) {
			continue
		}
		if rule.Leaving {
			rule.Leaving, kept = false, append(kept, rule.ID)
		}
		rules = append(rules, rule)
	}
	return rules, kept
}

// markLeaving keeps the rules of a block from satisfying the configuration, if one of the block's IDs is leaving.
func markLeaving(rules []rulelist.Rule, ids, leaving []string) {
	if slices.ContainsFunc(leaving, func(id string) bool { return slices.Contains(ids, id) }) {
		for i := range rules {
			rules[i].Leaving = true
		}
	}
}
