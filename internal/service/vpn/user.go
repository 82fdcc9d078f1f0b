package vpn

import (
	"context"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
)

// VPNUser reads a login for remote access.
func (c *Client) VPNUser(ctx context.Context, project, id string) (*cloudstack.VpnUser, error) {
	return catalog.VpnUsers.Find(ctx, c.API, project, id)
}

// SearchVPNUsers lists logins.
func (c *Client) SearchVPNUsers(ctx context.Context, s api.Search) ([]*cloudstack.VpnUser, error) {
	return api.Searcher[cloudstack.VpnUser]{List: catalog.VpnUsers.List, NameParam: "username", NameField: "username"}.Search(ctx, c.API, s)
}

// lockVPNUsers makes changes to the users of one project, or to those outside projects, take turns. Each job rewrites the states of all its owner's.
func (c *Client) lockVPNUsers(ctx context.Context, projectID string) (release func(), _ error) {
	return c.API.Lock(ctx, "VPN users of "+projectID)
}

// AddVPNUser adds a login to all the VPN servers of its owner. Other changes of users are held up until the creation has been waited for.
func (c *Client) AddVPNUser(ctx context.Context, owner api.Owner, name, password string) (*api.Creation[cloudstack.VpnUser], error) {
	release, err := c.lockVPNUsers(ctx, owner.ProjectID)
	if err != nil {
		return nil, err
	}
	req := api.Write(api.SDK.VPN.AddVpnUser, api.SDK.VPN.NewAddVpnUserParams(password, name)).OwnedBy(owner)
	creation, err := api.Create(ctx, c.API, req, api.Recovery[cloudstack.VpnUser]{
		Description: fmt.Sprintf("a VPN user named %q", name),
		Candidates:  catalog.VpnUsers.List.InScopeOf(req).With("username", name),
		Unique:      true,
	})
	if err != nil {
		release()
		return nil, err
	}
	return api.Then(creation, func(_ context.Context, user *cloudstack.VpnUser, err error) (*cloudstack.VpnUser, error) {
		release()
		if api.IsRefusal(err, "Failed to add vpn user") {
			return nil, fmt.Errorf("%w. The router of one of the owner's remote access VPNs has refused it, or is down", err)
		}
		// The job's result lacks the project.
		if user != nil {
			user.Projectid = owner.ProjectID
		}
		return user, err
	}), nil
}

// RemoveVPNUser removes a login. The command takes a name, so the ID is first shown to be still that name's.
func (c *Client) RemoveVPNUser(ctx context.Context, project, id string) error {
	user, err := c.VPNUser(ctx, project, id)
	if err != nil {
		return err
	}
	release, err := c.lockVPNUsers(ctx, user.Projectid)
	if err != nil {
		return err
	}
	defer release()
	owner := api.Owner{ProjectID: user.Projectid, Account: user.Account, DomainID: user.Domainid}
	req := api.Write(api.SDK.VPN.RemoveVpnUser, api.SDK.VPN.NewRemoveVpnUserParams(user.Username)).OwnedBy(owner)
	return catalog.VpnUsers.Remove(ctx, c.API, user.Projectid, id, req)
}
