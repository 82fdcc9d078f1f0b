package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	_ "time/tzdata"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/raw"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

// FinishCreate ends a Create. A model that has an ID goes into state even after an
// error, so that nothing is orphaned.
func (r *Resource) FinishCreate(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse, model any, err error) {
	r.record(ctx, &resp.Diagnostics, "create", req.Plan, &resp.State, model, err)
	if id := idOf(resp.State); id.IsNull() {
		resp.State.RemoveResource(ctx)
	} else {
		kit.Identify(resp.Identity, id)
	}
}

// FinishUpdate ends an Update. After an error the model must hold what is true now:
// the prior state and the steps that succeeded.
func (r *Resource) FinishUpdate(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse, model any, err error) {
	r.record(ctx, &resp.Diagnostics, "update", req.Plan, &resp.State, model, err)
	kit.Identify(resp.Identity, idOf(resp.State))
	planning.ForgetPredecessor(ctx, resp.Private, &resp.Diagnostics)
}

// FinishRead ends a Read. Only its own, definite absence removes the object from state.
func (r *Resource) FinishRead(ctx context.Context, resp *resource.ReadResponse, model any, err error) {
	// State from 0.6.0 has no identity, and the Framework wants one even for a removal.
	kit.Identify(resp.Identity, idOf(resp.State))
	if isGone(err, resp.State) {
		resp.State.RemoveResource(ctx)
	} else if !errs.Add(&resp.Diagnostics, "Cannot read "+r.typeName(), err) {
		resp.Diagnostics.Append(resp.State.Set(ctx, model)...)
		kit.Identify(resp.Identity, idOf(resp.State))
	}
}

// FinishDelete ends a Delete. An object that was gone already is no error.
func (r *Resource) FinishDelete(resp *resource.DeleteResponse, err error) {
	if !isGone(err, resp.State) {
		errs.Add(&resp.Diagnostics, "Cannot delete "+r.typeName(), err)
	}
}

func (r *Resource) record(ctx context.Context, diags *diag.Diagnostics, verb string, plan tfsdk.Plan, state *tfsdk.State, model any, err error) {
	diags.Append(state.Set(ctx, model)...)
	if !errs.Add(diags, "Cannot "+verb+" "+r.typeName(), r.adviseOnUnproven(err, *state)) {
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

// adviseOnUnproven says what to do with objects that may be the resource's, or a part of it if that is in state.
func (r *Resource) adviseOnUnproven(err error, state tfsdk.State) error {
	unproven, ok := errors.AsType[*api.UnprovenError](err)
	if !ok {
		return err
	}
	if id := idOf(state); id.IsKnown() && !id.IsNull() {
		return fmt.Errorf("%w\n\nIf it is yours, delete it before you apply again, or import it as a resource of its own."+
			" It is not in state, and was left as it is", err)
	}
	var commands strings.Builder
	for _, id := range slices.Compact(unproven.ImportIDs) {
		fmt.Fprintf(&commands, "\n  terraform import %s.NAME %s", r.typeName(), id)
	}
	return fmt.Errorf("%w\n\nIt is not in state. If it is yours, import or delete it before you apply again:\n%s", err, commands.String())
}

// AdviseImport ties the refusal of a name that is taken to its argument. Nothing is adopted by name.
func AdviseImport(argument string, err error) error {
	if api.IsRefusal(err, "already exist") {
		return errs.OnAttribute(argument, fmt.Errorf("%w. If that is the one you mean, import it", err))
	}
	return err
}

func idOf(state tfsdk.State) tftypes.Value {
	if id, found := raw.Entries(state.Raw)["id"]; found {
		return id
	}
	return tftypes.NewValue(tftypes.String, nil)
}

// isGone reports the absence of the object in state, and not of another that was looked up on the way.
func isGone(err error, state tfsdk.State) bool {
	var id string
	return idOf(state).As(&id) == nil && api.IsGone(err, id)
}

// WaitForCreate takes the results of a create call, stores the new ID and only then waits,
// so that the object is in state whatever happens next.
func WaitForCreate[T any](ctx context.Context, id *types.String, creation *api.Creation[T], err error) (*T, error) {
	if err != nil {
		return nil, err
	}
	*id = types.StringValue(creation.ID)
	object, err := creation.Wait(ctx)
	// A provisional ID has now given way to the object's, or to none.
	*id = values.String(types.StringNull(), creation.ID)
	return object, err
}
