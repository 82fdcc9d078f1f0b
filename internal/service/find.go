package service

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"
)

// AnyProject as a project searches every project that the caller can see.
const AnyProject = "-1"

// finder reads one kind of object by ID.
type finder[T any] struct {
	kind string
	list request
	// takesIDs is set if the command has an ids parameter, which lets concurrent reads share a call.
	takesIDs bool
	// unowned is set for a kind that belongs to no account or project.
	unowned bool
	// idParam is the parameter that selects one object, if not "id". It excludes takesIDs.
	idParam string
	// gone, if set, recognises a deleted object that the server still lists.
	gone func(*T) bool
}

// find looks in the given project (a name, an ID or nothing) and then wherever
// else the caller can see, so that a wrong scope never reads as a deletion.
func (f finder[T]) find(ctx context.Context, c *Client, project, id string) (*T, error) {
	notFound := &NotFoundError{Kind: f.kind, ID: id}
	if id == "" {
		return nil, fmt.Errorf("the ID of the %s is empty", f.kind)
	}
	projectID, unresolved := c.ProjectID(ctx, project)
	if _, unknown := errors.AsType[*UnknownNameError](unresolved); unresolved != nil && !unknown {
		return nil, unresolved
	}
	for i, scope := range f.scopes(projectID) {
		row, err := f.row(ctx, c, scope, id, i == 0)
		switch {
		case neverExisted(err, cmp.Or(f.idParam, "id")):
			return nil, notFound
		case err != nil:
			return nil, err
		case row == nil:
			continue
		}
		object, err := decodeRow[T](row)
		if err == nil && f.gone != nil && f.gone(object) {
			return nil, notFound
		}
		return object, err
	}
	if unresolved != nil {
		return nil, fmt.Errorf("cannot tell whether %s %s still exists: %w. If the project was deleted,"+
			" remove the resource from state", f.kind, id, unresolved)
	}
	return nil, notFound
}

func (f finder[T]) scopes(projectID string) []request {
	if f.unowned {
		return []request{f.list}
	}
	scopes := []request{f.list.inProject(projectID)}
	for _, other := range []string{"", AnyProject} {
		if other != projectID {
			scopes = append(scopes, f.list.inProject(other))
		}
	}
	return scopes
}

// exists adapts find for Client.remove.
func (f finder[T]) exists(c *Client, project, id string) func(context.Context) error {
	return func(ctx context.Context) error {
		_, err := f.find(ctx, c, project, id)
		return err
	}
}

func (f finder[T]) row(ctx context.Context, c *Client, scope request, id string, likely bool) (json.RawMessage, error) {
	if likely {
		if rows := c.fromListing(ctx, scope, "id", id); len(rows) > 0 {
			return rows[0], nil
		}
		if f.takesIDs && cloudstack.IsID(id) {
			return c.batches.get(scope.key()).row(ctx, c, scope, id)
		}
	}
	if f.idParam != "" {
		rows, err := c.listRows(ctx, scope.with(f.idParam, id))
		return pick(rows, id), err
	}
	return c.rowByID(ctx, scope, id)
}

func (c *Client) rowByID(ctx context.Context, scope request, id string) (json.RawMessage, error) {
	rows, err := c.listRows(ctx, scope.with("id", id))
	return pick(rows, id), err
}

// pick does not trust the server to have filtered: it ignores some malformed IDs.
func pick(rows []json.RawMessage, id string) json.RawMessage {
	if at := slices.IndexFunc(rows, func(row json.RawMessage) bool { return textField(row, "id") == id }); at >= 0 {
		return rows[at]
	}
	return nil
}

// children lists the objects whose field, which is also the command's parameter,
// holds the parent's ID. Pages shift, so a bulk listing is believed only if
// complete finds in it all that the caller expects.
func children[T any](ctx context.Context, c *Client, scope request, field, parentID string, complete func([]*T) bool) ([]*T, error) {
	if rows := c.fromListing(ctx, scope, field, parentID); len(rows) > 0 {
		if objects, err := decodeRows[T](rows); err == nil && complete(objects) {
			return objects, nil
		}
	}
	return list[T](ctx, c, scope.with(field, parentID))
}

// inProject widens a listing to all that the caller may see in a project, or outside projects.
func (r request) inProject(projectID string) request {
	return r.with("listall", "true").withOptional("projectid", projectID)
}
