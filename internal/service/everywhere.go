package service

import (
	"context"
	"slices"

	"terraform-provider-cloudstack/internal/service/api"
)

// everywhere is a listing of what all accounts and projects own. A guard asks it, so its failure is an error.
type everywhere[T any] struct {
	list api.Request
	// display is the parameter that selects the objects which an administrator has hidden, if the kind has one.
	display  string
	describe func(*T) string
}

// describeAll returns the descriptions, in order and without repeats.
func (e everywhere[T]) describeAll(ctx context.Context, c *Client) (described []string, _ error) {
	lists := []api.Request{e.list.InProject(""), e.list.InProject(api.AnyProject)}
	if e.display != "" {
		lists = append(lists, lists[0].With(e.display, "false"), lists[1].With(e.display, "false"))
	}
	for _, list := range lists {
		found, err := api.List[T](ctx, c.api, list)
		if err != nil {
			return nil, err
		}
		for _, object := range found {
			described = append(described, e.describe(object))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(described))), nil
}

// describeEverywhere is describeAll in projects and outside them.
func describeEverywhere[T any](ctx context.Context, c *Client, req api.Request, describe func(*T) string) []string {
	all := append(describeAll(ctx, c, req.InProject(""), describe), describeAll(ctx, c, req.InProject(api.AnyProject), describe)...)
	return slices.Compact(slices.Sorted(slices.Values(all)))
}

// anyEverywhere reports whether any account or project has an object that a listing selects.
func (c *Client) anyEverywhere(ctx context.Context, list api.Request) (bool, error) {
	if found, err := c.api.Any(ctx, list.InProject("")); found || err != nil {
		return found, err
	}
	return c.api.Any(ctx, list.InProject(api.AnyProject))
}
