package network

import (
	"cmp"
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

// ACL is an ACL list with the VPC that it takes its owner from. That is empty for a list that all VPCs share.
type ACL struct {
	cloudstack.NetworkACLList
	VPC *cloudstack.VPC
}

// ACLWithVPC reads an ACL list and its VPC.
func (c *Client) ACLWithVPC(ctx context.Context, project, id string) (*ACL, error) {
	list, err := c.NetworkACL(ctx, project, id)
	if err != nil {
		return nil, err
	}
	acl := &ACL{NetworkACLList: *list, VPC: &cloudstack.VPC{}}
	if list.Vpcid != "" {
		acl.VPC, err = catalog.VPCs.FindCached(ctx, c.API, project, list.Vpcid)
	}
	return acl, err
}

// SearchNetworkACLs lists the ACL lists of VPCs, and not those that all VPCs share.
func (c *Client) SearchNetworkACLs(ctx context.Context, s api.Search) (found []*ACL, _ error) {
	vpcs, err := c.SearchVPCs(ctx, parentsOf(s))
	for _, vpc := range vpcs {
		lists, err := api.List[cloudstack.NetworkACLList](ctx, c.API, catalog.NetworkACLs.List.InProject(vpc.Projectid).With("vpcid", vpc.Id))
		if err != nil {
			return nil, err
		}
		for _, list := range lists {
			if list.Vpcid == vpc.Id {
				found = append(found, &ACL{NetworkACLList: *list, VPC: vpc})
			}
		}
	}
	return sift(found, s, func(acl *ACL) api.Named { return api.Named{ID: acl.Id, Name: acl.Name} }), err
}

// DenyingACL returns the ID of the server's own list that lets nothing through. A VPC may have a namesake.
func (c *Client) DenyingACL(ctx context.Context) (string, error) {
	const name = "default_deny"
	lists, err := api.List[cloudstack.NetworkACLList](ctx, c.API, catalog.NetworkACLs.List.With("name", name))
	for _, list := range lists {
		if list.Name == name && list.Vpcid == "" {
			return list.Id, nil
		}
	}
	return "", cmp.Or[error](err, &api.UnknownNameError{Kind: catalog.NetworkACLs.Kind, Name: name})
}

// CreateNetworkACL creates an empty ACL list in a VPC.
func (c *Client) CreateNetworkACL(ctx context.Context, vpc *cloudstack.VPC, name, description string) (*api.Creation[ACL], error) {
	req := api.Write(api.SDK.NetworkACL.CreateNetworkACLList, api.SDK.NetworkACL.NewCreateNetworkACLListParams(name, vpc.Id))
	creation, err := api.Create(ctx, c.API, req.With("description", description), api.Recovery[cloudstack.NetworkACLList]{
		Description: fmt.Sprintf("a network ACL named %q", name),
		Candidates:  catalog.NetworkACLs.List.With("vpcid", vpc.Id).With("name", name),
		Parent:      vpc.Id,
	})
	if err != nil {
		return nil, err
	}
	return api.Then(creation, func(_ context.Context, list *cloudstack.NetworkACLList, err error) (*ACL, error) {
		if err != nil {
			return nil, err
		}
		return &ACL{NetworkACLList: *list, VPC: vpc}, nil
	}), nil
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
