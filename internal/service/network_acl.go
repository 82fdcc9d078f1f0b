package service

import (
	"context"
	"fmt"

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

// CreateNetworkACL creates an empty ACL list in a VPC.
func (c *Client) CreateNetworkACL(ctx context.Context, vpcID, name, description string) (*Creation[cloudstack.NetworkACLList], error) {
	req := encode(sdk.NetworkACL.CreateNetworkACLList, sdk.NetworkACL.NewCreateNetworkACLListParams(name, vpcID))
	return create(ctx, c, req.with("description", description), trace[cloudstack.NetworkACLList]{
		describe:   fmt.Sprintf("a network ACL named %q", name),
		candidates: networkACLs.list.with("vpcid", vpcID).with("name", name),
	})
}

// UpdateNetworkACL changes an ACL list's name or description.
func (c *Client) UpdateNetworkACL(ctx context.Context, p *cloudstack.UpdateNetworkACLListParams) error {
	return c.do(ctx, encode(sdk.NetworkACL.UpdateNetworkACLList, p))
}

// AttachNetworkACL puts a tier under another ACL list. No command detaches one.
func (c *Client) AttachNetworkACL(ctx context.Context, aclID, networkID string) error {
	p := sdk.NetworkACL.NewReplaceNetworkACLListParams(aclID)
	p.SetNetworkid(networkID)
	return c.do(ctx, encode(sdk.NetworkACL.ReplaceNetworkACLList, p))
}

// DeleteNetworkACL deletes an ACL list that is not in use, and with it its rules.
func (c *Client) DeleteNetworkACL(ctx context.Context, project, id string) error {
	req := encode(sdk.NetworkACL.DeleteNetworkACLList, sdk.NetworkACL.NewDeleteNetworkACLListParams(id))
	err := c.remove(ctx, req, networkACLs.exists(c, project, id))
	if Refused(err, "still associated with") {
		return fmt.Errorf("%w. Give its tiers and private gateways another `acl_id` first. With `create_before_destroy`"+
			" on the ACL, one apply does both in that order", err)
	}
	return err
}
