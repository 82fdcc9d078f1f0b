package provider

import (
	"bytes"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-cloudstack/internal/kit"
)

// forgiveEmptiness makes a plan empty if all it does is turn null into "", []
// or {}, or back. SDKv2 stored null for `security_group_ids = []`, and the
// Framework may not plan null for a value that is configured.
func forgiveEmptiness(kind tftypes.Type, req *tfprotov6.PlanResourceChangeRequest, resp *tfprotov6.PlanResourceChangeResponse) {
	if req.PriorState == nil || resp.PlannedState == nil || bytes.Equal(req.PriorState.MsgPack, resp.PlannedState.MsgPack) {
		return
	}
	prior, priorErr := req.PriorState.Unmarshal(kind)
	planned, plannedErr := resp.PlannedState.Unmarshal(kind)
	if priorErr == nil && plannedErr == nil && !prior.Equal(planned) && sameButForEmptiness(prior, planned) {
		resp.PlannedState, resp.RequiresReplace = req.PriorState, nil
		kit.UseLegacyTypeSystem(resp)
	}
}

func sameButForEmptiness(a, b tftypes.Value) bool {
	if a.Equal(b) || isEmpty(a) && isEmpty(b) {
		return true
	}
	if a.Type().Is(tftypes.Map{}) {
		return a.IsKnown() && b.IsKnown() && maps.EqualFunc(setEntries(a), setEntries(b), tftypes.Value.Equal)
	}
	if a.IsNull() || b.IsNull() {
		return false
	}
	switch a.Type().(type) {
	case tftypes.Object:
		var x, y map[string]tftypes.Value
		return a.As(&x) == nil && b.As(&y) == nil && maps.EqualFunc(x, y, sameButForEmptiness)
	case tftypes.List:
		var x, y []tftypes.Value
		return a.As(&x) == nil && b.As(&y) == nil && slices.EqualFunc(x, y, sameButForEmptiness)
	}
	return false
}

// setEntries returns a map's entries other than the null ones.
func setEntries(m tftypes.Value) (entries map[string]tftypes.Value) {
	if m.As(&entries) == nil {
		entries = maps.Clone(entries)
		maps.DeleteFunc(entries, func(_ string, v tftypes.Value) bool { return v.IsNull() })
	}
	return entries
}

func isEmpty(v tftypes.Value) bool {
	if v.IsNull() {
		return true
	}
	if v.Type().Is(tftypes.List{}) || v.Type().Is(tftypes.Set{}) {
		var elements []tftypes.Value
		return v.As(&elements) == nil && len(elements) == 0
	}
	return v.Equal(tftypes.NewValue(tftypes.String, ""))
}
