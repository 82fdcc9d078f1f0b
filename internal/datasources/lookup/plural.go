package lookup

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/path"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
)

// plural is a data source that reports all the objects that match.
type plural[T any] struct {
	kit.DataSource
	*Kind[T]
	description string
}

var _ datasource.DataSourceWithConfigure = (*plural[struct{}])(nil)

func NewPlural[T any](name string, k *Kind[T], description string) *plural[T] {
	return &plural[T]{DataSource: kit.DataSource{Name: name}, Kind: k, description: description}
}

func (d *plural[T]) results() []Field[[]*T] {
	return []Field[[]*T]{
		StringList("ids", "The IDs of the matches, in the order of `"+d.Name+"`.", func(matches *[]*T) []string {
			return Map(*matches, func(object *T) string { return d.text(object, "id") })
		}),
		Objects(d.Name, "The matches, sorted by name and then by ID. There may be none.", func(matches *[]*T) []T {
			return Map(*matches, func(object *T) T { return *object })
		}, d.Fields...),
	}
}

func (d *plural[T]) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	attributes := attributesOf(d.results())
	maps.Copy(attributes, d.searchArguments(false))
	resp.Schema = schema.Schema{
		MarkdownDescription: d.description, Attributes: attributes,
		Blocks: map[string]schema.Block{"filter": d.filters().block("Conditions that must all hold.")},
	}
}

func (d *plural[T]) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	q := d.readQuery(ctx, d.Provider, req.Config, &resp.Diagnostics)
	if resp.Diagnostics.HasError() {
		return
	}
	matches, err := d.find(ctx, q)
	if errs.Add(&resp.Diagnostics, "Cannot list the "+d.Name, err) {
		return
	}
	for _, result := range d.results() {
		resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root(result.name), result.value(&matches))...)
	}
}

func (d *plural[T]) find(ctx context.Context, q Query) ([]*T, error) {
	found, err := d.candidates(ctx, d.Client, q)
	if err != nil {
		return nil, err
	}
	matches, err := d.filters().keep(found, q.filters)
	if err != nil {
		return nil, err
	}
	matches = d.distinct(matches)
	slices.SortFunc(matches, func(a, b *T) int {
		return cmp.Or(cmp.Compare(d.text(a, "name"), d.text(b, "name")), cmp.Compare(d.text(a, "id"), d.text(b, "id")))
	})
	return matches, d.completeAll(ctx, d.Client, matches)
}
