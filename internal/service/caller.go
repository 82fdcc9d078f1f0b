package service

import (
	"context"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
)

const rootAdminAccount = 1

// isRootAdmin asks once whether the caller is a root administrator. One that cannot find out is taken for none.
func (c *Client) isRootAdmin(ctx context.Context) bool {
	is, _ := c.rootAdmin.Get(ctx, "", func() (bool, error) {
		// Without listall these are the users of the caller's own account.
		users, _ := api.List[cloudstack.User](ctx, c.api, api.Read(sdk.User.ListUsers, &cloudstack.ListUsersParams{}))
		return len(users) > 0 && !slices.ContainsFunc(users, func(user *cloudstack.User) bool { return user.Accounttype != rootAdminAccount }), nil
	})
	return is
}
