package service

import (
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"
)

var securityGroups = finder[cloudstack.SecurityGroup]{
	kind: "security group",
	list: encode(sdk.SecurityGroup.ListSecurityGroups, &cloudstack.ListSecurityGroupsParams{}),
}

// SecurityGroup reads a security group, with its rules.
func (c *Client) SecurityGroup(ctx context.Context, project, id string) (*cloudstack.SecurityGroup, error) {
	return securityGroups.find(ctx, c, project, id)
}
