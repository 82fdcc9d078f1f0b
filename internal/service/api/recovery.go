package api

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Recovery tells how to find what a create made, should its answer be lost.
type Recovery[T any] struct {
	// Description names the object for a person who has to look, such as `a network named "web"`.
	Description string
	// Candidates lists objects among which the new one would be.
	Candidates Request
	// Matches, if set, narrows the candidates to those that the request could have made.
	Matches func(*T) bool
	// IDField is the candidates' identifying field, if not "id".
	IDField string
	// Nested replaces the three above for a kind that is listed only inside another. It returns the candidates by ID.
	Nested func(context.Context) (map[string]*T, error)
	// OnlyNew is set if the candidates leave out what was there before, which saves listing them beforehand.
	OnlyNew bool

	// Marked is set if a candidate is the caller's for certain: it has a value unique to
	// this request, or the caller owns whatever is in its place. It implies OnlyNew.
	Marked bool
	// Parent is the ID of the object that the new one is part of. If this client made that too,
	// no other configuration can refer to it yet, which proves a candidate ours.
	Parent string
	// Unique is set if the server refuses a second such object. That makes resending safe, and proves nothing.
	Unique bool

	// ShownByJob is the class of the command's job, if the object is no candidate until that has run.
	// The server makes such objects by itself too, so Parent then proves only one whose job was seen.
	ShownByJob string
	// IDInResult is set if only the job's result names the object, and finds its ID there.
	IDInResult func(*T) string
	// Label, if set, tells a person more of a candidate than its ID.
	Label func(*T) string
	// ImportID, if set, is what imports a candidate, in place of its ID.
	ImportID string
}

// UnprovenError reports objects that a request may have made, though so may somebody else.
type UnprovenError struct {
	description string
	labels      []string
	// ImportIDs holds what imports each.
	ImportIDs []string
}

func (e *UnprovenError) Error() string {
	return fmt.Sprintf("The server now has %s, but nothing proves that this request made it, and not somebody else: %s",
		e.description, strings.Join(e.labels, ", "))
}

// recover looks for the object of a lost request, for as long as max_retries allows.
func (r *creator[T]) recover(ctx context.Context, err error) (*Creation[T], error) {
	for retries := 0; ; retries++ {
		// An interrupt only cuts the pause short: the object must still be looked for.
		_ = sleep(ctx, backoff(retries))
		id, unsure := r.adopt(ctx)
		if id != "" {
			return &Creation[T]{ID: id, wait: func(ctx context.Context) (*T, error) { return r.finish(ctx, id) }}, nil
		}
		if r.Marked && r.Unique && r.ShownByJob == "" && IsServerFailure(err) {
			// A resend times out on the locks of a first request that is still at work, so its failure rules nothing out.
			err = fmt.Errorf("%w. Sending it again failed too: %s", r.lost, err.Error())
		}
		failure, lost := lostAnswer(err)
		switch {
		case unsure != nil:
			return nil, fmt.Errorf("%w. %w", r.lost, unsure)
		case !lost && !IsUndelivered(err) && ctx.Err() == nil && r.ShownByJob == "":
			// The resend was refused, and not because the first request had arrived after all.
			return nil, err
		case !lost || retries >= r.client.config.MaxRetries || ctx.Err() != nil || !failure.transient:
			return nil, fmt.Errorf("%w. Nothing has appeared so far, but the server may still be working on the request. %w", err, lookFor(r.Description))
		case r.Unique:
			var creation *Creation[T]
			if creation, err = r.submit(ctx); err == nil {
				return creation, nil
			}
		}
	}
}

// lookFor describes an object that a lost request may have made.
type lookFor string

func (what lookFor) Error() string {
	return fmt.Sprintf("Before you apply again, look for %s; if this request made it, import or delete it", string(what))
}

// MayHaveLeftObject reports an error which tells the user of an object that may exist, and is not in state.
func MayHaveLeftObject(err error) bool {
	_, unproven := errors.AsType[*UnprovenError](err)
	_, unseen := errors.AsType[lookFor](err)
	return unproven || unseen
}

