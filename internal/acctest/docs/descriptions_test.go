package docs_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-cloudstack/internal/provider"
)

func TestEverythingIsDescribed(t *testing.T) {
	served := servedSchema(t)
	for folder, schema := range schemasByFolder(served) {
		requireDescribedBlock(t, folder, schema.Block)
	}
	for name, function := range served.Functions {
		requireDescription(t, "functions/"+name, function.Description)
		for _, parameter := range function.Parameters {
			requireDescription(t, "functions/"+name+"."+parameter.Name, parameter.Description)
		}
	}
}

func requireDescription(t *testing.T, path, description string) {
	t.Helper()
	if firstLine, _, _ := strings.Cut(description, "\n"); firstLine == "" {
		t.Errorf("%s has no description", path)
	}
}

func requireDescribedBlock(t *testing.T, path string, block *tfprotov6.SchemaBlock) {
	t.Helper()
	requireDescription(t, path, block.Description)
	requireDescribedAttributes(t, path, block.Attributes)
	for _, nested := range block.BlockTypes {
		requireDescribedBlock(t, path+"."+nested.TypeName, nested.Block)
	}
}

func requireDescribedAttributes(t *testing.T, path string, attributes []*tfprotov6.SchemaAttribute) {
	t.Helper()
	for _, attribute := range attributes {
		requireDescription(t, path+"."+attribute.Name, attribute.Description)
		if attribute.NestedType != nil {
			requireDescribedAttributes(t, path+"."+attribute.Name, attribute.NestedType.Attributes)
		}
	}
}

func TestOnlyLegacyTypesAreMarked(t *testing.T) {
	served := servedSchema(t)
	compare := func(schemas map[string]*tfprotov6.Schema, native []string) {
		for name, schema := range schemas {
			marked, legacy := strings.Contains(schema.Block.Description, "**Legacy type.**"), !slices.Contains(native, name)
			if marked != legacy {
				t.Errorf("%s: marked as legacy is %t, want %t", name, marked, legacy)
			}
		}
	}
	compare(served.ResourceSchemas, provider.NativeResources())
	compare(served.DataSourceSchemas, provider.NativeDataSources())
}
