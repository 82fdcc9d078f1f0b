package core

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
)

// Values of accounttype. The others are administrators of a part of the cloud.
const (
	UserAccount      = 0
	RootAdminAccount = 1
)

// Caller asks once for a user of the caller's account. It is nil if the role may not find out.
func (c *Client) Caller(ctx context.Context) (*cloudstack.User, error) {
	return c.self.Get(ctx, "", func() (*cloudstack.User, error) {
		// Without listall these are the users of the caller's own account.
		users, err := api.List[cloudstack.User](ctx, c.API, catalog.ListUsers)
		if err != nil && !api.IsUnavailable(err) {
			return nil, err
		}
		if len(users) == 0 || slices.ContainsFunc(users, func(user *cloudstack.User) bool { return user.Accountid != users[0].Accountid }) {
			return nil, nil
		}
		return users[0], nil
	})
}

// KnownCaller is Caller where the answer is needed.
func (c *Client) KnownCaller(ctx context.Context) (*cloudstack.User, error) {
	user, err := c.Caller(ctx)
	if user == nil && err == nil {
		return nil, errors.New("the server does not say whose keys these are. The role must allow the command listUsers")
	}
	return user, err
}

// IsRootAdmin reports false if the caller may not list users.
func (c *Client) IsRootAdmin(ctx context.Context) bool {
	user, _ := c.Caller(ctx)
	return user != nil && user.Accounttype == RootAdminAccount
}

// IsDomainAdmin reports false if the caller may not list users.
func (c *Client) IsDomainAdmin(ctx context.Context) bool {
	user, _ := c.Caller(ctx)
	return user != nil && user.Accounttype != RootAdminAccount && user.Accounttype != UserAccount
}

// BelowRootAdmin reports a caller that is known not to be a root administrator.
func (c *Client) BelowRootAdmin(ctx context.Context) bool {
	user, _ := c.Caller(ctx)
	return user != nil && user.Accounttype != RootAdminAccount
}

// ActingFor returns the owner to name for something that goes with another object: that object's
// project, or its account if the caller administers that. Whoever is only granted an object acts for itself.
func (c *Client) ActingFor(ctx context.Context, owner api.Owner) api.Owner {
	if owner.ProjectID != "" || owner.Account == "" || strings.HasPrefix(owner.Account, ProjectAccountPrefix) {
		return api.Owner{ProjectID: owner.ProjectID}
	}
	if user, _ := c.Caller(ctx); user == nil || user.Accounttype == UserAccount || user.Account == owner.Account && user.Domainid == owner.DomainID {
		return api.Owner{}
	}
	return owner
}

// ProjectAccountPrefix begins the name of a project's hidden account, which some replies show in the project's place.
const ProjectAccountPrefix = "PrjAcct-"
