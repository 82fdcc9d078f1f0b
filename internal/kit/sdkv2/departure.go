package sdkv2

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

type departureKey struct{}

// Apply runs an apply, and makes the CLI accept its result if it has called DepartFromPlan. Only SDKv2's flag does that.
func Apply(ctx context.Context, server tfprotov6.ResourceServer, req *tfprotov6.ApplyResourceChangeRequest) (*tfprotov6.ApplyResourceChangeResponse, error) {
	var departed bool
	resp, err := server.ApplyResourceChange(context.WithValue(ctx, departureKey{}, &departed), req)
	if err == nil && departed {
		resp.UnsafeToUseLegacyTypeSystem = true //nolint:staticcheck // There is no other way.
	}
	return resp, err
}

// DepartFromPlan says that the state which this apply returns differs from its plan on purpose.
func DepartFromPlan(ctx context.Context) {
	if departed, watched := ctx.Value(departureKey{}).(*bool); watched {
		*departed = true
	}
}
