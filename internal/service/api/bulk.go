package api

import (
	"context"
	"encoding/json"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/terraform-plugin-log/tflog"
)

const (
	// A scope is listed once this many of its objects have been asked for,
	// and at least one in listShare, so that a few resources never list a fleet.
	listAfter = 10
	listShare = 100
	// listingLife bounds how old an answer can be.
	listingLife = 5 * time.Minute
)

// listing answers the reads of one scope from a single pass over its pages.
type listing struct {
	turn   mutex
	asked  int
	size   int
	rows   map[string][]json.RawMessage
	readAt time.Time
}

// fromListing returns the scope's rows whose field has the value. No rows is no
// verdict: the caller must ask the server.
func (c *Client) fromListing(ctx context.Context, scope Request, field, value string) []json.RawMessage {
	if c.mustAsk(ctx) {
		return nil
	}
	l := c.listings.get(field + " " + scope.key())
	release, err := l.turn.acquire(ctx)
	if err != nil {
		return nil
	}
	defer release()
	if l.rows != nil && time.Since(l.readAt) > listingLife {
		l.asked, l.size, l.rows = 0, 0, nil
	}
	if l.asked++; l.rows == nil && l.asked > listAfter {
		if err := l.loadIfWorthwhile(ctx, c, scope, field); err != nil {
			tflog.Warn(ctx, "Reading objects one by one, since listing them failed: "+err.Error())
			l.rows, l.readAt = map[string][]json.RawMessage{}, time.Now()
		}
	}
	if c.wrote.Load() {
		return nil
	}
	return l.rows[value]
}

func (l *listing) loadIfWorthwhile(ctx context.Context, c *Client, scope Request, field string) error {
	if l.size == 0 {
		probe, err := c.page(ctx, scope.paged(1, 1))
		if err != nil {
			return err
		}
		l.size = probe.total
	}
	if l.asked*listShare < l.size {
		return nil
	}
	rows, err := c.listKnownRows(ctx, scope, l.size)
	if err != nil {
		return err
	}
	l.rows, l.readAt = make(map[string][]json.RawMessage, len(rows)), time.Now()
	for _, row := range rows {
		value := textField(row, field)
		l.rows[value] = append(l.rows[value], row)
	}
	return nil
}

// maxBatch keeps a GET request's address within common proxy limits.
const maxBatch = 50

// batcher joins the reads that arrive while one is on the wire into the next call.
type batcher struct {
	wire mutex
	mu   sync.Mutex
	open *batch
	// recent holds the rows read since readAt.
	recent map[string]json.RawMessage
	readAt time.Time
}

// recentLife lets the plan of an object use the read that the CLI asked for just before.
const recentLife = 2 * time.Second

func (b *batcher) row(ctx context.Context, c *Client, scope Request, id string) (json.RawMessage, error) {
	b.mu.Lock()
	if time.Since(b.readAt) > recentLife {
		b.recent, b.readAt = map[string]json.RawMessage{}, time.Now()
	}
	recent, row := b.recent, b.recent[id]
	b.mu.Unlock()
	if row != nil && !c.mustAsk(ctx) {
		return row, nil
	}
	row, err := b.ask(ctx, c, scope, id)
	b.mu.Lock()
	defer b.mu.Unlock()
	recent[id] = row
	return row, err
}

type batch struct {
	ids  []string
	rows []json.RawMessage
	done chan struct{}
}

func (b *batcher) ask(ctx context.Context, c *Client, scope Request, id string) (json.RawMessage, error) {
	joined, leads := b.join(id)
	if leads {
		release, err := b.wire.acquire(ctx)
		b.seal(joined)
		if err != nil {
			close(joined.done)
			return nil, err
		}
		if len(joined.ids) == 1 {
			defer release()
			return c.rowByID(ctx, scope, id)
		}
		// One unknown ID fails the call, and then everyone asks alone.
		joined.rows, _ = c.listRows(ctx, scope.With("ids", strings.Join(joined.ids, ",")))
		release()
		close(joined.done)
	}
	select {
	case <-joined.done:
	case <-ctx.Done():
		return nil, ContextError(ctx)
	}
	if row := pick(joined.rows, id); row != nil {
		return row, nil
	}
	return c.rowByID(ctx, scope, id)
}

func (b *batcher) join(id string) (joined *batch, leads bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if leads = b.open == nil || len(b.open.ids) == maxBatch; leads {
		b.open = &batch{done: make(chan struct{})}
	}
	b.open.ids = append(b.open.ids, id)
	return b.open, leads
}

func (b *batcher) seal(joined *batch) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.open == joined {
		b.open = nil
	}
}
