package rules

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/values"
	csrules "terraform-provider-cloudstack/internal/service/rules"
)

// block is the model of one rule block. B is the model itself.
type block[B any] interface {
	// entries returns the rules that the block stands for, with the IDs that it records.
	entries() []entry
	// ids returns every ID that the block records, even under a key that means nothing.
	ids() []string
	// planned fills in the defaults, and marks unknown what the server will say.
	planned() B
	// recorded fills in the defaults, and what the server said of the rules, which answer to the entries.
	recorded(rules []csrules.Rule) B
	// check finds what no validator of a single argument can. The block is fully known.
	check() (warning string, err error)
}

// entry is a rule, and its key in the block's uuids.
type entry struct {
	key string
	csrules.Rule
}

func blocksOf[B block[B]](m model) []B {
	blocks := make([]B, len(m.Blocks))
	for i, object := range m.Blocks {
		blocks[i] = values.Block[B](object)
	}
	return blocks
}

func setBlocks[B block[B]](m *model, blocks []B) {
	m.Blocks = make([]types.Object, len(blocks))
	for i, b := range blocks {
		m.Blocks[i] = values.BlockObject(m.blockType, b)
	}
}

func isKnown(object types.Object) bool {
	value, err := object.ToTerraformValue(context.Background())
	return err == nil && value.IsFullyKnown()
}

func rulesOf[B block[B]](blocks []B) (rules []csrules.Rule) {
	for _, b := range blocks {
		for _, e := range b.entries() {
			rules = append(rules, e.Rule)
		}
	}
	return rules
}

// idsOf keeps the order of the blocks and of their entries.
func idsOf[B block[B]](blocks []B) (ids []string) {
	for _, b := range blocks {
		var own []string
		for _, e := range b.entries() {
			own = append(own, e.ID)
		}
		for _, id := range append(own, b.ids()...) {
			if id != "" && !slices.Contains(ids, id) {
				ids = append(ids, id)
			}
		}
	}
	return ids
}

func among(ids []string) func(csrules.Rule) bool {
	return func(rule csrules.Rule) bool { return slices.Contains(ids, rule.ID) }
}

func mapped[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// pick returns a rule of its own for each wanted one, or nil if any has none.
func pick(have, want []csrules.Rule, fits func(old, want csrules.Rule) bool) []csrules.Rule {
	partners := csrules.Pair(have, want, fits)
	if slices.Contains(partners, csrules.Unpaired) {
		return nil
	}
	return mapped(partners, func(i int) csrules.Rule { return have[i] })
}

// observe returns the blocks that say what the server holds. A block whose
// rules are all there keeps its wording; any other gives way to a description
// of what is left of it. With everything, so do the rules that no block records.
func (r *listResource[B]) observe(list *csrules.List, prior []B, rules []csrules.Rule, everything bool) (blocks []B) {
	rules, owned := slices.Clone(rules), idsOf(prior)
	for _, b := range prior {
		isOwn := among(b.ids())
		own := slices.DeleteFunc(slices.Clone(rules), func(rule csrules.Rule) bool { return !isOwn(rule) })
		want := mapped(rulesOf([]B{b}), list.Stored)
		found := pick(own, want, csrules.Rule.Satisfies)
		if found == nil && len(own) < len(want) {
			// A rule that was deleted and made again has another ID, and could not be made a second time.
			found = pick(append(slices.Clone(own), slices.DeleteFunc(slices.Clone(rules), among(owned))...), want, csrules.Rule.Satisfies)
		}
		isFound := among(mapped(found, func(rule csrules.Rule) string { return rule.ID }))
		if len(found) > 0 {
			blocks = append(blocks, b.recorded(found))
		}
		blocks = append(blocks, r.describe(slices.DeleteFunc(own, isFound), b)...)
		rules = slices.DeleteFunc(rules, func(rule csrules.Rule) bool { return isOwn(rule) || isFound(rule) })
	}
	if everything {
		var none B
		blocks = append(blocks, r.describe(rules, none)...)
	}
	return blocks
}
