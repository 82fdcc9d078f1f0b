package service

import (
	"context"
	"fmt"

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

// CreateSecurityGroup creates a security group without rules.
func (c *Client) CreateSecurityGroup(ctx context.Context, p *cloudstack.CreateSecurityGroupParams) (*Creation[cloudstack.SecurityGroup], error) {
	req := encode(sdk.SecurityGroup.CreateSecurityGroup, p)
	name := req.params.Get("name")
	return create(ctx, c, req, trace[cloudstack.SecurityGroup]{
		describe:   fmt.Sprintf("a security group named %q", name),
		candidates: securityGroups.list.inScopeOf(req).with("securitygroupname", name),
		unique:     true,
	})
}

// RenameSecurityGroup changes a security group's name.
func (c *Client) RenameSecurityGroup(ctx context.Context, id, name string) error {
	return c.do(ctx, encode(sdk.SecurityGroup.UpdateSecurityGroup, sdk.SecurityGroup.NewUpdateSecurityGroupParams(id)).with("name", name))
}

// DeleteSecurityGroup deletes a security group that is not in use, and with it its rules.
func (c *Client) DeleteSecurityGroup(ctx context.Context, project, id string) error {
	req := encode(sdk.SecurityGroup.DeleteSecurityGroup, &cloudstack.DeleteSecurityGroupParams{}).with("id", id)
	err := c.remove(ctx, req, securityGroups.exists(c, project, id))
	if Refused(err, "in use by") {
		return fmt.Errorf("%w. Take the machines out of the group first. A destroyed machine counts until it is"+
			" expunged: set `expunge = true` on it", err)
	}
	return err
}
