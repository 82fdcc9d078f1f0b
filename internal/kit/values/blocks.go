package values

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-framework/types/basetypes"
)

// Blocks returns the typed elements of a list of blocks. Models hold such a
// list as types.List, because a dynamic block can make it unknown as a whole.
func Blocks[B any](list types.List) []B {
	var blocks []B
	if IsSet(list) {
		blocks = make([]B, len(list.Elements()))
		for i, element := range list.Elements() {
			object, _ := element.(types.Object)
			blocks[i] = Block[B](object)
		}
	}
	return blocks
}

// Block returns the typed form of one block.
func Block[B any](object types.Object) (block B) {
	mustMatchSchema(object.As(context.Background(), &block, basetypes.ObjectAsOptions{UnhandledUnknownAsEmpty: true}))
	return block
}

// BlockObject is the reverse of Block.
func BlockObject[B any](kind types.ObjectType, block B) types.Object {
	object, diags := types.ObjectValueFrom(context.Background(), kind.AttrTypes, block)
	mustMatchSchema(diags)
	return object
}

// BlockList is the reverse of Blocks. It takes the element type from like.
func BlockList[B any](like types.List, blocks []B) types.List {
	ctx := context.Background()
	list, diags := types.ListValueFrom(ctx, like.ElementType(ctx), append([]B{}, blocks...))
	mustMatchSchema(diags)
	return list
}

// mustMatchSchema guards against a model that differs from its schema. No input can cause that.
func mustMatchSchema(diags diag.Diagnostics) {
	if diags.HasError() {
		panic(fmt.Sprintf("a block's model does not match its schema: %v", diags))
	}
}
