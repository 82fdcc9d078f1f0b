package api

import (
	"context"
	"sync"
	"sync/atomic"
	"time"
)

// throttle holds all requests back for as long as the server has asked any one of them to wait,
// since the server's limit is on the account.
type throttle struct {
	// served counts the requests that the server has answered.
	served atomic.Uint64

	mu    sync.Mutex
	until time.Time
}

func (t *throttle) pause(wait time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if end := time.Now().Add(wait); end.After(t.until) {
		t.until = end
	}
}

func (t *throttle) await(ctx context.Context) error {
	t.mu.Lock()
	wait := time.Until(t.until)
	t.mu.Unlock()
	if wait <= 0 {
		return nil
	}
	return sleep(ctx, wait)
}
