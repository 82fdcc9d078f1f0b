package api

import (
	"context"
	"encoding/json"
	"fmt"
	"time"
)

// sharedListing is the answer to a request that many resources or data sources of a plan make alike.
type sharedListing struct {
	turn           mutex
	readAt, usedAt time.Time
	// rows is a []sharedRow[T], for the T that its key names.
	rows any
}

type sharedRow[T any] struct {
	raw    json.RawMessage
	object *T
}

// copy lets each caller set the fields of its object.
func (r sharedRow[T]) copy() *T { return new(*r.object) }

type afreshKey struct{}

// Afresh marks reads that no shared listing may answer. Something outside the provider may have acted since one was made.
func Afresh(ctx context.Context) context.Context {
	return context.WithValue(ctx, afreshKey{}, true)
}

// mustAsk reports that no earlier listing may answer a read.
func (c *Client) mustAsk(ctx context.Context) bool {
	return c.wrote.Load() || ctx.Value(afreshKey{}) != nil
}

// SharedList is List for what many resources of a plan ask alike. One answer serves for as long as
// they keep asking, unless the client changes something.
func SharedList[T any](ctx context.Context, c *Client, req Request) ([]*T, error) {
	rows, err := sharedRows[T](ctx, c, req)
	objects := make([]*T, len(rows))
	for i, row := range rows {
		objects[i] = row.copy()
	}
	return objects, err
}

// SharedRun is SharedList for a read that answers with one object.
func SharedRun[T any](ctx context.Context, c *Client, req Request) (*T, error) {
	rows, err := share(ctx, c, req, func() ([]sharedRow[T], error) {
		object, err := Run[T](ctx, c, req)
		return []sharedRow[T]{{object: object}}, err
	})
	if err != nil {
		return nil, err
	}
	return rows[0].copy(), nil
}

func sharedRows[T any](ctx context.Context, c *Client, req Request) ([]sharedRow[T], error) {
	return share(ctx, c, req, func() ([]sharedRow[T], error) { return decodedRows[T](ctx, c, req) })
}

func share[T any](ctx context.Context, c *Client, req Request, read func() ([]sharedRow[T], error)) ([]sharedRow[T], error) {
	if c.mustAsk(ctx) {
		return read()
	}
	l := c.shared.get(fmt.Sprintf("%T %s", (*T)(nil), req.key()))
	release, err := l.turn.acquire(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	rows, known := l.rows.([]sharedRow[T])
	if !known || time.Since(l.usedAt) > recentLife || time.Since(l.readAt) > listingLife || c.wrote.Load() {
		if rows, err = read(); err != nil {
			return nil, err
		}
		l.rows, l.readAt = rows, time.Now()
	}
	l.usedAt = time.Now()
	return rows, nil
}

func decodedRows[T any](ctx context.Context, c *Client, req Request) ([]sharedRow[T], error) {
	listed, err := c.listRows(ctx, req)
	if err != nil {
		return nil, err
	}
	rows := make([]sharedRow[T], len(listed))
	for i, raw := range listed {
		rows[i].raw = raw
		if rows[i].object, err = decodeRow[T](raw); err != nil {
			return nil, err
		}
	}
	return rows, nil
}
