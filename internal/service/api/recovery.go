package api

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// InterruptGrace lets a create that is on the wire at an interrupt bring its ID home.
const InterruptGrace = 1500 * time.Millisecond

// Creation is an object that the server has begun to make. Store its ID, then Wait.
type Creation[T any] struct {
	ID   string
	wait func(context.Context) (*T, error)
}

// Wait returns the object once the server has finished it.
func (c *Creation[T]) Wait(ctx context.Context) (*T, error) {
	return c.wait(ctx)
}

// Recovery tells how to find what a create made, should its answer be lost.
type Recovery[T any] struct {
	// Description names the object for a person who has to look, such as `a network named "web"`.
	Description string
	// Candidates lists objects among which the new one would be.
	Candidates Request
	// Matches, if set, narrows the candidates to those that the request could have made.
	Matches func(*T) bool
	// Marked is set if matches recognises a value unique to this request,
	// which saves listing the candidates beforehand.
	Marked bool
	// Unique is set if the server refuses a second such object, which makes resending always safe.
	Unique bool
	// IDField is the candidates' identifying field, if not "id".
	IDField string
}

// createLedger keeps this client's concurrent creates from adopting each other's objects.
type createLedger struct {
	// sending is held for reading by creates on the wire, whose IDs are not yet claimed.
	sending sync.RWMutex
	claimed sync.Map
	lost    atomic.Int32
}

// Create sends a command that makes an object, at most once in effect. After a
// lost answer it adopts the object that has appeared, and resends only if none has.
func Create[T any](ctx context.Context, c *Client, req Request, t Recovery[T]) (*Creation[T], error) {
	req.effect = Writes
	if t.IDField == "" {
		t.IDField = "id"
	}
	var before []string
	if !t.Marked {
		var err error
		if before, err = t.ids(ctx, c); err != nil {
			return nil, err
		}
	}
	ledger := c.creates.get(t.Candidates.key())
	lingering, cancel := WithGracePeriod(ctx, InterruptGrace)
	defer cancel()

	for retries := 0; ; retries++ {
		if ctx.Err() != nil {
			return nil, ContextError(ctx)
		}
		creation, err := t.submit(lingering, c, req, ledger)
		failure, lost := lostAnswer(err)
		// A resend may be refused because the first request has arrived after all.
		if err == nil || !lost && retries == 0 {
			return creation, err
		}
		if lost {
			defer ledger.lost.Add(-1)
		}
		// An interrupt only cuts the pause short: the object must still be looked for.
		_ = sleep(ctx, backoff(retries+1))
		id, unsure := t.adopt(lingering, c, ledger, before)
		switch {
		case id != "":
			return &Creation[T]{ID: id, wait: func(ctx context.Context) (*T, error) { return t.finish(ctx, c, id) }}, nil
		case unsure != nil:
			return nil, t.uncertain(err, unsure.Error())
		case !lost:
			return nil, err
		case failure.running && (!t.Unique || !failure.transient):
			return nil, t.uncertain(err, "it is not there yet, but the server may still be working on the request")
		case retries >= c.config.MaxRetries || !failure.transient:
			return nil, fmt.Errorf("%w. Nothing was created", err)
		}
	}
}

func (t Recovery[T]) uncertain(err error, reason string) error {
	return fmt.Errorf("%w. Whether the request took effect is unknown: %s. Before you apply again, look for %s;"+
		" if this request made it, import or delete it", err, reason, t.Description)
}

func (t Recovery[T]) submit(ctx context.Context, c *Client, req Request, ledger *createLedger) (*Creation[T], error) {
	ledger.sending.RLock()
	defer ledger.sending.RUnlock()
	reply, err := c.send(ctx, req)
	if err != nil {
		if _, lost := lostAnswer(err); lost {
			ledger.lost.Add(1)
		}
		return nil, err
	}
	jobID := textField(reply, "jobid")
	if _, inner := soleField(reply); inner != nil {
		reply = inner
	} else if listed, err := parsePage(reply); err == nil && listed.total > 0 && len(listed.rows) > 0 {
		reply = listed.rows[0]
	}
	id := textField(reply, t.IDField)
	if id == "" {
		return nil, t.uncertain(fmt.Errorf("the reply to %s names no object", req.Command), "the server gave no ID")
	}
	ledger.claimed.Store(id, true)
	return &Creation[T]{ID: id, wait: func(ctx context.Context) (*T, error) {
		if jobID == "" {
			return decodeRow[T](reply)
		}
		result, err := c.wait(ctx, req.Command, jobID)
		if err != nil {
			return nil, err
		}
		return Decode[T](result)
	}}, nil
}

// adopt claims the object that has appeared since before, if there is no doubt which.
func (t Recovery[T]) adopt(ctx context.Context, c *Client, ledger *createLedger, before []string) (string, error) {
	ledger.sending.Lock()
	defer ledger.sending.Unlock()
	ids, err := t.ids(ctx, c)
	if err != nil {
		return "", fmt.Errorf("looking for it failed (%w)", err)
	}
	ids = slices.DeleteFunc(ids, func(id string) bool {
		_, claimed := ledger.claimed.Load(id)
		return claimed || slices.Contains(before, id)
	})
	if len(ids) == 0 {
		return "", nil
	}
	// Like requests that were all lost made like objects, and each may take one.
	if len(ids) > max(int(ledger.lost.Load()), 1) {
		return "", fmt.Errorf("several such objects have appeared (%s)", strings.Join(ids, ", "))
	}
	ledger.claimed.Store(ids[0], true)
	return ids[0], nil
}

// finish waits for an adopted object's job, whose ID was in the lost answer, and reads the object.
func (t Recovery[T]) finish(ctx context.Context, c *Client, id string) (*T, error) {
	if err := c.awaitStrayJobs(ctx, Request{}.With("id", id)); err != nil {
		return nil, err
	}
	rows, err := c.listRows(ctx, t.Candidates)
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(rows, func(row json.RawMessage) bool { return textField(row, t.IDField) == id })
	if at < 0 {
		return nil, fmt.Errorf("the server began to make %s (%s), and then removed it", t.Description, id)
	}
	return decodeRow[T](rows[at])
}

func (t Recovery[T]) ids(ctx context.Context, c *Client) ([]string, error) {
	rows, err := c.listRows(ctx, t.Candidates)
	if err != nil {
		return nil, err
	}
	var ids []string
	for _, row := range rows {
		object, err := decodeRow[T](row)
		if err != nil {
			return nil, err
		}
		if id := textField(row, t.IDField); (t.Matches == nil || t.Matches(object)) && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids, nil
}
