package service

import (
	"context"
	"maps"
	"sync"
	"time"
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

// semaphore is a mutex that a cancelled context stops waiting for.
type semaphore struct {
	once sync.Once
	slot chan struct{}
}

func (s *semaphore) acquire(ctx context.Context) (release func(), err error) {
	s.once.Do(func() { s.slot = make(chan struct{}, 1) })
	select {
	case s.slot <- struct{}{}:
		return func() { <-s.slot }, nil
	case <-ctx.Done():
		return nil, stopped(ctx)
	}
}

// Lock serialises work that the server cannot do in parallel for one key.
func (c *Client) Lock(ctx context.Context, key string) (release func(), err error) {
	return c.locks.get(key).acquire(ctx)
}

// memo loads a value once. A failure is not remembered.
type memo[V any] struct {
	turn   semaphore
	loaded bool
	value  V
}

func (m *memo[V]) get(ctx context.Context, load func() (V, error)) (value V, err error) {
	release, err := m.turn.acquire(ctx)
	if err != nil {
		return value, err
	}
	defer release()
	if !m.loaded {
		if m.value, err = load(); err != nil {
			return value, err
		}
		m.loaded = true
	}
	return m.value, nil
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return stopped(ctx)
	}
}

// Linger returns a context that ends a grace period after ctx does, for work
// that must be seen through after an interrupt or a timeout.
func Linger(ctx context.Context, grace time.Duration) (context.Context, context.CancelFunc) {
	lingering, cancel := context.WithCancelCause(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() {
		time.AfterFunc(grace, func() { cancel(context.Cause(ctx)) })
	})
	return lingering, func() {
		stop()
		cancel(nil)
	}
}
