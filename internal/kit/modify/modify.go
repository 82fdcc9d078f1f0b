// Package modify holds the plan modifiers.
package modify

import (
	"context"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/userdata"
)

// described implements the describing methods of a plan modifier.
type described string

// Description returns the text.
func (d described) Description(context.Context) string { return string(d) }

// MarkdownDescription returns the text.
func (d described) MarkdownDescription(context.Context) string { return string(d) }

// NullIfOmitted plans an omitted argument as unset, but keeps an empty value that
// SDKv2 left in state, where null would be a diff. The attribute must be Computed.
var NullIfOmitted = nullIfOmitted{"Omitting the argument unsets it."}

type nullIfOmitted struct{ described }

// NullIfOmittedValue is the value that NullIfOmitted plans.
func NullIfOmittedValue[V attr.Value](config, prior, planned V) V {
	switch {
	case !config.IsNull():
		return planned
	case values.IsEmpty(prior):
		return prior
	}
	return config
}

func (nullIfOmitted) PlanModifyString(_ context.Context, req planmodifier.StringRequest, resp *planmodifier.StringResponse) {
	resp.PlanValue = NullIfOmittedValue(req.ConfigValue, req.StateValue, req.PlanValue)
}

// PlanModifyInt64 keeps a 0, which is SDKv2's empty number.
func (nullIfOmitted) PlanModifyInt64(_ context.Context, req planmodifier.Int64Request, resp *planmodifier.Int64Response) {
	if req.ConfigValue.IsNull() {
		if resp.PlanValue = req.ConfigValue; req.StateValue.ValueInt64() == 0 {
			resp.PlanValue = req.StateValue
		}
	}
}

func (nullIfOmitted) PlanModifySet(_ context.Context, req planmodifier.SetRequest, resp *planmodifier.SetResponse) {
	resp.PlanValue = NullIfOmittedValue(req.ConfigValue, req.StateValue, req.PlanValue)
}

func (nullIfOmitted) PlanModifyList(_ context.Context, req planmodifier.ListRequest, resp *planmodifier.ListResponse) {
	resp.PlanValue = NullIfOmittedValue(req.ConfigValue, req.StateValue, req.PlanValue)
}

func (nullIfOmitted) PlanModifyMap(_ context.Context, req planmodifier.MapRequest, resp *planmodifier.MapResponse) {
	resp.PlanValue = NullIfOmittedValue(req.ConfigValue, req.StateValue, req.PlanValue)
}

// RequiresReplace is RequiresReplace that takes null and empty alike. It goes after the other modifiers.
var RequiresReplace = replace{"Changing the argument replaces the object."}

type replace struct{ described }

func replaces(state tfsdk.State, prior, planned attr.Value) bool {
	return !state.Raw.IsNull() && values.HasChange(prior, planned)
}

func (replace) PlanModifyString(_ context.Context, req planmodifier.StringRequest, resp *planmodifier.StringResponse) {
	resp.RequiresReplace = replaces(req.State, req.StateValue, req.PlanValue)
}

func (replace) PlanModifyInt64(_ context.Context, req planmodifier.Int64Request, resp *planmodifier.Int64Response) {
	resp.RequiresReplace = replaces(req.State, req.StateValue, req.PlanValue)
}

func (replace) PlanModifySet(_ context.Context, req planmodifier.SetRequest, resp *planmodifier.SetResponse) {
	resp.RequiresReplace = replaces(req.State, req.StateValue, req.PlanValue)
}

func (replace) PlanModifyMap(_ context.Context, req planmodifier.MapRequest, resp *planmodifier.MapResponse) {
	resp.RequiresReplace = replaces(req.State, req.StateValue, req.PlanValue)
}

// PlanModifyBool treats null as false, as SDKv2 did.
func (replace) PlanModifyBool(_ context.Context, req planmodifier.BoolRequest, resp *planmodifier.BoolResponse) {
	resp.RequiresReplace = !req.State.Raw.IsNull() && (req.PlanValue.IsUnknown() || req.StateValue.ValueBool() != req.PlanValue.ValueBool())
}

// IgnoreCase keeps the prior value when only the letter case differs.
var IgnoreCase = UseStateIfEquivalent("Letter case does not matter.", strings.EqualFold)

// UseStateIfEquivalent keeps the prior value when the configured one means the same.
func UseStateIfEquivalent(description string, same func(prior, configured string) bool) planmodifier.String {
	return equivalent{described(description), same}
}

type equivalent struct {
	described
	same func(prior, configured string) bool
}

func (e equivalent) PlanModifyString(_ context.Context, req planmodifier.StringRequest, resp *planmodifier.StringResponse) {
	if values.IsKnown(req.StateValue) && values.IsKnown(req.ConfigValue) && e.same(req.StateValue.ValueString(), req.ConfigValue.ValueString()) {
		resp.PlanValue = req.StateValue
	}
}

// DefaultBool is a default that is no diff against state older than the attribute.
// There the plan holds null, so apply the default where the value is read, and fill it in Read.
func DefaultBool(value bool) planmodifier.Bool {
	return fallback{described: "Has a default.", flag: types.BoolValue(value)}
}

// DefaultInt64 is DefaultBool for a number.
func DefaultInt64(value int64) planmodifier.Int64 {
	return fallback{described: "Has a default.", number: types.Int64Value(value)}
}

type fallback struct {
	described
	flag   types.Bool
	number types.Int64
}

func defaulted[V attr.Value](state tfsdk.State, config, prior, value V) V {
	if !config.IsNull() || !state.Raw.IsNull() && prior.IsNull() {
		return config
	}
	return value
}

func (f fallback) PlanModifyBool(_ context.Context, req planmodifier.BoolRequest, resp *planmodifier.BoolResponse) {
	resp.PlanValue = defaulted(req.State, req.ConfigValue, req.StateValue, f.flag)
}

func (f fallback) PlanModifyInt64(_ context.Context, req planmodifier.Int64Request, resp *planmodifier.Int64Response) {
	resp.PlanValue = defaulted(req.State, req.ConfigValue, req.StateValue, f.number)
}

// SameUserData keeps the prior value when the content is the same, as text or as base64.
var SameUserData = UseStateIfEquivalent("Text and its base64 are the same content.", func(prior, configured string) bool {
	return userdata.Parse(prior).Equal(userdata.Parse(configured))
})

func (replace) PlanModifyList(_ context.Context, req planmodifier.ListRequest, resp *planmodifier.ListResponse) {
	resp.RequiresReplace = replaces(req.State, req.StateValue, req.PlanValue)
}

func (replace) PlanModifyFloat64(_ context.Context, req planmodifier.Float64Request, resp *planmodifier.Float64Response) {
	resp.RequiresReplace = replaces(req.State, req.StateValue, req.PlanValue)
}
