// Package docs_test checks what the documentation is generated from: the
// descriptions in the schema, and the examples.
package docs_test

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/provider"
)

const repository = "../../.."

func TestMain(m *testing.M) { acctest.Main(m) }

func servedSchema(t *testing.T) *tfprotov6.GetProviderSchemaResponse {
	t.Helper()
	server, err := provider.NewServer(t.Context(), "test", func(string) string { return "" })
	check(t, err)
	served, err := server.GetProviderSchema(t.Context(), &tfprotov6.GetProviderSchemaRequest{})
	check(t, err)
	for _, problem := range served.Diagnostics {
		t.Fatalf("%s: %s", problem.Summary, problem.Detail)
	}
	return served
}

// schemasByFolder returns each type's schema under its folder in examples/.
func schemasByFolder(served *tfprotov6.GetProviderSchemaResponse) map[string]*tfprotov6.Schema {
	all := map[string]*tfprotov6.Schema{"provider": served.Provider}
	for folder, schemas := range map[string]map[string]*tfprotov6.Schema{
		"resources": served.ResourceSchemas, "data-sources": served.DataSourceSchemas,
		"ephemeral-resources": served.EphemeralResourceSchemas, "list-resources": served.ListResourceSchemas,
	} {
		for name, schema := range schemas {
			all[folder+"/"+name] = schema
		}
	}
	for name, action := range served.ActionSchemas {
		all["actions/"+name] = action.Schema
	}
	return all
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
