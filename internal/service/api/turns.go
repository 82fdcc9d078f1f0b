package api

import (
	"context"
	"sync"
	"time"
)

// The server guards addresses, accounts and security groups with locks that have no queue: a request
// that finds one taken sleeps for five seconds, and then tries again. So requests that share a lock
// are many times faster in turn than side by side.

const (
	// lockedGrace outlasts two of the server's sleeps.
	lockedGrace = 12 * time.Second
	firstGlance = 20 * time.Millisecond
)

// InTurn runs work once no other work of this client holds the lock.
func (c *Client) InTurn(ctx context.Context, lock string, work func(context.Context) error) error {
	release, err := c.Lock(ctx, lock)
	if err != nil {
		return err
	}
	defer release()
	return work(Hurried(ctx))
}

// AddressLock names the lock that every new rule of a public IP address takes.
func AddressLock(addressID string) string { return "address " + addressID }

// CreateBehindLock is Create for a request that may sleep on a lock which somebody else holds.
// An interrupt leaves it the time to wake up, since the server makes the object in any case.
func CreateBehindLock[T any](ctx context.Context, c *Client, req Request, t Recovery[T]) (*Creation[T], error) {
	if ctx.Err() != nil {
		return nil, ContextError(ctx)
	}
	lingering, cancel := WithGracePeriod(ctx, lockedGrace)
	defer cancel()
	return Create(lingering, c, req, t)
}

// CreateInTurn is CreateBehindLock for a command that locks the new object's account until it has answered.
func CreateInTurn[T any](ctx context.Context, c *Client, req Request, t Recovery[T]) (creation *Creation[T], err error) {
	account := "account " + req.Params.Get("projectid") + "/" + req.Params.Get("domainid") + "/" + req.Params.Get("account")
	err = c.InTurn(ctx, account, func(ctx context.Context) error {
		creation, err = CreateBehindLock(ctx, c, req, t)
		return err
	})
	return creation, err
}

type hurriedKey struct{}

// Hurried marks work that other work waits for. Its jobs are polled early.
func Hurried(ctx context.Context) context.Context {
	return context.WithValue(ctx, hurriedKey{}, true)
}

// jobPace remembers how long the last hurried job of each command took, since the next one will take about as long.
type jobPace struct {
	mu   sync.Mutex
	last map[string]time.Duration
}

// nextGlance is the time for an early poll of a job. It is nil unless the work is hurried, and once the usual polls are as frequent.
func (p *jobPace) nextGlance(ctx context.Context, command string, age time.Duration) <-chan time.Time {
	if ctx.Value(hurriedKey{}) == nil {
		return nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	// Asking a little earlier than last time lets the pace come down again.
	expected := p.last[command] * 15 / 16
	wait := max((age-expected)/2, firstGlance)
	if age < expected {
		wait = expected - age
	}
	if wait >= pollInterval(age) {
		return nil
	}
	return time.After(wait)
}

// note takes the age at which a job was asked for, and found to have ended.
func (p *jobPace) note(command string, age time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.last == nil {
		p.last = map[string]time.Duration{}
	}
	// One slow job must not slow down the next.
	if last := p.last[command]; last > 0 {
		age = min(age, last*5/4)
	}
	p.last[command] = age
}
