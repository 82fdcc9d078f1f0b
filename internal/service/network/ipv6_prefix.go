package network

import (
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
)

// IPv6Prefix is the addresses from which a zone's dual-stack networks each get a /64.
type IPv6Prefix struct {
	ID     string `json:"id"`
	ZoneID string `json:"zoneid"`
	Prefix string `json:"prefix"`
	Used   int64  `json:"usedsubnets"`
}

var ipv6Prefixes = newZonal("IPv6 prefix", api.Read(api.SDK.Network.ListGuestNetworkIpv6Prefixes, &cloudstack.ListGuestNetworkIpv6PrefixesParams{}),
	func(p *IPv6Prefix) string { return p.ID })

// IPv6Prefix reads a zone's prefix.
func (c *Client) IPv6Prefix(ctx context.Context, id string) (*IPv6Prefix, error) {
	return ipv6Prefixes.find(ctx, c, id)
}

// CreateIPv6Prefix adds a prefix to a zone.
func (c *Client) CreateIPv6Prefix(ctx context.Context, zoneID, prefix string) (*api.Creation[IPv6Prefix], error) {
	req := api.Write(api.SDK.Network.CreateGuestNetworkIpv6Prefix, api.SDK.Network.NewCreateGuestNetworkIpv6PrefixParams(prefix, zoneID))
	return ipv6Prefixes.create(ctx, c, req, "zoneid", "the IPv6 prefix "+prefix, func(p *IPv6Prefix) bool { return p.Prefix == prefix })
}

// DeleteIPv6Prefix deletes a prefix that no network uses.
func (c *Client) DeleteIPv6Prefix(ctx context.Context, id string) error {
	return ipv6Prefixes.remove(ctx, c, id, api.Write(api.SDK.Network.DeleteGuestNetworkIpv6Prefix, &cloudstack.DeleteGuestNetworkIpv6PrefixParams{}))
}

// SearchIPv6Prefixes lists prefixes.
func (c *Client) SearchIPv6Prefixes(ctx context.Context, s api.Search) ([]*IPv6Prefix, error) {
	return ipv6Prefixes.search(ctx, c, s)
}
