package provider_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/legacy"
	"terraform-provider-cloudstack/internal/provider"
)

func TestAnUnknownLegacyTypeIsAnError(t *testing.T) {
	w := acctest.New(t, simulator.Options{}).Workspace().Configure(acctest.Network("lan", "10.1.1.0/24"))
	w.SentBack("cloudstack_vpn_gatway").Fails("plan", `CLOUDSTACK_LEGACY_TYPES names "cloudstack_vpn_gatway" ... nearest are cloudstack_vpn_gateway`)
	w.SentBack("cloudstack_network").Fails("plan", `names "cloudstack_network", which is no type that 0.6.0's code can serve`)
}

func TestEveryLegacyTypeOfTheFirstReleaseCanBeSentBack(t *testing.T) {
	old, err := legacy.Unmodified(t.Context())
	must(t, err)
	names, err := old.GetProviderSchema(t.Context(), &tfprotov6.GetProviderSchemaRequest{})
	must(t, err)
	all := strings.Join(slices.AppendSeq(slices.Collect(maps.Keys(names.ResourceSchemas)), maps.Keys(names.DataSourceSchemas)), ", ")
	chosen, _ := legacy.Choose(all)
	server, err := provider.NewServer(t.Context(), "test", func(name string) string { return map[string]string{legacy.Variable: all}[name] })
	must(t, err)
	served, err := server.GetProviderSchema(t.Context(), &tfprotov6.GetProviderSchemaRequest{})
	must(t, err)
	if len(served.Diagnostics) > 0 {
		t.Fatal(served.Diagnostics[0])
	}
	count := func(schemas map[string]*tfprotov6.Schema, names []string) int {
		return len(slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(names))), func(name string) bool {
			return !strings.Contains(schemas[name].Block.Description, "Legacy type")
		}))
	}
	if resources, data := count(served.ResourceSchemas, chosen.Resources), count(served.DataSourceSchemas, chosen.DataSources); resources != 38 || data != 16 {
		t.Errorf("0.6.0's code serves %d resources and %d data sources, want 38 and 16", resources, data)
	}
}
