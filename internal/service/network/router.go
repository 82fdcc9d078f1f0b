package network

import (
	"context"
	"fmt"
	"sync"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
)

// The states of a network while its router starts, once it has, and while it stops.
const (
	networkImplementing = "Implementing"
	networkImplemented  = "Implemented"
	networkShutdown     = "Shutdown"
)

// stuckRouter is what to do about a network that stays in a state of transition.
const stuckRouter = "If that lasts, its router is stuck, as after a restart of the management server." +
	" Ask the cloud's operator to stop or destroy the router"

// maxRouterStarts bounds the resends to a network whose router keeps starting anew.
const maxRouterStarts = 3

// Router sends commands that the server passes on to the router of a network. The first instance of a
// network starts that router, and meanwhile they all fail. Users cannot list routers, so the network's state has to tell.
type Router struct {
	client               *Client
	projectID, networkID string

	mu sync.Mutex
	// seen is the network's state at the latest look. It is empty if that failed.
	seen   string
	looked bool
}

// Router returns the router of a network. Without a network, as for the unused address of a VPC, it just sends.
func (c *Client) Router(projectID, networkID string) *Router {
	return &Router{client: c, projectID: projectID, networkID: networkID}
}

func (c *Client) RouterOf(address *cloudstack.PublicIpAddress) *Router {
	return c.Router(address.Projectid, address.Associatednetworkid)
}

// Change calls send once the router is not starting, and again if its start came in between.
func (r *Router) Change(ctx context.Context, send func(context.Context) error) error {
	if r.lastSeen(ctx) == networkImplementing {
		if err := r.awaitStart(ctx); err != nil {
			return err
		}
	}
	return r.Removal(ctx, send)
}

// Removal is Change that waits only after a failure, so that a network which is stuck without a router can be cleared.
func (r *Router) Removal(ctx context.Context, send func(context.Context) error) error {
	for starts := 0; ; starts++ {
		before := r.lastSeen(ctx)
		err := send(ctx)
		if !api.IsServerFailure(err) || starts == maxRouterStarts {
			return err
		}
		switch now := r.look(ctx); {
		case now == networkImplementing:
			if stop := r.awaitStart(ctx); stop != nil {
				return fmt.Errorf("%w.\n\nThen, %w", err, stop)
			}
		case now != networkImplemented || before == now || before == "":
			return err
		}
	}
}

func (r *Router) awaitStart(ctx context.Context) error {
	err := r.client.API.Poll(ctx, func(ctx context.Context) (bool, error) {
		return r.look(ctx) != networkImplementing && ctx.Err() == nil, nil
	})
	if err != nil {
		return fmt.Errorf("waiting for the router of network %s to start: %w. The network is %s. %s", r.networkID, err, networkImplementing, stuckRouter)
	}
	return nil
}

func (r *Router) lastSeen(ctx context.Context) string {
	r.mu.Lock()
	seen, looked := r.seen, r.looked
	r.mu.Unlock()
	if looked {
		return seen
	}
	return r.look(ctx)
}

// look leaves it to the command to fail if the network cannot be read.
func (r *Router) look(ctx context.Context) (state string) {
	if r.networkID == "" {
		return ""
	}
	if n, err := r.client.Network(ctx, r.projectID, r.networkID); err == nil {
		state = n.State
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.seen, r.looked = state, true
	return state
}
