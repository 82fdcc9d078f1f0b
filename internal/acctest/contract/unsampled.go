package contract

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-cloudstack/internal/acctest"
)

func schemaOf(t *testing.T, resourceType string) *tfprotov6.SchemaBlock {
	t.Helper()
	all, err := acctest.Schemas()
	if err != nil || all.ResourceSchemas[resourceType] == nil {
		t.Fatalf("the provider gave no schema for %s: %v", resourceType, err)
	}
	return all.ResourceSchemas[resourceType].Block
}

// arguments returns what a configuration can set in a block. Terraform's SDK made `id` optional, but it is no argument.
func arguments(block *tfprotov6.SchemaBlock) map[string]*tfprotov6.SchemaAttribute {
	found := map[string]*tfprotov6.SchemaAttribute{}
	for _, attribute := range block.Attributes {
		if attribute.Required || attribute.Optional && (attribute.Name != "id" || !attribute.Computed) {
			found[attribute.Name] = attribute
		}
	}
	return found
}

// shared reports an argument for which the explorer has a sample of its own.
func shared(name string, all map[string]*tfprotov6.SchemaAttribute) bool {
	optional := func(name string) bool { return all[name] != nil && all[name].Optional }
	switch name {
	case "zone", "force_destroy":
		return true
	case "tags":
		return all[name].ValueType().Is(tftypes.Map{})
	case "project", "project_id":
		return optional(name)
	case "account", "account_name", "domain_id":
		return optional(name) && optional("domain_id") && (optional("account") || optional("account_name"))
	}
	return strings.HasSuffix(name, "_wo_version")
}

// gaps names the arguments that the explorer would skip in silence, and the samples that it cannot use.
func (s Samples) gaps(schema *tfprotov6.SchemaBlock) (gaps []string) {
	strays := maps.Clone(s)
	expect := func(name string, excused bool) {
		delete(strays, name)
		if sample, given := s[name]; !given && !excused {
			gaps = append(gaps, name+" has no sample")
		} else if given && !sample.usable() {
			gaps = append(gaps, name+" needs either two different values or a reason")
		}
	}
	top := arguments(schema)
	for name := range top {
		expect(name, shared(name, top))
	}
	for _, block := range schema.BlockTypes {
		expect(block.TypeName, true)
		whole := s[block.TypeName]
		for name := range arguments(block.Block) {
			expect(block.TypeName+"."+name, block.TypeName == "timeouts" || whole.standsFor(name))
		}
	}
	for name := range strays {
		gaps = append(gaps, fmt.Sprintf("%s has a sample, and is no argument", name))
	}
	slices.Sort(gaps)
	return gaps
}

func (s Sample) usable() bool {
	return s.lazy != nil || (strings.TrimSpace(s.Untried) != "") != (s.A != s.B)
}

// standsFor reports whether a block's sample tries one of its arguments. A lazy one is asked again once it is built.
func (s Sample) standsFor(name string) bool {
	return s.lazy != nil || s.Untried != "" || written(s.A, name) != written(s.B, name)
}

// written returns an argument's source in a body, or nothing.
func written(body, name string) string {
	file, _ := hclsyntax.ParseConfig([]byte(body+"\n"), "sample", hcl.InitialPos)
	if parsed, ok := file.Body.(*hclsyntax.Body); ok && parsed.Attributes[name] != nil {
		return string(parsed.Attributes[name].Expr.Range().SliceBytes(file.Bytes))
	}
	return ""
}
