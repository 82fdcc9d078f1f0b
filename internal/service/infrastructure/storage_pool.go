package infrastructure

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
	"terraform-provider-cloudstack/internal/service/core"
)

// PoolUp is the state of a pool that takes volumes.
const PoolUp = "Up"

// Pool reads a pool of primary storage.
func (c *Client) Pool(ctx context.Context, id string) (*cloudstack.StoragePool, error) {
	return catalog.Pools.Find(ctx, c.API, "", id)
}

// SearchPools lists primary storage.
func (c *Client) SearchPools(ctx context.Context, s api.Search) ([]*cloudstack.StoragePool, error) {
	return api.Searcher[cloudstack.StoragePool]{List: catalog.Pools.List}.Search(ctx, c.API, s)
}

// CreatePool adds a pool. The server refuses a second one with its URL.
func (c *Client) CreatePool(ctx context.Context, p *cloudstack.CreateStoragePoolParams) (*api.Creation[cloudstack.StoragePool], error) {
	return core.CreateNamedInZone(ctx, c.Client, catalog.Pools, api.Write(api.SDK.Pool.CreateStoragePool, p), true)
}

// UpdatePool changes a pool's name, tags or capacity.
func (c *Client) UpdatePool(ctx context.Context, p *cloudstack.UpdateStoragePoolParams) error {
	return c.API.Do(ctx, api.Idempotent(api.SDK.Pool.UpdateStoragePool, p))
}

// SetPoolState takes a pool to Up, Disabled or Maintenance. The way between the last two is through Up.
func (c *Client) SetPoolState(ctx context.Context, id, state string) error {
	pool, err := c.Pool(ctx, id)
	if err != nil || pool.State == state {
		return err
	}
	move := func(to string, req api.Request) error {
		_, err := catalog.Pools.Change(ctx, c.API, "", id, req, func(p *cloudstack.StoragePool) bool { return p.State == to })
		return err
	}
	update := api.Write(api.SDK.Pool.UpdateStoragePool, api.SDK.Pool.NewUpdateStoragePoolParams(id))
	if pool.State == Disabled {
		err = move(PoolUp, update.With("enabled", "true"))
	} else if pool.State != PoolUp && state != Maintenance {
		err = move(PoolUp, api.Write(api.SDK.StoragePool.CancelStorageMaintenance, api.SDK.StoragePool.NewCancelStorageMaintenanceParams(id)))
	}
	switch {
	case err != nil || state == PoolUp:
		return err
	case state == Disabled:
		return move(state, update.With("enabled", "false"))
	}
	return move(state, api.Write(api.SDK.StoragePool.EnableStorageMaintenance, api.SDK.StoragePool.NewEnableStorageMaintenanceParams(id)))
}

// volumesAnywhere describes the volumes that a listing selects, hidden and deleted ones too.
func (c *Client) volumesAnywhere(ctx context.Context, list api.Request) ([]string, error) {
	return core.Everywhere[cloudstack.Volume]{List: list, Display: "displayvolume", Describe: func(v *cloudstack.Volume) string {
		if v.State == catalog.VolumeDeleted {
			return fmt.Sprintf("deleted volume %q (%s)", v.Name, v.Id)
		}
		return fmt.Sprintf("volume %q (%s)", v.Name, v.Id)
	}}.DescribeAll(ctx, c.Client)
}

// PoolUsers describes the tenants' volumes on a pool.
func (c *Client) PoolUsers(ctx context.Context, id string) ([]string, error) {
	onPool := catalog.Volumes.List.With("storageid", id)
	live, err := c.volumesAnywhere(ctx, onPool)
	if err != nil {
		return nil, err
	}
	// Deleted ones are listed only on request.
	deleted, err := c.volumesAnywhere(ctx, onPool.With("state", catalog.VolumeDeleted))
	return slices.Compact(slices.Sorted(slices.Values(append(live, deleted...)))), err
}

var errSystemVMsHaveNoOtherPool = errors.New("the zone's system VMs are on this pool, and it has no other; add one first")

// DeletePool takes a pool through maintenance and removes it. Maintenance stops the instances on it, so
// one that has volumes is refused first. If the removal fails, the pool gets its state back.
func (c *Client) DeletePool(ctx context.Context, id string) error {
	pool, err := c.Pool(ctx, id)
	if err != nil {
		return err
	}
	// Whether system VMs can move depends on the zone's other pools.
	release, err := c.API.Lock(ctx, "pools of "+pool.Zoneid)
	if err != nil {
		return err
	}
	defer release()
	if err := c.checkPoolIdle(ctx, pool); err != nil {
		return err
	}
	if err := c.SetPoolState(ctx, id, Maintenance); err != nil {
		return err
	}
	if err = c.removePool(ctx, id); err != nil && !api.IsUndelivered(err) && (pool.State == PoolUp || pool.State == Disabled) {
		err = errors.Join(err, c.SetPoolState(ctx, id, pool.State))
	}
	return err
}

// checkPoolIdle comes before maintenance, which the server may fail to cancel while system VMs are being destroyed.
func (c *Client) checkPoolIdle(ctx context.Context, pool *cloudstack.StoragePool) error {
	users, err := c.PoolUsers(ctx, pool.Id)
	if err != nil {
		return err
	}
	if len(users) > 0 {
		return fmt.Errorf("pool %q still holds %s; migrate or expunge them first", pool.Name, core.Enumerate(users))
	}
	if held, err := c.API.Any(ctx, systemVMs.List.With("storageid", pool.Id)); err != nil || !held {
		return err
	}
	inZone, err := api.List[cloudstack.StoragePool](ctx, c.API, catalog.Pools.List.With("zoneid", pool.Zoneid))
	if err != nil || slices.ContainsFunc(inZone, func(other *cloudstack.StoragePool) bool {
		return other.Id != pool.Id && other.State == PoolUp && other.Scope != hostScope
	}) {
		return err
	}
	return errSystemVMsHaveNoOtherPool
}

// hostScope is that of a host's own pool.
const hostScope = "HOST"

// removePool needs force for what system VMs and routers leave behind. The server then expunges
// the deleted volumes of every pool in the cloud, so force is used only if no tenant has one.
func (c *Client) removePool(ctx context.Context, id string) error {
	req := api.Write(api.SDK.Pool.DeleteStoragePool, api.SDK.Pool.NewDeleteStoragePoolParams(id))
	refusal := catalog.Pools.Remove(ctx, c.API, "", id, req)
	if !api.IsRefusal(refusal, "Cannot delete pool") {
		return refusal
	}
	deleted, err := c.volumesAnywhere(ctx, catalog.Volumes.List.With("state", catalog.VolumeDeleted))
	if err != nil {
		return errors.Join(refusal, err)
	}
	if len(deleted) > 0 {
		return fmt.Errorf("%w\n\nThey belong to system VMs or routers. Forcing the deletion would also expunge %s, which can still be recovered."+
			" Wait for the server's storage cleanup, or expunge those first", refusal, core.Enumerate(deleted))
	}
	return catalog.Pools.Remove(ctx, c.API, "", id, req.With("forced", "true"))
}
