package rules

import (
	"slices"

	csrules "terraform-provider-cloudstack/internal/service/rules"
)

// observe returns the blocks that say what the server holds. A block whose
// rules are all there keeps its wording; any other gives way to a description
// of what is left of it. With everything, so do the rules that no block records.
func (r *listResource[B]) observe(list *csrules.List, prior []B, rules []csrules.Rule, everything bool) (blocks []B) {
	rules, _ = sortOutLeaving(rules, func(csrules.Rule) bool { return true })
	owner := map[string]int{}
	for i, b := range slices.Backward(prior) {
		for _, id := range b.ids() {
			owner[list.Settled(id)] = i
		}
	}
	owned, strays := make([][]csrules.Rule, len(prior)), map[csrules.Key][]csrules.Rule{}
	for _, rule := range rules {
		if i, recorded := owner[rule.ID]; recorded {
			owned[i] = append(owned[i], rule)
		} else {
			strays[rule.Content()] = append(strays[rule.Content()], rule)
		}
	}
	placed := map[string]bool{}
	isPlaced := func(rule csrules.Rule) bool { return placed[rule.ID] }
	for i, b := range prior {
		want := mapped(rulesOf([]B{b}), list.Stored)
		found := pick(owned[i], want, csrules.Satisfying)
		if found == nil && len(owned[i]) < len(want) {
			// A rule that was deleted and made again has another ID, and could not be made a second time.
			found = pick(append(slices.Clone(owned[i]), slices.DeleteFunc(likeAny(strays, want), isPlaced)...), want, csrules.Satisfying)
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
		blocks = append(blocks, r.describe(slices.DeleteFunc(slices.Clone(rules), func(rule csrules.Rule) bool {
			_, recorded := owner[rule.ID]
			return recorded || isPlaced(rule)
		}), none)...)
	}
	return blocks
}

// likeAny returns the rules that have the content of a wanted one, each once.
func likeAny(byContent map[csrules.Key][]csrules.Rule, want []csrules.Rule) (like []csrules.Rule) {
	seen := map[csrules.Key]bool{}
	for _, rule := range want {
		if content := rule.Content(); !seen[content] {
			like, seen[content] = append(like, byContent[content]...), true
		}
	}
	return like
}
