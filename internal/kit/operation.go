package kit

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/args"
	"terraform-provider-cloudstack/internal/kit/private"
	"terraform-provider-cloudstack/internal/kit/raw"
	"terraform-provider-cloudstack/internal/service/api"
)

// Operation is what a type's functions get besides their model.
type Operation struct {
	*Provider
	// Diagnostics takes warnings. A function returns its error.
	Diagnostics *diag.Diagnostics
	Private     private.State
	// Config is set in a create and an update. Act on the plan: this has not had ignore_changes applied.
	Config tfsdk.Config
	// Importing is set while a model is filled that has held nothing but its ID, as in an import or a search.
	Importing bool

	// Owner and ZoneID are whom and where a create is for, if the type has those traits.
	Owner  api.Owner
	ZoneID string

	// Postponed holds the arguments that Postpone was called for.
	Postponed []string
}

// Secret returns whichever form of a WriteOnly argument is set.
func (o *Operation) Secret(argument string, plain types.String) types.String {
	if text := raw.Text(raw.At(o.Config.Raw, argument+args.WriteOnlySuffix)); text != "" {
		return types.StringValue(text)
	}
	return plain
}

// Imported reports an object that came into state by an import, however long ago.
func (o *Operation) Imported(ctx context.Context) bool {
	return private.Imported.Get(ctx, o.Private, o.Diagnostics)
}

// Postpone says of an update that the server takes an argument only after the objects that depend on this one are made.
// An error would stop just those. So the update succeeds, and state holds what the server does, and not the plan.
func (o *Operation) Postpone(argument string) { o.Postponed = append(o.Postponed, argument) }

// Owe goes before a step that moves an attribute aside for a while, as a stop does. Should the operation fail, the next plan brings the value back.
func (o *Operation) Owe(ctx context.Context, attribute, value string) {
	args.Owe(ctx, o.Private, attribute, value, o.Diagnostics)
}
