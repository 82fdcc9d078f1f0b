package modify

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

func widened[M planmodifier.Describer](modifiers []M) (all []planmodifier.Describer) {
	for _, modifier := range modifiers {
		all = append(all, modifier)
	}
	return all
}

func modifiersOf(attribute schema.Attribute) []planmodifier.Describer {
	switch a := attribute.(type) {
	case schema.StringAttribute:
		return widened(a.PlanModifiers)
	case schema.BoolAttribute:
		return widened(a.PlanModifiers)
	case schema.Int64Attribute:
		return widened(a.PlanModifiers)
	case schema.Float64Attribute:
		return widened(a.PlanModifiers)
	case schema.SetAttribute:
		return widened(a.PlanModifiers)
	case schema.ListAttribute:
		return widened(a.PlanModifiers)
	case schema.MapAttribute:
		return widened(a.PlanModifiers)
	case schema.SingleNestedAttribute:
		return widened(a.PlanModifiers)
	}
	return nil
}

// KeepsEmpty reports whether an attribute has NullIfOmitted.
func KeepsEmpty(attribute schema.Attribute) bool {
	return slices.ContainsFunc(modifiersOf(attribute), func(modifier planmodifier.Describer) bool {
		_, keeps := modifier.(nullIfOmitted)
		return keeps
	})
}

// PlansOmission reports whether a modifier of this package says what an omitted argument is.
func PlansOmission(attribute schema.Attribute) bool {
	return KeepsEmpty(attribute) || slices.ContainsFunc(modifiersOf(attribute), func(modifier planmodifier.Describer) bool {
		_, hasDefault := modifier.(fallback)
		return hasDefault
	})
}

// Replaces asks a top-level attribute's plan modifiers again whether its edit replaces the
// object. The Framework has asked them already, but does not tell ModifyPlan.
func Replaces(ctx context.Context, req resource.ModifyPlanRequest, name string) bool {
	attribute, _ := req.Plan.Schema.GetAttributes()[name].(schema.Attribute)
	return slices.ContainsFunc(modifiersOf(attribute), func(modifier planmodifier.Describer) bool {
		return asks(ctx, req, path.Root(name), attribute, modifier)
	})
}

func valuesAt[V attr.Value](ctx context.Context, req resource.ModifyPlanRequest, at path.Path) (config, prior, planned V) {
	// The caller has chosen V by the attribute's kind, so these cannot fail.
	_, _, _ = req.Config.GetAttribute(ctx, at, &config), req.State.GetAttribute(ctx, at, &prior), req.Plan.GetAttribute(ctx, at, &planned)
	return config, prior, planned
}

func asks(ctx context.Context, req resource.ModifyPlanRequest, at path.Path, attribute schema.Attribute, modifier planmodifier.Describer) bool {
	switch attribute.(type) {
	case schema.StringAttribute:
		again, resp := planmodifier.StringRequest{Path: at, Config: req.Config, State: req.State, Plan: req.Plan}, planmodifier.StringResponse{}
		again.ConfigValue, again.StateValue, again.PlanValue = valuesAt[types.String](ctx, req, at)
		modifier.(planmodifier.String).PlanModifyString(ctx, again, &resp)
		return resp.RequiresReplace
	case schema.BoolAttribute:
		again, resp := planmodifier.BoolRequest{Path: at, Config: req.Config, State: req.State, Plan: req.Plan}, planmodifier.BoolResponse{}
		again.ConfigValue, again.StateValue, again.PlanValue = valuesAt[types.Bool](ctx, req, at)
		modifier.(planmodifier.Bool).PlanModifyBool(ctx, again, &resp)
		return resp.RequiresReplace
	case schema.Int64Attribute:
		again, resp := planmodifier.Int64Request{Path: at, Config: req.Config, State: req.State, Plan: req.Plan}, planmodifier.Int64Response{}
		again.ConfigValue, again.StateValue, again.PlanValue = valuesAt[types.Int64](ctx, req, at)
		modifier.(planmodifier.Int64).PlanModifyInt64(ctx, again, &resp)
		return resp.RequiresReplace
	case schema.Float64Attribute:
		again, resp := planmodifier.Float64Request{Path: at, Config: req.Config, State: req.State, Plan: req.Plan}, planmodifier.Float64Response{}
		again.ConfigValue, again.StateValue, again.PlanValue = valuesAt[types.Float64](ctx, req, at)
		modifier.(planmodifier.Float64).PlanModifyFloat64(ctx, again, &resp)
		return resp.RequiresReplace
	case schema.SetAttribute:
		again, resp := planmodifier.SetRequest{Path: at, Config: req.Config, State: req.State, Plan: req.Plan}, planmodifier.SetResponse{}
		again.ConfigValue, again.StateValue, again.PlanValue = valuesAt[types.Set](ctx, req, at)
		modifier.(planmodifier.Set).PlanModifySet(ctx, again, &resp)
		return resp.RequiresReplace
	case schema.ListAttribute:
		again, resp := planmodifier.ListRequest{Path: at, Config: req.Config, State: req.State, Plan: req.Plan}, planmodifier.ListResponse{}
		again.ConfigValue, again.StateValue, again.PlanValue = valuesAt[types.List](ctx, req, at)
		modifier.(planmodifier.List).PlanModifyList(ctx, again, &resp)
		return resp.RequiresReplace
	case schema.MapAttribute:
		again, resp := planmodifier.MapRequest{Path: at, Config: req.Config, State: req.State, Plan: req.Plan}, planmodifier.MapResponse{}
		again.ConfigValue, again.StateValue, again.PlanValue = valuesAt[types.Map](ctx, req, at)
		modifier.(planmodifier.Map).PlanModifyMap(ctx, again, &resp)
		return resp.RequiresReplace
	case schema.SingleNestedAttribute:
		again, resp := planmodifier.ObjectRequest{Path: at, Config: req.Config, State: req.State, Plan: req.Plan}, planmodifier.ObjectResponse{}
		again.ConfigValue, again.StateValue, again.PlanValue = valuesAt[types.Object](ctx, req, at)
		modifier.(planmodifier.Object).PlanModifyObject(ctx, again, &resp)
		return resp.RequiresReplace
	}
	return false
}
