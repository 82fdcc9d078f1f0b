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

func copiesOf(projectID, id string) api.Request {
	return templates.List.InProject(projectID).With("id", id)
}

// TemplateZones returns the zones in which a template is ready.
func (c *Client) TemplateZones(ctx context.Context, projectID, id string) (zones []api.Named, _ error) {
	copies, err := api.List[cloudstack.Template](ctx, c.API, copiesOf(projectID, id))
	for _, inZone := range copies {
		if inZone.Isready {
			zones = append(zones, api.Named{ID: inZone.Zoneid, Name: inZone.Zonename})
		}
	}
	return zones, err
}

// SetTemplateZones copies a template to the wanted zones, and only then deletes it from the others.
func (c *Client) SetTemplateZones(ctx context.Context, projectID, id string, wanted []api.Named) error {
	held, err := c.TemplateZones(ctx, projectID, id)
	if err != nil {
		return err
	}
	if len(held) == 0 {
		return errors.New("the template is ready in no zone, so there is nothing to copy")
	}
	for _, zone := range wanted {
		if !hasID(held, zone.ID) {
			if err := c.copyTemplate(ctx, projectID, id, held[0].ID, zone.ID); err != nil {
				return fmt.Errorf("cannot copy the template to zone %q: %w", zone.Name, err)
			}
		}
	}
	for _, zone := range held {
		if hasID(wanted, zone.ID) {
			continue
		}
		_, err := c.API.Change(ctx, deleteTemplate(id).With("zoneid", zone.ID), func(ctx context.Context) (bool, error) {
			there, err := c.API.Any(ctx, copiesOf(projectID, id).With("zoneid", zone.ID))
			return err == nil && !there, err
		})
		if err != nil {
			return fmt.Errorf("cannot delete the template from zone %q: %w", zone.Name, adviseOnInstances(err))
		}
	}
	return nil
}

func hasID(all []api.Named, id string) bool {
	return slices.ContainsFunc(all, func(n api.Named) bool { return n.ID == id })
}

// copyTemplate checks the result, since the job may succeed though the copy failed.
func (c *Client) copyTemplate(ctx context.Context, projectID, id, fromID, toID string) error {
	p := api.SDK.Template.NewCopyTemplateParams(id)
	p.SetSourcezoneid(fromID)
	p.SetDestzoneid(toID)
	if err := c.API.Do(ctx, api.Idempotent(api.SDK.Template.CopyTemplate, p)); err != nil {
		return err
	}
	there := copiesOf(projectID, id).With("zoneid", toID)
	if begun, err := c.API.Any(ctx, there); err != nil || !begun {
		return cmp.Or(err, errors.New("the server reported success, but made no copy; the cause is in the management server's log"))
	}
	return c.awaitCopies(ctx, there)
}
