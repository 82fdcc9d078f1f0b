package fastpath

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/values"
)

// accepts runs the validators of a value that is set. It leaves blocks, and
// write-only values, which depend on the CLI's version, to the Framework.
func (f field[M]) accepts(ctx context.Context, value attr.Value) bool {
	if f.attribute == nil || f.attribute.IsWriteOnly() {
		return f.attribute == nil && values.IsEmpty(value)
	}
	at := path.Root(f.name)
	switch a := f.attribute.(type) {
	case schema.StringAttribute:
		resp := runAll(ctx, a.Validators, validator.String.ValidateString, validator.StringRequest{Path: at, ConfigValue: as[types.String](value)})
		return len(resp.Diagnostics) == 0
	case schema.Int64Attribute:
		resp := runAll(ctx, a.Validators, validator.Int64.ValidateInt64, validator.Int64Request{Path: at, ConfigValue: as[types.Int64](value)})
		return len(resp.Diagnostics) == 0
	case schema.MapAttribute:
		resp := runAll(ctx, a.Validators, validator.Map.ValidateMap, validator.MapRequest{Path: at, ConfigValue: as[types.Map](value)})
		return len(resp.Diagnostics) == 0
	case schema.SetAttribute:
		resp := runAll(ctx, a.Validators, validator.Set.ValidateSet, validator.SetRequest{Path: at, ConfigValue: as[types.Set](value)})
		return len(resp.Diagnostics) == 0
	case schema.ListAttribute:
		resp := runAll(ctx, a.Validators, validator.List.ValidateList, validator.ListRequest{Path: at, ConfigValue: as[types.List](value)})
		return len(resp.Diagnostics) == 0
	case schema.BoolAttribute:
		return len(a.Validators) == 0
	}
	return false
}

func runAll[V, Request, Response any](ctx context.Context, all []V, run func(V, context.Context, Request, *Response), req Request) (resp Response) {
	for _, each := range all {
		run(each, ctx, req, &resp)
	}
	return resp
}

func as[V attr.Value](value attr.Value) V {
	typed, _ := value.(V)
	return typed
}

// existing tells a plan modifier that there is prior state. It may read no other attribute.
var existing = tfsdk.State{Raw: tftypes.NewValue(tftypes.Object{}, map[string]tftypes.Value{})}

// modified runs the plan modifiers of an existing object's attribute. quiet is
// false if one of them has something to say.
func (f field[M]) modified(ctx context.Context, config, prior, planned attr.Value) (_ attr.Value, quiet bool) {
	if f.attribute != nil && f.attribute.IsWriteOnly() {
		return prior, true
	}
	state, at, quiet := existing, path.Root(f.name), true
	switch a := f.attribute.(type) {
	case schema.StringAttribute:
		req := planmodifier.StringRequest{Path: at, State: state, ConfigValue: as[types.String](config), StateValue: as[types.String](prior)}
		for _, m := range a.PlanModifiers {
			resp := planmodifier.StringResponse{PlanValue: as[types.String](planned)}
			req.PlanValue = resp.PlanValue
			m.PlanModifyString(ctx, req, &resp)
			planned, quiet = resp.PlanValue, quiet && !resp.RequiresReplace && len(resp.Diagnostics) == 0
		}
	case schema.BoolAttribute:
		req := planmodifier.BoolRequest{Path: at, State: state, ConfigValue: as[types.Bool](config), StateValue: as[types.Bool](prior)}
		for _, m := range a.PlanModifiers {
			resp := planmodifier.BoolResponse{PlanValue: as[types.Bool](planned)}
			req.PlanValue = resp.PlanValue
			m.PlanModifyBool(ctx, req, &resp)
			planned, quiet = resp.PlanValue, quiet && !resp.RequiresReplace && len(resp.Diagnostics) == 0
		}
	case schema.Int64Attribute:
		req := planmodifier.Int64Request{Path: at, State: state, ConfigValue: as[types.Int64](config), StateValue: as[types.Int64](prior)}
		for _, m := range a.PlanModifiers {
			resp := planmodifier.Int64Response{PlanValue: as[types.Int64](planned)}
			req.PlanValue = resp.PlanValue
			m.PlanModifyInt64(ctx, req, &resp)
			planned, quiet = resp.PlanValue, quiet && !resp.RequiresReplace && len(resp.Diagnostics) == 0
		}
	case schema.MapAttribute:
		return clearedBy(a.PlanModifiers, config, prior, planned)
	case schema.SetAttribute:
		return clearedBy(a.PlanModifiers, config, prior, planned)
	case schema.ListAttribute:
		return clearedBy(a.PlanModifiers, config, prior, planned)
	}
	return planned, quiet
}

// clearedBy runs the one modifier that a Server knows for collections.
func clearedBy[Modifier any](modifiers []Modifier, config, prior, planned attr.Value) (_ attr.Value, quiet bool) {
	for _, m := range modifiers {
		if any(m) != any(modify.NullIfOmitted) {
			return planned, false
		}
		planned = modify.NullIfOmittedValue(config, prior, planned)
	}
	return planned, true
}
