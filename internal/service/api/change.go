package api

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
)

// Run sends a command, waits for its job if it has one, and decodes the result.
// After a lost answer it resends only commands that are harmless to repeat.
func Run[T any](ctx context.Context, c *Client, req Request) (*T, error) {
	result, err := c.complete(ctx, req)
	if err != nil {
		return nil, err
	}
	return Decode[T](result)
}

// Do is run for a command whose result is of no interest.
func (c *Client) Do(ctx context.Context, req Request) error {
	_, err := c.complete(ctx, req)
	return err
}

func (c *Client) complete(ctx context.Context, req Request) (json.RawMessage, error) {
	result, err := c.send(ctx, req)
	if err != nil {
		return nil, err
	}
	if jobID := textField(result, "jobid"); jobID != "" {
		if result, err = c.wait(ctx, req.Command, jobID); err != nil {
			return nil, err
		}
	}
	var verdict struct {
		Success json.RawMessage `json:"success"`
		Text    string          `json:"displaytext"`
	}
	if json.Unmarshal(result, &verdict) == nil && slices.Contains([]string{`false`, `"false"`}, string(verdict.Success)) {
		return nil, &Error{Command: req.Command, Code: codeInternal, Text: "the server reported no success. " + c.Redact(verdict.Text)}
	}
	return result, nil
}

// Change runs a command that would fail or do harm if repeated. After a lost
// answer it lets the command's job end, and resends only if done finds no
// effect. The result is nil if the answer was lost.
func (c *Client) Change(ctx context.Context, req Request, done func(context.Context) (bool, error)) (json.RawMessage, error) {
	req.effect = Writes
	for retries := 0; ; retries++ {
		result, err := c.complete(ctx, req)
		failure, lost := lostAnswer(err)
		if !lost {
			// A resend may be refused because the first request has arrived after all.
			if _, refused := errors.AsType[*Error](err); refused && retries > 0 && c.awaitStrayJobs(ctx, req) == nil {
				if happened, unsure := done(ctx); happened && unsure == nil {
					return nil, nil
				}
			}
			return result, err
		}
		happened, unsure := false, sleep(ctx, backoff(retries))
		if unsure == nil {
			unsure = c.awaitStrayJobs(ctx, req)
		}
		// A role that may not list jobs can still see an effect, but never rule one out.
		if unsure == nil || IsUnavailable(unsure) {
			var unseen error
			happened, unseen = done(ctx)
			happened, unsure = happened && unseen == nil, cmp.Or(unseen, unsure)
		}
		switch {
		case happened:
			return nil, nil
		case unsure != nil:
			return nil, fmt.Errorf("%w. It may have taken effect, which the next plan will show; looking failed: %s", err, unsure.Error())
		case retries >= c.config.MaxRetries || !failure.transient:
			return nil, err
		}
	}
}

// Remove runs a command that deletes an object, and succeeds if the object is
// gone already. find is asked only after a failure, because the server's words
// for a deleted object vary.
func (c *Client) Remove(ctx context.Context, req Request, find func(context.Context) error) error {
	gone := func(ctx context.Context) (bool, error) {
		err := find(ctx)
		if IsNotFound(err) {
			return true, nil
		}
		return false, err
	}
	_, err := c.Change(ctx, req, gone)
	for retries := 0; lostADeadlock(err) && retries < c.config.MaxRetries && sleep(ctx, backoff(retries)) == nil; retries++ {
		_, err = c.Change(ctx, req, gone)
	}
	if err == nil || neverExisted(err, "id") {
		return nil
	}
	if isGone, _ := gone(ctx); isGone {
		return nil
	}
	return err
}

// lostADeadlock reports a command that the server's database rolled back in favour of another that ran beside it.
func lostADeadlock(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && strings.Contains(failure.Text, "Deadlock found when trying to get lock")
}

// awaitStrayJobs waits for pending jobs that a request with a lost answer may
// have started: those that nobody here awaits, on an object that the request
// names or on none.
func (c *Client) awaitStrayJobs(ctx context.Context, req Request) error {
	named := []string{""}
	for _, values := range req.Params {
		named = append(named, values...)
	}
	return c.awaitJobs(ctx, func(job *cloudstack.AsyncJob) bool {
		return slices.Contains(named, job.Jobinstanceid) && !c.jobs.awaits(job.JobID)
	})
}

func (c *Client) awaitJobs(ctx context.Context, matches func(*cloudstack.AsyncJob) bool) error {
	pending, err := c.pendingJobs(ctx)
	if err != nil {
		return err
	}
	ctx, cancel := c.bounded(ctx)
	defer cancel()
	for id, job := range pending {
		if matches(job) {
			if _, _, err := c.outcome(ctx, "", id); err != nil {
				return err
			}
		}
	}
	return nil
}

// Change is Client.change for a command that answers with the object it changed.
// done recognises the effect in the object.
func (f Finder[T]) Change(ctx context.Context, c *Client, project, id string, req Request, done func(*T) bool) (*T, error) {
	var now *T
	result, err := c.Change(ctx, req, func(ctx context.Context) (_ bool, err error) {
		now, err = f.Find(ctx, c, project, id)
		return err == nil && done(now), err
	})
	if err != nil {
		return nil, f.Explain(ctx, c, project, id, err)
	}
	if result == nil {
		return now, nil
	}
	return f.fromResult(ctx, c, project, id, result)
}

// Run is Change for a command that is safe to repeat.
func (f Finder[T]) Run(ctx context.Context, c *Client, project, id string, req Request) (*T, error) {
	result, err := c.complete(ctx, req)
	if err != nil {
		return nil, f.Explain(ctx, c, project, id, err)
	}
	return f.fromResult(ctx, c, project, id, result)
}

// Remove is Client.Remove for an object of this kind.
func (f Finder[T]) Remove(ctx context.Context, c *Client, project, id string, req Request) error {
	return f.Explain(ctx, c, project, id, c.Remove(ctx, req, f.Exists(c, project, id)))
}

// fromResult asks for the object if a change's result is not that object.
func (f Finder[T]) fromResult(ctx context.Context, c *Client, project, id string, result json.RawMessage) (*T, error) {
	if _, inner := soleField(result); textField(inner, "id") == id {
		return decodeRow[T](inner)
	}
	return f.Find(ctx, c, project, id)
}

// Explain adds the object's state to a failure of the server, whose own text may say only that.
func (f Finder[T]) Explain(ctx context.Context, c *Client, project, id string, err error) error {
	if !IsServerFailure(err) {
		return err
	}
	if object, unseen := f.Find(ctx, c, project, id); unseen == nil && stateOf(object) != "" {
		return fmt.Errorf("%w\nThe %s is in state %s", err, f.Kind, stateOf(object))
	}
	return err
}
