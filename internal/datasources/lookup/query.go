package lookup

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service"
	"terraform-provider-cloudstack/internal/service/api"
)

// Query is what a configuration asks for.
type Query struct {
	api.Search
	// scope holds the project and the zone as the user wrote them.
	scope   kit.Scope
	filters []filterBlock
	// These are arguments of templates, of instances and of snapshots alone.
	templateFilter string
	Address        string
	VolumeID       string
	// InDomain is the argument domain_id, of the kinds that are in a domain and in no project.
	InDomain string
}

// readQuery reads a configuration and resolves its names. It reports failure in diags.
func (k *Kind[T]) readQuery(ctx context.Context, p *kit.Provider, config tfsdk.Config, diags *diag.Diagnostics) (q Query) {
	text := func(name string) types.String { return kit.Argument[types.String](ctx, config, diags, name) }
	q.scope = kit.ScopeOf(ctx, config, diags)
	q.scope.Account, q.scope.DomainID = types.StringNull(), types.StringNull()
	id := text("id").ValueString()
	q.VolumeID, q.InDomain = text("volume_id").ValueString(), text("domain_id").ValueString()
	// An ID needs no project to tell it from others, but a key pair's ID is only its name.
	if k.has("project") && (id+q.VolumeID == "" || k.NamedByID) {
		q.scope.Project = values.Coalesce(q.scope.Project, p.DefaultProject)
	}
	var err error
	q.Search, err = p.Search(ctx, q.scope)
	errs.Add(diags, "Cannot search for the "+k.Noun, err)
	q.ID, q.Name = id, text(k.nameArgument()).ValueString()
	q.templateFilter = text("template_filter").ValueString()
	if nics := values.Blocks[NICBlock](kit.Argument[types.List](ctx, config, diags, "nic")); len(nics) > 0 {
		q.Address = nics[0].IPAddress.ValueString()
	}
	diags.Append(config.GetAttribute(ctx, path.Root("filter"), &q.filters)...)
	q.Deleted = q.FiltersOn("state")
	return q
}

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
	return q.ID+q.VolumeID != "" && !k.NamedByID && k.has("project") && q.scope.Project.IsNull()
}

// candidates returns what the server finds, before the filters.
func (k *Kind[T]) candidates(ctx context.Context, c *service.Client, q Query) ([]*T, error) {
	q.AllAccounts = q.ID != "" && !k.NamedByID && k.has("account")
	found, err := k.Search(ctx, c, q)
	if err == nil && len(found) == 0 && k.everywhere(q) {
		q.ProjectID = api.AnyProject
		return k.Search(ctx, c, q)
	}
	return found, err
}

// conditions words what was asked for.
func (k *Kind[T]) conditions(q Query) string {
	var parts []string
	for _, given := range [][2]string{{"id", q.ID}, {k.nameArgument(), q.Name}, {"nic.ip_address", q.Address}, {"volume_id", q.VolumeID}, {"domain_id", q.InDomain}} {
		if given[1] != "" {
			parts = append(parts, fmt.Sprintf("%s = %q", given[0], given[1]))
		}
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
	case k.has("project"):
		where = "your account, outside projects"
	}
	if q.ZoneID != "" {
		where += ", in zone " + q.scope.Zone.String()
	}
	if _, filtered := k.Arguments["template_filter"]; filtered {
		where += fmt.Sprintf(", with template_filter = %q", q.TemplateFilter())
	}
	if k.has("project") && q.ProjectID == "" && !k.everywhere(q) {
		where += "; set `project` to search a project"
	}
	return "Searched " + where
}

// TemplateFilter is the server's filter for a search of templates.
func (q Query) TemplateFilter() string {
	return cmp.Or(q.templateFilter, "executable")
}

// NICBlock is the nic block of the instance.
type NICBlock struct {
	IPAddress types.String `tfsdk:"ip_address"`
}
