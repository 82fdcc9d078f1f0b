package datasources

import (
	"strconv"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/service"
)

// field is one attribute that a data source reports of an object.
type field[T any] struct {
	name   string
	schema schema.Attribute
	value  func(*T) attr.Value
	// texts is what a filter of this name matches, if there is such a filter.
	texts func(*T) []string
}

// text reports nothing as "", as 0.6.0 did.
func text[T any](name, description string, get func(*T) string) field[T] {
	return field[T]{
		name: name, schema: schema.StringAttribute{MarkdownDescription: description, Computed: true},
		value: func(object *T) attr.Value { return types.StringValue(get(object)) },
		texts: func(object *T) []string { return []string{get(object)} },
	}
}

func number[T any, N int | int64](name, description string, get func(*T) N) field[T] {
	return field[T]{
		name: name, schema: schema.Int64Attribute{MarkdownDescription: description, Computed: true},
		value: func(object *T) attr.Value { return types.Int64Value(int64(get(object))) },
		texts: func(object *T) []string { return []string{strconv.FormatInt(int64(get(object)), 10)} },
	}
}

func flag[T any](name, description string, get func(*T) bool) field[T] {
	return field[T]{
		name: name, schema: schema.BoolAttribute{MarkdownDescription: description, Computed: true},
		value: func(object *T) attr.Value { return types.BoolValue(get(object)) },
		texts: func(object *T) []string { return []string{strconv.FormatBool(get(object))} },
	}
}

func textSet[T any](name, description string, get func(*T) []string) field[T] {
	empty := types.SetValueMust(types.StringType, nil)
	return field[T]{
		name: name, schema: schema.SetAttribute{MarkdownDescription: description, Computed: true, ElementType: types.StringType},
		value: func(object *T) attr.Value { return kit.SetOf(empty, get(object)) },
		texts: get,
	}
}

func textList[T any](name, description string, get func(*T) []string) field[T] {
	return field[T]{
		name: name, schema: schema.ListAttribute{MarkdownDescription: description, Computed: true, ElementType: types.StringType},
		value: func(object *T) attr.Value { return stringList(get(object)) },
		texts: get,
	}
}

func stringList(values []string) types.List {
	return kit.ListOf(types.ListValueMust(types.StringType, nil), values)
}

// textMap shows filters each entry as key=value.
func textMap[T any](name, description string, get func(*T) map[string]string) field[T] {
	return field[T]{
		name: name, schema: schema.MapAttribute{MarkdownDescription: description, Computed: true, ElementType: types.StringType},
		value: func(object *T) attr.Value { return kit.MapOf(get(object)) },
		texts: func(object *T) (entries []string) {
			for key, value := range get(object) {
				entries = append(entries, key+"="+value)
			}
			return entries
		},
	}
}

// tags is the attribute tags, or tags_all, which resources have and which says the same here.
func tags[T any](name string, get func(*T) []cloudstack.Tags) field[T] {
	return textMap(name, "All its tags.", func(object *T) map[string]string { return service.TagMap(get(object)) })
}

// objects is a list of nested objects that have fields of their own.
func objects[T, E any](name, description string, get func(*T) []E, fields ...field[E]) field[T] {
	nested := schema.NestedAttributeObject{Attributes: attributesOf(fields)}
	attributeTypes := map[string]attr.Type{}
	for _, f := range fields {
		attributeTypes[f.name] = f.schema.GetType()
	}
	return field[T]{
		name: name, schema: schema.ListNestedAttribute{MarkdownDescription: description, Computed: true, NestedObject: nested},
		value: func(object *T) attr.Value {
			return types.ListValueMust(nested.Type(), each(get(object), func(element E) attr.Value {
				values := make(map[string]attr.Value, len(fields))
				for _, f := range fields {
					values[f.name] = f.value(&element)
				}
				return types.ObjectValueMust(attributeTypes, values)
			}))
		},
	}
}

// completed marks a field that is read only for the objects chosen, too late for a filter.
func (f field[T]) completed() field[T] {
	f.texts = nil
	return f
}

// nullIf reports null in place of one value, for the attributes where 0.6.0 did.
func (f field[T]) nullIf(absent, null attr.Value) field[T] {
	value := f.value
	f.value = func(object *T) attr.Value {
		if v := value(object); !v.Equal(absent) {
			return v
		}
		return null
	}
	return f
}

func attributesOf[T any](fields []field[T]) map[string]schema.Attribute {
	attributes := make(map[string]schema.Attribute, len(fields))
	for _, f := range fields {
		attributes[f.name] = f.schema
	}
	return attributes
}

func each[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
