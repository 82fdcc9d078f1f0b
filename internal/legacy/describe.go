package legacy

import (
	"context"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	sdk "github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// describe puts our descriptions in the place of those that the SDKv2 types came with.
func describe(kind string, schemas map[string]*tfprotov6.Schema, definitions map[string]*sdk.Resource) {
	for name, served := range schemas {
		p := pageOf(kind, name)
		// SDKv2 adds an id to a type that declares none, and calls it optional.
		if definition := definitions[name]; definition != nil && definition.Schema["id"] == nil && p.attributes["id"] != "" {
			p.attributes["id"] += " It cannot be set."
		}
		p.describeBlock(served.Block, p.introduction(), "")
	}
}

func (p page) describeBlock(block *tfprotov6.SchemaBlock, description, prefix string) {
	block.Description, block.DescriptionKind = description, tfprotov6.StringKindMarkdown
	p.describeAttributes(block.Attributes, prefix)
	for _, nested := range block.BlockTypes {
		path := prefix + nested.TypeName
		p.describeBlock(nested.Block, p.attributes[path], path+".")
	}
}

func (p page) describeAttributes(attributes []*tfprotov6.SchemaAttribute, prefix string) {
	for _, attribute := range attributes {
		path := prefix + attribute.Name
		attribute.Description, attribute.DescriptionKind = p.attributes[path], tfprotov6.StringKindMarkdown
		if nestFields(attribute) {
			p.describeAttributes(attribute.NestedType.Attributes, path+".")
		}
	}
}

// nestFields restates a read-only list of objects as nested attributes. Its values
// keep their type, and its fields gain a place for a description.
func nestFields(attribute *tfprotov6.SchemaAttribute) bool {
	list, _ := attribute.Type.(tftypes.List)
	object, ok := list.ElementType.(tftypes.Object)
	if !ok || attribute.Optional || attribute.Required {
		return false
	}
	nested := &tfprotov6.SchemaObject{Nesting: tfprotov6.SchemaObjectNestingModeList}
	for _, name := range slices.Sorted(maps.Keys(object.AttributeTypes)) {
		nested.Attributes = append(nested.Attributes, &tfprotov6.SchemaAttribute{Name: name, Type: object.AttributeTypes[name], Computed: true})
	}
	attribute.Type, attribute.NestedType = nil, nested
	return true
}

func (o offering) Schema(ctx context.Context, req resource.SchemaRequest, resp *resource.SchemaResponse) {
	var metadata resource.MetadataResponse
	o.Metadata(ctx, resource.MetadataRequest{ProviderTypeName: "cloudstack"}, &metadata)
	p := pageOf(resourceKind, metadata.TypeName)

	o.Resource.Schema(ctx, req, resp)
	resp.Schema.MarkdownDescription = p.introduction()
	p.describeFrameworkAttributes(resp.Schema.Attributes, "")
}

func (p page) describeFrameworkAttributes(attributes map[string]schema.Attribute, prefix string) {
	for name, attribute := range attributes {
		text := p.attributes[prefix+name]
		switch typed := attribute.(type) {
		case schema.BoolAttribute:
			typed.Description, typed.MarkdownDescription = "", text
			attributes[name] = typed
		case schema.Int32Attribute:
			typed.Description, typed.MarkdownDescription = "", text
			attributes[name] = typed
		case schema.Int64Attribute:
			typed.Description, typed.MarkdownDescription = "", text
			attributes[name] = typed
		case schema.SetAttribute:
			typed.Description, typed.MarkdownDescription = "", text
			attributes[name] = typed
		case schema.StringAttribute:
			typed.Description, typed.MarkdownDescription = "", text
			attributes[name] = typed
		case schema.SingleNestedAttribute:
			typed.Description, typed.MarkdownDescription = "", text
			p.describeFrameworkAttributes(typed.Attributes, prefix+name+".")
			attributes[name] = typed
		}
	}
}
