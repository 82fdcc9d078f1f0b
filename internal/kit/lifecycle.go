package kit

import (
	"context"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
)

// The Run functions unpack a request, bound it by the model's timeouts, read the
// object back and report the outcome, which leaves each type only its own steps to write.

// WithTimeout bounds an operation by an entry of the timeouts block, such as model.Timeouts.Create.
func WithTimeout(ctx context.Context, entry func(context.Context, time.Duration) (time.Duration, diag.Diagnostics)) (context.Context, context.CancelFunc) {
	// The block's validator has refused what cannot be parsed.
	if limit, _ := entry(ctx, 0); limit > 0 {
		return context.WithTimeout(ctx, limit)
	}
	return context.WithCancel(ctx)
}

// RunCreate hands create the plan, which it turns into the state, and then has read check it.
// What read finds amiss is a warning, since an error would taint a working object.
func RunCreate[M any](ctx context.Context, r *Resource, req resource.CreateRequest, resp *resource.CreateResponse, create, read func(context.Context, *M) error) {
	var m M
	if errs.Append(&resp.Diagnostics, req.Plan.Get(ctx, &m)) {
		return
	}
	bounded, cancel := WithTimeout(ctx, timeoutsOf(&m).Create)
	defer cancel()
	err := create(bounded, &m)
	if r.FinishCreate(ctx, req, resp, &m, err); resp.Diagnostics.HasError() {
		return
	}
	held, err := readBack(ctx, resp.State, &resp.Diagnostics, read)
	if err != nil {
		r.WarnUnread(&resp.Diagnostics, err)
		return
	}
	for _, name := range ignoredArguments(tftypes.NewValue(held.Raw.Type(), nil), req.Plan, held.Raw) {
		resp.Diagnostics.Append(IgnoredOnCreate(name, ""))
	}
	resp.State.Raw = fillUnknowns(req.Plan.Raw, held.Raw)
}

// RunRead hands read the state, which it brings up to date.
func RunRead[M any](ctx context.Context, r *Resource, req resource.ReadRequest, resp *resource.ReadResponse, read func(context.Context, *M) error) {
	var m M
	if !errs.Append(&resp.Diagnostics, req.State.Get(ctx, &m)) {
		r.FinishRead(ctx, resp, &m, read(ctx, &m))
	}
}

// NoUpdate is the update of a type whose only editable arguments stay in state.
func NoUpdate[M any](context.Context, *M, *M) error { return nil }

// RunUpdate has update take the object from the state in m to the plan. It reads the object
// back even after a failure or a timeout, so that state holds what happened.
func RunUpdate[M any](ctx context.Context, r *Resource, req resource.UpdateRequest, resp *resource.UpdateResponse,
	update func(ctx context.Context, m, plan *M) error, read func(context.Context, *M) error,
) {
	var m, plan M
	if errs.Append(&resp.Diagnostics, req.State.Get(ctx, &m), req.Plan.Get(ctx, &plan)) {
		return
	}
	bounded, cancel := WithTimeout(ctx, timeoutsOf(&plan).Update)
	defer cancel()
	err := update(bounded, &m, &plan)
	if err != nil {
		// If this fails too, the next refresh adds what the steps have not recorded.
		_ = read(ctx, &m)
	}
	if r.FinishUpdate(ctx, req, resp, &m, err); resp.Diagnostics.HasError() {
		return
	}
	held, err := readBack(ctx, resp.State, &resp.Diagnostics, read)
	if errs.Add(&resp.Diagnostics, "Cannot read back "+r.typeName()+" after its update", err) {
		return
	}
	ignored := ignoredArguments(req.State.Raw, req.Plan, held.Raw)
	for _, name := range ignored {
		resp.Diagnostics.Append(IgnoredOnUpdate(name, ""))
	}
	if resp.State = held; len(ignored) == 0 {
		resp.State.Raw = fillUnknowns(req.Plan.Raw, held.Raw)
	}
}

// readBack starts from the completed plan, so that read keeps the user's spelling and what only state holds.
func readBack[M any](ctx context.Context, state tfsdk.State, diags *diag.Diagnostics, read func(context.Context, *M) error) (tfsdk.State, error) {
	var m M
	diags.Append(state.Get(ctx, &m)...)
	err := read(ctx, &m)
	diags.Append(state.Set(ctx, &m)...)
	return state, err
}

// RunDelete hands remove the state.
func RunDelete[M any](ctx context.Context, r *Resource, req resource.DeleteRequest, resp *resource.DeleteResponse, remove func(context.Context, *M) error) {
	var m M
	if errs.Append(&resp.Diagnostics, req.State.Get(ctx, &m)) {
		return
	}
	bounded, cancel := WithTimeout(ctx, timeoutsOf(&m).Delete)
	defer cancel()
	r.FinishDelete(resp, remove(bounded, &m))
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
