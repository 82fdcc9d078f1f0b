package api

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"
)

// InterruptGrace lets a create that is on the wire at an interrupt bring its ID home.
const InterruptGrace = 1500 * time.Millisecond

// Creation is an object that the server has begun to make. Store its ID, then Wait.
type Creation[T any] struct {
	// ID is provisional if only the job's result names the object. Wait then
	// replaces it with the object's, or with nothing if none was made.
	ID   string
	wait func(context.Context) (*T, error)
}

// Wait returns the object once the server has finished it.
func (c *Creation[T]) Wait(ctx context.Context) (*T, error) {
	return c.wait(ctx)
}

// Begun is the creation of an object whose ID is known, and for which wait does the rest. wait may return no object.
func Begun[T any](id string, wait func(context.Context) (*T, error)) *Creation[T] {
	return &Creation[T]{ID: id, wait: wait}
}

// Made is the creation of an object that is complete. It is nil if the server's answer did not describe it.
func Made[T any](id string, object *T) *Creation[T] {
	return Begun(id, func(context.Context) (*T, error) { return object, nil })
}

// Then returns a creation whose outcome, good or bad, passes through next. That may clear the first one's ID, if nothing is left of it.
func Then[From, To any](first *Creation[From], next func(context.Context, *From, error) (*To, error)) *Creation[To] {
	whole := &Creation[To]{ID: first.ID}
	whole.wait = func(ctx context.Context) (*To, error) {
		defer func() { whole.ID = first.ID }()
		made, err := first.Wait(ctx)
		return next(ctx, made, err)
	}
	return whole
}

// createLedger keeps this client's concurrent creates from adopting each other's objects.
type createLedger struct {
	// sending is held for reading by creates on the wire, whose IDs are not yet claimed.
	sending sync.RWMutex
}

// creator is one Create at work.
type creator[T any] struct {
	Recovery[T]
	client *Client
	req    Request
	ledger *createLedger
	// before holds the IDs of objects that the request cannot have made.
	before []string
	// lost is the latest request that the server may have acted on, or may yet.
	lost error
}

// Create sends a command that makes an object, at most once in effect. After a lost answer
// it adopts an object only on proof, and sends again only if the server would refuse a second one.
func Create[T any](ctx context.Context, c *Client, req Request, t Recovery[T]) (*Creation[T], error) {
	req.effect, req.recoverable = Writes, t.Marked && t.Unique
	r := &creator[T]{Recovery: t, client: c, req: req, ledger: c.creates.get(req.Command)}
	if !t.Marked && !t.OnlyNew {
		var err error
		if r.before, err = t.existing(ctx, c); err != nil {
			return nil, err
		}
	}
	if ctx.Err() != nil {
		return nil, ContextError(ctx)
	}
	creation, err := r.submit(ctx)
	for retries := 0; r.lost == nil && r.wasRolledBack(ctx, err, retries); retries++ {
		creation, err = r.submit(ctx)
	}
	if r.lost == nil {
		return creation, err
	}
	return r.recover(ctx, err)
}

// maxBlindResends is low, since most refusals whose cause is hidden are there to stay.
const maxBlindResends = 2

// wasRolledBack pauses, and then reports that a create may have lost a deadlock in the server's database, and has left nothing.
// Only root administrators are told of the deadlock. Others get the answer that they get for any crash.
func (r *creator[T]) wasRolledBack(ctx context.Context, err error, retries int) bool {
	suspect := lostADeadlock(err) || isCrash(err) && retries < maxBlindResends
	if !suspect || retries >= r.client.config.MaxRetries || sleep(ctx, backoff(retries)) != nil {
		return false
	}
	r.ledger.sending.Lock()
	defer r.ledger.sending.Unlock()
	found, err := r.list(ctx, r.client)
	return err == nil && len(r.unclaimed(found)) == 0
}

func (r *creator[T]) submit(ctx context.Context) (*Creation[T], error) {
	ctx, cancel := WithGracePeriod(ctx, InterruptGrace)
	defer cancel()
	r.ledger.sending.RLock()
	defer r.ledger.sending.RUnlock()
	reply, err := r.client.send(ctx, r.req)
	if _, lost := lostAnswer(err); lost {
		r.lost = err
	}
	if err != nil {
		return nil, err
	}
	jobID := textField(reply, "jobid")
	if r.IDInResult != nil && jobID != "" {
		return r.provisional(jobID), nil
	}
	if _, inner := soleField(reply); inner != nil {
		reply = inner
	} else if listed, err := parsePage(reply); err == nil && listed.total > 0 && len(listed.rows) > 0 {
		if reply, err = r.pick(listed.rows); err != nil {
			return nil, err
		}
	}
	id := textField(reply, r.idField())
	if id == "" {
		r.lost = &deliveryError{command: r.req.Command, cause: errors.New("the reply names no object"), reached: true, transient: true}
		return nil, r.lost
	}
	r.client.made.Store(id, true)
	return &Creation[T]{ID: id, wait: func(ctx context.Context) (*T, error) {
		if jobID == "" {
			return decodeRow[T](reply)
		}
		result, err := r.client.wait(ctx, r.req.Command, jobID)
		if err != nil {
			return nil, err
		}
		// The job of createCounter has no result on older servers.
		if len(result) == 0 {
			return r.finish(ctx, id)
		}
		return Decode[T](result)
	}}, nil
}

// pick finds the object in a reply that may list more than was asked for, as the whole pool of a XenServer host.
func (r *creator[T]) pick(rows []json.RawMessage) (json.RawMessage, error) {
	if len(rows) == 1 || r.Matches == nil {
		return rows[0], nil
	}
	var ids []string
	for _, row := range rows {
		if object, err := decodeRow[T](row); err == nil && r.Matches(object) {
			return row, nil
		}
		ids = append(ids, textField(row, r.idField()))
	}
	return nil, fmt.Errorf("%s made %s, and nothing shows which of them is %s; import the one that you mean",
		r.req.Command, strings.Join(ids, ", "), r.Description)
}

// provisional is the creation of an object that goes by its job until that has ended.
func (r *creator[T]) provisional(jobID string) *Creation[T] {
	creation := &Creation[T]{ID: provisionalPrefix + jobID}
	creation.wait = func(ctx context.Context) (*T, error) {
		result, err := r.client.wait(ctx, r.req.Command, jobID)
		if _, failed := errors.AsType[*Error](err); err != nil && !failed {
			return nil, err
		}
		if err == nil {
			if object, id, err := identify(result, r.IDInResult); err != nil || id != "" {
				if err == nil {
					creation.ID = id
					r.client.made.Store(id, true)
				}
				return object, err
			}
			err = fmt.Errorf("%s succeeded, but its result lacks %s", r.req.Command, r.Description)
		}
		// The job may have failed halfway, or because a lost request got there first.
		id, unsure := r.adopt(ctx)
		if creation.ID = id; id != "" && r.lost != nil {
			return r.finish(ctx, id)
		}
		if unsure != nil {
			err = fmt.Errorf("%w. %w", err, unsure)
		}
		return nil, err
	}
	return creation
}

func identify[T any](result json.RawMessage, idOf func(*T) string) (*T, string, error) {
	object, err := Decode[T](result)
	if err != nil {
		return nil, "", err
	}
	return object, idOf(object), nil
}
