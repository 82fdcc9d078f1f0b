package api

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

// Finder reads one kind of object by ID.
type Finder[T any] struct {
	Kind string
	List Request
	// TakesIDs is set if the command has an ids parameter, which lets concurrent reads share a call.
	TakesIDs bool
	// Unowned is set for a kind that belongs to no account or project.
	Unowned bool
	// IDParam is the parameter that selects one object, if not "id". It excludes TakesIDs.
	IDParam string
	// Gone, if set, recognises a deleted object that the server still lists.
	Gone func(*T) bool
	// Display is the parameter that selects the objects which an administrator has hidden, if the kind's list leaves them out.
	Display string
	// Missing, if set, is part of the refusal with which the server answers for a deleted object.
	Missing string
}

// Find looks in the given project (a name, an ID or nothing) and then wherever
// else the caller can see, so that a wrong scope never reads as a deletion.
func (f Finder[T]) Find(ctx context.Context, c *Client, project, id string) (*T, error) {
	notFound := &NotFoundError{Kind: f.Kind, ID: id}
	if id == "" {
		return nil, fmt.Errorf("the ID of the %s is empty", f.Kind)
	}
	projectID, unresolved := c.ProjectID(ctx, project)
	if _, unknown := errors.AsType[*UnknownNameError](unresolved); unresolved != nil && !unknown {
		return nil, unresolved
	}
	for i, scope := range f.scopes(projectID) {
		row, err := f.row(ctx, c, scope, id, i == 0)
		switch {
		case neverExisted(err, cmp.Or(f.IDParam, "id")) || f.Missing != "" && IsRefusal(err, f.Missing):
			return nil, notFound
		case err != nil:
			return nil, err
		case row == nil:
			continue
		}
		object, err := decodeRow[T](row)
		if err == nil && f.Gone != nil && f.Gone(object) {
			return nil, notFound
		}
		return object, err
	}
	if unresolved != nil {
		return nil, fmt.Errorf("cannot tell whether %s %s still exists: %w. If the project was deleted,"+
			" remove the resource from state", f.Kind, id, unresolved)
	}
	return nil, notFound
}

func (f Finder[T]) scopes(projectID string) []Request {
	if f.Unowned {
		return []Request{f.List}
	}
	scopes := []Request{f.List.InProject(projectID)}
	for _, other := range []string{"", AnyProject} {
		if other != projectID {
			scopes = append(scopes, f.List.InProject(other))
		}
	}
	if f.Display != "" {
		for _, shown := range slices.Clone(scopes) {
			scopes = append(scopes, shown.With(f.Display, "false"))
		}
	}
	return scopes
}

// Brief leaves out the limits and totals of an account, a domain or a project, which cost the server most of its time.
func (f Finder[T]) Brief() Finder[T] {
	f.List = f.List.With("details", "min")
	return f
}

// Exists adapts Find for Client.Remove.
func (f Finder[T]) Exists(c *Client, project, id string) func(context.Context) error {
	return func(ctx context.Context) error {
		_, err := f.Find(ctx, c, project, id)
		return err
	}
}

func (f Finder[T]) row(ctx context.Context, c *Client, scope Request, id string, likely bool) (json.RawMessage, error) {
	if likely {
		if rows := c.fromListing(ctx, scope, "id", id); len(rows) > 0 {
			return rows[0], nil
		}
		if f.TakesIDs && cloudstack.IsID(id) {
			return c.batches.get(scope.key()).row(ctx, c, scope, id)
		}
	}
	if f.IDParam != "" {
		rows, err := c.listRows(ctx, scope.With(f.IDParam, id))
		return pick(rows, id), err
	}
	return c.rowByID(ctx, scope, id)
}

// ByID reads an object whose list command has no scopes to search. It is nil if there is none.
func ByID[T any](ctx context.Context, c *Client, list Request, id string) (*T, error) {
	row, err := c.rowByID(ctx, list, id)
	switch {
	case neverExisted(err, "id"):
		return nil, nil
	case err != nil || row == nil:
		return nil, err
	}
	return decodeRow[T](row)
}

func (c *Client) rowByID(ctx context.Context, scope Request, id string) (json.RawMessage, error) {
	rows, err := c.listRows(ctx, scope.With("id", id))
	return pick(rows, id), err
}

// pick does not trust the server to have filtered: it ignores some malformed IDs.
func pick(rows []json.RawMessage, id string) json.RawMessage {
	if at := slices.IndexFunc(rows, func(row json.RawMessage) bool { return textField(row, "id") == id }); at >= 0 {
		return rows[at]
	}
	return nil
}

// Children lists the objects whose field, which is also the command's parameter,
// holds the parent's ID. Pages shift, so a bulk listing is believed only if
// complete finds in it all that the caller expects.
func Children[T any](ctx context.Context, c *Client, scope Request, field, parentID string, complete func([]*T) bool) ([]*T, error) {
	if rows := c.fromListing(ctx, scope, field, parentID); len(rows) > 0 {
		if objects, err := decodeRows[T](rows); err == nil && complete(objects) {
			return objects, nil
		}
	}
	return List[T](ctx, c, scope.With(field, parentID))
}

// FindCached is find for an object that many resources ask the same thing of. The
// answer is kept until this client changes an object of that kind.
func (f Finder[T]) FindCached(ctx context.Context, c *Client, project, id string) (*T, error) {
	row, err := c.cache.Get(ctx, f.List.With("id", id).key(), func() (json.RawMessage, error) {
		object, err := f.Find(ctx, c, project, id)
		if err != nil && !IsNotFound(err) {
			return nil, err
		}
		return json.Marshal(object)
	})
	if err != nil {
		return nil, err
	}
	if string(row) == "null" {
		return nil, &NotFoundError{Kind: f.Kind, ID: id}
	}
	return decodeRow[T](row)
}
