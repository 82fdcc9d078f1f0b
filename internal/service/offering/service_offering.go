package offering

import (
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/core"
)

var listServiceOfferings = api.Read(api.SDK.ServiceOffering.ListServiceOfferings, &cloudstack.ListServiceOfferingsParams{})

// ServiceOfferingID resolves a service offering's name or ID among those of a zone.
func (c *Client) ServiceOfferingID(ctx context.Context, zoneID, reference string) (string, error) {
	return c.offeringID(ctx, "service offering", listServiceOfferings, zoneID, reference)
}

// CachedServiceOffering reads a service offering.
func (c *Client) CachedServiceOffering(ctx context.Context, id string) (*cloudstack.ServiceOffering, error) {
	return findOffering(ctx, c, serviceOfferings, id, api.Finder[cloudstack.ServiceOffering].FindCached)
}

// SearchServiceOfferings lists the offerings for instances.
func (c *Client) SearchServiceOfferings(ctx context.Context, s api.Search) ([]*cloudstack.ServiceOffering, error) {
	return searchOfferings[cloudstack.ServiceOffering](ctx, c, listServiceOfferings, s)
}

// The server hides an offering that is deleted, and one that is only inactive, alike.
var serviceOfferings = api.Finder[cloudstack.ServiceOffering]{Kind: "service offering", List: listServiceOfferings, Unowned: true}

// ServiceOffering reads a service offering.
func (c *Client) ServiceOffering(ctx context.Context, id string) (*cloudstack.ServiceOffering, error) {
	return findOffering(ctx, c, serviceOfferings, id, api.Finder[cloudstack.ServiceOffering].Find)
}

// CreateServiceOffering creates a service offering.
func (c *Client) CreateServiceOffering(ctx context.Context, p *cloudstack.CreateServiceOfferingParams) (*api.Creation[cloudstack.ServiceOffering], error) {
	return core.CreateNamed(ctx, c.Client, inReach(ctx, c, serviceOfferings), api.Write(api.SDK.ServiceOffering.CreateServiceOffering, p), false)
}

// UpdateServiceOffering changes a service offering's names, tags or scope.
func (c *Client) UpdateServiceOffering(ctx context.Context, p *cloudstack.UpdateServiceOfferingParams) error {
	return c.updateOffering(ctx, p, c.ServiceOffering)
}

func (c *Client) updateOffering(
	ctx context.Context, p *cloudstack.UpdateServiceOfferingParams, find func(context.Context, string) (*cloudstack.ServiceOffering, error),
) error {
	id, _ := p.GetId()
	held, err := find(ctx, id)
	if err != nil {
		return err
	}
	// The server saves storage tags elsewhere, and then fails unless the offering's own row is written too.
	_, retagged := p.GetStoragetags()
	if _, renamed := p.GetName(); retagged && !renamed {
		p.SetName(held.Name)
	}
	// The server turns this off unless it is sent.
	if held.Purgeresources {
		p.SetPurgeresources(true)
	}
	return c.API.Do(ctx, api.Idempotent(api.SDK.ServiceOffering.UpdateServiceOffering, p))
}

// DeleteServiceOffering withdraws a service offering. Its instances keep it.
func (c *Client) DeleteServiceOffering(ctx context.Context, id string) error {
	req := api.Write(api.SDK.ServiceOffering.DeleteServiceOffering, api.SDK.ServiceOffering.NewDeleteServiceOfferingParams(id))
	return inReach(ctx, c, serviceOfferings).Remove(ctx, c.API, "", id, req)
}

var systemOfferings = api.Finder[cloudstack.ServiceOffering]{Kind: "system offering", List: listServiceOfferings.With("issystem", "true"), Unowned: true}

// SystemOffering reads an offering for routers or system VMs.
func (c *Client) SystemOffering(ctx context.Context, id string) (*cloudstack.ServiceOffering, error) {
	return systemOfferings.Find(ctx, c.API, "", id)
}

// SearchSystemOfferings lists those.
func (c *Client) SearchSystemOfferings(ctx context.Context, s api.Search) ([]*cloudstack.ServiceOffering, error) {
	return api.Searcher[cloudstack.ServiceOffering]{List: systemOfferings.List}.Search(ctx, c.API, s)
}

// CreateSystemOffering creates one.
func (c *Client) CreateSystemOffering(ctx context.Context, p *cloudstack.CreateServiceOfferingParams) (*api.Creation[cloudstack.ServiceOffering], error) {
	p.SetIssystem(true)
	return core.CreateNamed(ctx, c.Client, systemOfferings, api.Write(api.SDK.ServiceOffering.CreateServiceOffering, p), false)
}

// UpdateSystemOffering changes its names, tags or scope.
func (c *Client) UpdateSystemOffering(ctx context.Context, p *cloudstack.UpdateServiceOfferingParams) error {
	return c.updateOffering(ctx, p, c.SystemOffering)
}

// DeleteSystemOffering withdraws one. The routers and system VMs that have it keep it.
func (c *Client) DeleteSystemOffering(ctx context.Context, id string) error {
	req := api.Write(api.SDK.ServiceOffering.DeleteServiceOffering, api.SDK.ServiceOffering.NewDeleteServiceOfferingParams(id))
	return systemOfferings.Remove(ctx, c.API, "", id, req)
}
