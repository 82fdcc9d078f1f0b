package lifecycle

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-cloudstack/internal/kit/private"
)

// These are the steps that a Definition shares with an OwnLifeCycle.

// MarkImport ends an ImportState. The read that follows is Importing, and the object is Imported.
func MarkImport(ctx context.Context, resp *resource.ImportStateResponse) {
	private.Imported.Set(ctx, resp.Private, true, &resp.Diagnostics)
	importingKey.Set(ctx, resp.Private, true, &resp.Diagnostics)
}

// EndsImport reports whether a read is the one that follows an import. It says so only once.
func EndsImport(ctx context.Context, state private.State, diags *diag.Diagnostics) bool {
	importing := importingKey.Get(ctx, state, diags)
	if importing {
		importingKey.Remove(ctx, state, diags)
	} else {
		private.CountRefresh(ctx, state, diags)
	}
	return importing
}

// ConfirmCreate goes after FinishCreate, with the object as it was read back. It warns of what the server ignored.
func ConfirmCreate(req resource.CreateRequest, resp *resource.CreateResponse, held tfsdk.State) {
	for _, name := range ignoredArguments(tftypes.NewValue(held.Raw.Type(), nil), req.Plan, held.Raw) {
		resp.Diagnostics.Append(IgnoredOnCreate(name, ""))
	}
	resp.State.Raw = fillUnknowns(req.Plan.Raw, held.Raw)
}

// ConfirmUpdate is ConfirmCreate after FinishUpdate. An edit that the server ignored is an error, and stays out of state.
func ConfirmUpdate(req resource.UpdateRequest, resp *resource.UpdateResponse, held tfsdk.State) {
	ignored := ignoredArguments(req.State.Raw, req.Plan, held.Raw)
	for _, name := range ignored {
		resp.Diagnostics.Append(IgnoredOnUpdate(name, ""))
	}
	if resp.State = held; len(ignored) == 0 {
		resp.State.Raw = fillUnknowns(req.Plan.Raw, held.Raw)
	}
}
