// Package lookup is what the data sources share: fields, filters, and finding one object or many.
package lookup

import (
	"cmp"
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/service"
	"terraform-provider-cloudstack/internal/service/api"
)

// Kind describes one kind of object.
type Kind[T any] struct {
	// Noun is what messages call an object.
	Noun string
	// Fields must include id. Those named project, zone and tags are arguments too, and narrow the search.
	Fields []Field[T]
	// NameField is the field that an object is looked up by, if not name.
	NameField string
	// NamedByID is set if the id attribute holds a name, which is unique only within a project or an account.
	NamedByID bool
	// NamesRepeat makes an ambiguous name a warning, for a type where 0.6.0 took the first match.
	NamesRepeat bool
	// NewestWins takes the newest of several matches, whatever selected them.
	NewestWins bool
	// Arguments are the kind's further arguments.
	Arguments map[string]schema.Attribute
	// OwnFilters add to the filters that the fields give, or take their place.
	OwnFilters []Filter[T]
	// LiteralFilter names a filter whose value 0.6.0 took for the text itself, and not for a pattern.
	LiteralFilter string
	Search        searcher[T]
	// Complete, if set, reads what the listing lacks, for the objects chosen.
	Complete func(context.Context, *service.Client, []*T) error
	// Created, if set, ranks the objects that match. Among equals the first listed wins, unless lastWins.
	Created  func(*T) string
	LastWins bool
}

type searcher[T any] func(context.Context, *service.Client, Query) ([]*T, error)

func (k *Kind[T]) field(name string) (Field[T], bool) {
	if at := slices.IndexFunc(k.Fields, func(f Field[T]) bool { return f.name == name }); at >= 0 {
		return k.Fields[at], true
	}
	return Field[T]{}, false
}

// FieldsNamed returns some of the fields, for a kind that the server describes alike.
func (k *Kind[T]) FieldsNamed(names ...string) []Field[T] {
	return slices.DeleteFunc(slices.Clone(k.Fields), func(f Field[T]) bool { return !slices.Contains(names, f.name) })
}

func (k *Kind[T]) has(name string) bool {
	_, found := k.field(name)
	return found
}

// text returns an object's plain field, or nothing if the kind lacks it.
func (k *Kind[T]) text(object *T, name string) string {
	if f, found := k.field(name); found {
		return f.Texts(object)[0]
	}
	return ""
}

func (k *Kind[T]) nameArgument() string {
	return cmp.Or(k.NameField, "name")
}

// searchArguments returns the arguments, other than id and filter, that narrow a search.
func (k *Kind[T]) searchArguments(reported bool) map[string]schema.Attribute {
	arguments := map[string]schema.Attribute{}
	for name, description := range map[string]string{
		k.nameArgument(): "The `" + k.nameArgument() + "` to search for, matched whole.",
		"project":        kit.ScopeProject, "zone": kit.ScopeZone, "tags": kit.ScopeTags,
	} {
		f, _ := k.field(name)
		switch attribute := f.schema.(type) {
		case schema.StringAttribute:
			attribute.Optional, attribute.Computed, attribute.MarkdownDescription = true, reported, description
			if name == k.nameArgument() {
				attribute.Validators = []validator.String{validate.NotEmpty}
			}
			if reported {
				attribute.MarkdownDescription += " When omitted, it reports that of the " + k.Noun + " found."
			}
			arguments[name] = attribute
		case schema.MapAttribute:
			attribute.Optional, attribute.Computed, attribute.MarkdownDescription = true, reported, description
			attribute.Validators = validate.Tags()
			if reported {
				attribute.MarkdownDescription += " It reports all the tags of the " + k.Noun + " found."
			}
			arguments[name] = attribute
		}
	}
	for name, attribute := range k.Arguments {
		arguments[name] = attribute
	}
	return arguments
}

// distinct drops an object's further rows, as a template has for further zones.
func (k *Kind[T]) distinct(found []*T) []*T {
	seen := map[string]bool{}
	return slices.DeleteFunc(found, func(object *T) bool {
		id := k.text(object, "id")
		repeated := seen[id]
		seen[id] = true
		return repeated
	})
}

func (k *Kind[T]) completeAll(ctx context.Context, c *service.Client, chosen []*T) error {
	if k.Complete == nil {
		return nil
	}
	return k.Complete(ctx, c, chosen)
}

// Parents groups the chosen objects by project, for complete.
func Parents[T any](chosen []*T, identify func(*T) (projectID, id string)) api.Parents {
	grouped := api.Parents{}
	for _, object := range chosen {
		projectID, id := identify(object)
		grouped[projectID] = append(grouped[projectID], id)
	}
	return grouped
}
