package provider

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-cloudstack/internal/kit"
)

// serveAsSets rewrites a schema for a kit.ResourceWithListsServedAsSets.
func serveAsSets(served *tfprotov6.Schema, sets []kit.SetPath) {
	for _, block := range served.Block.BlockTypes {
		if slices.Contains(sets, kit.SetPath{Block: block.TypeName}) {
			block.Nesting = tfprotov6.SchemaNestedBlockNestingModeSet
		}
		for _, attribute := range block.Block.Attributes {
			if list, isList := attribute.Type.(tftypes.List); isList && slices.Contains(sets, kit.SetPath{Block: block.TypeName, Attribute: attribute.Name}) {
				attribute.Type = tftypes.Set{ElementType: list.ElementType}
			}
		}
	}
}

// dropSetIndexes takes the positions in sets out of diagnostics. They are not those
// of the source, so the CLI would quote the wrong block.
func dropSetIndexes(diagnostics []*tfprotov6.Diagnostic, sets []kit.SetPath) {
	for _, d := range diagnostics {
		var at kit.SetPath
		steps := d.Attribute.Steps()
		for i, step := range steps {
			name, named := step.(tftypes.AttributeName)
			switch {
			case named && i == 0:
				at.Block = string(name)
			case named:
				at.Attribute = string(name)
			case slices.Contains(sets, at):
				d.Attribute = tftypes.NewAttributePathWithSteps(steps[:min(i, len(d.Attribute.Steps()))])
				index := fmt.Sprintf("%s[%d]", cmp.Or(at.Attribute, at.Block), step)
				d.Detail = strings.Replace(d.Detail, index, cmp.Or(at.Attribute, at.Block), 1)
			}
		}
	}
}
