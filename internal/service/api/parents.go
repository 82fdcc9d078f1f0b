package api

import (
	"context"
	"encoding/json"
)

// Parents holds the IDs of objects by the ID of their project, which is empty outside projects.
type Parents map[string][]string

// ByParent makes one listing for each project, however many parents it has.
// field names the parent, both as a parameter and in the reply.
func ByParent[T any](ctx context.Context, c *Client, list Request, field string, parents Parents) (map[string]T, error) {
	found := map[string]T{}
	for projectID, ids := range parents {
		rows, err := c.rowsOfParents(ctx, list.InProject(projectID), field, ids)
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			child, err := decodeRow[T](row)
			if err != nil {
				return nil, err
			}
			found[textField(row, field)] = *child
		}
	}
	return found, nil
}

func (c *Client) rowsOfParents(ctx context.Context, scope Request, field string, ids []string) ([]json.RawMessage, error) {
	if len(ids) != 1 {
		return c.listRows(ctx, scope)
	}
	if rows := c.fromListing(ctx, scope, field, ids[0]); len(rows) > 0 {
		return rows, nil
	}
	return c.listRows(ctx, scope.With(field, ids[0]))
}
