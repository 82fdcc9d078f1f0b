package kit

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/service"
)

// Reference reads back a name-or-ID argument in the form that the user chose.
func Reference(prior types.String, reported service.Named) types.String {
	if service.IsID(prior.ValueString()) || reported.Name == "" {
		return Text(prior, reported.ID)
	}
	return Spelling(prior, reported.Name)
}

// Home reads back a zone or project. A rename or a move made elsewhere must
// not replace what lives there, so a known value stays.
func Home(prior types.String, reported service.Named) types.String {
	if Given(prior) && reported.ID != "" {
		return prior
	}
	return Reference(prior, reported)
}

// Resolver turns a name or ID into an ID, as the client's methods do.
type Resolver func(ctx context.Context, reference string) (string, error)

// Resolve calls an SDK setter with the ID that an argument means, if it is set, and returns that ID.
func Resolve(ctx context.Context, argument string, reference types.String, resolve Resolver, set func(string)) (string, error) {
	id, err := resolve(ctx, reference.ValueString())
	if err == nil && set != nil {
		SetID(id, set)
	}
	return id, On(argument, err)
}

// InZone adapts a resolver whose names are those of one zone.
func InZone(zoneID string, resolve func(ctx context.Context, zoneID, reference string) (string, error)) Resolver {
	return func(ctx context.Context, reference string) (string, error) { return resolve(ctx, zoneID, reference) }
}
