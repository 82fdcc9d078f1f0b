package network

import (
	"context"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
	"terraform-provider-cloudstack/internal/service/rulelist"
)

// NetworkACL reads an ACL list. The reply names no project: that is its VPC's.
func (c *Client) NetworkACL(ctx context.Context, project, id string) (*cloudstack.NetworkACLList, error) {
	return catalog.NetworkACLs.Find(ctx, c.API, project, id)
}

// CreateNetworkACL creates an empty ACL list in a VPC.
func (c *Client) CreateNetworkACL(ctx context.Context, vpcID, name, description string) (*api.Creation[cloudstack.NetworkACLList], error) {
	req := api.Write(api.SDK.NetworkACL.CreateNetworkACLList, api.SDK.NetworkACL.NewCreateNetworkACLListParams(name, vpcID))
	return api.Create(ctx, c.API, req.With("description", description), api.Recovery[cloudstack.NetworkACLList]{
		Description: fmt.Sprintf("a network ACL named %q", name),
		Candidates:  catalog.NetworkACLs.List.With("vpcid", vpcID).With("name", name),
		Parent:      vpcID,
	})
}

// UpdateNetworkACL changes an ACL list's name or description.
func (c *Client) UpdateNetworkACL(ctx context.Context, p *cloudstack.UpdateNetworkACLListParams) error {
	return c.API.Do(ctx, api.Idempotent(api.SDK.NetworkACL.UpdateNetworkACLList, p))
}

// AttachNetworkACL puts a tier under another ACL list. No command detaches one.
func (c *Client) AttachNetworkACL(ctx context.Context, aclID, networkID string) error {
	return c.replaceACL(ctx, aclID, "networkid", networkID)
}

func (c *Client) replaceACL(ctx context.Context, aclID, param, id string) error {
	// This job sends the whole list to the routers too.
	release, err := rulelist.Lock(ctx, c.API, aclID)
	if err != nil {
		return err
	}
	defer release()
	return c.API.Do(ctx, api.Idempotent(api.SDK.NetworkACL.ReplaceNetworkACLList, api.SDK.NetworkACL.NewReplaceNetworkACLListParams(aclID)).With(param, id))
}

// DeleteNetworkACL deletes an ACL list that is not in use, and with it its rules.
func (c *Client) DeleteNetworkACL(ctx context.Context, project, id string) error {
	req := api.Write(api.SDK.NetworkACL.DeleteNetworkACLList, api.SDK.NetworkACL.NewDeleteNetworkACLListParams(id))
	err := c.API.Remove(ctx, req, catalog.NetworkACLs.Exists(c.API, project, id))
	if api.IsRefusal(err, "still associated with") {
		return fmt.Errorf("%w. Give its tiers and private gateways another `acl_id` first. With `create_before_destroy`"+
			" on the ACL, one apply does both in that order", err)
	}
	return err
}