// adopt claims the object that has appeared, if that is proven ours. Neither an ID nor an error means that there is none.
func (r *creator[T]) adopt(ctx context.Context) (string, error) {
	ctx, cancel := WithGracePeriod(ctx, InterruptGrace)
	defer cancel()
	var found map[string]*T
	requested, err := r.client.awaitStrayCreates(ctx, r.ShownByJob)
	if r.IDInResult != nil && r.lost != nil {
		// Such an object is not there before its job has run.
		if err = r.client.awaitStrayJobs(ctx, r.req); IsUnavailable(err) {
			err = nil
		}
	}
	if !r.Marked {
		r.ledger.sending.Lock()
		defer r.ledger.sending.Unlock()
	}
	if err == nil {
		found, err = r.list(ctx, r.client)
	}
	if err != nil {
		//nolint:staticcheck // It follows a full stop.
		return "", fmt.Errorf("Whether the request took effect is unknown, since looking failed (%s). %w", err.Error(), lookFor(r.Description))
	}
	ids := r.unclaimed(found)
	if len(ids) == 0 {
		return "", nil
	}
	if r.Marked || len(ids) == 1 && r.client.Made(r.Parent) && (r.ShownByJob == "" || slices.Contains(requested, ids[0])) {
		r.client.made.Store(ids[0], true)
		return ids[0], nil
	}
	unproven := &UnprovenError{description: r.Description}
	for _, id := range ids {
		label := id
		if r.Label != nil {
			label += " (" + r.Label(found[id]) + ")"
		}
		unproven.labels, unproven.ImportIDs = append(unproven.labels, label), append(unproven.ImportIDs, cmp.Or(r.ImportID, id))
	}
	return "", unproven
}

// unclaimed returns the IDs of the candidates that the request may have made.
func (r *creator[T]) unclaimed(found map[string]*T) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(found)), func(id string) bool {
		return slices.Contains(r.before, id) || !r.Marked && r.client.Made(id)
	})
}

// Made reports whether this client has created the object.
func (c *Client) Made(id string) bool {
	_, made := c.made.Load(id)
	return made
}

var unfinishedStates = []string{"Starting", "Creating", "CreatedOnPrimary", "BackingUp", "Allocating"}

// finish waits for an adopted object's job, whose ID was in the lost answer, and reads the object.
func (r *creator[T]) finish(ctx context.Context, id string) (*T, error) {
	var found map[string]*T
	err := r.client.awaitStrayJobs(ctx, Request{}.With("id", id))
	if err == nil {
		found, err = r.list(ctx, r.client)
	} else if IsUnavailable(err) {
		// For a role that may not list jobs, the object's state has to tell.
		err = r.client.Poll(ctx, func(ctx context.Context) (_ bool, err error) {
			found, err = r.list(ctx, r.client)
			return err == nil && !slices.Contains(unfinishedStates, stateOf(found[id])), err
		})
	}
	if err == nil && found[id] == nil {
		err = fmt.Errorf("the server began to make %s (%s), and then removed it", r.Description, id)
	}
	return found[id], err
}

func (t Recovery[T]) idField() string { return cmp.Or(t.IDField, "id") }

// existing returns the IDs of the candidates before a create. Where none of them could be adopted, they only keep an
// error from naming old objects. One listing then serves all creates, which would else each list their earlier siblings.
func (t Recovery[T]) existing(ctx context.Context, c *Client) ([]string, error) {
	if t.Nested != nil || c.Made(t.Parent) {
		found, err := t.list(ctx, c)
		return slices.Collect(maps.Keys(found)), err
	}
	return c.existing.Get(ctx, t.idField()+" "+t.Candidates.key(), func() ([]string, error) {
		return c.listField(ctx, t.Candidates, t.idField())
	})
}

// list returns the candidates by ID.
func (t Recovery[T]) list(ctx context.Context, c *Client) (map[string]*T, error) {
	if t.Nested != nil {
		return t.Nested(ctx)
	}
	rows, err := c.listRows(ctx, t.Candidates)
	if err != nil {
		return nil, err
	}
	found := map[string]*T{}
	for _, row := range rows {
		object, err := decodeRow[T](row)
		if err != nil {
			return nil, err
		}
		if t.Matches == nil || t.Matches(object) {
			found[textField(row, t.idField())] = object
		}
	}
	return found, nil
}
