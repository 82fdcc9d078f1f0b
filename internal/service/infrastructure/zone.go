package infrastructure

import (
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/core"
)

var zones = api.Finder[cloudstack.Zone]{Kind: "zone", Unowned: true, List: api.Read(api.SDK.Zone.ListZones, &cloudstack.ListZonesParams{})}

// ZoneID resolves a zone's name or ID.
func (c *Client) ZoneID(ctx context.Context, reference string) (string, error) {
	return c.API.Resolve(ctx, api.Catalog{Kind: "zone", Lists: []api.Request{zones.List}}, reference)
}

// IsBasicZone reports whether a zone has one flat network, which instances may not name.
func (c *Client) IsBasicZone(ctx context.Context, zoneID string) (bool, error) {
	zone, err := c.CachedZone(ctx, zoneID)
	return err == nil && zone.Networktype == "Basic", err
}

// IsEdge reports a zone without system VMs, whose pods have no addresses.
func IsEdge(zone *cloudstack.Zone) bool { return zone.Type == "Edge" }

// SearchZones lists zones.
func (c *Client) SearchZones(ctx context.Context, s api.Search) ([]*cloudstack.Zone, error) {
	return api.Searcher[cloudstack.Zone]{List: zones.List}.Search(ctx, c.API, s)
}

// CachedZone reads a zone.
func (c *Client) CachedZone(ctx context.Context, id string) (*cloudstack.Zone, error) {
	return zones.FindCached(ctx, c.API, "", id)
}

// Zone reads a zone as it is now.
func (c *Client) Zone(ctx context.Context, id string) (*cloudstack.Zone, error) {
	return zones.Find(ctx, c.API, "", id)
}

// CreateZone creates a zone. The server enables a new one without the checks of an update.
func (c *Client) CreateZone(ctx context.Context, p *cloudstack.CreateZoneParams) (*api.Creation[cloudstack.Zone], error) {
	return core.CreateNamed(ctx, c.Client, zones, api.Write(api.SDK.Zone.CreateZone, p), true)
}

// UpdateZone changes a zone. Its state is for SetZoneEnabled.
func (c *Client) UpdateZone(ctx context.Context, p *cloudstack.UpdateZoneParams) error {
	return c.API.Do(ctx, api.Idempotent(api.SDK.Zone.UpdateZone, p))
}

// DeleteZone deletes a zone that is empty.
func (c *Client) DeleteZone(ctx context.Context, id string) error {
	return zones.Remove(ctx, c.API, "", id, api.Write(api.SDK.Zone.DeleteZone, api.SDK.Zone.NewDeleteZoneParams(id)))
}
