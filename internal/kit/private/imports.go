package private

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"
)

// Imported marks an object that came into state by an import.
const Imported Key[bool] = "imported"

// refreshesKey counts the saved refreshes since the import. An apply that changes nothing does not reach
// the provider, but saves its refresh. That is the only way to learn that the import's first apply is over.
const refreshesKey Key[int] = "refreshes"

// The command `import` leaves the first apply to a later run, which begins with a refresh of its own.
const trustedRefreshes = 1

// Trusted reports an imported object whose first apply is still to come. Only then is a value that the server does not report taken as it is written.
func Trusted(ctx context.Context, state State, diags *diag.Diagnostics) bool {
	return Imported.Get(ctx, state, diags) && refreshesKey.Get(ctx, state, diags) <= trustedRefreshes
}

// JustImported is Trusted within the very run that imports the object.
func JustImported(ctx context.Context, state State, diags *diag.Diagnostics) bool {
	return Imported.Get(ctx, state, diags) && refreshesKey.Get(ctx, state, diags) == 0
}

// CountRefresh goes with each read but the import's own.
func CountRefresh(ctx context.Context, state State, diags *diag.Diagnostics) {
	if Trusted(ctx, state, diags) {
		refreshesKey.Set(ctx, state, refreshesKey.Get(ctx, state, diags)+1, diags)
	}
}

// CountUpdate ends the trust. After a failure it lasts for one more apply.
func CountUpdate(ctx context.Context, state State, diags *diag.Diagnostics) {
	switch {
	case !Trusted(ctx, state, diags):
	case diags.HasError():
		refreshesKey.Remove(ctx, state, diags)
	default:
		refreshesKey.Set(ctx, state, trustedRefreshes+1, diags)
	}
}
