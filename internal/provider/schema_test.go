package provider_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/datasources/lookup"
	"terraform-provider-cloudstack/internal/legacy"
	"terraform-provider-cloudstack/internal/provider"
)

func schemas(t *testing.T) (released, ours *tfprotov6.GetProviderSchemaResponse) {
	t.Helper()
	describe := func(server tfprotov6.ProviderServer, err error) *tfprotov6.GetProviderSchemaResponse {
		if err != nil {
			t.Fatal(err)
		}
		described, err := server.GetProviderSchema(t.Context(), &tfprotov6.GetProviderSchemaRequest{})
		if err != nil || len(described.Diagnostics) > 0 {
			t.Fatal(err, described.Diagnostics)
		}
		return described
	}
	return describe(legacy.Unmodified(t.Context())), describe(provider.NewServer(t.Context(), "test", os.Getenv))
}

func TestSchemaIsASupersetOfTheRelease(t *testing.T) {
	released, ours := schemas(t)
	if len(released.ResourceSchemas) != 61 || len(released.DataSourceSchemas) != 27 {
		t.Fatalf("0.6.0 has %d resources and %d data sources", len(released.ResourceSchemas), len(released.DataSourceSchemas))
	}
	covers(t, "provider", released.Provider.Block, ours.Provider.Block)
	for prefix, kind := range map[string][2]map[string]*tfprotov6.Schema{
		"": {released.ResourceSchemas, ours.ResourceSchemas}, "data.": {released.DataSourceSchemas, ours.DataSourceSchemas},
	} {
		for name, old := range kind[0] {
			if now := kind[1][name]; now == nil || now.Version != old.Version {
				t.Errorf("%s%s is missing, or has another version", prefix, name)
			} else {
				covers(t, prefix+name, old.Block, now.Block)
			}
		}
	}
}

func isSecret(name string) bool {
	return name == "private_key" || name == "ipsec_psk" || strings.HasSuffix(name, "password")
}

// covers holds that whatever could be written or read before still can.
func covers(t *testing.T, at string, old, now *tfprotov6.SchemaBlock) {
	t.Helper()
	for _, a := range old.Attributes {
		i := slices.IndexFunc(now.Attributes, func(b *tfprotov6.SchemaAttribute) bool { return b.Name == a.Name })
		if i < 0 {
			t.Errorf("%s.%s is missing", at, a.Name)
			continue
		}
		b := now.Attributes[i]
		// SDKv2 made every id optional, and then ignored or refused a value.
		settable := (a.Required || a.Optional) && a.Name != "id"
		if !a.ValueType().Equal(b.ValueType()) || settable && !b.Required && !b.Optional || b.Sensitive != (a.Sensitive || isSecret(a.Name)) {
			t.Errorf("%s.%s was %+v and is %+v", at, a.Name, a, b)
		}
	}
	for _, b := range now.Attributes {
		wasRequired := slices.ContainsFunc(old.Attributes, func(a *tfprotov6.SchemaAttribute) bool { return a.Name == b.Name && a.Required })
		if b.Required && !wasRequired || b.Sensitive && at == "cloudstack_instance" {
			t.Errorf("%s.%s is newly required or sensitive", at, b.Name)
		}
	}
	for _, a := range old.BlockTypes {
		i := slices.IndexFunc(now.BlockTypes, func(b *tfprotov6.SchemaNestedBlock) bool { return b.TypeName == a.TypeName && b.Nesting == a.Nesting })
		if i < 0 {
			t.Errorf("the block %s.%s is missing, or nests in another way", at, a.TypeName)
		} else {
			covers(t, at+"."+a.TypeName, a.Block, now.BlockTypes[i].Block)
		}
	}
}

func TestEveryNativeResourceHasAnIdentity(t *testing.T) {
	server, err := provider.NewServer(t.Context(), "test", os.Getenv)
	if err != nil {
		t.Fatal(err)
	}
	described, err := server.GetResourceIdentitySchemas(t.Context(), &tfprotov6.GetResourceIdentitySchemasRequest{})
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range provider.NativeResources() {
		if described.IdentitySchemas[name] == nil {
			t.Errorf("%s has none", name)
		}
	}
}

func TestEveryListResourceHasDataSourcesForOneAndForMany(t *testing.T) {
	served, err := acctest.Schemas()
	must(t, err)
	for name := range served.ListResourceSchemas {
		for _, source := range []string{name, lookup.Plural(name)} {
			if served.DataSourceSchemas[source] == nil {
				t.Errorf("%s can be listed, and there is no data source %s", name, source)
			}
		}
	}
}
