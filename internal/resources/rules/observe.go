package rules

import (
	"slices"

	"terraform-provider-cloudstack/internal/service/rulelist"
)

// observe returns the blocks that say what the server holds. A block whose
// rules are all there keeps its wording; any other gives way to a description
// of what is left of it. With everything, so do the rules that no block records.
func (r *listResource[B]) observe(list *rulelist.List, prior []B, rules []rulelist.Rule, everything bool) (blocks []B) {
	rules, _ = sortOutLeaving(rules, func(rulelist.Rule) bool { return true })
	owner := map[string]int{}
	for i, b := range slices.Backward(prior) {
		for _, id := range b.ids() {
			owner[list.Settled(id)] = i
		}
	}
	owned, strays := make([][]rulelist.Rule, len(prior)), map[rulelist.Key][]rulelist.Rule{}
	for _, rule := range rules {
		if i, recorded := owner[rule.ID]; recorded {
			owned[i] = append(owned[i], rule)
		} else {
			strays[rule.Content()] = append(strays[rule.Content()], rule)
		}
	}
	placed := map[string]bool{}
	isPlaced := func(rule rulelist.Rule) bool { return placed[rule.ID] }
	for i, b := range prior {
		want := mapped(rulesOf([]B{b}), list.Stored)
		found := pick(owned[i], want, rulelist.Satisfying)
		if found == nil && len(owned[i]) < len(want) {
			// A rule that was deleted and made again has another ID, and could not be made a second time.
			found = pick(append(slices.Clone(owned[i]), slices.DeleteFunc(likeAny(strays, want), isPlaced)...), want, rulelist.Satisfying)
		}
		for _, rule := range found {
			placed[rule.ID] = true
		}
		if len(found) > 0 {
			blocks = append(blocks, b.recorded(found))
		}
		blocks = append(blocks, r.describe(slices.DeleteFunc(owned[i], isPlaced), b)...)
	}
	if everything {
		var none B
		blocks = append(blocks, r.describe(slices.DeleteFunc(slices.Clone(rules), func(rule rulelist.Rule) bool {
			_, recorded := owner[rule.ID]
			return recorded || isPlaced(rule) || rule.IsTheServers()
		}), none)...)
	}
	return blocks
}

// likeAny returns the rules that have the content of a wanted one, each once.
func likeAny(byContent map[rulelist.Key][]rulelist.Rule, want []rulelist.Rule) (like []rulelist.Rule) {
	seen := map[rulelist.Key]bool{}
	for _, rule := range want {
		if content := rule.Content(); !seen[content] {
			like, seen[content] = append(like, byContent[content]...), true
		}
	}
	return like
}
