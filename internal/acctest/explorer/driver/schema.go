package driver

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/zclconf/go-cty/cty"

	"terraform-provider-cloudstack/internal/acctest"
)

// Schema describes a resource, a block or a nested object as the CLI sees it.
type Schema map[string]Attribute

// Attribute is an attribute or a kind of block.
type Attribute struct {
	Type                                               cty.Type
	Required, Optional, Computed, Sensitive, WriteOnly bool
	Block                                              bool
	// Nested describes the objects in a block or a nested attribute, and is nil for others.
	Nested Schema

	// written is Type with the attributes of its objects optional, as a configuration may write it.
	written cty.Type
}

// SchemaOf asks the provider for the schema of a resource type.
func SchemaOf(resourceType string) (Schema, error) {
	all, err := acctest.Schemas()
	if err != nil {
		return nil, err
	}
	if all.ResourceSchemas[resourceType] == nil {
		return nil, fmt.Errorf("the provider has no type %s", resourceType)
	}
	return ofBlock(all.ResourceSchemas[resourceType].Block), nil
}

func ofBlock(block *tfprotov6.SchemaBlock) Schema {
	schema := ofAttributes(block.Attributes)
	for _, nested := range block.BlockTypes {
		schema[nested.TypeName] = Attribute{Optional: true, Block: true, Nested: ofBlock(nested.Block)}.typed(nested.ValueType())
	}
	return schema
}

func ofAttributes(attributes []*tfprotov6.SchemaAttribute) Schema {
	schema := Schema{}
	for _, a := range attributes {
		attribute := Attribute{Required: a.Required, Optional: a.Optional, Computed: a.Computed, Sensitive: a.Sensitive, WriteOnly: a.WriteOnly}
		if a.NestedType != nil {
			attribute.Nested = ofAttributes(a.NestedType.Attributes)
		}
		schema[a.Name] = attribute.typed(a.ValueType())
	}
	return schema
}

func (a Attribute) typed(kind tftypes.Type) Attribute {
	a.written = writtenType(kind)
	a.Type = a.written.WithoutOptionalAttributesDeep()
	return a
}

func writtenType(kind tftypes.Type) cty.Type {
	switch kind := kind.(type) {
	case tftypes.List:
		return cty.List(writtenType(kind.ElementType))
	case tftypes.Set:
		return cty.Set(writtenType(kind.ElementType))
	case tftypes.Map:
		return cty.Map(writtenType(kind.ElementType))
	case tftypes.Object:
		fields := map[string]cty.Type{}
		for name, field := range kind.AttributeTypes {
			fields[name] = writtenType(field)
		}
		return cty.ObjectWithOptionalAttrs(fields, slices.Collect(maps.Keys(fields)))
	}
	switch {
	case kind.Is(tftypes.String):
		return cty.String
	case kind.Is(tftypes.Number):
		return cty.Number
	case kind.Is(tftypes.Bool):
		return cty.Bool
	}
	return cty.DynamicPseudoType
}

// Type is that of the objects that the schema describes.
func (s Schema) Type() cty.Type {
	fields := map[string]cty.Type{}
	for name, attribute := range s {
		fields[name] = attribute.Type
	}
	return cty.Object(fields)
}

// Arguments returns the sorted names of what a configuration can set. SDKv2 made `id` optional, but it is no argument.
func (s Schema) Arguments() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s)), func(name string) bool {
		return !s[name].Required && (!s[name].Optional || name == "id" && s[name].Computed)
	})
}

func present(value cty.Value) bool { return value.IsKnown() && !value.IsNull() }
