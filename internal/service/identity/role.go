package identity

import (
	"context"
	"fmt"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
	"terraform-provider-cloudstack/internal/service/core"
)

// Role is the SDK's, but for a server before 4.19, on which every role is public.
type Role struct {
	ID          string `json:"id"`
	Name        string `json:"name"`
	Type        string `json:"type"`
	Description string `json:"description"`
	State       string `json:"state"`
	Default     bool   `json:"isdefault"`
	Public      *bool  `json:"ispublic"`
}

// IsPublic reports whether callers other than root administrators see the role.
func (r *Role) IsPublic() bool { return r.Public == nil || *r.Public }

// IsEnabled is true of every role before 4.20.
func (r *Role) IsEnabled() bool { return !strings.EqualFold(r.State, Disabled) }

var roles = api.Finder[Role]{Kind: "role", Unowned: true, List: api.Read(api.SDK.Role.ListRoles, &cloudstack.ListRolesParams{})}

// Role reads a role by its ID, or by the database's number.
func (c *Client) Role(ctx context.Context, id string) (*Role, error) {
	role, err := byIDOrKey(ctx, c, roles, id)
	switch {
	case !api.IsCountedOnly(err):
		return role, err
	case c.BelowRootAdmin(ctx):
		return nil, fmt.Errorf("role %s has been deleted, or is one that only root administrators see", id)
	}
	return nil, &api.NotFoundError{Kind: roles.Kind, ID: id}
}

// CreateRole creates a role.
func (c *Client) CreateRole(ctx context.Context, p *cloudstack.CreateRoleParams) (*api.Creation[Role], error) {
	return core.CreateNamed(ctx, c.Client, roles, api.Write(api.SDK.Role.CreateRole, p), true)
}

// UpdateRole changes a role. One that is in use refuses any type, even its own.
func (c *Client) UpdateRole(ctx context.Context, p *cloudstack.UpdateRoleParams) error {
	return c.API.Do(ctx, api.Idempotent(api.SDK.Role.UpdateRole, p))
}

// SetRoleEnabled enables or disables a role. The server refuses the state that a role has, which makes a repeat harmless.
func (c *Client) SetRoleEnabled(ctx context.Context, id string, enabled bool) error {
	req := api.Idempotent(api.SDK.Role.DisableRole, api.SDK.Role.NewDisableRoleParams(id))
	if enabled {
		req = api.Idempotent(api.SDK.Role.EnableRole, api.SDK.Role.NewEnableRoleParams(id))
	}
	if err := c.API.Do(ctx, req); !api.IsRefusal(err, "Role is already") {
		return err
	}
	return nil
}

// DeleteRole deletes a role that no account has, and its rules.
func (c *Client) DeleteRole(ctx context.Context, id string) error {
	err := c.API.Remove(ctx, api.Write(api.SDK.Role.DeleteRole, api.SDK.Role.NewDeleteRoleParams(id)), func(ctx context.Context) error {
		_, err := c.Role(ctx, id)
		return err
	})
	if api.IsRefusal(err, "role in use") {
		return fmt.Errorf("%w. Give these another role first: %s", err, core.Enumerate(c.RoleUsers(ctx, id)))
	}
	return err
}

// RoleUsers describes the accounts that have a role.
func (c *Client) RoleUsers(ctx context.Context, id string) []string {
	return core.DescribeAll(ctx, c.Client, catalog.Accounts.List, func(a *cloudstack.Account) string {
		if a.Roleid != id {
			return ""
		}
		return fmt.Sprintf("account %q in domain %q", a.Name, a.Domain)
	})
}

// SearchRoles lists roles.
func (c *Client) SearchRoles(ctx context.Context, s api.Search) ([]*Role, error) {
	found, err := api.Searcher[Role]{List: roles.List}.Search(ctx, c.API, s)
	if s.ID != "" && api.IsCountedOnly(err) {
		return nil, nil
	}
	return found, err
}
