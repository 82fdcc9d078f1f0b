package traits

import (
	"maps"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service"
)

func TestDefaultTags(t *testing.T) {
	type tags = map[string]string
	provider := &kit.Provider{Client: service.New(nil), DefaultTags: values.StringMap(tags{"team": "a", "env": "dev"})}
	p := &planning.Planner[struct{}]{Operation: &kit.Operation{Provider: provider}}
	prior := TagsModel{Tags: values.StringMap(tags{"elsewhere": "1", "team": "b"})}
	for name, each := range map[string]struct {
		configured types.Map
		all        tags
	}{
		"an own tag wins":                          {values.StringMap(tags{"env": "prod"}), tags{"team": "a", "env": "prod"}},
		"omitted, only contradictions are removed": {types.MapNull(types.StringType), tags{"team": "a", "env": "dev", "elsewhere": "1"}},
	} {
		planned := PlanTags(p, TagsModel{Tags: each.configured}, prior)
		read := planned
		if ReadTags(provider, &read, each.all); !maps.Equal(planned.All(), each.all) || !read.Tags.Equal(planned.Tags) {
			t.Errorf("%s: planned %v, read back %v", name, planned, read)
		}
	}
}
