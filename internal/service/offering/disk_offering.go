package offering

import (
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/core"
)

var listDiskOfferings = api.Read(api.SDK.DiskOffering.ListDiskOfferings, &cloudstack.ListDiskOfferingsParams{})

// DiskOfferingID resolves a disk offering's name or ID among those of a zone.
func (c *Client) DiskOfferingID(ctx context.Context, zoneID, reference string) (string, error) {
	return c.offeringID(ctx, "disk offering", listDiskOfferings, zoneID, reference)
}

// CachedDiskOffering reads a disk offering.
func (c *Client) CachedDiskOffering(ctx context.Context, id string) (*cloudstack.DiskOffering, error) {
	return findOffering(ctx, c, diskOfferings, id, api.Finder[cloudstack.DiskOffering].FindCached)
}

// SearchDiskOfferings lists disk offerings.
func (c *Client) SearchDiskOfferings(ctx context.Context, s api.Search) ([]*cloudstack.DiskOffering, error) {
	return searchOfferings[cloudstack.DiskOffering](ctx, c, listDiskOfferings, s)
}

var diskOfferings = api.Finder[cloudstack.DiskOffering]{Kind: "disk offering", List: listDiskOfferings, Unowned: true}

// DiskOffering reads a disk offering.
func (c *Client) DiskOffering(ctx context.Context, id string) (*cloudstack.DiskOffering, error) {
	return findOffering(ctx, c, diskOfferings, id, api.Finder[cloudstack.DiskOffering].Find)
}

// CreateDiskOffering creates a disk offering.
func (c *Client) CreateDiskOffering(ctx context.Context, p *cloudstack.CreateDiskOfferingParams) (*api.Creation[cloudstack.DiskOffering], error) {
	return core.CreateNamed(ctx, c.Client, inReach(ctx, c, diskOfferings), api.Write(api.SDK.DiskOffering.CreateDiskOffering, p), false)
}

// UpdateDiskOffering changes a disk offering's names, tags, visibility, scope, cache mode or rates.
func (c *Client) UpdateDiskOffering(ctx context.Context, p *cloudstack.UpdateDiskOfferingParams) error {
	return c.API.Do(ctx, api.Idempotent(api.SDK.DiskOffering.UpdateDiskOffering, p))
}

// DeleteDiskOffering withdraws a disk offering. Its volumes keep it.
func (c *Client) DeleteDiskOffering(ctx context.Context, id string) error {
	req := api.Write(api.SDK.DiskOffering.DeleteDiskOffering, api.SDK.DiskOffering.NewDeleteDiskOfferingParams(id))
	return inReach(ctx, c, diskOfferings).Remove(ctx, c.API, "", id, req)
}

// IsPrivateDiskOffering tells the ID of a service offering's own disk settings from that of a disk offering. From 4.21 the server
// reports either as diskofferingid. It lists only the latter, and takes only the latter for a new service offering.
func (c *Client) IsPrivateDiskOffering(ctx context.Context, id string) (bool, error) {
	server, err := c.Capabilities(ctx)
	if err != nil || !server.AtLeast("4.21") {
		return false, err
	}
	// A link outlives the withdrawal of its disk offering.
	anyState := diskOfferings
	anyState.List = anyState.List.With("state", "all")
	if _, err = findOffering(ctx, c, anyState, id, api.Finder[cloudstack.DiskOffering].FindCached); api.IsNotFound(err) {
		return true, nil
	}
	return false, err
}
