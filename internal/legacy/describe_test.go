package legacy

import (
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

func releasedSchemas(t *testing.T) map[string]map[string]*tfprotov6.Schema {
	t.Helper()
	server, err := Unmodified(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	served, err := server.GetProviderSchema(t.Context(), &tfprotov6.GetProviderSchemaRequest{})
	if err != nil {
		t.Fatal(err)
	}
	return map[string]map[string]*tfprotov6.Schema{resourceKind: served.ResourceSchemas, dataKind: served.DataSourceSchemas}
}

func TestDescribingKeepsEveryValueType(t *testing.T) {
	untouched := releasedSchemas(t)
	for kind, schemas := range releasedSchemas(t) {
		describe(kind, schemas, nil)
		for name, described := range schemas {
			if !described.ValueType().Equal(untouched[kind][name].ValueType()) {
				t.Errorf("%s %s changed its type", kind, name)
			}
		}
	}
}

func TestDescriptionsNameOnlyWhatExists(t *testing.T) {
	released := releasedSchemas(t)
	for heading, lines := range sections() {
		for _, line := range lines {
			if shared, found := strings.CutPrefix(line, "+ "); found && sections()[sharedKind+" "+shared] == nil {
				t.Errorf("[%s] takes in %q, which is no shared section", heading, shared)
			}
		}
		kind, name, _ := strings.Cut(heading, " ")
		if kind == sharedKind {
			continue
		}
		schema := released[kind]["cloudstack_"+name]
		if schema == nil {
			t.Errorf("[%s] is no type of 0.6.0", heading)
			continue
		}
		p := pageOf(kind, name)
		p.describeBlock(schema.Block, "", "")
		forgetBlock(p.attributes, schema.Block, "")
		for path := range p.attributes {
			t.Errorf("[%s] describes %q, which it does not have", heading, path)
		}
	}
}

func forgetBlock(paths map[string]string, block *tfprotov6.SchemaBlock, prefix string) {
	forgetAttributes(paths, block.Attributes, prefix)
	for _, nested := range block.BlockTypes {
		delete(paths, prefix+nested.TypeName)
		forgetBlock(paths, nested.Block, prefix+nested.TypeName+".")
	}
}

func forgetAttributes(paths map[string]string, attributes []*tfprotov6.SchemaAttribute, prefix string) {
	for _, attribute := range attributes {
		delete(paths, prefix+attribute.Name)
		if attribute.NestedType != nil {
			forgetAttributes(paths, attribute.NestedType.Attributes, prefix+attribute.Name+".")
		}
	}
}
