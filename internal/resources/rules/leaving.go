package rules

import (
	"encoding/json"
	"slices"

	"terraform-provider-cloudstack/internal/service/rulelist"
)

// A rule whose deletion failed at the router is still listed, and may still be in force. It stays
// in state, so that the next apply removes it. The server also drops it unasked at the list's next
// change, so a block that still asks for it is planned anew.

// leavingKey is where private state keeps the IDs of such rules.
const leavingKey = "leaving"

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

// encodeLeaving is nil without IDs, which removes the key.
func encodeLeaving(ids []string) []byte {
	if len(ids) == 0 {
		return nil
	}
	// Strings always encode.
	encoded, _ := json.Marshal(ids)
	return encoded
}

func decodeLeaving(encoded []byte) (ids []string) {
	// An absent key leaves no IDs.
	_ = json.Unmarshal(encoded, &ids)
	return ids
}

// markLeaving keeps the rules of a block from satisfying the configuration, if one of the block's IDs is leaving.
func markLeaving(rules []rulelist.Rule, ids, leaving []string) {
	if slices.ContainsFunc(leaving, func(id string) bool { return slices.Contains(ids, id) }) {
		for i := range rules {
			rules[i].Leaving = true
		}
	}
}
