// Package lookup is what the data sources share: fields, filters, and finding one object or many.
package lookup

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/listing"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/service"
	"terraform-provider-cloudstack/internal/service/api"
)

// Kind describes one kind of object.
type Kind[T any] struct {
	// Name is that of the data source for one, without the provider's prefix.
	Name string
	// Noun is what messages call an object.
	Noun string
	// Finds describes the data source for one. Lists describes that for many, and may be left to a stock sentence.
	Finds, Lists string
	// Spelt is set if the data source for many describes each attribute of a match again. That makes the schema, which every plan loads, larger.
	Spelt bool
	// Fields must include id.
	Fields []Field[T]
	// Scope names the arguments of a listing.Scope that the search takes. If nil, they are the fields
	// named project, zone and tags, and with a project come account and domain_id.
	Scope []string
	// NameField is the field that an object is looked up by, if not name.
	NameField string
	// NamedByID is set if the id attribute holds a name, which is unique only within a project or an account.
	NamedByID bool
	// NamesRepeat makes an ambiguous name a warning, for a type where 0.6.0 took the first match.
	NamesRepeat bool
	// NewestWins takes the newest of several matches, whatever selected them.
	NewestWins bool
	// Arguments are the kind's further arguments, all strings; see Query.Given.
	Arguments map[string]schema.Attribute
	// Anchor names the one of them that is a parent's ID. Like id, it needs nothing beside it, and is found in any project.
	Anchor string
	// Block, if set, is a further way to select one object.
	Block *Block[T]
	// OwnFilters add to the filters that the fields give, or take their place.
	OwnFilters []Filter[T]
	// LiteralFilter names a filter whose value 0.6.0 took for the text itself, and not for a pattern.
	LiteralFilter string
	Search        searcher[T]
	// Searched, if set, adds to the words for where a search that found nothing has looked.
	Searched func(Query) string
	// Complete, if set, reads what the listing lacks, for the objects chosen.
	Complete func(context.Context, *service.Client, []*T) error
	// Created, if set, ranks the objects that match. Among equals the first listed wins, unless LastWins.
	Created  func(*T) string
	LastWins bool

	// ofResource is set for a kind that is derived from a resource.
	ofResource bool
}

// Block has one argument, and reports the value of the object found.
type Block[T any] struct {
	Name, Argument string
	Schema         schema.ListNestedBlock
	Reported       func(*T) string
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

// takes reports whether an argument of a listing.Scope narrows the search.
func (k *Kind[T]) takes(name string) bool {
	switch {
	case k.Scope != nil:
		return slices.Contains(k.Scope, name)
	case name == "account" || name == "domain_id":
		return k.has("project")
	case name == "tags":
		f, _ := k.field(name)
		_, isMap := f.schema.(schema.MapAttribute)
		return isMap
	}
	return k.has(name)
}

// text returns an object's plain field, or nothing if the kind lacks it.
func (k *Kind[T]) text(object *T, name string) string {
	if f, found := k.field(name); found {
		return cmp.Or(f.Texts(object)...)
	}
	return ""
}

func (k *Kind[T]) nameArgument() string {
	return cmp.Or(k.NameField, "name")
}

// searchArguments returns the arguments, other than id and filter, that narrow a search. Those of the data source for one report too.
func (k *Kind[T]) searchArguments(single bool) map[string]schema.Attribute {
	arguments := map[string]schema.Attribute{}
	text := func(wanted bool, name, description string, validators ...validator.String) {
		reports := single && k.has(name)
		if reports {
			description += " When omitted, it reports that of the " + k.Noun + " found."
		}
		if wanted {
			arguments[name] = schema.StringAttribute{MarkdownDescription: description, Optional: true, Computed: reports, Validators: validators}
		}
	}
	name := k.nameArgument()
	text(k.has(name), name, "The `"+name+"` to search for, matched whole.", validate.NotEmpty)
	text(k.takes("project"), "project", listing.ScopeProject)
	text(k.takes("zone"), "zone", listing.ScopeZone)
	text(k.takes("account"), "account", listing.ScopeAccount, stringvalidator.AlsoRequires(path.MatchRoot("domain_id")))
	text(k.takes("domain_id"), "domain_id", listing.ScopeDomain, validate.ID)
	if k.takes("tags") {
		tags := schema.MapAttribute{MarkdownDescription: listing.ScopeTags, ElementType: types.StringType, Optional: true, Validators: validate.Tags()}
		if tags.Computed = single && k.has("tags"); tags.Computed {
			tags.MarkdownDescription += " It reports all the tags of the " + k.Noun + " found."
		}
		arguments["tags"] = tags
	}
	for name, attribute := range k.Arguments {
		if own, isText := attribute.(schema.StringAttribute); isText && !single {
			own.Computed = false
			own.MarkdownDescription, _, _ = strings.Cut(own.MarkdownDescription, " When omitted, it reports")
			attribute = own
		}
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
