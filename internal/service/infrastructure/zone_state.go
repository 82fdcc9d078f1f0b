package infrastructure

import (
	"context"
	"errors"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
)

// The states of zones, and of most that they are built of.
const (
	Enabled  = "Enabled"
	Disabled = "Disabled"
)

// StateOf names the state that a flag stands for.
func StateOf(enabled bool) string {
	if enabled {
		return Enabled
	}
	return Disabled
}

// zoneBuild lets one apply bring a zone up enabled. The server takes physical networks only in a disabled
// zone, and enables one only when it has traffic types, which Terraform makes after the zone.
type zoneBuild struct {
	// due is set while the zone is to be enabled as soon as the server allows.
	due bool
	// addedStorage is the ID of the traffic type that the server added when this client enabled the zone.
	addedStorage string
	// abandoned holds the IDs of the guest traffic that this client has been asked to delete, and the server has kept.
	abandoned []string
}

// inZone does work that depends on a zone's state, one piece at a time.
func (c *Client) inZone(ctx context.Context, zoneID string, work func(*zoneBuild) error) error {
	build, err := c.zoneBuilds.Get(ctx, zoneID, func() (*zoneBuild, error) { return &zoneBuild{}, nil })
	if err != nil {
		return err
	}
	release, err := c.API.Lock(ctx, "zone "+zoneID)
	if err != nil {
		return err
	}
	defer release()
	return work(build)
}

func (c *Client) setZoneState(ctx context.Context, id, state string) error {
	p := api.SDK.Zone.NewUpdateZoneParams(id)
	p.SetAllocationstate(state)
	return c.UpdateZone(ctx, p)
}

// SetZoneEnabled changes a zone's state. One that lacks traffic types stays disabled, and is left due for EnableZoneIfDue.
func (c *Client) SetZoneEnabled(ctx context.Context, id string, enabled bool) (due bool, err error) {
	err = c.inZone(ctx, id, func(build *zoneBuild) error {
		if build.due = enabled; !enabled {
			return c.setZoneState(ctx, id, Disabled)
		}
		err := c.enableZone(ctx, id, build)
		due = build.due
		return err
	})
	return due, err
}

// EnableZoneIfDue tries again to enable such a zone.
func (c *Client) EnableZoneIfDue(ctx context.Context, id string) error {
	return c.inZone(ctx, id, func(build *zoneBuild) error {
		if !build.due {
			return nil
		}
		return c.enableZone(ctx, id, build)
	})
}

func (c *Client) enableZone(ctx context.Context, id string, build *zoneBuild) error {
	had, err := c.storageTrafficID(ctx, id)
	if err == nil {
		err = c.setZoneState(ctx, id, Enabled)
	}
	if api.IsRefusal(err, "Cannot enable this Zone") {
		return nil
	}
	if build.due = false; err == nil && had == "" {
		build.addedStorage, err = c.storageTrafficID(ctx, id)
	}
	return err
}

// Evict repeats a deletion that a zone's system VMs stood in the way of, having disabled the zone and destroyed
// them: an enabled zone would start new ones. It leaves alone a zone that has instances. If the deletion
// still fails, the zone gets its state back. disabled reports that this call left an enabled zone disabled, and due.
func (c *Client) Evict(ctx context.Context, zoneID string, remove func() error) (disabled bool, err error) {
	refusal := remove()
	says := func(text string) bool { return api.IsRefusal(refusal, text) }
	if !errors.Is(refusal, errSystemVMsHaveNoOtherPool) && !slices.ContainsFunc(heldBySystemVMs, says) {
		return false, refusal
	}
	err = c.inZone(ctx, zoneID, func(build *zoneBuild) error {
		if used, err := c.AnyEverywhere(ctx, catalog.Instances.List.With("zoneid", zoneID)); used || err != nil {
			return refusal
		}
		vmIDs, err := c.API.ListIDs(ctx, systemVMs.List.With("zoneid", zoneID))
		if err != nil || len(vmIDs) == 0 {
			// Another deletion may have destroyed them meanwhile.
			return remove()
		}
		zone, err := c.Zone(ctx, zoneID)
		if err != nil {
			return errors.Join(refusal, err)
		}
		disabled = zone.Allocationstate == Enabled
		if err = c.destroySystemVMs(ctx, zoneID, vmIDs); err == nil {
			err = remove()
		}
		if err != nil && disabled {
			disabled = c.enableZone(ctx, zoneID, build) != nil
		}
		build.due = build.due || disabled
		return err
	})
	return disabled, err
}

// heldBySystemVMs holds the refusals for a public range, a storage range, a pod, a physical network, a pool and a management
// range that are in use.
var heldBySystemVMs = []string{
	"Cannot delete this vlan", "still in use", "private IP addresses", "IP addresses allocated", "non-destroyed vol", "range has been allocated",
}

var systemVMs = api.Finder[cloudstack.SystemVm]{
	Kind: "system VM", Unowned: true, List: api.Read(api.SDK.SystemVM.ListSystemVms, &cloudstack.ListSystemVmsParams{}),
}

func (c *Client) destroySystemVMs(ctx context.Context, zoneID string, ids []string) error {
	if err := c.setZoneState(ctx, zoneID, Disabled); err != nil {
		return err
	}
	for _, id := range ids {
		if err := systemVMs.Remove(ctx, c.API, "", id, api.Write(api.SDK.SystemVM.DestroySystemVm, api.SDK.SystemVM.NewDestroySystemVmParams(id))); err != nil {
			return err
		}
	}
	return nil
}
