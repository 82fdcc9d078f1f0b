package rules

import (
	"context"
	"maps"
	"slices"

	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/core"
	"terraform-provider-cloudstack/internal/service/rulelist"
)

// The server tags rules, and knows no lists. A list has a tag if each of its rules does.

func only(rules []rulelist.Rule, ids []string) []rulelist.Rule {
	wanted := among(ids)
	return slices.DeleteFunc(slices.Clone(rules), func(rule rulelist.Rule) bool { return !wanted(rule) })
}

// readTags takes in no key that was set elsewhere, except in an import, since that would spread to every later rule.
func (r *listResource[B]) readTags(m *model, rules []rulelist.Rule) {
	shared := m.All()
	if len(rules) > 0 {
		ours, defaults := shared, values.ToMap(r.DefaultTags)
		shared = maps.Collect(maps.All(rules[0].Tags))
		maps.DeleteFunc(shared, func(key, value string) bool {
			foreign := ours[key] == "" && defaults[key] == "" && !m.importing
			return foreign || slices.ContainsFunc(rules, func(rule rulelist.Rule) bool { return rule.Tags[key] != value })
		})
	}
	traits.ReadTags(r.Provider, &m.TagsModel, shared)
}

// applyTags goes after the rules have been changed.
func (r *listResource[B]) applyTags(ctx context.Context, list *rulelist.List, outcome *rulelist.Outcome, prior, planned map[string]string) error {
	if len(prior)+len(planned) == 0 {
		return nil
	}
	rules := only(outcome.Held, mapped(outcome.Wanted, func(rule rulelist.Rule) string { return rule.ID }))
	return errs.OnAttribute("tags", r.Client.Rules.Retag(ctx, core.Tagged{Type: r.tagKind, Project: list.Project.ID}, rules, prior, planned))
}
