package lookup

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/raw"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/service/api"
)

const maxCandidates = 10

// single is a data source that finds one object.
type single[T any] struct {
	kit.DataSource
	kind func() *Kind[T]
}

var (
	_ datasource.DataSourceWithConfigure      = (*single[struct{}])(nil)
	_ datasource.DataSourceWithValidateConfig = (*single[struct{}])(nil)
)

func (s *single[T]) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	k := s.kind()
	attributes := attributesOf(k.Fields)
	maps.Copy(attributes, k.searchArguments(true))
	id := schema.StringAttribute{MarkdownDescription: "ID of the object.", Optional: true, Computed: true, Validators: []validator.String{validate.NotEmpty}}
	if k.NamedByID {
		id.MarkdownDescription = "Name of the object, which serves as the ID."
	} else if k.takes("project") {
		id.MarkdownDescription += " It is found in any project, unless `project` is set."
	}
	if !k.NamedByID && !k.ofResource {
		id.Validators = append(id.Validators, validate.ID)
	}
	attributes["id"] = id
	resp.Schema = schema.Schema{
		MarkdownDescription: k.Finds, Attributes: attributes, Blocks: map[string]schema.Block{"filter": k.filterBlock(k.choice())},
	}
	if k.Block != nil {
		resp.Schema.Blocks[k.Block.Name] = k.Block.Schema
	}
}

// choice words what becomes of several matches.
func (k *Kind[T]) choice() string {
	winner := "the newest"
	switch {
	case k.ofResource:
		return "Conditions that must all hold. Several matches are an error."
	case k.LastWins:
		winner = "the last that the server lists"
	case k.Created == nil:
		winner = "the first that the server lists"
	}
	choice := "Conditions that must all hold. Of several matches " + winner + " is taken"
	if k.has(k.nameArgument()) && !k.NamesRepeat && !k.NewestWins {
		choice += ", unless `" + k.nameArgument() + "` is set too: then they are an error"
	}
	return choice + "."
}

func (s *single[T]) ValidateConfig(_ context.Context, req datasource.ValidateConfigRequest, resp *datasource.ValidateConfigResponse) {
	k := s.kind()
	selectors := []string{"id"}
	add := func(applies bool, name string) {
		if applies {
			selectors = append(selectors, name)
		}
	}
	add(k.has(k.nameArgument()), k.nameArgument())
	add(true, "filter")
	add(k.takes("tags"), "tags")
	add(k.Anchor != "", k.Anchor)
	if k.Block != nil {
		add(true, k.Block.Name)
	}
	if !slices.ContainsFunc(selectors, func(name string) bool { return !raw.IsEmpty(raw.At(req.Config.Raw, name)) }) {
		resp.Diagnostics.AddError("Nothing says which "+k.Noun+" to find", "Set at least one of `"+strings.Join(selectors, "`, `")+"`.")
	}
}

func (s *single[T]) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	k := s.kind()
	q := k.readQuery(ctx, s.Provider, req.Config, &resp.Diagnostics)
	if resp.Diagnostics.HasError() {
		return
	}
	object, err := k.findOne(ctx, q, &resp.Diagnostics)
	if errs.Add(&resp.Diagnostics, "Cannot find the "+k.Noun, err) {
		return
	}
	// SetAttribute would walk the whole object for each field.
	attributes := maps.Clone(raw.Entries(resp.State.Raw))
	for _, f := range k.Fields {
		value := f.value(object)
		// A name or an ID stays as written, since a plan may have shown it already.
		if _, plain := value.(types.String); !plain || raw.At(req.Config.Raw, f.name).IsNull() {
			if attributes[f.name], err = value.ToTerraformValue(ctx); errs.Add(&resp.Diagnostics, "Cannot report "+f.name, err) {
				return
			}
		}
	}
	resp.State.Raw = tftypes.NewValue(resp.State.Raw.Type(), attributes)
	if b := k.Block; b != nil {
		resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root(b.Name).AtListIndex(0).AtName(b.Argument), b.Reported(object))...)
	}
}

// match returns what the server finds, and the part of it that passes the filters.
func (k *Kind[T]) match(ctx context.Context, q Query) (found, matches []*T, err error) {
	if found, err = k.candidates(ctx, q); err == nil {
		matches, err = k.filters().keep(k.literally(found, q.filters))
	}
	return found, matches, err
}

func (k *Kind[T]) findOne(ctx context.Context, q Query, diags *diag.Diagnostics) (*T, error) {
	found, matches, err := k.match(ctx, q)
	if err == nil && len(matches) == 0 {
		// The object may be newer than a listing that other look-ups share.
		found, matches, err = k.match(api.Afresh(ctx), q)
	}
	if err != nil {
		return nil, err
	}
	switch matches = k.distinct(matches); {
	case len(matches) == 0:
		return nil, k.miss(ctx, q, len(found))
	case k.NewestWins:
	case len(matches) > 1 && q.Name != "" && k.NamesRepeat:
		diags.AddAttributeWarning(path.Root(k.nameArgument()), "The newest "+k.Noun+" of several was taken", k.ambiguity(q, matches).Error())
	case len(matches) > 1 && (q.Name != "" || len(q.filters) == 0 || k.ofResource):
		return nil, k.ambiguity(q, matches)
	}
	object := k.newest(matches)
	return object, k.completeAll(ctx, q.provider.Client, []*T{object})
}

func (k *Kind[T]) newest(matches []*T) *T {
	if k.LastWins {
		return matches[len(matches)-1]
	}
	if k.Created == nil {
		return matches[0]
	}
	// A date that is absent or unreadable counts as the oldest.
	created := func(object *T) time.Time {
		at, _ := api.ParseTime(k.Created(object))
		return at
	}
	return slices.MaxFunc(matches, func(a, b *T) int { return created(a).Compare(created(b)) })
}

func (k *Kind[T]) miss(ctx context.Context, q Query, candidates int) error {
	message := fmt.Sprintf("no %s matches %s. %s", k.Noun, k.conditions(q), k.searched(q))
	if candidates > 0 || q.Name == "" {
		return errors.New(message)
	}
	wider := q
	wider.Name = ""
	// Suggestions are a courtesy, so their failure must not hide the real error.
	others, _ := k.candidates(ctx, wider)
	if near := api.Nearest(q.Name, Map(others, func(object *T) string { return k.text(object, k.nameArgument()) })); len(near) > 0 {
		message += `. The nearest there are "` + strings.Join(near, `", "`) + `"`
	}
	return errs.OnAttribute(k.nameArgument(), errors.New(message))
}

func (k *Kind[T]) ambiguity(q Query, matches []*T) error {
	lines := Map(matches[:min(len(matches), maxCandidates)], func(object *T) string {
		line := "\n  " + k.text(object, "id")
		for _, name := range []string{k.nameArgument(), "zone", "account"} {
			if value := k.text(object, name); value != "" {
				line += fmt.Sprintf("  %s = %q", name, value)
			}
		}
		return line
	})
	if len(matches) > maxCandidates {
		lines = append(lines, fmt.Sprintf("\n  and %d more", len(matches)-maxCandidates))
	}
	return fmt.Errorf("%s is ambiguous: it has %d matches. Narrow the search, or set `id` to one of these:%s",
		k.conditions(q), len(matches), strings.Join(lines, ""))
}
