package network

import (
	"cmp"
	"context"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/service"
)

// These unpack a request, bound it by the model's timeouts and report the
// outcome, which leaves each type only its own steps to write.

// timed is embedded by every model.
type timed struct {
	Timeouts timeouts.Value `tfsdk:"timeouts"`
}

func (t timed) limits() timeouts.Value { return t.Timeouts }

type model interface{ limits() timeouts.Value }

func runCreate[M model](ctx context.Context, r *kit.Resource, req resource.CreateRequest, resp *resource.CreateResponse, create func(context.Context, *M) error) {
	var m M
	if kit.Invalid(&resp.Diagnostics, req.Plan.Get(ctx, &m)) {
		return
	}
	bounded, cancel := kit.Within(ctx, m.limits().Create)
	defer cancel()
	r.Created(ctx, req, resp, &m, create(bounded, &m))
}

func runRead[M model](ctx context.Context, r *kit.Resource, req resource.ReadRequest, resp *resource.ReadResponse, refresh func(context.Context, *M) error) {
	var m M
	if !kit.Invalid(&resp.Diagnostics, req.State.Get(ctx, &m)) {
		r.Refreshed(ctx, resp, &m, refresh(ctx, &m))
	}
}

// runUpdate reads the object back even after a failure, so that state holds what happened.
func runUpdate[M model](ctx context.Context, r *kit.Resource, req resource.UpdateRequest, resp *resource.UpdateResponse,
	update func(ctx context.Context, m, plan *M) error, refresh func(context.Context, *M) error,
) {
	var m, plan M
	if kit.Invalid(&resp.Diagnostics, req.State.Get(ctx, &m), req.Plan.Get(ctx, &plan)) {
		return
	}
	bounded, cancel := kit.Within(ctx, plan.limits().Update)
	defer cancel()
	r.Updated(ctx, req, resp, &m, cmp.Or(update(bounded, &m, &plan), refresh(ctx, &m)))
}

// nothingToSend is the update of a type whose only editable arguments stay in state.
func nothingToSend[M model](context.Context, *M, *M) error { return nil }

func runDelete[M model](ctx context.Context, r *kit.Resource, req resource.DeleteRequest, resp *resource.DeleteResponse, remove func(context.Context, *M) error) {
	var m M
	if kit.Invalid(&resp.Diagnostics, req.State.Get(ctx, &m)) {
		return
	}
	bounded, cancel := kit.Within(ctx, m.limits().Delete)
	defer cancel()
	r.Deleted(resp, remove(bounded, &m))
}

// await takes the results of a create call, stores the new ID and only then waits,
// so that the object is in state whatever happens next.
func await[T any](ctx context.Context, id *types.String, creation *service.Creation[T], err error) (*T, error) {
	if err != nil {
		return nil, err
	}
	*id = types.StringValue(creation.ID)
	return creation.Wait(ctx)
}
