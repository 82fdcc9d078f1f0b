package kit

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/values"
)

// importedKey marks, in private state, an object whose unreported arguments are not known.
const importedKey = "imported"

// ResourceWithUnreported is embedded in place of Resource by a type that takes arguments which the server never reports.
type ResourceWithUnreported struct{ Resource }

// ImportState marks the object for Planner.Imported.
func (r *ResourceWithUnreported) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	r.Resource.ImportState(ctx, req, resp)
	SetPrivate(ctx, resp.Private, importedKey, new(true), &resp.Diagnostics)
}

// IsImported is Planner.Imported for an update.
func IsImported(ctx context.Context, private PrivateState, diags *diag.Diagnostics) bool {
	return GetPrivate[bool](ctx, private, importedKey, diags) != nil
}

// ForgetImport ends that, once state holds what the import could not read.
func ForgetImport(ctx context.Context, private PrivateState, diags *diag.Diagnostics) {
	SetPrivate[bool](ctx, private, importedKey, nil, diags)
}

// RequiresReplaceUnreported replaces the object for an edit of such an argument. After an import, its first value is taken on trust.
func (p *Planner[M]) RequiresReplaceUnreported(ctx context.Context, prior, planned attr.Value, argument string) {
	p.RequiresReplaceIf(values.HasChange(prior, planned) && (values.IsSet(prior) || !p.Imported(ctx)), argument)
}

// Secret is an argument's value and the version of its write-only form.
type Secret struct {
	Value   types.String
	Version types.Int64
}

// RequiresReplaceSecret is RequiresReplaceUnreported for both forms of a secret. Moving one to its write-only form replaces nothing.
func (p *Planner[M]) RequiresReplaceSecret(ctx context.Context, argument string, prior, planned Secret, writeOnly types.String) {
	if !values.IsSet(prior.Value) || !prior.Value.Equal(writeOnly) {
		p.RequiresReplaceUnreported(ctx, prior.Value, planned.Value, argument)
		p.RequiresReplaceUnreported(ctx, prior.Version, planned.Version, argument+"_wo_version")
	}
}

// KeepFixed plans no change for an edit that no call can make, and that is not worth the object. It says so in a warning.
func KeepFixed[V attr.Value](diags *diag.Diagnostics, argument string, prior V, planned *V) {
	if values.IsSet(prior) && values.IsKnown(*planned) && !prior.Equal(*planned) {
		diags.AddAttributeWarning(path.Root(argument), fmt.Sprintf("`%s` stays %s", argument, prior),
			fmt.Sprintf("The server cannot change it. To get %s, replace the object with -replace.", *planned))
		*planned = prior
	}
}

// Fixed ends the description of an argument that is planned by KeepFixed.
const Fixed = " It counts only at creation: an edit changes nothing, and the plan warns of that."

// Unreported ends the description of an argument that is planned that way.
const Unreported = " Changing it forces a replacement. An import cannot read it, and then takes its first value on trust."
