// Package datasources holds the data sources. Each type's file describes a kind
// of object; searching, filtering and choosing are the same for all of them.
package datasources

import (
	"cmp"
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/service"
)

// kind describes one kind of object.
type kind[T any] struct {
	// noun is what messages call an object.
	noun string
	// fields must include id. Those named project, zone and tags are arguments too, and narrow the search.
	fields []field[T]
	// nameField is the field that an object is looked up by, if not name.
	nameField string
	// namedByID is set if the id attribute holds a name, which is unique only within a project or an account.
	namedByID bool
	// arguments are the kind's further arguments.
	arguments map[string]schema.Attribute
	// ownFilters add to the filters that the fields give, or take their place.
	ownFilters []filterable[T]
	search     searcher[T]
	// complete, if set, reads what the listing lacks, for the objects chosen.
	complete func(context.Context, *service.Client, []*T) error
	// created, if set, ranks the objects that match. Among equals the first listed wins, unless lastWins.
	created  func(*T) string
	lastWins bool
}

type searcher[T any] func(context.Context, *service.Client, query) ([]*T, error)

// plainly adapts one of the client's searches that needs no more than a service.Search.
func plainly[T any](search func(*service.Client, context.Context, service.Search) ([]*T, error)) searcher[T] {
	return func(ctx context.Context, c *service.Client, q query) ([]*T, error) { return search(c, ctx, q.Search) }
}

func (k *kind[T]) field(name string) (field[T], bool) {
	if at := slices.IndexFunc(k.fields, func(f field[T]) bool { return f.name == name }); at >= 0 {
		return k.fields[at], true
	}
	return field[T]{}, false
}

func (k *kind[T]) has(name string) bool {
	_, found := k.field(name)
	return found
}

// text returns an object's plain field, or nothing if the kind lacks it.
func (k *kind[T]) text(object *T, name string) string {
	if f, found := k.field(name); found {
		return f.texts(object)[0]
	}
	return ""
}

func (k *kind[T]) nameArgument() string {
	return cmp.Or(k.nameField, "name")
}

// searchArguments returns the arguments, other than id and filter, that narrow a search.
func (k *kind[T]) searchArguments(reported bool) map[string]schema.Attribute {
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
				attribute.Validators = []validator.String{kit.NotEmpty}
			}
			if reported {
				attribute.MarkdownDescription += " When omitted, it reports that of the " + k.noun + " found."
			}
			arguments[name] = attribute
		case schema.MapAttribute:
			attribute.Optional, attribute.Computed, attribute.MarkdownDescription = true, reported, description
			attribute.Validators = kit.TagValidators()
			if reported {
				attribute.MarkdownDescription += " It reports all the tags of the " + k.noun + " found."
			}
			arguments[name] = attribute
		}
	}
	for name, attribute := range k.arguments {
		arguments[name] = attribute
	}
	return arguments
}

// distinct drops an object's further rows, as a template has for further zones.
func (k *kind[T]) distinct(found []*T) []*T {
	seen := map[string]bool{}
	return slices.DeleteFunc(found, func(object *T) bool {
		id := k.text(object, "id")
		repeated := seen[id]
		seen[id] = true
		return repeated
	})
}

func (k *kind[T]) completeAll(ctx context.Context, c *service.Client, chosen []*T) error {
	if k.complete == nil {
		return nil
	}
	return k.complete(ctx, c, chosen)
}

// parents groups the chosen objects by project, for complete.
func parents[T any](chosen []*T, identify func(*T) (projectID, id string)) service.Parents {
	grouped := service.Parents{}
	for _, object := range chosen {
		projectID, id := identify(object)
		grouped[projectID] = append(grouped[projectID], id)
	}
	return grouped
}
