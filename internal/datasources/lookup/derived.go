package lookup

import (
	"context"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	resourceschema "github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-framework/types/basetypes"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/listing"
	"terraform-provider-cloudstack/internal/kit/raw"
	"terraform-provider-cloudstack/internal/service"
	"terraform-provider-cloudstack/internal/service/api"
)

// imported is an object as an import of its resource would store it.
type imported struct{ attributes map[string]tftypes.Value }

// Derive returns the data sources of a type that can be searched. They report what its resource reads from the server, without secrets.
func Derive(of lifecycle.Type) Sources {
	if _, searchable := of.NewList().(listing.Searchable); !searchable {
		return nil
	}
	return sourcesOf(of.Facts().Name, sync.OnceValue(func() *Kind[imported] { return derive(context.Background(), of) }))
}

func derive(ctx context.Context, of lifecycle.Type) *Kind[imported] {
	var described resource.SchemaResponse
	var listed list.ListResourceSchemaResponse
	of.NewResource().Schema(ctx, resource.SchemaRequest{}, &described)
	of.NewList().ListResourceConfigSchema(ctx, list.ListResourceSchemaRequest{}, &listed)
	facts := of.Facts()
	k := &Kind[imported]{
		Name: facts.Name, Noun: kit.Noun(facts.Name), ofResource: true,
		Finds:  fmt.Sprintf("Finds one object of the kind that the resource `%s_%s` manages.", kit.ProviderName, facts.Name),
		Lists:  fmt.Sprintf("Lists the objects of the kind that the resource `%s_%s` manages.", kit.ProviderName, facts.Name),
		Fields: reportedFields(described.Schema, facts.Arguments),
		Scope:  slices.AppendSeq([]string{}, maps.Keys(listed.Schema.Attributes)),
	}
	k.Search = func(ctx context.Context, _ *service.Client, q Query) ([]*imported, error) {
		searchable, _ := of.NewList().(listing.Searchable)
		search := q.Search
		// The server knows nothing of an ID that the provider has put together.
		if !api.IsID(search.ID) {
			search.ID = ""
		}
		states, err := searchable.States(ctx, q.provider, search, described.Schema)
		found := Map(states, func(state tftypes.Value) *imported { return &imported{raw.Entries(state)} })
		return slices.DeleteFunc(found, func(object *imported) bool {
			return q.ID != "" && k.text(object, "id") != q.ID || q.Name != "" && !strings.EqualFold(k.text(object, "name"), q.Name)
		}), err
	}
	return k
}

func reportedFields(s resourceschema.Schema, arguments args.Table) (fields []Field[imported]) {
	add := func(name string, kind attr.Type, description string) {
		facts := arguments[name]
		if name != "timeouts" && !strings.HasSuffix(name, args.VersionSuffix) && facts.Edit != args.Local && !facts.Unreported {
			fields = append(fields, fieldOf(name, kind, firstSentence(description)))
		}
	}
	for name, attribute := range s.Attributes {
		if !holdsSecret(attribute) {
			add(name, attribute.GetType(), attribute.GetMarkdownDescription())
		}
	}
	for name, block := range s.Blocks {
		secret := false
		for _, attribute := range block.GetNestedObject().GetAttributes() {
			secret = secret || holdsSecret(attribute)
		}
		if !secret {
			add(name, block.Type(), block.GetMarkdownDescription())
		}
	}
	return fields
}

func holdsSecret(attribute resourceschema.Attribute) bool {
	if nested, isNested := attribute.(resourceschema.NestedAttribute); isNested {
		for _, inner := range nested.GetNestedObject().GetAttributes() {
			if holdsSecret(inner) {
				return true
			}
		}
	}
	return attribute.IsSensitive() || attribute.IsWriteOnly()
}

// firstSentence drops what a description says of defaults and edits.
func firstSentence(description string) string {
	first, _, _ := strings.Cut(description, ". ")
	return strings.TrimSuffix(first, ".") + "."
}

func fieldOf(name string, kind attr.Type, description string) Field[imported] {
	source := name
	// A data source has no defaults to tell an object's own tags from.
	if _, isMap := kind.(types.MapType); isMap && name == "tags" {
		source = "tags_all"
	}
	held := func(object *imported) tftypes.Value {
		if value, found := object.attributes[source]; found {
			return value
		}
		return object.attributes[name]
	}
	return Field[imported]{
		name: name, schema: computed(kind, description),
		value: func(object *imported) attr.Value {
			// The value came from state of this very type.
			value, _ := kind.ValueFromTerraform(context.Background(), held(object))
			return value
		},
		Texts: func(object *imported) []string { return texts(held(object)) },
	}
}

// texts returns what a filter matches: a plain value, a collection's elements, and a map's or an object's entries as key=value.
func texts(value tftypes.Value) (all []string) {
	var flag bool
	var number big.Float
	switch kind := value.Type(); {
	case value.IsNull() || kind.Is(tftypes.String):
		return []string{raw.Text(value)}
	case value.As(&flag) == nil:
		return []string{strconv.FormatBool(flag)}
	case value.As(&number) == nil:
		return []string{number.Text('f', -1)}
	}
	for _, element := range raw.Elements(value) {
		all = append(all, texts(element)...)
	}
	for key, entry := range raw.Entries(value) {
		all = append(all, Map(texts(entry), func(text string) string { return key + "=" + text })...)
	}
	return all
}

// computed returns the attribute that reports a value of the type.
func computed(kind attr.Type, description string) schema.Attribute {
	switch k := kind.(type) {
	case basetypes.BoolTypable:
		return schema.BoolAttribute{MarkdownDescription: description, Computed: true, CustomType: k}
	case basetypes.Int64Typable:
		return schema.Int64Attribute{MarkdownDescription: description, Computed: true, CustomType: k}
	case basetypes.Int32Typable:
		return schema.Int32Attribute{MarkdownDescription: description, Computed: true, CustomType: k}
	case basetypes.Float64Typable:
		return schema.Float64Attribute{MarkdownDescription: description, Computed: true, CustomType: k}
	case types.ListType:
		return schema.ListAttribute{MarkdownDescription: description, Computed: true, ElementType: k.ElemType}
	case types.SetType:
		return schema.SetAttribute{MarkdownDescription: description, Computed: true, ElementType: k.ElemType}
	case types.MapType:
		return schema.MapAttribute{MarkdownDescription: description, Computed: true, ElementType: k.ElemType}
	case types.ObjectType:
		return schema.ObjectAttribute{MarkdownDescription: description, Computed: true, AttributeTypes: k.AttrTypes}
	}
	return schema.StringAttribute{MarkdownDescription: description, Computed: true}
}
