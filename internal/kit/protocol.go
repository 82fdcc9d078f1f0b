package kit

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

// PrivateState is a resource's private state.
type PrivateState interface {
	GetKey(ctx context.Context, key string) ([]byte, diag.Diagnostics)
	SetKey(ctx context.Context, key string, value []byte) diag.Diagnostics
}

// UseLegacyTypeSystem lets the CLI accept a plan that keeps null where "", [] or {}
// is configured. Only the flag that SDKv2 itself used does that, so it is set
// on such plans, and on no others.
func UseLegacyTypeSystem(resp *tfprotov6.PlanResourceChangeResponse) {
	resp.UnsafeToUseLegacyTypeSystem = true //nolint:staticcheck // There is no other way.
}
