package infrastructure

import (
	"context"

	"terraform-provider-cloudstack/internal/service/api"
)

// keyed is an object whose job does not name it, and whose ID the provider puts together.
type keyed[T any] struct {
	id, description string
	// parent is the ID of what it belongs to.
	parent string
	// read returns an api.NotFoundError if there is no such object.
	read func(context.Context) (*T, error)
}

func (k keyed[T]) idInResult(*struct{}) string { return k.id }

// create holds a lock from a check until the job has ended.
func (k keyed[T]) create(ctx context.Context, c *Client, lock string, check func() error, req api.Request) (*api.Creation[T], error) {
	release, err := c.API.Lock(ctx, lock)
	if err != nil {
		return nil, err
	}
	var creation *api.Creation[struct{}]
	if err = check(); err == nil {
		creation, err = api.Create(ctx, c.API, req, api.Recovery[struct{}]{
			Description: k.description, Nested: k.candidates, Parent: k.parent, Unique: true, IDInResult: k.idInResult,
		})
	}
	if err != nil {
		release()
		return nil, err
	}
	return api.Then(creation, func(ctx context.Context, _ *struct{}, err error) (*T, error) {
		if release(); err != nil {
			return nil, err
		}
		return k.read(ctx)
	}), nil
}

func (k keyed[T]) candidates(ctx context.Context) (map[string]*struct{}, error) {
	_, err := k.read(ctx)
	if api.IsNotFound(err) {
		return nil, nil
	}
	return map[string]*struct{}{k.id: {}}, err
}

// find takes the ID in state, which may be provisional. If that job failed, the object is not ours, whoever has made one since.
func (k keyed[T]) find(ctx context.Context, c *Client, kind, id string) (*T, error) {
	if err := c.API.AwaitProvisional(ctx, id); err != nil {
		return nil, err
	}
	settled, err := api.Settle(ctx, c.API, id, k.idInResult)
	if err != nil {
		return nil, err
	}
	if settled != "" {
		if found, err := k.read(ctx); !api.IsNotFound(err) {
			return found, err
		}
	}
	return nil, &api.NotFoundError{Kind: kind, ID: id}
}
