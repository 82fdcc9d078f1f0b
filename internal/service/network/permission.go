package network

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
)

// Permission lets an account, or else a project, use another account's network. A project's has the project's hidden account too.
type Permission = cloudstack.NetworkPermission

// Grantee is the ID of the project, or else of the account.
func Grantee(p *Permission) string { return cmp.Or(p.Projectid, p.Accountid) }

// CheckShareable refuses a network on which the server gives no permissions.
func CheckShareable(n *cloudstack.Network) error {
	switch {
	case n.Vpcid != "":
		return fmt.Errorf("network %q is a tier of a VPC, and CloudStack cannot share those", n.Name)
	case n.Acltype == OfWholeDomain:
		return fmt.Errorf("network %q is open to its whole domain already", n.Name)
	case n.Projectid != "":
		return fmt.Errorf("network %q belongs to a project, and CloudStack cannot share it outside: add the account to project %q instead", n.Name, n.Project)
	}
	return nil
}

// Permissions lists those on a network. One that was deleted has none.
func (c *Client) Permissions(ctx context.Context, networkID string) ([]*Permission, error) {
	list := api.Read(api.SDK.Network.ListNetworkPermissions, api.SDK.Network.NewListNetworkPermissionsParams(networkID))
	found, err := api.SharedList[Permission](ctx, c.API, list)
	if api.IsRefusal(err, "unable to find network") || api.IsRefusal(err, "entity does not exist") {
		return nil, nil
	}
	return found, err
}

// Permission finds one by the ID of its project or account, or by its account's name. It is nil if there is none.
func (c *Client) Permission(ctx context.Context, networkID, grantee string) (*Permission, error) {
	all, err := c.Permissions(ctx, networkID)
	for _, held := range all {
		if Grantee(held) == grantee || held.Projectid == "" && strings.EqualFold(held.Account, grantee) {
			return held, nil
		}
	}
	return nil, err
}

// GrantNetwork lets a project, or else an account of the network's domain, use a network. It changes nothing for one that may already.
func (c *Client) GrantNetwork(ctx context.Context, n *cloudstack.Network, projectID, account string) error {
	req := api.Idempotent(api.SDK.Network.CreateNetworkPermissions, api.SDK.Network.NewCreateNetworkPermissionsParams(n.Id))
	if projectID != "" {
		return c.API.Do(ctx, req.With("projectids", projectID))
	}
	// The server drops the caller's own name in silence, but not its ID.
	if user, _ := c.Caller(ctx); user != nil && strings.EqualFold(user.Account, account) && user.Domainid == n.Domainid {
		return c.API.Do(ctx, req.With("accountids", user.Accountid))
	}
	return c.API.Do(ctx, req.With("accounts", account))
}

// RevokeNetwork ends one permission. It names a project by its account, which works also for an owner who has left the project.
func (c *Client) RevokeNetwork(ctx context.Context, held *Permission) error {
	req := api.Idempotent(api.SDK.Network.RemoveNetworkPermissions, api.SDK.Network.NewRemoveNetworkPermissionsParams(held.Networkid))
	return c.API.Do(ctx, req.With("accountids", held.Accountid))
}

// SearchPermissions lists those on the networks that a search finds, and that the caller controls.
func (c *Client) SearchPermissions(ctx context.Context, s api.Search) (found []*Permission, _ error) {
	networks, err := c.SearchNetworks(ctx, parentsOf(s))
	for _, n := range networks {
		if CheckShareable(n) != nil || c.IsGranted(ctx, s, n) {
			continue
		}
		held, err := c.Permissions(ctx, n.Id)
		if err != nil {
			return nil, err
		}
		found = append(found, held...)
	}
	return found, err
}

// IsGranted reports a network that a search of one account lists only because its owner has given that account a permission.
func (c *Client) IsGranted(ctx context.Context, s api.Search, n *cloudstack.Network) bool {
	if s.Account != "" {
		return !strings.EqualFold(n.Account, s.Account)
	}
	return s.ID == "" && !s.AllAccounts && c.ofAnotherAccount(ctx, n)
}

// LacksAccount reports that the domain of a network has no account of a name. A user cannot list accounts,
// but the listing of an account's networks refuses an unknown name in other words than a neighbour's.
func (c *Client) LacksAccount(ctx context.Context, n *cloudstack.Network, name string) bool {
	_, err := c.API.Any(ctx, catalog.Networks.List.With("id", n.Id).OwnedBy(api.Owner{Account: name, DomainID: n.Domainid}))
	return api.IsRefusal(err, "unable to find account")
}
