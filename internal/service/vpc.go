package service

import (
	"context"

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
