package rules

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/values"
)

const defaultParallelism = 2

// layout is what differs between the schemas of the rule lists.
type layout struct {
	description string
	// parent is the argument that names what the rules belong to, and owner is that thing in words.
	parent, owner string

	blockName, blockDescription string
	// blockAttributes take no defaults and no plan modifiers: the Framework pairs
	// blocks with their prior values by position, so ModifyPlan does all of it.
	blockAttributes map[string]schema.Attribute
	// ordered is set if the blocks form a list, and not a set.
	ordered bool
	// orderedAttribute is the one list of a block, if any, that users see as a list too.
	orderedAttribute string

	hasManaged bool
	// pace describes the argument parallelism. It is empty for a type without it.
	pace string
}

func (l layout) attributes() map[string]schema.Attribute {
	attributes := map[string]schema.Attribute{
		"id":      attrs.Computed(fmt.Sprintf("The ID of the %s.", l.owner)),
		l.parent:  attrs.RequiredID(fmt.Sprintf("The ID of the %s.", l.owner)),
		"project": attrs.OptionalComputed(fmt.Sprintf("The name or ID of the project. It is always that of the %s, and can be omitted.", l.owner)),
	}
	tags, all := attrs.Tags(), attrs.TagsAll()
	tags.MarkdownDescription = "Tags for each rule of the list. A rule's other tags are left alone; `{}` removes those that were set here."
	all.MarkdownDescription = "The tags that every rule of the list gets, including the provider's `default_tags`."
	attributes["tags"], attributes["tags_all"] = tags, all
	if l.hasManaged {
		attributes["managed"] = attrs.BoolWithDefault(fmt.Sprintf("Whether to delete the %s's other rules of this kind, whoever made them."+
			" Defaults to `false`, which leaves them alone.", l.owner), false)
	}
	if l.pace != "" {
		attributes["parallelism"] = schema.Int64Attribute{
			MarkdownDescription: l.pace + " Defaults to `2`.",
			Optional:            true, Computed: true,
			Validators:    []validator.Int64{int64validator.AtLeast(1)},
			PlanModifiers: []planmodifier.Int64{modify.DefaultInt64(defaultParallelism)},
		}
	}
	l.arguments().Complete(attributes)
	return attributes
}

func (l layout) blocks(ctx context.Context) map[string]schema.Block {
	return map[string]schema.Block{
		l.blockName: schema.ListNestedBlock{MarkdownDescription: l.blockDescription, NestedObject: schema.NestedBlockObject{Attributes: l.blockAttributes}},
		"timeouts":  defaultTimeouts.Block(ctx),
	}
}

// ListsServedAsSets names the block, unless it is ordered, and its lists.
func (l layout) ListsServedAsSets() (sets []kit.SetPath) {
	if !l.ordered {
		sets = append(sets, kit.SetPath{Block: l.blockName})
	}
	for name, attribute := range l.blockAttributes {
		if _, isList := attribute.(schema.ListAttribute); isList && name != l.orderedAttribute {
			sets = append(sets, kit.SetPath{Block: l.blockName, Attribute: name})
		}
	}
	return sets
}

// model is any rule list. The arguments' names vary with the type, so it has no struct tags.
type model struct {
	traits.TagsModel
	ID, Parent, Project types.String
	Managed             types.Bool
	Parallelism         types.Int64
	Timeouts            timeouts.Value
	Blocks              []types.Object
	// blocksUnknown is set if a dynamic block depends on something unknown.
	blocksUnknown bool
	// leaving holds the IDs of the blocks' rules that the server lists as being deleted.
	leaving []string
	// importing is set while a model is filled that has held nothing but its ID.
	importing bool

	blockType, objectType types.ObjectType
	// source is the block attribute as it came, for while it is unknown.
	source types.List
}

func (m model) parallelism() int {
	if values.IsKnown(m.Parallelism) {
		return int(m.Parallelism.ValueInt64())
	}
	return defaultParallelism
}

// field returns an attribute, which is null if the type lacks it.
func field[V attr.Value](attributes map[string]attr.Value, name string) V {
	value, _ := attributes[name].(V)
	return value
}

func (l layout) blockType() types.ObjectType {
	kind, _ := schema.NestedBlockObject{Attributes: l.blockAttributes}.Type().(types.ObjectType)
	return kind
}

func (l layout) decode(object types.Object) model {
	attributes := object.Attributes()
	m := model{
		ID: field[types.String](attributes, "id"), Parent: field[types.String](attributes, l.parent), Project: field[types.String](attributes, "project"),
		Managed: field[types.Bool](attributes, "managed"), Parallelism: field[types.Int64](attributes, "parallelism"),
		Timeouts: field[timeouts.Value](attributes, "timeouts"), source: field[types.List](attributes, l.blockName),
	}
	m.Tags, m.TagsAll = field[types.Map](attributes, "tags"), field[types.Map](attributes, "tags_all")
	m.blockType, m.objectType = l.blockType(), types.ObjectType{AttrTypes: object.AttributeTypes(context.Background())}
	m.blocksUnknown = m.source.IsUnknown()
	for _, element := range m.source.Elements() {
		block, _ := element.(types.Object)
		m.Blocks, m.blocksUnknown = append(m.Blocks, block), m.blocksUnknown || block.IsUnknown()
	}
	return m
}

func (l layout) encode(m model) types.Object {
	attributes := map[string]attr.Value{"id": m.ID, l.parent: m.Parent, "project": m.Project, "timeouts": m.Timeouts, l.blockName: m.source}
	attributes["tags"], attributes["tags_all"] = m.Tags, m.TagsAll
	if l.hasManaged {
		attributes["managed"] = m.Managed
	}
	if l.pace != "" {
		attributes["parallelism"] = m.Parallelism
	}
	elements := make([]attr.Value, len(m.Blocks))
	for i, block := range m.Blocks {
		elements[i] = block
	}
	if !m.blocksUnknown {
		attributes[l.blockName] = types.ListValueMust(m.blockType, elements)
	}
	return types.ObjectValueMust(m.objectType.AttrTypes, attributes)
}
