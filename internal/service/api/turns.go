package api

import (
	"context"
	"time"
)

// The server guards addresses, accounts and security groups with locks that have no queue: a request
// that finds one taken sleeps for five seconds, and then tries again. So requests that share a lock
// are many times faster in turn than side by side.

// lockedGrace outlasts two of the server's sleeps.
const lockedGrace = 12 * time.Second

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

// Hurried marks work that other work waits for. Its jobs are polled early and often.
func Hurried(ctx context.Context) context.Context {
	return context.WithValue(ctx, hurriedKey{}, true)
}
