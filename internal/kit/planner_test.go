package kit

import (
	"errors"
	"fmt"
	"maps"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service"
	"terraform-provider-cloudstack/internal/service/api"
)

func TestReferenceChanged(t *testing.T) {
	const id = "11111111-1111-1111-1111-111111111111"
	for _, each := range []struct {
		prior, configured, planned string
		changed                    bool
	}{
		{prior: "web", configured: "WEB", planned: "web"},
		{prior: "web", configured: id, planned: "web"},
		{prior: "its former name", configured: "web", planned: "web"},
		{prior: "web", configured: "db", planned: "db", changed: true},
	} {
		p, planned := newPlanner[struct{}](&Provider{}, &resource.ModifyPlanResponse{}), types.StringValue(each.configured)
		changed := p.ReferenceChanged(types.StringValue(each.prior), &planned, func() (api.Named, error) { return api.Named{ID: id, Name: "web"}, nil })
		if changed != each.changed || planned.ValueString() != each.planned {
			t.Errorf("%+v: planned %s, changed %t", each, planned, changed)
		}
	}
}

func TestDefaultTags(t *testing.T) {
	type tags = map[string]string
	provider := &Provider{Client: service.New(nil), DefaultTags: values.StringMap(tags{"team": "a", "env": "dev"})}
	p := newPlanner[struct{}](provider, &resource.ModifyPlanResponse{})
	prior := TagsModel{Tags: values.StringMap(tags{"elsewhere": "1", "team": "b"})}
	for name, each := range map[string]struct {
		configured types.Map
		all        tags
	}{
		"an own tag wins":                          {values.StringMap(tags{"env": "prod"}), tags{"team": "a", "env": "prod"}},
		"omitted, only contradictions are removed": {types.MapNull(types.StringType), tags{"team": "a", "env": "dev", "elsewhere": "1"}},
	} {
		planned := p.PlanTags(TagsModel{Tags: each.configured}, prior)
		read := planned
		if provider.ReadTags(&read, each.all); !maps.Equal(planned.All(), each.all) || !read.Tags.Equal(planned.Tags) {
			t.Errorf("%s: planned %v, read back %v", name, planned, read)
		}
	}
}

func TestOnlyAnObjectsOwnAbsenceIsGone(t *testing.T) {
	state := tfsdk.State{Raw: tftypes.NewValue(tftypes.Object{AttributeTypes: map[string]tftypes.Type{"id": tftypes.String}}, entries{"id": text("own")})}
	for err, want := range map[error]bool{
		&api.NotFoundError{ID: "own"}:                               true,
		fmt.Errorf("reading: %w", &api.NotFoundError{ID: "own"}):    true,
		fmt.Errorf("reading: %w", &api.NotFoundError{ID: "parent"}): false,
		errors.New("own does not exist"):                            false,
	} {
		if isGone(err, state) != want {
			t.Errorf("%v: gone = %t", err, !want)
		}
	}
}
