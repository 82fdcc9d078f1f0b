package storage

import (
	"context"

	"terraform-provider-cloudstack/internal/service/api"
)

// ended reports a create that has already run its course, as one must that holds a lock throughout or
// that has its parent's ID. id is what goes into state, also after a failure. It is empty if nothing is left.
func ended[T any](id string, made *T, err error) *api.Creation[T] {
	return api.Begun(id, func(context.Context) (*T, error) { return made, err })
}
