package lookup

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/listing"
	"terraform-provider-cloudstack/internal/kit/raw"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

// Query is what a configuration asks for.
type Query struct {
	api.Search
	provider *kit.Provider
	// scope holds the project and the zone as the user wrote them.
	scope   listing.Scope
	filters []filterBlock
	// given holds the kind's own arguments that are set, that of its block as block.argument.
	given map[string]string
}

// Given returns one of the kind's own arguments, or nothing.
func (q Query) Given(argument string) string { return q.given[argument] }

// readQuery reads a configuration and resolves its names. It reports failure in diags.
func (k *Kind[T]) readQuery(ctx context.Context, p *kit.Provider, config tfsdk.Config, diags *diag.Diagnostics) (q Query) {
	text := func(name string) string { return raw.Text(raw.At(config.Raw, name)) }
	q.provider, q.given = p, map[string]string{}
	for name := range k.Arguments {
		q.given[name] = text(name)
	}
	if b := k.Block; b != nil {
		for _, block := range raw.Elements(raw.At(config.Raw, b.Name)) {
			q.given[b.Name+"."+b.Argument] = raw.Text(raw.At(block, b.Argument))
		}
	}
	q.scope = listing.ScopeAmong(ctx, config, diags, k.takes)
	// An ID needs no project to tell it from others, unless it is only a name.
	if k.takes("project") && !values.IsSet(q.scope.DomainID) && (text("id")+q.given[k.Anchor] == "" || k.NamedByID) {
		q.scope.Project = values.Coalesce(q.scope.Project, p.DefaultProject)
	}
	var err error
	q.Search, err = q.scope.Resolve(ctx, p)
	errs.Add(diags, "Cannot search for the "+k.Noun, err)
	q.ID, q.Name = text("id"), text(k.nameArgument())
	diags.Append(config.GetAttribute(ctx, path.Root("filter"), &q.filters)...)
	q.Deleted = q.FiltersOn("state")
	return q
}

// FiltersOn reports whether a filter has one of the names, given in lower case and without underscores.
func (q Query) FiltersOn(keys ...string) bool {
	return slices.ContainsFunc(q.filters, func(f filterBlock) bool { return slices.Contains(keys, filterKey(f.Name.ValueString())) })
}

// literally narrows the objects to those of which the kind's LiteralFilter is the whole text. That filter is then spent.
func (k *Kind[T]) literally(found []*T, filters []filterBlock) ([]*T, []filterBlock) {
	at := slices.IndexFunc(filters, func(f filterBlock) bool { return filterKey(f.Name.ValueString()) == k.LiteralFilter })
	if k.LiteralFilter == "" || at < 0 {
		return found, filters
	}
	whole := slices.DeleteFunc(slices.Clone(found), func(object *T) bool {
		return !strings.EqualFold(k.text(object, k.LiteralFilter), filters[at].Value.ValueString())
	})
	return whole, slices.Delete(slices.Clone(filters), at, at+1)
}

// everywhere reports a search by ID that no project confines.
func (k *Kind[T]) everywhere(q Query) bool {
	return q.ID+q.given[k.Anchor] != "" && !k.NamedByID && k.takes("project") && q.scope.Project.IsNull() && q.DomainID == ""
}

// candidates returns what the server finds, before the filters.
func (k *Kind[T]) candidates(ctx context.Context, q Query) ([]*T, error) {
	q.AllAccounts = q.AllAccounts || q.ID != "" && !k.NamedByID && (k.has("account") || k.takes("project"))
	found, err := k.Search(ctx, q.provider.Client, q)
	if err == nil && len(found) == 0 && k.everywhere(q) {
		q.ProjectID = api.AnyProject
		return k.Search(ctx, q.provider.Client, q)
	}
	return found, err
}

// conditions words what was asked for.
func (k *Kind[T]) conditions(q Query) string {
	var parts []string
	add := func(name, value string) {
		if value != "" {
			parts = append(parts, fmt.Sprintf("%s = %q", name, value))
		}
	}
	add("id", q.ID)
	add(k.nameArgument(), q.Name)
	for _, name := range slices.Sorted(maps.Keys(q.given)) {
		add(name, q.given[name])
	}
	for _, key := range slices.Sorted(maps.Keys(q.Tags)) {
		parts = append(parts, fmt.Sprintf("tag %s = %q", key, q.Tags[key]))
	}
	for _, f := range q.filters {
		parts = append(parts, fmt.Sprintf("filter %s ~ %s", f.Name.ValueString(), f.Value))
	}
	return strings.Join(parts, " and ")
}

// searched words where the search looked.
func (k *Kind[T]) searched(q Query) string {
	where := "all that your account can see"
	switch {
	case k.everywhere(q):
		where += ", in projects and outside them"
	case q.ProjectID != "":
		where = "project " + q.scope.Project.String()
	case q.Account != "":
		where = fmt.Sprintf("account %q", q.Account)
	case q.DomainID != "":
		where = "domain " + q.DomainID
	case k.takes("project"):
		where = "your account, outside projects"
	}
	if q.ZoneID != "" {
		where += ", in zone " + q.scope.Zone.String()
	}
	if k.Searched != nil {
		where += ", " + k.Searched(q)
	}
	if k.takes("project") && q.ProjectID+q.DomainID == "" && !k.everywhere(q) {
		where += "; set `project` to search a project"
	}
	return "Searched " + where
}
