package network

import (
	"cmp"
	"context"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
	"terraform-provider-cloudstack/internal/service/core"
)

// SecurityGroup reads a security group, with its rules.
func (c *Client) SecurityGroup(ctx context.Context, project, id string) (*cloudstack.SecurityGroup, error) {
	return catalog.SecurityGroups.Find(ctx, c.API, project, id)
}

// CreateSecurityGroup creates a security group without rules.
func (c *Client) CreateSecurityGroup(ctx context.Context, p *cloudstack.CreateSecurityGroupParams) (*api.Creation[cloudstack.SecurityGroup], error) {
	req := api.Write(api.SDK.SecurityGroup.CreateSecurityGroup, p)
	name := req.Params.Get("name")
	return api.Create(ctx, c.API, req, api.Recovery[cloudstack.SecurityGroup]{
		Description: fmt.Sprintf("a security group named %q", name),
		Candidates:  catalog.SecurityGroups.List.InScopeOf(req).With("securitygroupname", name),
		Unique:      true,
	})
}

// RenameAdvice is for a caller that may not rename a security group.
const RenameAdvice = "Keep the name, have the role granted that command, or apply with `-replace` on the group, which its instances must leave first"

// RenameSecurityGroup changes a security group's name.
func (c *Client) RenameSecurityGroup(ctx context.Context, id, name string) error {
	err := c.API.Do(ctx, api.Idempotent(api.SDK.SecurityGroup.UpdateSecurityGroup, api.SDK.SecurityGroup.NewUpdateSecurityGroupParams(id)).With("name", name))
	if api.IsUnavailable(err) {
		return fmt.Errorf("your role may not call updateSecurityGroup, which by default only root administrators may. %s: %w", RenameAdvice, err)
	}
	return err
}

// DeleteSecurityGroup deletes a security group that is not in use, and with it its rules.
func (c *Client) DeleteSecurityGroup(ctx context.Context, project, id string) error {
	req := api.Write(api.SDK.SecurityGroup.DeleteSecurityGroup, &cloudstack.DeleteSecurityGroupParams{}).With("id", id)
	err := c.API.Remove(ctx, req, catalog.SecurityGroups.Exists(c.API, project, id))
	if !api.IsRefusal(err, "in use by") {
		return err
	}
	users := cmp.Or(core.Enumerate(c.SecurityGroupUsers(ctx, project, id)), "none is listed")
	return fmt.Errorf("%w. Take the instances out of the group first: %s. A destroyed instance counts until it is"+
		" expunged: set `expunge = true` on it", err, users)
}

// SearchSecurityGroups lists security groups.
func (c *Client) SearchSecurityGroups(ctx context.Context, s api.Search) ([]*cloudstack.SecurityGroup, error) {
	return api.Searcher[cloudstack.SecurityGroup]{List: catalog.SecurityGroups.List, NameParam: "securitygroupname"}.Search(ctx, c.API, s)
}
