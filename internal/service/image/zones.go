package image

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
)

func (k *Kind) copiesOf(projectID, id string) api.Request {
	return k.finder.List.InProject(projectID).With("id", id)
}

// Zones returns the zones in which an image is ready.
func (c *Client) Zones(ctx context.Context, k *Kind, projectID, id string) (zones []api.Named, _ error) {
	copies, err := api.List[cloudstack.Template](ctx, c.API, k.copiesOf(projectID, id))
	for _, inZone := range copies {
		if inZone.Isready {
			zones = append(zones, api.Named{ID: inZone.Zoneid, Name: inZone.Zonename})
		}
	}
	return zones, err
}

// SetZones copies an image to the wanted zones, and only then deletes it from the others.
func (c *Client) SetZones(ctx context.Context, k *Kind, projectID, id string, wanted []api.Named) error {
	held, err := c.Zones(ctx, k, projectID, id)
	if err != nil {
		return err
	}
	if len(held) == 0 {
		return fmt.Errorf("the %s is ready in no zone, so there is nothing to copy", k)
	}
	for _, zone := range wanted {
		if !hasID(held, zone.ID) {
			if err := c.copyImage(ctx, k, projectID, id, held[0].ID, zone.ID); err != nil {
				return fmt.Errorf("cannot copy the %s to zone %q: %w", k, zone.Name, err)
			}
		}
	}
	for _, zone := range held {
		if hasID(wanted, zone.ID) {
			continue
		}
		_, err := c.API.Change(ctx, k.remove.With("id", id).With("zoneid", zone.ID), func(ctx context.Context) (bool, error) {
			there, err := c.API.Any(ctx, k.copiesOf(projectID, id).With("zoneid", zone.ID))
			return err == nil && !there, err
		})
		if err != nil {
			return fmt.Errorf("cannot delete the %s from zone %q: %w", k, zone.Name, adviseOnInstances(err))
		}
	}
	return nil
}

func hasID(all []api.Named, id string) bool {
	return slices.ContainsFunc(all, func(n api.Named) bool { return n.ID == id })
}

// copyImage checks the result, since the job may succeed though the copy failed.
func (c *Client) copyImage(ctx context.Context, k *Kind, projectID, id, fromID, toID string) error {
	if err := c.API.Do(ctx, k.copy.With("id", id).With("sourcezoneid", fromID).With("destzoneid", toID)); err != nil {
		return err
	}
	there := k.copiesOf(projectID, id).With("zoneid", toID)
	if begun, err := c.API.Any(ctx, there); err != nil || !begun {
		return cmp.Or(err, errors.New("the server reported success, but made no copy; the cause is in the management server's log"))
	}
	return c.awaitCopies(ctx, there)
}
