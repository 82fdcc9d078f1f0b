package infrastructure

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
	"terraform-provider-cloudstack/internal/service/core"
)

// HostUsers describes the instances that run on a host.
func (c *Client) HostUsers(ctx context.Context, id string) []string {
	running := catalog.Instances.List.With("hostid", id).With("state", "Running")
	return core.DescribeEverywhere(ctx, c.Client, running, func(vm *cloudstack.VirtualMachine) string {
		return fmt.Sprintf("instance %q (%s)", vm.Name, vm.Id)
	})
}

// LocalVolumes describes the tenants' volumes on a host's own storage, which the server erases with the host.
func (c *Client) LocalVolumes(ctx context.Context, host *cloudstack.Host) (described []string, _ error) {
	local, err := api.List[cloudstack.StoragePool](ctx, c.API, catalog.Pools.List.With("scope", hostScope).With("clusterid", host.Clusterid))
	if err != nil {
		return nil, err
	}
	for _, pool := range local {
		if pool.Ipaddress != host.Ipaddress && pool.Ipaddress != host.Name {
			continue
		}
		users, err := c.PoolUsers(ctx, pool.Id)
		if err != nil {
			return nil, err
		}
		described = append(described, users...)
	}
	return described, nil
}

func (c *Client) checkNoLocalVolumes(ctx context.Context, host *cloudstack.Host) error {
	held, err := c.LocalVolumes(ctx, host)
	if len(held) > 0 {
		return fmt.Errorf("host %q has %s on its local storage, which the server would erase; migrate or expunge them first", host.Name, core.Enumerate(held))
	}
	return err
}

// IsLastHost reports that no other host of the cluster could take a host's instances.
func (c *Client) IsLastHost(ctx context.Context, host *cloudstack.Host) bool {
	siblings, err := c.HostsOfCluster(ctx, host.Clusterid)
	return err == nil && !slices.ContainsFunc(siblings, func(h *cloudstack.Host) bool { return h.Id != host.Id && h.Resourcestate == Enabled })
}

// DeleteHost takes a host through maintenance, within patience, and removes it. force removes one that does not get there.
func (c *Client) DeleteHost(ctx context.Context, id string, patience time.Duration, force bool) error {
	host, err := c.Host(ctx, id)
	if err != nil {
		return err
	}
	// The server empties one host of a cluster at a time.
	release, err := c.API.Lock(ctx, "cluster "+host.Clusterid)
	if err != nil {
		return err
	}
	defer release()
	if err := c.checkNoLocalVolumes(ctx, host); err != nil {
		return err
	}
	if users := c.HostUsers(ctx, id); !force && len(users) > 0 && c.IsLastHost(ctx, host) {
		return fmt.Errorf("host %q was not removed, because its cluster has no other enabled host, and that would stop %s."+
			" Add a host first, or apply `force_destroy = true`. To rename the resource, use a `moved` block", host.Name, core.Enumerate(users))
	}
	bounded, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	p := api.SDK.Host.NewDeleteHostParams(id)
	if err := c.maintainHost(bounded, host); err != nil {
		if !force || api.IsUndelivered(err) && bounded.Err() == nil {
			return fmt.Errorf("host %q did not reach maintenance, for which `destroy_timeout` sets the time; `force_destroy` removes it anyway: %w",
				host.Name, c.undoMaintenance(ctx, host, err))
		}
		p.SetForced(true)
	}
	// The host took new instances until it left the state Enabled.
	if err := c.checkNoLocalVolumes(ctx, host); err != nil {
		return c.undoMaintenance(ctx, host, err)
	}
	return hosts.Remove(ctx, c.API, "", id, api.Write(api.SDK.Host.DeleteHost, p))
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

// failedMaintenance is the state of a host that could not be emptied. It takes no instances.
const failedMaintenance = "ErrorInMaintenance"

// undoMaintenance gives a host the state that it had before a failure, and returns that failure.
// A host that is still being emptied is left to it, so that the next destroy goes on from there.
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
