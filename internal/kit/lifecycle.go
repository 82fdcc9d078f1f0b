package kit

import (
	"cmp"
	"context"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/service/api"
)

// The Run functions unpack a request, bound it by the model's timeouts and
// report the outcome, which leaves each type only its own steps to write.

// TimeoutsModel is embedded by the model of every type that has the Timeouts block.
type TimeoutsModel struct {
	Timeouts timeouts.Value `tfsdk:"timeouts"`
}

func (t TimeoutsModel) limits() timeouts.Value { return t.Timeouts }

// limitsOf sets no limit for a model that is not Timed.
func limitsOf[M any](m *M) (limits timeouts.Value) {
	if timed, ok := any(m).(interface{ limits() timeouts.Value }); ok {
		return timed.limits()
	}
	return limits
}

// RunCreate hands create the plan, which it turns into the state.
func RunCreate[M any](ctx context.Context, r *Resource, req resource.CreateRequest, resp *resource.CreateResponse, create func(context.Context, *M) error) {
	var m M
	if errs.Append(&resp.Diagnostics, req.Plan.Get(ctx, &m)) {
		return
	}
	bounded, cancel := WithTimeout(ctx, limitsOf(&m).Create)
	defer cancel()
	r.FinishCreate(ctx, req, resp, &m, create(bounded, &m))
}

// RunRead hands refresh the state, which it brings up to date.
func RunRead[M any](ctx context.Context, r *Resource, req resource.ReadRequest, resp *resource.ReadResponse, refresh func(context.Context, *M) error) {
	var m M
	if !errs.Append(&resp.Diagnostics, req.State.Get(ctx, &m)) {
		r.FinishRead(ctx, resp, &m, refresh(ctx, &m))
	}
}

// Update takes an object from the state in m to the plan.
type Update[M any] = func(ctx context.Context, m, plan *M) error

// NoUpdate is the Update of a type whose only editable arguments stay in state.
func NoUpdate[M any](context.Context, *M, *M) error { return nil }

// RunUpdate is for an update that leaves in m what happened, also after a failure.
func RunUpdate[M any](ctx context.Context, r *Resource, req resource.UpdateRequest, resp *resource.UpdateResponse, update Update[M]) {
	var m, plan M
	if errs.Append(&resp.Diagnostics, req.State.Get(ctx, &m), req.Plan.Get(ctx, &plan)) {
		return
	}
	bounded, cancel := WithTimeout(ctx, limitsOf(&plan).Update)
	defer cancel()
	r.FinishUpdate(ctx, req, resp, &m, update(bounded, &m, &plan))
}

// RunUpdateAndRead reads the object back even after a failure or a timeout, so that state holds what happened.
func RunUpdateAndRead[M any](ctx context.Context, r *Resource, req resource.UpdateRequest, resp *resource.UpdateResponse,
	update Update[M], refresh func(context.Context, *M) error,
) {
	RunUpdate(ctx, r, req, resp, func(bounded context.Context, m, plan *M) error {
		return cmp.Or(update(bounded, m, plan), refresh(ctx, m))
	})
}

// RunDelete hands remove the state.
func RunDelete[M any](ctx context.Context, r *Resource, req resource.DeleteRequest, resp *resource.DeleteResponse, remove func(context.Context, *M) error) {
	var m M
	if errs.Append(&resp.Diagnostics, req.State.Get(ctx, &m)) {
		return
	}
	bounded, cancel := WithTimeout(ctx, limitsOf(&m).Delete)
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
	return creation.Wait(ctx)
}

// WithTimeout bounds an operation by an entry of the timeouts block, such as model.Timeouts.Create.
func WithTimeout(ctx context.Context, entry func(context.Context, time.Duration) (time.Duration, diag.Diagnostics)) (context.Context, context.CancelFunc) {
	// The block's validator has refused what cannot be parsed.
	if limit, _ := entry(ctx, 0); limit > 0 {
		return context.WithTimeout(ctx, limit)
	}
	return context.WithCancel(ctx)
}
