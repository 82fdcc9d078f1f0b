package infrastructure

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/core"
)

var physicalNetworks = api.Finder[cloudstack.PhysicalNetwork]{
	Kind: "physical network", Unowned: true, List: api.Read(api.SDK.Network.ListPhysicalNetworks, &cloudstack.ListPhysicalNetworksParams{}),
}

// PhysicalNetwork reads a physical network.
func (c *Client) PhysicalNetwork(ctx context.Context, id string) (*cloudstack.PhysicalNetwork, error) {
	return physicalNetworks.Find(ctx, c.API, "", id)
}

// SearchPhysicalNetworks lists physical networks.
func (c *Client) SearchPhysicalNetworks(ctx context.Context, s api.Search) ([]*cloudstack.PhysicalNetwork, error) {
	return api.Searcher[cloudstack.PhysicalNetwork]{List: physicalNetworks.List}.Search(ctx, c.API, s)
}

// CreatePhysicalNetwork creates a physical network. An enabled zone that serves nobody yet is disabled for that, and left due.
func (c *Client) CreatePhysicalNetwork(ctx context.Context, p *cloudstack.CreatePhysicalNetworkParams) (*api.Creation[cloudstack.PhysicalNetwork], error) {
	var creation *api.Creation[cloudstack.PhysicalNetwork]
	zoneID, _ := p.GetZoneid()
	create := func() (err error) {
		creation, err = core.CreateNamedInZone(ctx, c.Client, physicalNetworks, api.Write(api.SDK.Network.CreatePhysicalNetwork, p), false)
		return err
	}
	err := c.inZone(ctx, zoneID, func(build *zoneBuild) error {
		refusal := create()
		if !api.IsRefusal(refusal, "Zone is currently enabled") {
			return refusal
		}
		if serving, err := c.API.Any(ctx, hosts.List.With("zoneid", zoneID)); err != nil || serving && !c.API.Made(zoneID) {
			return fmt.Errorf("%w\n\nSet the zone's `allocation_state` to `Disabled` for this apply. Its instances keep running", refusal)
		}
		build.due = true
		if err := c.setZoneState(ctx, zoneID, Disabled); err != nil {
			return err
		}
		return create()
	})
	return creation, err
}

// UpdatePhysicalNetwork changes a physical network.
func (c *Client) UpdatePhysicalNetwork(ctx context.Context, p *cloudstack.UpdatePhysicalNetworkParams) error {
	return c.API.Do(ctx, api.Idempotent(api.SDK.Network.UpdatePhysicalNetwork, p))
}

// DeletePhysicalNetwork deletes a physical network with its providers, traffic types and IP ranges.
func (c *Client) DeletePhysicalNetwork(ctx context.Context, id string) error {
	return physicalNetworks.Remove(ctx, c.API, "", id, api.Write(api.SDK.Network.DeletePhysicalNetwork, api.SDK.Network.NewDeletePhysicalNetworkParams(id)))
}

// PhysicalNetworkContents describes the traffic types and IP ranges that go with a physical network.
// It leaves out storage traffic, which the server adds by itself, and what this client has abandoned.
func (c *Client) PhysicalNetworkContents(ctx context.Context, id string) (described []string, _ error) {
	network, err := c.PhysicalNetwork(ctx, id)
	if err != nil {
		return nil, err
	}
	traffic, trafficErr := api.List[TrafficType](ctx, c.API, listTrafficTypes.With("physicalnetworkid", id))
	ranges, err := api.List[cloudstack.VlanIpRange](ctx, c.API, vlanRanges.List.With("physicalnetworkid", id))
	for _, held := range ranges {
		described = append(described, fmt.Sprintf("the IP range from %s (%s)", cmp.Or(held.Startip, held.Ip6cidr), held.Id))
	}
	lockErr := c.inZone(ctx, network.Zoneid, func(build *zoneBuild) error {
		for _, held := range traffic {
			if held.Type != storageTraffic && !slices.Contains(build.abandoned, held.ID) {
				described = append(described, fmt.Sprintf("%s traffic (%s)", held.Type, held.ID))
			}
		}
		return nil
	})
	return described, cmp.Or(trafficErr, err, lockErr)
}

// partOfPhysicalNetwork reads an object whose command lists by network, and not by ID. It is nil if either is gone.
func partOfPhysicalNetwork[T any](ctx context.Context, c *Client, list api.Request, networkID string, is func(*T) bool) (*T, error) {
	parts, err := api.List[T](ctx, c.API, list.WithOptional("physicalnetworkid", networkID))
	if api.IsDefinite(err) && networkID != "" {
		if _, parent := c.PhysicalNetwork(ctx, networkID); api.IsNotFound(parent) {
			return nil, nil
		}
	}
	if i := slices.IndexFunc(parts, is); i >= 0 {
		return parts[i], err
	}
	return nil, err
}

// searchParts searches each physical network in turn, for a kind whose command knows neither IDs nor zones.
func searchParts[T any](ctx context.Context, c *Client, list api.Request, nameField string, s api.Search) (all []*T, _ error) {
	networkIDs, err := c.API.ListIDs(ctx, physicalNetworks.List.WithOptional("zoneid", s.ZoneID))
	if err != nil {
		return nil, err
	}
	for _, networkID := range networkIDs {
		parts := api.Searcher[T]{List: list.With("physicalnetworkid", networkID), NameField: nameField, Lacks: []string{"id", "name"}}
		found, err := parts.Search(ctx, c.API, api.Search{ID: s.ID, Name: s.Name})
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
}
