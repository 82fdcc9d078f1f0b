package infrastructure

import (
	"context"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
	"terraform-provider-cloudstack/internal/service/core"
)

// AddressesLostByRelease describes the acquired addresses that the server may take from their holders when a range's dedication ends.
// It keeps those that serve NAT.
func (c *Client) AddressesLostByRelease(ctx context.Context, id string) ([]string, error) {
	return c.acquiredFrom(ctx, id, func(a *cloudstack.PublicIpAddress) bool { return !a.Issourcenat && !a.Isstaticnat })
}

// RededicateVLANRange gives a range of public addresses another owner, or opens it to all if that is empty.
func (c *Client) RededicateVLANRange(ctx context.Context, id string, to api.Owner) error {
	held, err := c.VLANRange(ctx, id)
	if err != nil {
		return err
	}
	from := rangeOwner(held)
	if from.Account == SystemAccount {
		from = nobody
	}
	if sameOwner(from, to) {
		return nil
	}
	if from != nobody {
		lost, err := c.AddressesLostByRelease(ctx, id)
		if err != nil {
			return err
		}
		if len(lost) > 0 {
			return fmt.Errorf("the range keeps its owner, because the server may release %s along with the dedication; have them released first",
				core.Enumerate(lost))
		}
	}
	// The command demands a domain even for a project.
	if to.ProjectID != "" {
		project, err := api.Finder[cloudstack.Project]{Kind: "project", Unowned: true, List: catalog.ListProjects.With("listall", "true")}.
			Find(ctx, c.API, "", to.ProjectID)
		if err != nil {
			return err
		}
		to.DomainID = project.Domainid
	}
	return c.handOver(ctx, from, to, func(owner api.Owner) error {
		req := api.Write(api.SDK.Network.ReleasePublicIpRange, api.SDK.Network.NewReleasePublicIpRangeParams(id))
		if owner != nobody {
			req = api.Write(api.SDK.Network.DedicatePublicIpRange, api.SDK.Network.NewDedicatePublicIpRangeParams(owner.DomainID, id)).OwnedBy(owner)
		}
		_, err := c.API.Change(ctx, req, func(ctx context.Context) (bool, error) {
			now, err := c.VLANRange(ctx, id)
			return err == nil && sameOwner(rangeOwner(now), owner), err
		})
		return err
	})
}
