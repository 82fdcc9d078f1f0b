package network

import (
	"context"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/core"
)

// zonal is a kind of object that a root administrator adds to a zone for its networks to draw on, and that only the result of its job names.
type zonal[T any] struct {
	api.Finder[T]
	idOf func(*T) string
}

func newZonal[T any](kind string, list api.Request, idOf func(*T) string) zonal[T] {
	return zonal[T]{api.Finder[T]{Kind: kind, List: list, Unowned: true}, idOf}
}

// find first waits for the job of a provisional ID.
func (k zonal[T]) find(ctx context.Context, c *Client, id string) (*T, error) {
	return core.FindSettled(ctx, c.Client, k.Finder, "", id, k.idOf)
}

// create takes the parameter that says where the object goes. The server refuses a second object that matches, unless it picks the value itself.
func (k zonal[T]) create(ctx context.Context, c *Client, req api.Request, place, description string, matches func(*T) bool) (*api.Creation[T], error) {
	return api.Create(ctx, c.API, req, api.Recovery[T]{
		Description: description,
		Candidates:  k.List.With(place, req.Params.Get(place)),
		Matches:     matches,
		IDInResult:  k.idOf,
		Unique:      !req.Params.Has("cidrsize"),
	})
}

// remove adds the ID to the request, once that is no longer provisional.
func (k zonal[T]) remove(ctx context.Context, c *Client, id string, req api.Request) error {
	held, err := k.find(ctx, c, id)
	if err != nil {
		return err
	}
	return k.Remove(ctx, c.API, "", k.idOf(held), req.With("id", k.idOf(held)))
}

func (k zonal[T]) search(ctx context.Context, c *Client, s api.Search) ([]*T, error) {
	return api.Searcher[T]{List: k.List}.Search(ctx, c.API, api.Search{ID: s.ID, ZoneID: s.ZoneID})
}

// dedicate gives an object to a project, an account or a whole domain, in place of whoever had it. For nobody, it releases the object.
func (c *Client) dedicate(ctx context.Context, to api.Owner, dedication, release api.Request) error {
	if to == (api.Owner{}) {
		return c.API.Do(ctx, release)
	}
	return c.API.Do(ctx, dedication.OwnedBy(to))
}
