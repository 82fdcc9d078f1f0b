package legacy

import (
	"maps"
	"slices"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

func TestWhatIsFilledInIsOptional(t *testing.T) {
	for name, definition := range New(Choice{Resources: switchableResources}).sdk.ResourcesMap {
		for argument, attribute := range definition.Schema {
			if attribute.Required && attribute.Computed {
				t.Errorf("%s requires %s, so the CLI refuses its schema", name, argument)
			}
		}
	}
}

func TestHasResourceKnowsEachOfTheOldProvider(t *testing.T) {
	server, err := Unmodified(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	served, err := server.GetProviderSchema(t.Context(), &tfprotov6.GetProviderSchemaRequest{})
	if err != nil {
		t.Fatal(err)
	}
	got, want := slices.Sorted(slices.Values(slices.Concat(switchableResources, keptResources))), slices.Sorted(maps.Keys(served.ResourceSchemas))
	if !slices.Equal(got, want) {
		t.Errorf("the lists hold\n%v\nand 0.6.0 has\n%v", got, want)
	}
}
