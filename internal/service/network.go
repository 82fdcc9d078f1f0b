package service

import (
	"context"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
)

var networks = api.Finder[cloudstack.Network]{
	Kind: "network",
	List: api.Read(sdk.Network.ListNetworks, &cloudstack.ListNetworksParams{}),
}

// Network reads a network.
func (c *Client) Network(ctx context.Context, project, id string) (*cloudstack.Network, error) {
	return networks.Find(ctx, c.api, project, id)
}

// NetworkRange returns the range of addresses that a network hands out. It is nil if
// there are several, or if the caller may not list them, as by default only a root administrator may.
func (c *Client) NetworkRange(ctx context.Context, n *cloudstack.Network) (*cloudstack.VlanIpRange, error) {
	ranges, err := api.List[cloudstack.VlanIpRange](ctx, c.api, api.Read(sdk.VLAN.ListVlanIpRanges, &cloudstack.ListVlanIpRangesParams{}).With("networkid", n.Id))
	switch {
	case api.IsUnavailable(err):
		return nil, nil
	case len(ranges) != 1:
		return nil, err
	}
	return ranges[0], nil
}

// CreateNetwork creates a guest network, or a tier of a VPC.
func (c *Client) CreateNetwork(ctx context.Context, p *cloudstack.CreateNetworkParams) (*api.Creation[cloudstack.Network], error) {
	req := api.Write(sdk.Network.CreateNetwork, p)
	name := req.Params.Get("name")
	return api.Create(ctx, c.api, req, api.Recovery[cloudstack.Network]{
		Description: fmt.Sprintf("a network named %q", name),
		Candidates:  networks.List.InScopeOf(req).With("keyword", name).WithOptional("vpcid", req.Params.Get("vpcid")),
		Matches: func(n *cloudstack.Network) bool {
			return n.Name == name && n.Zoneid == req.Params.Get("zoneid") && (n.Gateway == "" || !req.Params.Has("gateway") || n.Gateway == req.Params.Get("gateway"))
		},
		Parent: req.Params.Get("vpcid"),
		// The tiers of a VPC cannot overlap.
		Unique: req.Params.Has("vpcid") && req.Params.Has("gateway"),
	})
}

// UpdateNetwork changes a network. A new domain or offering restarts it.
func (c *Client) UpdateNetwork(ctx context.Context, p *cloudstack.UpdateNetworkParams) error {
	return c.api.Do(ctx, api.Idempotent(sdk.Network.UpdateNetwork, p))
}

// DeleteNetwork deletes a network, and with it its public IP addresses.
func (c *Client) DeleteNetwork(ctx context.Context, project, id string) error {
	err := c.api.Remove(ctx, api.Write(sdk.Network.DeleteNetwork, sdk.Network.NewDeleteNetworkParams(id)), networks.Exists(c.api, project, id))
	if !api.IsRefusal(err, "Failed to delete network") {
		return err
	}
	const advice = "A destroyed instance holds its networks until it is expunged: expunge it or wait until the cloud has," +
		" and set `expunge = true` on instances that go with their network"
	if vms := c.NetworkUsers(ctx, project, id); len(vms) > 0 {
		return fmt.Errorf("%w. The network still holds %s. %s", err, Enumerate(vms), advice)
	}
	return fmt.Errorf("%w. The usual cause is an instance in the network, which you may not be allowed to see. %s", err, advice)
}

// CachedNetwork reads a network for what never changes, such as its project and its VPC.
func (c *Client) CachedNetwork(ctx context.Context, project, id string) (*cloudstack.Network, error) {
	return networks.FindCached(ctx, c.api, project, id)
}

// SearchNetworks lists networks, including the shared ones that the owner may use.
func (c *Client) SearchNetworks(ctx context.Context, s api.Search) ([]*cloudstack.Network, error) {
	return api.Searcher[cloudstack.Network]{List: networks.List, NameParam: "keyword"}.Search(ctx, c.api, s)
}

// RestartNetwork applies a network's rules anew. With cleanup it also replaces the routers.
func (c *Client) RestartNetwork(ctx context.Context, id string, cleanup bool) error {
	p := sdk.Network.NewRestartNetworkParams(id)
	p.SetCleanup(cleanup)
	return c.api.Do(ctx, api.Write(sdk.Network.RestartNetwork, p))
}
