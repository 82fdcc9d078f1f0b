package service

import (
	"context"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
)

var securityGroups = api.Finder[cloudstack.SecurityGroup]{
	Kind: "security group",
	List: api.Read(sdk.SecurityGroup.ListSecurityGroups, &cloudstack.ListSecurityGroupsParams{}),
}

// SecurityGroup reads a security group, with its rules.
func (c *Client) SecurityGroup(ctx context.Context, project, id string) (*cloudstack.SecurityGroup, error) {
	return securityGroups.Find(ctx, c.api, project, id)
}

// CreateSecurityGroup creates a security group without rules.
func (c *Client) CreateSecurityGroup(ctx context.Context, p *cloudstack.CreateSecurityGroupParams) (*api.Creation[cloudstack.SecurityGroup], error) {
	req := api.Write(sdk.SecurityGroup.CreateSecurityGroup, p)
	name := req.Params.Get("name")
	return api.Create(ctx, c.api, req, api.Recovery[cloudstack.SecurityGroup]{
		Description: fmt.Sprintf("a security group named %q", name),
		Candidates:  securityGroups.List.InScopeOf(req).With("securitygroupname", name),
		Unique:      true,
	})
}

// RenameSecurityGroup changes a security group's name.
func (c *Client) RenameSecurityGroup(ctx context.Context, id, name string) error {
	return c.api.Do(ctx, api.Idempotent(sdk.SecurityGroup.UpdateSecurityGroup, sdk.SecurityGroup.NewUpdateSecurityGroupParams(id)).With("name", name))
}

// DeleteSecurityGroup deletes a security group that is not in use, and with it its rules.
func (c *Client) DeleteSecurityGroup(ctx context.Context, project, id string) error {
	req := api.Write(sdk.SecurityGroup.DeleteSecurityGroup, &cloudstack.DeleteSecurityGroupParams{}).With("id", id)
	err := c.api.Remove(ctx, req, securityGroups.Exists(c.api, project, id))
	if api.IsRefusal(err, "in use by") {
		return fmt.Errorf("%w. Take the instances out of the group first. A destroyed instance counts until it is"+
			" expunged: set `expunge = true` on it", err)
	}
	return err
}

// SearchSecurityGroups lists security groups.
func (c *Client) SearchSecurityGroups(ctx context.Context, s api.Search) ([]*cloudstack.SecurityGroup, error) {
	return api.Searcher[cloudstack.SecurityGroup]{List: securityGroups.List, NameParam: "securitygroupname"}.Search(ctx, c.api, s)
}
