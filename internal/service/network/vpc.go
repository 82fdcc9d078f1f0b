package network

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
)

// VPC reads a VPC.
func (c *Client) VPC(ctx context.Context, project, id string) (*cloudstack.VPC, error) {
	return catalog.VPCs.Find(ctx, c.API, project, id)
}

// CreateVPC creates a VPC and starts its router.
func (c *Client) CreateVPC(ctx context.Context, p *cloudstack.CreateVPCParams) (*api.Creation[cloudstack.VPC], error) {
	req := api.Write(api.SDK.VPC.CreateVPC, p)
	name := req.Params.Get("name")
	return api.Create(ctx, c.API, req, api.Recovery[cloudstack.VPC]{
		Description: fmt.Sprintf("a VPC named %q", name),
		Candidates:  catalog.VPCs.List.InScopeOf(req).With("name", name),
		Matches: func(v *cloudstack.VPC) bool {
			return v.Name == name && v.Cidr == cmp.Or(req.Params.Get("cidr"), v.Cidr)
		},
	})
}

// UpdateVPC changes a VPC.
func (c *Client) UpdateVPC(ctx context.Context, p *cloudstack.UpdateVPCParams) error {
	return c.API.Do(ctx, api.Idempotent(api.SDK.VPC.UpdateVPC, p))
}

// DeleteVPC deletes a VPC that has no tiers, and with it its addresses and ACL lists.
func (c *Client) DeleteVPC(ctx context.Context, project, id string) error {
	vpc, err := c.VPC(ctx, project, id)
	if err != nil {
		return err
	}
	// The server would refuse too, but only after erasing the VPC's tags.
	if len(vpc.Network) > 0 {
		tiers := make([]string, len(vpc.Network))
		for i, tier := range vpc.Network {
			tiers[i] = fmt.Sprintf("%q (%s)", tier.Name, tier.Id)
		}
		return fmt.Errorf("VPC %q still has tiers, which must be deleted first: %s", vpc.Name, strings.Join(tiers, ", "))
	}
	err = c.API.Remove(ctx, api.Write(api.SDK.VPC.DeleteVPC, api.SDK.VPC.NewDeleteVPCParams(id)), catalog.VPCs.Exists(c.API, vpc.Projectid, id))
	return WithFindings(err, func() []string {
		return append(c.VpcState(ctx, vpc.Projectid, id), "it has no tiers, so the likely cause is a router that is still starting. "+stuckRouter)
	})
}

// SearchVPCs lists VPCs.
func (c *Client) SearchVPCs(ctx context.Context, s api.Search) ([]*cloudstack.VPC, error) {
	return api.Searcher[cloudstack.VPC]{List: catalog.VPCs.List}.Search(ctx, c.API, s)
}

// RestartVPC applies a VPC's settings to its routers anew. With cleanup, it replaces the routers.
func (c *Client) RestartVPC(ctx context.Context, id string, cleanup bool) error {
	p := api.SDK.VPC.NewRestartVPCParams(id)
	p.SetCleanup(cleanup)
	return c.API.Do(ctx, api.Write(api.SDK.VPC.RestartVPC, p))
}
