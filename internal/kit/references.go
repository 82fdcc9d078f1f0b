package kit

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
)

// Resolver turns a name or ID into an ID, as the client's methods do.
type Resolver func(ctx context.Context, reference string) (string, error)

// Resolve calls an SDK setter with the ID that an argument means, if it is set, and returns that ID.
func Resolve(ctx context.Context, argument string, reference types.String, resolve Resolver, set func(string)) (string, error) {
	id, err := resolve(ctx, reference.ValueString())
	if err == nil && set != nil {
		values.SetNonEmpty(id, set)
	}
	return id, errs.OnAttribute(argument, err)
}

// InZone adapts a resolver whose names are those of one zone.
func InZone(zoneID string, resolve func(ctx context.Context, zoneID, reference string) (string, error)) Resolver {
	return func(ctx context.Context, reference string) (string, error) { return resolve(ctx, zoneID, reference) }
}
