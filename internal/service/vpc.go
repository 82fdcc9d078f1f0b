package service

import (
	"context"
	"fmt"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
)

var vpcs = finder[cloudstack.VPC]{
	kind: "VPC",
	list: encode(sdk.VPC.ListVPCs, &cloudstack.ListVPCsParams{}),
}

// VPC reads a VPC.
func (c *Client) VPC(ctx context.Context, project, id string) (*cloudstack.VPC, error) {
	return vpcs.find(ctx, c, project, id)
}

// VPCOfferingID resolves a VPC offering's name or ID among those of a zone.
func (c *Client) VPCOfferingID(ctx context.Context, zoneID, reference string) (string, error) {
	offerings := encode(sdk.VPC.ListVPCOfferings, &cloudstack.ListVPCOfferingsParams{}).withOptional("zoneid", zoneID)
	return c.resolve(ctx, catalog{kind: "VPC offering", lists: []request{offerings}}, reference)
}

// CreateVPC creates a VPC and starts its router.
func (c *Client) CreateVPC(ctx context.Context, p *cloudstack.CreateVPCParams) (*Creation[cloudstack.VPC], error) {
	req := encode(sdk.VPC.CreateVPC, p)
	name := req.params.Get("name")
	return create(ctx, c, req, trace[cloudstack.VPC]{
		describe:   fmt.Sprintf("a VPC named %q", name),
		candidates: vpcs.list.inScopeOf(req).with("name", name),
		matches:    func(v *cloudstack.VPC) bool { return v.Name == name && v.Cidr == req.params.Get("cidr") },
	})
}

// UpdateVPC changes a VPC.
func (c *Client) UpdateVPC(ctx context.Context, p *cloudstack.UpdateVPCParams) error {
	return c.do(ctx, encode(sdk.VPC.UpdateVPC, p))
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
	return c.remove(ctx, encode(sdk.VPC.DeleteVPC, sdk.VPC.NewDeleteVPCParams(id)), vpcs.exists(c, vpc.Projectid, id))
}
