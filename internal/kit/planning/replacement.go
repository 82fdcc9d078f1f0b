package planning

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/modify"
	"terraform-provider-cloudstack/internal/kit/private"
	"terraform-provider-cloudstack/internal/kit/raw"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/core"
)

// The CLI destroys before it creates, so the plan is the last safe moment: what is
// certain to fail is an error, and what may fail is a warning.
//
// It plans a replacement in two calls. The first has the prior state. The second has
// none, but gets the first's private state, and only its errors are shown. The user's
// -replace and replace_triggered_by look like any plan in the first call.

// predecessorKey is where the first call leaves the prior object for the second.
const predecessorKey private.Key[*Predecessor] = "predecessor"

// Predecessor is the object that a plan replaces.
type Predecessor struct {
	ID      string `json:"id"`
	Project string `json:"project,omitempty"`
}

// Predecessor returns, in the second call, the object that is replaced for whatever
// reason, other than a taint. In the first it records that object, and returns nil.
func (p *Planner[M]) Predecessor(ctx context.Context, id, project types.String) *Predecessor {
	if p.Creating {
		return predecessorKey.Get(ctx, p.Private, p.Diagnostics)
	}
	predecessorKey.Set(ctx, p.Private, &Predecessor{ID: id.ValueString(), Project: project.ValueString()}, p.Diagnostics)
	return nil
}

// ForgetPredecessor keeps that record out of the state of an object that was updated after all.
func ForgetPredecessor(ctx context.Context, state private.State, diags *diag.Diagnostics) {
	predecessorKey.Remove(ctx, state, diags)
}

// Replacing reports that an edit replaces the object, as the plan stands.
func (p *Planner[M]) Replacing() bool {
	if len(p.Response.RequiresReplace) > 0 || len(p.replacedByModifier) > 0 {
		return true
	}
	if p.Creating || len(p.arguments) == 0 {
		return false
	}
	p.change.Plan = p.encode()
	return len(p.arguments.Replacing(p.change)) > 0
}

func replacedByModifier(ctx context.Context, req resource.ModifyPlanRequest) (arguments []string) {
	planned := raw.Entries(req.Plan.Raw)
	for name, before := range raw.Entries(req.State.Raw) {
		if !before.Equal(planned[name]) && modify.Replaces(ctx, req, name) {
			arguments = append(arguments, name)
		}
	}
	return arguments
}

// Warn adds a warning. Its summary should name the object, since the CLI shows only the first of like summaries.
func (p *Planner[M]) Warn(summary, detail string) {
	p.Response.Diagnostics.AddWarning(summary, detail)
}

// WarnIfUsed names the users of an object that is replaced, and what becomes of them.
// The look-up is a courtesy, so its failure stops nothing.
func (p *Planner[M]) WarnIfUsed(object string, users []string, consequence string) {
	if len(users) > 0 {
		p.Warn(object+" is in use, and will be replaced", fmt.Sprintf("It is used by %s. %s", core.Enumerate(users), consequence))
	}
}

// MustBeUnused is the consequence for an object that the server will not delete while it is in use.
const MustBeUnused = "The server refuses to delete it until they are gone, so the apply fails unless this plan destroys them first." +
	" With `create_before_destroy`, it can move them to the new one instead."

// PlannedID returns the ID that a planned name means, if it has one yet. A replacement is held to CheckName.
// An update risks nothing but the apply, so it only gets a warning.
func (p *Planner[M]) PlannedID(ctx context.Context, argument string, reference types.String, resolve kit.Resolver) string {
	id, err := resolve(ctx, reference.ValueString())
	switch {
	case err == nil || errors.Is(err, api.ErrUnconfigured) || p.Diagnostics.HasError():
	case p.Replacing():
		p.CheckName(ctx, Reference{Argument: argument, Planned: &reference, Resolve: resolve})
	default:
		p.Diagnostics.AddAttributeWarning(path.Root(argument), fmt.Sprintf("`%s` names %s, which cannot be used yet", argument, reference),
			fmt.Sprintf("%v. Unless this plan changes that, the apply fails.", err))
	}
	return id
}

// Destroying returns the prior model if the plan destroys the object for good.
func Destroying[M any](ctx context.Context, provider *kit.Provider, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) *Planner[M] {
	p := newPlanner[M](provider, resp)
	if !req.Plan.Raw.IsNull() || req.State.Raw.IsNull() || provider == nil || errs.Append(&resp.Diagnostics, req.State.Get(ctx, &p.Prior)) {
		return nil
	}
	return p
}

// ProtectedError refuses to destroy an object that has delete protection.
func ProtectedError(object string) error {
	const advice = "apply `delete_protection = false` first, without the change that destroys it"
	return errs.OnAttribute("delete_protection", fmt.Errorf("%s has delete protection enabled: %s", object, advice))
}
