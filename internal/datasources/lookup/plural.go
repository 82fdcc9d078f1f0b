package lookup

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/path"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/service/api"
)

// plural is a data source that reports all the objects that match.
type plural[T any] struct {
	kit.DataSource
	kind func() *Kind[T]
}

var _ datasource.DataSourceWithConfigure = (*plural[struct{}])(nil)

// results holds no secret: one would hide the whole list, and put those of all matches into state.
func (d *plural[T]) results() []Field[[]*T] {
	k := d.kind()
	ids := StringList("ids", "The IDs of the matches, in the order of `"+d.Name+"`.", func(matches *[]*T) []string {
		return Map(*matches, func(object *T) string { return k.text(object, "id") })
	})
	const sorted = "The matches, sorted by name and then by ID. There may be none."
	shown := slices.DeleteFunc(slices.Clone(k.Fields), func(f Field[T]) bool { return f.schema.IsSensitive() })
	all := Objects(d.Name, sorted, func(matches *[]*T) []T { return Map(*matches, func(object *T) T { return *object }) }, shown...)
	if !k.Spelt {
		all.schema = computed(all.schema.GetType(), fmt.Sprintf("%s `%s_%s` describes their attributes.", sorted, kit.ProviderName, k.Name))
	}
	return []Field[[]*T]{ids, all}
}

func (d *plural[T]) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	k := d.kind()
	attributes := attributesOf(d.results())
	maps.Copy(attributes, k.searchArguments(false))
	resp.Schema = schema.Schema{
		MarkdownDescription: cmp.Or(k.Lists, "Lists each "+k.Noun+" that matches."), Attributes: attributes,
		Blocks: map[string]schema.Block{"filter": k.filterBlock("Conditions that must all hold.")},
	}
}

func (d *plural[T]) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	k := d.kind()
	q := k.readQuery(ctx, d.Provider, req.Config, &resp.Diagnostics)
	if resp.Diagnostics.HasError() {
		return
	}
	matches, err := k.findAll(ctx, q)
	if errs.Add(&resp.Diagnostics, "Cannot list the "+d.Name, err) {
		return
	}
	for _, result := range d.results() {
		resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root(result.name), result.value(&matches))...)
	}
}

func (k *Kind[T]) findAll(ctx context.Context, q Query) ([]*T, error) {
	found, err := k.candidates(api.Afresh(ctx), q)
	if err != nil {
		return nil, err
	}
	matches, err := k.filters().keep(found, q.filters)
	if err != nil {
		return nil, err
	}
	matches = k.distinct(matches)
	slices.SortFunc(matches, func(a, b *T) int {
		return cmp.Or(cmp.Compare(k.text(a, k.nameArgument()), k.text(b, k.nameArgument())), cmp.Compare(k.text(a, "id"), k.text(b, "id")))
	})
	return matches, k.completeAll(ctx, q.provider.Client, matches)
}
