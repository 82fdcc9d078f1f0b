package infrastructure

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/core"
)

// failedMaintenance is the state of a host that could not be emptied. It takes no instances.
const failedMaintenance = "ErrorInMaintenance"

// InMaintenance reports a host that is in maintenance, is on its way there, or has failed on the way.
func InMaintenance(host *cloudstack.Host) bool {
	return strings.HasSuffix(host.Resourcestate, Maintenance)
}

// maintenanceLock is needed because the server empties one host of a cluster at a time.
func maintenanceLock(host *cloudstack.Host) string { return "cluster " + host.Clusterid }

// MaintainHost moves a host's instances away, and waits for that. If the server fails, the host gets its state back.
func (c *Client) MaintainHost(ctx context.Context, host *cloudstack.Host) error {
	return c.API.InTurn(ctx, maintenanceLock(host), func(ctx context.Context) error {
		if users := c.HostUsers(ctx, host.Id); len(users) > 0 && !InMaintenance(host) && c.IsLastHost(ctx, host) {
			return fmt.Errorf("the cluster of host %q has no other enabled host to take %s; add one, or stop them first", host.Name, core.Enumerate(users))
		}
		if err := c.maintainHost(ctx, host); err != nil {
			return fmt.Errorf("host %q did not reach maintenance: %w", host.Name, c.undoMaintenance(ctx, host, err))
		}
		return nil
	})
}

func (c *Client) maintainHost(ctx context.Context, host *cloudstack.Host) error {
	// A disabled host cannot enter maintenance.
	if host.Resourcestate == Disabled {
		if err := c.SetHostEnabled(ctx, host.Id, true); err != nil {
			return err
		}
	}
	if host.Resourcestate == Disabled || host.Resourcestate == Enabled || host.Resourcestate == failedMaintenance {
		req := api.Write(api.SDK.Host.PrepareHostForMaintenance, api.SDK.Host.NewPrepareHostForMaintenanceParams(host.Id))
		begun := func(h *cloudstack.Host) bool {
			return h.Resourcestate != Enabled && h.Resourcestate != failedMaintenance
		}
		if _, err := hosts.Change(ctx, c.API, "", host.Id, req, begun); err != nil {
			return err
		}
	}
	// The job ends before the instances have moved.
	return c.API.Poll(ctx, func(ctx context.Context) (bool, error) {
		now, err := c.Host(ctx, host.Id)
		if err != nil || now.Resourcestate == Maintenance || now.Resourcestate == "Degraded" {
			return err == nil, err
		}
		if !strings.HasSuffix(now.Resourcestate, "PrepareForMaintenance") {
			return false, fmt.Errorf("its state is %s", now.Resourcestate)
		}
		return false, nil
	})
}

// undoMaintenance gives a host the state that it had before a failure, and returns that failure.
// A host that is still being emptied is left to it, so that the next apply goes on from there.
func (c *Client) undoMaintenance(ctx context.Context, before *cloudstack.Host, failure error) error {
	if errors.Is(failure, api.ErrTimeout) || errors.Is(failure, api.ErrInterrupted) || before.Resourcestate != Enabled && before.Resourcestate != Disabled {
		return failure
	}
	now, err := c.Host(ctx, before.Id)
	if err != nil || now.Resourcestate == before.Resourcestate {
		return errors.Join(failure, err)
	}
	return errors.Join(failure, c.ResumeHost(ctx, now, before.Resourcestate == Enabled))
}

// ResumeHost takes a host out of maintenance, or off the way there, and leaves it enabled or disabled.
func (c *Client) ResumeHost(ctx context.Context, host *cloudstack.Host, enabled bool) (err error) {
	if host.Resourcestate != Enabled && host.Resourcestate != Disabled {
		req := api.Write(api.SDK.Host.CancelHostMaintenance, api.SDK.Host.NewCancelHostMaintenanceParams(host.Id))
		_, err = hosts.Change(ctx, c.API, "", host.Id, req, func(h *cloudstack.Host) bool { return h.Resourcestate == Enabled })
	}
	if err == nil && enabled == (host.Resourcestate == Disabled) {
		err = c.SetHostEnabled(ctx, host.Id, enabled)
	}
	return err
}
