package lookup

import (
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/service/api"
)

type filterBlock struct {
	Name  types.String `tfsdk:"name"`
	Value types.String `tfsdk:"value"`
}

// filterKey makes zone_name, zoneName and zonename one name.
func filterKey(name string) string {
	return strings.ToLower(strings.ReplaceAll(name, "_", ""))
}

// Filter is a name that filters may use. A filter matches if any of the texts does.
type Filter[T any] struct {
	Name  string
	Texts func(*T) []string
}

// filterSet holds a kind's filters by filterKey.
type filterSet[T any] map[string]Filter[T]

// filters offers the attributes and, as 0.6.0 did, the plain fields of the API's
// reply. Where both have a name, it keeps its 0.6.0 meaning: the reply's field.
func (k *Kind[T]) filters() filterSet[T] {
	set := filterSet[T]{}
	for _, f := range k.Fields {
		if f.Texts != nil {
			set[filterKey(f.name)] = Filter[T]{f.name, f.Texts}
		}
	}
	for _, f := range reflect.VisibleFields(reflect.TypeFor[T]()) {
		name := f.Tag.Get("json")
		if name == "" || !slices.Contains([]reflect.Kind{reflect.String, reflect.Bool, reflect.Int, reflect.Int64, reflect.Float64}, f.Type.Kind()) {
			continue
		}
		if attribute, shared := set[filterKey(name)]; shared {
			name = attribute.Name
		}
		set[filterKey(name)] = Filter[T]{name, func(object *T) []string {
			return []string{fmt.Sprint(reflect.ValueOf(object).Elem().FieldByIndex(f.Index))}
		}}
	}
	for _, own := range k.OwnFilters {
		set[filterKey(own.Name)] = own
	}
	return set
}

func (s filterSet[T]) check(name string) error {
	if _, valid := s[filterKey(name)]; valid {
		return nil
	}
	names := Map(slices.Sorted(maps.Keys(s)), func(key string) string { return s[key].Name })
	return fmt.Errorf("there is no filter named %q; the nearest is %q. The valid names are: %s",
		name, api.Nearest(name, names)[0], strings.Join(names, ", "))
}

// filterBlock builds the filters only when a name is checked, since every plan asks for the schema of every data source.
func (k *Kind[T]) filterBlock(description string) schema.SetNestedBlock {
	names := "The name of an attribute, or of a plain field of the API's reply."
	if k.ofResource {
		names = "The name of an attribute."
	}
	known := validate.String("must name a field", func(name string) error { return k.filters().check(name) })
	return schema.SetNestedBlock{
		MarkdownDescription: description,
		NestedObject: schema.NestedBlockObject{Attributes: map[string]schema.Attribute{
			"name": schema.StringAttribute{
				MarkdownDescription: names + " Underscores and letter case are ignored.",
				Required:            true, Validators: []validator.String{validate.NotEmpty, known},
			},
			"value": schema.StringAttribute{
				MarkdownDescription: "A regular expression. It matches any part of the value, unless anchored with `^` and `$`." +
					" Numbers and booleans are matched as text, a collection by any element, and a map's entries as `key=value`.",
				Required: true, Validators: []validator.String{validate.String("must be a regular expression", func(value string) error {
					_, err := regexp.Compile(value)
					return err
				})},
			},
		}},
	}
}

// keep returns the objects that match all the filters.
func (s filterSet[T]) keep(found []*T, filters []filterBlock) ([]*T, error) {
	kept := slices.Clone(found)
	for _, f := range filters {
		if err := s.check(f.Name.ValueString()); err != nil {
			return nil, errs.OnAttribute("filter", err)
		}
		pattern, err := regexp.Compile(f.Value.ValueString())
		if err != nil {
			return nil, errs.OnAttribute("filter", err)
		}
		texts := s[filterKey(f.Name.ValueString())].Texts
		kept = slices.DeleteFunc(kept, func(object *T) bool { return !slices.ContainsFunc(texts(object), pattern.MatchString) })
	}
	return kept, nil
}
