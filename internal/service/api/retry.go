package api

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"sync"
	"time"
)

const (
	// DefaultMaxRetries spreads over 12 to 24 seconds.
	DefaultMaxRetries = 7
	firstBackoff      = 250 * time.Millisecond
	maxBackoff        = 8 * time.Second
	// A server that asks for a longer wait is not waited for.
	maxRequestedWait = 5 * time.Minute
	// Each allowed retry buys this much time, so slow failures end as soon as quick ones.
	budgetPerRetry = 4 * time.Second
	// After so long without any answer, calls fail at once for as long again,
	// so that a thousand resources do not each wait out their retries.
	outage = 10 * time.Second
)

var throttleWait = regexp.MustCompile(`retry after \[?(\d+)\]? ms`)

// send makes a request, and repeats it after a passing fault where that is safe.
func (c *Client) send(ctx context.Context, req Request) (json.RawMessage, error) {
	if c.endpoint == nil {
		return nil, ErrUnconfigured
	}
	if cause := c.health.knownOutage(); cause != nil {
		return nil, &deliveryError{command: req.Command, cause: fmt.Errorf("not sent, since the API is down: %w", cause)}
	}
	if !req.reads() {
		c.wrote.Store(true)
		c.secrets.remember(req.Params)
		defer c.invalidate(req.Command)
	}
	budget := time.Duration(c.config.MaxRetries) * budgetPerRetry
	deadline, served := time.Now().Add(budget), c.throttle.served.Load()
	for retries := 0; ; retries++ {
		started := time.Now()
		body, err := c.attempt(ctx, req)
		failure, undelivered := errors.AsType[*deliveryError](err)
		if !undelivered {
			c.health.answered()
			c.throttle.served.Add(1)
			return body, err
		}
		if !failure.transient || failure.reached && req.effect == Writes {
			return nil, err
		}
		if failure.throttled && failure.retryAfter <= maxRequestedWait {
			c.throttle.pause(failure.retryAfter)
			// While our other requests get through, this one is only waiting for its turn.
			if now := c.throttle.served.Load(); now != served {
				served, retries, deadline = now, 0, time.Now().Add(budget)
			}
		}
		if failure.retryAfter <= 0 {
			c.health.failed(started)
		}
		wait := backoff(retries) + max(failure.retryAfter, 0)
		deadline = deadline.Add(max(failure.retryAfter, 0))
		if retries >= c.config.MaxRetries || failure.retryAfter > maxRequestedWait || time.Now().Add(wait).After(deadline) {
			c.health.gaveUp(failure.cause)
			return nil, fmt.Errorf("%w (attempts: %d; see `max_retries`)", err, retries+1)
		}
		if stop := sleep(ctx, wait); stop != nil {
			return nil, fmt.Errorf("%w, after %w", stop, err)
		}
	}
}

func backoff(retries int) time.Duration {
	ceiling := min(firstBackoff<<min(retries, 10), maxBackoff)
	return ceiling/2 + rand.N(ceiling/2) //nolint:gosec // Jitter needs no secrecy.
}

// health tells a dead endpoint from one that fails now and then.
type health struct {
	mu           sync.Mutex
	alive        bool
	failingSince time.Time
	downUntil    time.Time
	cause        error
}

func (h *health) answered() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.alive, h.failingSince, h.downUntil = true, time.Time{}, time.Time{}
}

func (h *health) everAnswered() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.alive
}

func (h *health) failed(at time.Time) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.failingSince.IsZero() {
		h.failingSince = at
	}
}

func (h *health) gaveUp(cause error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if !h.failingSince.IsZero() && time.Since(h.failingSince) >= outage {
		h.downUntil, h.cause = time.Now().Add(outage), cause
	}
}

func (h *health) knownOutage() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if time.Now().Before(h.downUntil) {
		return h.cause
	}
	return nil
}
