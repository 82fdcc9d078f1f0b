package offering

import (
	"context"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
	"terraform-provider-cloudstack/internal/service/core"
)

var listVPCOfferings = api.Read(api.SDK.VPC.ListVPCOfferings, &cloudstack.ListVPCOfferingsParams{})

// CachedVPCOffering reads a VPC offering.
func (c *Client) CachedVPCOffering(ctx context.Context, id string) (*cloudstack.VPCOffering, error) {
	return vpcOfferings.FindCached(ctx, c.API, "", id)
}

// VPCOfferingID resolves a VPC offering's name or ID among those of a zone.
func (c *Client) VPCOfferingID(ctx context.Context, zoneID, reference string) (string, error) {
	return c.API.Resolve(ctx, api.Catalog{Kind: "VPC offering", Lists: []api.Request{listVPCOfferings.WithOptional("zoneid", zoneID)}}, reference)
}

var vpcOfferings = api.Finder[cloudstack.VPCOffering]{Kind: "VPC offering", List: listVPCOfferings, Unowned: true}

// VPCOffering reads a VPC offering.
func (c *Client) VPCOffering(ctx context.Context, id string) (*cloudstack.VPCOffering, error) {
	return vpcOfferings.Find(ctx, c.API, "", id)
}

// SearchVPCOfferings lists VPC offerings.
func (c *Client) SearchVPCOfferings(ctx context.Context, s api.Search) ([]*cloudstack.VPCOffering, error) {
	return api.Searcher[cloudstack.VPCOffering]{List: listVPCOfferings}.Search(ctx, c.API, s)
}

// CreateVPCOffering creates a VPC offering.
func (c *Client) CreateVPCOffering(ctx context.Context, p *cloudstack.CreateVPCOfferingParams, capabilities []ServiceCapability,
) (*api.Creation[cloudstack.VPCOffering], error) {
	req, err := c.withNSX(ctx, api.Write(api.SDK.VPC.CreateVPCOffering, p))
	if err != nil {
		return nil, err
	}
	return core.CreateNamed(ctx, c.Client, vpcOfferings, withCapabilities(req, capabilities), true)
}

// UpdateVPCOffering changes a VPC offering's names, state or scope.
func (c *Client) UpdateVPCOffering(ctx context.Context, p *cloudstack.UpdateVPCOfferingParams) error {
	return c.API.Do(ctx, api.Idempotent(api.SDK.VPC.UpdateVPCOffering, p))
}

// DeleteVPCOffering deletes a VPC offering that no VPC has.
func (c *Client) DeleteVPCOffering(ctx context.Context, id string) error {
	return vpcOfferings.Remove(ctx, c.API, "", id, api.Write(api.SDK.VPC.DeleteVPCOffering, api.SDK.VPC.NewDeleteVPCOfferingParams(id)))
}

// VPCOfferingUsers describes the VPCs that have an offering.
func (c *Client) VPCOfferingUsers(ctx context.Context, id string) []string {
	return core.DescribeEverywhere(ctx, c.Client, catalog.VPCs.List.With("vpcofferingid", id), func(v *cloudstack.VPC) string {
		return fmt.Sprintf("VPC %q (%s)", v.Name, v.Id)
	})
}

// VPCServices returns a VPC offering's services.
func VPCServices(o *cloudstack.VPCOffering) Services {
	services := Services{}
	for _, offered := range o.Service {
		if services[offered.Name] = ""; len(offered.Provider) > 0 {
			services[offered.Name] = offered.Provider[0].Name
		}
	}
	return services
}
