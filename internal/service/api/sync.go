package api

import (
	"context"
	"maps"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
)

// registry holds one value per key, made on first use.
type registry[V any] struct {
	mu      sync.Mutex
	entries map[string]*V
}

func (r *registry[V]) get(key string) *V {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.entries == nil {
		r.entries = map[string]*V{}
	}
	if r.entries[key] == nil {
		r.entries[key] = new(V)
	}
	return r.entries[key]
}

func (r *registry[V]) forget(matches func(key string) bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	maps.DeleteFunc(r.entries, func(key string, _ *V) bool { return matches(key) })
}

// mutex is a lock that a cancelled context stops waiting for. Its zero value is ready.
type mutex struct {
	once sync.Once
	slot *semaphore.Weighted
}

func (m *mutex) acquire(ctx context.Context) (release func(), err error) {
	m.once.Do(func() { m.slot = semaphore.NewWeighted(1) })
	if m.slot.Acquire(ctx, 1) != nil {
		return nil, ContextError(ctx)
	}
	return func() { m.slot.Release(1) }, nil
}

// Lock serialises work that the server cannot do in parallel for one key.
func (c *Client) Lock(ctx context.Context, key string) (release func(), err error) {
	return c.locks.get(key).acquire(ctx)
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ContextError(ctx)
	}
}

// WithGracePeriod returns a context that ends a grace period after ctx does, for work
// that must be seen through after an interrupt or a timeout.
func WithGracePeriod(ctx context.Context, grace time.Duration) (context.Context, context.CancelFunc) {
	lingering, cancel := context.WithCancelCause(context.WithoutCancel(ctx))
	// The deadline is passed on so that the provider's timeout does not take its place.
	release := func() {}
	if deadline, has := ctx.Deadline(); has {
		lingering, release = context.WithTimeout(lingering, max(time.Until(deadline), 0)+grace)
	}
	stop := context.AfterFunc(ctx, func() {
		time.AfterFunc(grace, func() { cancel(context.Cause(ctx)) })
	})
	return lingering, func() {
		stop()
		release()
		cancel(nil)
	}
}
