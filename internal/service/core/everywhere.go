package core

import (
	"context"
	"slices"

	"terraform-provider-cloudstack/internal/service/api"
)

// Everywhere is a listing of what all accounts and projects own. A guard asks it, so its failure is an error.
type Everywhere[T any] struct {
	List api.Request
	// Display is the parameter that selects the objects which an administrator has hidden, if the kind has one.
	Display  string
	Describe func(*T) string
}

// DescribeAll returns the descriptions, in order and without repeats.
func (e Everywhere[T]) DescribeAll(ctx context.Context, c *Client) (described []string, _ error) {
	lists := []api.Request{e.List.InProject(""), e.List.InProject(api.AnyProject)}
	if e.Display != "" {
		lists = append(lists, lists[0].With(e.Display, "false"), lists[1].With(e.Display, "false"))
	}
	for _, list := range lists {
		found, err := api.List[T](ctx, c.API, list)
		if err != nil {
			return nil, err
		}
		for _, object := range found {
			described = append(described, e.Describe(object))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(described))), nil
}

// DescribeEverywhere is for a message and not for a guard, so it reports nothing if a listing fails.
func DescribeEverywhere[T any](ctx context.Context, c *Client, req api.Request, describe func(*T) string) []string {
	described, _ := Everywhere[T]{List: req, Describe: describe}.DescribeAll(ctx, c)
	return slices.DeleteFunc(described, func(text string) bool { return text == "" })
}

// AnyEverywhere reports whether any account or project has an object that a listing selects.
func (c *Client) AnyEverywhere(ctx context.Context, list api.Request) (bool, error) {
	if found, err := c.API.Any(ctx, list.InProject("")); found || err != nil {
		return found, err
	}
	return c.API.Any(ctx, list.InProject(api.AnyProject))
}
