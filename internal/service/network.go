package service

import (
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"
)

var networks = finder[cloudstack.Network]{
	kind: "network",
	list: encode(sdk.Network.ListNetworks, &cloudstack.ListNetworksParams{}),
}

// Network reads a network.
func (c *Client) Network(ctx context.Context, project, id string) (*cloudstack.Network, error) {
	return networks.find(ctx, c, project, id)
}
