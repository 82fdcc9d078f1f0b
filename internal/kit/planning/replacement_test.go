package planning

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-cloudstack/internal/kit"
)

func TestReplacingSeesTheFrameworksOwnModifier(t *testing.T) {
	type model struct {
		Name types.String `tfsdk:"name"`
		Note types.String `tfsdk:"note"`
	}
	s := schema.Schema{Attributes: map[string]schema.Attribute{
		"name": schema.StringAttribute{Required: true, PlanModifiers: []planmodifier.String{stringplanmodifier.RequiresReplace()}},
		"note": schema.StringAttribute{Required: true},
	}}
	object := func(name, note string) tftypes.Value {
		return tftypes.NewValue(s.Type().TerraformType(t.Context()), map[string]tftypes.Value{
			"name": tftypes.NewValue(tftypes.String, name), "note": tftypes.NewValue(tftypes.String, note),
		})
	}
	for want, edited := range map[bool]tftypes.Value{true: object("b", "a"), false: object("a", "b")} {
		req := resource.ModifyPlanRequest{
			State: tfsdk.State{Schema: s, Raw: object("a", "a")}, Config: tfsdk.Config{Schema: s, Raw: edited}, Plan: tfsdk.Plan{Schema: s, Raw: edited},
		}
		if p := NewPlanner[model](t.Context(), &kit.Provider{}, req, &resource.ModifyPlanResponse{Plan: req.Plan}, nil); p.Replacing() != want {
			t.Errorf("for %s, Replacing is %t", edited, !want)
		}
	}
}
