package api

import "context"

// Parents holds the IDs of objects by the ID of their project, which is empty outside projects.
type Parents map[string][]string

// ByParent makes one listing for each project, however many parents it has.
// field names the parent, both as a parameter and in the reply.
func ByParent[T any](ctx context.Context, c *Client, list Request, field string, parents Parents) (map[string]T, error) {
	found := map[string]T{}
	for projectID, ids := range parents {
		req := list.InProject(projectID)
		if len(ids) == 1 {
			req = req.With(field, ids[0])
		}
		rows, err := c.listRows(ctx, req)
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
