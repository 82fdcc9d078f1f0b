package instance

import (
	"context"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
)

// Migration says where an instance goes. The server chooses a host for a running one that names none.
type Migration struct {
	HostID string
	// WithVolumes lets the server move the volumes that the new host cannot reach.
	WithVolumes bool
	// Pools holds, by volume ID, the ID of the pool that the volume goes to.
	Pools map[string]string
}

// MovesVolumes reports a migration that needs the command for storage.
func (m Migration) MovesVolumes() bool { return m.WithVolumes || len(m.Pools) > 0 }

// MigrateInstance moves a running instance to another host, or the volumes of a stopped one to other pools.
// A repeat would move it once more, so it is not resent after a lost answer.
func (c *Client) MigrateInstance(ctx context.Context, vm *cloudstack.VirtualMachine, to Migration) (*cloudstack.VirtualMachine, error) {
	if vm.State != StateRunning && (to.HostID != "" || len(to.Pools) == 0) {
		return nil, fmt.Errorf("instance %s is %s, and so is on no host. Start it first, or name only the pools for its volumes", vm.Name, vm.State)
	}
	req := api.Write(api.SDK.VirtualMachine.MigrateVirtualMachine, api.SDK.VirtualMachine.NewMigrateVirtualMachineParams(vm.Id))
	if to.MovesVolumes() {
		req = api.Write(api.SDK.VirtualMachine.MigrateVirtualMachineWithVolume, api.SDK.VirtualMachine.NewMigrateVirtualMachineWithVolumeParams(vm.Id)).
			WithEntries("migrateto", "volume", "pool", to.Pools)
	}
	if to.HostID == "" && vm.State == StateRunning {
		if req = req.With("autoselect", "true"); to.MovesVolumes() {
			if err := c.Require(ctx, "4.19", "moving a running instance's volumes without naming a host"); err != nil {
				return nil, err
			}
		}
	}
	return catalog.Instances.Run(ctx, c.API, vm.Projectid, vm.Id, req.WithOptional("hostid", to.HostID))
}
