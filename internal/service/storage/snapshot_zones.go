package storage

import (
	"context"
	"fmt"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
)

// SnapshotZones returns the zones that hold a complete copy of a snapshot.
func (c *Client) SnapshotZones(ctx context.Context, s *cloudstack.Snapshot) (zones []api.Named, _ error) {
	finder, err := c.volumeSnapshots(ctx)
	if err != nil {
		return nil, err
	}
	rows, err := api.List[cloudstack.Snapshot](ctx, c.API, finder.List.InProject(s.Projectid).With("id", s.Id))
	for _, row := range rows {
		zone := api.Named{ID: row.Zoneid, Name: row.Zonename}
		if (row.Datastorestate == "" || row.Datastorestate == "Ready") && !slices.Contains(zones, zone) {
			zones = append(zones, zone)
		}
	}
	return zones, err
}

func hasZone(zones []api.Named, id string) bool {
	return slices.ContainsFunc(zones, func(zone api.Named) bool { return zone.ID == id })
}

// SetSnapshotZones copies a snapshot to the wanted zones, and then deletes its other copies. It spares the one in the zone homeID, and the last one.
func (c *Client) SetSnapshotZones(ctx context.Context, s *cloudstack.Snapshot, homeID string, wanted []api.Named) error {
	if err := c.awaitVolumeSnapshot(ctx, s.Projectid, s.Id); err != nil {
		return err
	}
	held, err := c.SnapshotZones(ctx, s)
	if err != nil {
		return err
	}
	if len(held) == 0 {
		return fmt.Errorf("no zone holds a complete copy of snapshot %q", s.Name)
	}
	// The server's default is the volume's zone, which fails once the volume is deleted.
	sourceID := held[0].ID
	if hasZone(held, homeID) {
		sourceID = homeID
	} else if len(wanted) == 0 {
		return fmt.Errorf("the zone in which snapshot %q was taken no longer holds it, so this would delete its last copy. Name a zone to keep it in", s.Name)
	}
	copyFromSource := api.Write(api.SDK.Snapshot.CopySnapshot, api.SDK.Snapshot.NewCopySnapshotParams(s.Id)).With("sourcezoneid", sourceID)
	for _, zone := range wanted {
		if !hasZone(held, zone.ID) {
			// With several zones in one call, the server reports success if any one copy was made.
			if err := c.changeSnapshotCopy(ctx, s, copyFromSource.With("destzoneid", zone.ID), zone.ID, true); err != nil {
				return fmt.Errorf("copying the snapshot to zone %q: %w", zone.Name, err)
			}
		}
	}
	deletion := api.Write(api.SDK.Snapshot.DeleteSnapshot, api.SDK.Snapshot.NewDeleteSnapshotParams(s.Id))
	for _, zone := range held {
		if zone.ID != homeID && !hasZone(wanted, zone.ID) {
			if err := c.changeSnapshotCopy(ctx, s, deletion.With("zoneid", zone.ID), zone.ID, false); err != nil {
				return fmt.Errorf("deleting the snapshot's copy in zone %q: %w", zone.Name, err)
			}
		}
	}
	return nil
}

// changeSnapshotCopy sends a command after which a zone is to hold a copy, or none.
func (c *Client) changeSnapshotCopy(ctx context.Context, s *cloudstack.Snapshot, req api.Request, zoneID string, holds bool) error {
	_, err := c.API.Change(ctx, req, func(ctx context.Context) (bool, error) {
		now, err := c.SnapshotZones(ctx, s)
		return err == nil && hasZone(now, zoneID) == holds, err
	})
	return err
}
