package kit

import (
	"context"
	"fmt"
	_ "time/tzdata"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/service/api"
)

// FinishCreate ends a Create. A model that has an ID goes into state even after an
// error, so that nothing is orphaned.
func (r *Resource) FinishCreate(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse, model any, err error) {
	r.record(ctx, &resp.Diagnostics, "create", req.Plan, &resp.State, model, err)
	if id := idOf(resp.State); id.IsNull() {
		resp.State.RemoveResource(ctx)
	} else {
		identify(resp.Identity, id)
	}
}

// FinishUpdate ends an Update. After an error the model must hold what is true now:
// the prior state and the steps that succeeded.
func (r *Resource) FinishUpdate(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse, model any, err error) {
	r.record(ctx, &resp.Diagnostics, "update", req.Plan, &resp.State, model, err)
	identify(resp.Identity, idOf(req.State))
}

// FinishRead ends a Read. Only a definite "not found" removes the object from state.
func (r *Resource) FinishRead(ctx context.Context, resp *resource.ReadResponse, model any, err error) {
	// State from 0.6.0 has no identity, and the Framework wants one even for a removal.
	identify(resp.Identity, idOf(resp.State))
	if api.IsNotFound(err) {
		resp.State.RemoveResource(ctx)
	} else if !errs.Add(&resp.Diagnostics, "Cannot read "+r.typeName(), err) {
		resp.Diagnostics.Append(resp.State.Set(ctx, model)...)
	}
}

// FinishDelete ends a Delete. An object that was gone already is no error.
func (r *Resource) FinishDelete(resp *resource.DeleteResponse, err error) {
	if !api.IsNotFound(err) {
		errs.Add(&resp.Diagnostics, "Cannot delete "+r.typeName(), err)
	}
}

func (r *Resource) record(ctx context.Context, diags *diag.Diagnostics, verb string, plan tfsdk.Plan, state *tfsdk.State, model any, err error) {
	diags.Append(state.Set(ctx, model)...)
	if !errs.Add(diags, "Cannot "+verb+" "+r.typeName(), err) {
		state.Raw = fillUnknowns(plan.Raw, state.Raw)
	}
	state.Raw, err = tftypes.Transform(state.Raw, func(_ *tftypes.AttributePath, v tftypes.Value) (tftypes.Value, error) {
		if !v.IsKnown() {
			return tftypes.NewValue(v.Type(), nil), nil
		}
		return v, nil
	})
	errs.Add(diags, "Cannot save "+r.typeName(), err)
}

// fillUnknowns completes a plan from the result. Terraform holds an apply to
// every value that the plan knew, so one that has moved meanwhile is left for
// the next refresh to report.
func fillUnknowns(planned, actual tftypes.Value) tftypes.Value {
	if planned.IsFullyKnown() {
		return planned
	}
	if !planned.IsKnown() || !actual.IsKnown() {
		return actual
	}
	return pairwise(planned, actual, actual, fillUnknowns)
}

// AsPlanned returns an update's configuration with the plan's values for all
// that it sets. The CLI applies ignore_changes only when planning, so the
// configuration that arrives at apply may ask for what must not be done.
// Write-only values become null.
func AsPlanned(req resource.UpdateRequest) tfsdk.Config {
	return tfsdk.Config{Schema: req.Config.Schema, Raw: asPlanned(req.Config.Raw, req.Plan.Raw)}
}

func asPlanned(configured, planned tftypes.Value) tftypes.Value {
	if configured.IsNull() || !planned.IsKnown() {
		return configured
	}
	return pairwise(configured, planned, planned, asPlanned)
}

// pairwise combines the fields of two objects, or the items of two lists of one length. For other values it returns the fallback.
func pairwise(a, b, fallback tftypes.Value, combine func(a, b tftypes.Value) tftypes.Value) tftypes.Value {
	if a.IsNull() || b.IsNull() {
		return fallback
	}
	switch a.Type().(type) {
	case tftypes.Object:
		var first, second map[string]tftypes.Value
		if a.As(&first) == nil && b.As(&second) == nil {
			fields := make(map[string]tftypes.Value, len(first))
			for name, field := range first {
				fields[name] = combine(field, second[name])
			}
			return tftypes.NewValue(a.Type(), fields)
		}
	case tftypes.List:
		var first, second []tftypes.Value
		if a.As(&first) == nil && b.As(&second) == nil && len(first) == len(second) {
			items := make([]tftypes.Value, len(first))
			for i := range items {
				items[i] = combine(first[i], second[i])
			}
			return tftypes.NewValue(a.Type(), items)
		}
	}
	return fallback
}

func idOf(state tfsdk.State) tftypes.Value {
	var fields map[string]tftypes.Value
	if state.Raw.As(&fields) != nil || fields["id"].Type() == nil {
		return tftypes.NewValue(tftypes.String, nil)
	}
	return fields["id"]
}

// identify sets an identity's ID and keeps its other attributes, should a type have more.
func identify(identity *tfsdk.ResourceIdentity, id tftypes.Value) {
	if identity == nil {
		return
	}
	object, _ := identity.Schema.Type().TerraformType(context.Background()).(tftypes.Object)
	var current map[string]tftypes.Value
	if identity.Raw.Type() != nil {
		_ = identity.Raw.As(&current)
	}
	fields := map[string]tftypes.Value{}
	for name, kind := range object.AttributeTypes {
		if fields[name] = current[name]; fields[name].Type() == nil {
			fields[name] = tftypes.NewValue(kind, nil)
		}
	}
	fields["id"] = id
	identity.Raw = tftypes.NewValue(object, fields)
}

// TimezoneKept reports a zone that is newer than the server's database, which puts GMT in its place.
func TimezoneKept(planned types.String, held string) error {
	if planned.ValueString() == held {
		return nil
	}
	return errs.OnAttribute("timezone", fmt.Errorf("the server does not know the time zone %s, and took %s instead", planned, held))
}
