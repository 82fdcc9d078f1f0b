package planning

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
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
		p, planned := newPlanner[struct{}](&kit.Provider{}, &resource.ModifyPlanResponse{}), types.StringValue(each.configured)
		changed := p.ReferenceChanged(types.StringValue(each.prior), &planned, func() (api.Named, error) { return api.Named{ID: id, Name: "web"}, nil })
		if changed != each.changed || planned.ValueString() != each.planned {
			t.Errorf("%+v: planned %s, changed %t", each, planned, changed)
		}
	}
}
