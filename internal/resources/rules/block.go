package rules

import (
	"context"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/rulelist"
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
	recorded(rules []rulelist.Rule) B
	// check finds what no validator of a single argument can. The block is fully known.
	check() (warning string, err error)
}

// entry is a rule, and its key in the block's uuids.
type entry struct {
	key string
	rulelist.Rule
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

func rulesOf[B block[B]](blocks []B) (rules []rulelist.Rule) {
	for _, b := range blocks {
		for _, e := range b.entries() {
			rules = append(rules, e.Rule)
		}
	}
	return rules
}

// idsOf keeps the order of the blocks and of their entries.
func idsOf[B block[B]](blocks []B) (ids []string) {
	seen := map[string]bool{"": true}
	for _, b := range blocks {
		for _, id := range append(mapped(b.entries(), func(e entry) string { return e.ID }), b.ids()...) {
			if !seen[id] {
				ids, seen[id] = append(ids, id), true
			}
		}
	}
	return ids
}

func among(ids []string) func(rulelist.Rule) bool {
	set := make(map[string]bool, len(ids))
	for _, id := range ids {
		set[id] = true
	}
	return func(rule rulelist.Rule) bool { return set[rule.ID] }
}

func mapped[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// pick returns a rule of its own for each wanted one, or nil if any has none.
func pick(have, want []rulelist.Rule, match rulelist.Match) []rulelist.Rule {
	partners := rulelist.Pair(have, want, match)
	if slices.Contains(partners, rulelist.Unpaired) {
		return nil
	}
	return mapped(partners, func(i int) rulelist.Rule { return have[i] })
}

// lines lists rules for a message.
func lines(rules []rulelist.Rule) string {
	return strings.Join(mapped(rules, rulelist.Rule.String), "\n")
}
