package identity

import (
	"context"
	"fmt"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/google/uuid"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
)

var users = api.Finder[cloudstack.User]{Kind: "user", Unowned: true, List: catalog.ListUsers.With("listall", "true")}

// User reads a user.
func (c *Client) User(ctx context.Context, id string) (*cloudstack.User, error) {
	return users.Find(ctx, c.API, "", id)
}

// CreateUser creates a user, under a random ID that proves a lost create ours.
func (c *Client) CreateUser(ctx context.Context, p *cloudstack.CreateUserParams) (*api.Creation[cloudstack.User], error) {
	id := uuid.NewString()
	name, _ := p.GetUsername()
	return api.Create(ctx, c.API, api.Write(api.SDK.User.CreateUser, p).With("userid", id), api.Recovery[cloudstack.User]{
		Description: fmt.Sprintf("a user named %q", name),
		Candidates:  users.List.With("username", name),
		Matches:     func(u *cloudstack.User) bool { return u.Id == id },
		Marked:      true,
		Unique:      true,
	})
}

// UpdateUser changes a user's names, address or password.
func (c *Client) UpdateUser(ctx context.Context, p *cloudstack.UpdateUserParams) error {
	return c.API.Do(ctx, api.Idempotent(api.SDK.User.UpdateUser, p))
}

// MoveUser takes a user to another account of its domain.
func (c *Client) MoveUser(ctx context.Context, id, account string) error {
	req := api.Write(api.SDK.User.MoveUser, api.SDK.User.NewMoveUserParams(id)).With("account", account)
	_, err := users.Change(ctx, c.API, "", id, req, func(u *cloudstack.User) bool { return strings.EqualFold(u.Account, account) })
	return err
}

// DeleteUser deletes a user. What it made is its account's, and stays.
func (c *Client) DeleteUser(ctx context.Context, id string) error {
	return users.Remove(ctx, c.API, "", id, api.Write(api.SDK.User.DeleteUser, api.SDK.User.NewDeleteUserParams(id)))
}

// SearchUsers lists the users of the caller's account or, with AllAccounts, all within its reach.
func (c *Client) SearchUsers(ctx context.Context, s api.Search) ([]*cloudstack.User, error) {
	return api.Searcher[cloudstack.User]{List: catalog.ListUsers, NameParam: "username", NameField: "username"}.Search(ctx, c.API, s)
}
