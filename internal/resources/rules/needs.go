package rules

import (
	"context"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"

	"terraform-provider-cloudstack/internal/service/rulelist"
)

// ruleCommands add and remove one rule.
type ruleCommands struct {
	add, remove string
	// editable is set if a third command can turn one rule into another.
	editable bool
}

// commandsNamed returns the commands of a kind of rule, which are the same for every rule of a list.
func commandsNamed(noun string, editable bool) func(rulelist.Rule) ruleCommands {
	return func(rulelist.Rule) ruleCommands { return ruleCommands{"create" + noun, "delete" + noun, editable} }
}

// requireCommands refuses a change from one set of rules to another that the caller's role could not finish.
func (r *listResource[B]) requireCommands(ctx context.Context, diags *diag.Diagnostics, have, want []rulelist.Rule) {
	surplus := map[rulelist.Key]int{}
	for _, rule := range have {
		surplus[rule.Content()]++
	}
	for _, rule := range want {
		surplus[rule.Content()]--
	}
	needed := map[string]bool{}
	for _, rule := range slices.Concat(have, want) {
		switch sends, count := r.commands(rule), surplus[rule.Content()]; {
		case count < 0 && (!sends.editable || len(want) > len(have)):
			needed[sends.add] = true
		case count > 0 && (!sends.editable || len(want) < len(have)):
			needed[sends.remove] = true
		}
	}
	if r.since != "" && len(have) == 0 && len(want) > 0 {
		if r.RequireVersion(ctx, diags, path.Root(r.blockName), r.since); diags.HasError() {
			return
		}
	}
	for _, command := range slices.Sorted(maps.Keys(needed)) {
		r.RequireCommand(ctx, diags, path.Root(r.blockName), command)
	}
}
