package live

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"terraform-provider-cloudstack/internal/service/api"
)

// Census holds the IDs of the objects that belong to no account.
type Census map[string]bool

// Census needs a root administrator.
func (c *Client) Census(ctx context.Context) (Census, error) {
	found := Census{}
	return found, c.eachGlobal(ctx, func(_ kind, r *row) error {
		found[r.ID] = true
		return nil
	})
}

// DeleteNewerThan deletes the objects of those kinds that the census lacks, whoever made them. It is for a disposable cloud only.
func (c *Client) DeleteNewerThan(ctx context.Context, before Census) error {
	return c.eachGlobal(ctx, func(k kind, r *row) error {
		if before[r.ID] {
			return nil
		}
		command, params := k.removal(r, owner{})
		if k.noun == "project" || k.noun == "domain" {
			params = append(params, "cleanup", "true")
		}
		if _, err := c.Do(ctx, command, params...); err != nil {
			return fmt.Errorf("%s %s remains: %w", k.noun, r.Name, err)
		}
		return nil
	})
}

func (c *Client) eachGlobal(ctx context.Context, visit func(kind, *row) error) error {
	var failures []error
	for _, k := range kinds {
		if !k.global {
			continue
		}
		params := k.listParams
		if k.noun == "project" {
			params = slices.Concat(params, []string{"listall", "true"})
		}
		rows, err := List[row](ctx, c, k.list, params...)
		if !k.optional || !api.IsUnavailable(err) {
			failures = append(failures, err)
		}
		for _, r := range rows {
			failures = append(failures, visit(k, r))
		}
	}
	return errors.Join(failures...)
}
