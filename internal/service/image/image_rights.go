package image

import (
	"context"
	"errors"
	"fmt"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/core"
)

// The functions here refuse only what is known to fail. For a role that cannot find out, the server has the last word.

// IsPlainUser reports a caller that is known to be no administrator of any kind.
func (c *Client) IsPlainUser(ctx context.Context) bool {
	user, _ := c.Caller(ctx)
	return user != nil && user.Accounttype == core.UserAccount
}

// CheckProjectImagePermissions says why the caller cannot change who may see and extract an image that a project owns.
func (c *Client) CheckProjectImagePermissions(ctx context.Context) error {
	if server, err := c.Capabilities(ctx); err == nil && !server.AtLeast("4.19.1") {
		return fmt.Errorf("changing it on a project's image needs CloudStack 4.19.1 or later, and this server runs %s", server.Cloudstackversion)
	}
	if c.IsPlainUser(ctx) {
		return errors.New("only an administrator can change it on a project's image")
	}
	return nil
}

// CheckImageInAllZones refuses an image for all zones unless a root administrator's account will own it, or the cloud
// has a store for the whole region. Who calls makes no difference. Without a project or an account, the caller is the owner.
func (c *Client) CheckImageInAllZones(ctx context.Context, inProject bool, account api.Owner) error {
	if server, err := c.Capabilities(ctx); err != nil || !server.Known() || server.Regionsecondaryenabled {
		return nil //nolint:nilerr // The registration will tell.
	}
	var owner string
	switch {
	case inProject:
		owner = "a project"
	case account.Account != "":
		if named, _ := c.Identity.AccountNamed(ctx, account.DomainID, account.Account); named != nil && named.Accounttype != core.RootAdminAccount {
			owner = fmt.Sprintf("account %q", named.Name)
		}
	case c.BelowRootAdmin(ctx):
		owner = "your account"
	}
	if owner == "" {
		return nil
	}
	return fmt.Errorf("only a root administrator's account can own an image in all zones, and this one is for %s: name one in `zone`", owner)
}
