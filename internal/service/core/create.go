package core

import (
	"context"
	"fmt"

	"terraform-provider-cloudstack/internal/service/api"
)

// CreateNamed creates an object that has no owner, and that only its name tells from others. unique says that the server refuses a namesake.
func CreateNamed[T any](ctx context.Context, c *Client, kind api.Finder[T], req api.Request, unique bool) (*api.Creation[T], error) {
	name := req.Params.Get("name")
	return api.Create(ctx, c.API, req, api.Recovery[T]{
		Description: fmt.Sprintf("a %s named %q", kind.Kind, name),
		Candidates:  kind.List.With("name", name),
		Unique:      unique,
	})
}

// CreateNamedInZone is CreateNamed for a part of a zone, whose name other zones may have too.
// They go in turn, since the server's database deadlocks on the addresses of pods that are made side by side.
func CreateNamedInZone[T any](ctx context.Context, c *Client, kind api.Finder[T], req api.Request, unique bool) (creation *api.Creation[T], err error) {
	kind.List = kind.List.With("zoneid", req.Params.Get("zoneid"))
	err = c.API.InTurn(ctx, req.Command, func(ctx context.Context) error {
		creation, err = CreateNamed(ctx, c, kind, req, unique)
		return err
	})
	return creation, err
}

// FindSettled is Find for a kind whose ID may be provisional. It first waits for that job.
func FindSettled[T any](ctx context.Context, c *Client, kind api.Finder[T], project, id string, idOf func(*T) string) (*T, error) {
	if err := c.API.AwaitProvisional(ctx, id); err != nil {
		return nil, err
	}
	settled, err := api.Settle(ctx, c.API, id, idOf)
	if err != nil {
		return nil, err
	}
	if settled != "" {
		if found, err := kind.Find(ctx, c.API, project, settled); !api.IsGone(err, settled) {
			return found, err
		}
	}
	return nil, &api.NotFoundError{Kind: kind.Kind, ID: id}
}
