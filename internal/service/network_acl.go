package service

import (
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"
)

var networkACLs = finder[cloudstack.NetworkACLList]{
	kind: "network ACL",
	list: encode(sdk.NetworkACL.ListNetworkACLLists, &cloudstack.ListNetworkACLListsParams{}),
}

// NetworkACL reads an ACL list. The reply names no project: that is its VPC's.
func (c *Client) NetworkACL(ctx context.Context, project, id string) (*cloudstack.NetworkACLList, error) {
	return networkACLs.find(ctx, c, project, id)
}
