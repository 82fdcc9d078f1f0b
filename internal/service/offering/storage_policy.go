package offering

import (
	"context"
	"slices"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
)

// LacksStoragePolicy reports that no zone has a vSphere storage policy with the ID. It is false if that cannot be known:
// only a root administrator may list them, and only on a server with the VMware plugin.
func (c *Client) LacksStoragePolicy(ctx context.Context, id string) bool {
	list := api.Read(api.SDK.Zone.ListZones, &cloudstack.ListZonesParams{})
	zones, err := api.List[api.Named](ctx, c.API, list)
	// The SDK lacks the command, so it takes the place of another that only reads.
	list.Command = "listVsphereStoragePolicies"
	for _, zone := range zones {
		policies, err := api.List[api.Named](ctx, c.API, list.With("zoneid", zone.ID))
		if err != nil || slices.ContainsFunc(policies, func(policy *api.Named) bool { return strings.EqualFold(policy.ID, id) }) {
			return false
		}
	}
	return err == nil
}
