package infrastructure

import (
	"context"
	"fmt"
	"slices"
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
	release, err := c.API.Lock(ctx, maintenanceLock(host))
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
