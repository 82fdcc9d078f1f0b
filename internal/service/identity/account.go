package identity

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/google/uuid"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
)

// Account reads an account, with its users.
func (c *Client) Account(ctx context.Context, id string) (*cloudstack.Account, error) {
	return catalog.Accounts.Brief().Find(ctx, c.API, "", id)
}

// AccountWithTotals also has the server count what the account owns.
func (c *Client) AccountWithTotals(ctx context.Context, id string) (*cloudstack.Account, error) {
	return catalog.Accounts.Find(ctx, c.API, "", id)
}

// AccountByIDOrKey is Account for an ID that may be the database's number.
func (c *Client) AccountByIDOrKey(ctx context.Context, id string) (*cloudstack.Account, error) {
	return byIDOrKey(ctx, c, catalog.Accounts, id)
}

// byIDOrKey trusts the server to have filtered by a number, which no reply repeats.
func byIDOrKey[T any](ctx context.Context, c *Client, kind api.Finder[T], id string) (*T, error) {
	if api.IsID(id) {
		return kind.Find(ctx, c.API, "", id)
	}
	found, err := api.List[T](ctx, c.API, kind.List.With("id", id))
	if err == nil && len(found) != 1 {
		err = &api.NotFoundError{Kind: kind.Kind, ID: id}
	}
	if err != nil {
		return nil, err
	}
	return found[0], nil
}

// AccountNamed finds an account of a domain. It is nil if either does not exist.
func (c *Client) AccountNamed(ctx context.Context, domainID, name string) (*cloudstack.Account, error) {
	// With listall, the server would search the subdomains too.
	found, err := api.List[cloudstack.Account](ctx, c.API, catalog.ListAccounts.With("domainid", domainID).With("name", name))
	if api.IsRefusal(err, "doesn't exist") || api.IsRefusal(err, "entity does not exist") {
		return nil, nil
	}
	if at := slices.IndexFunc(found, func(a *cloudstack.Account) bool { return strings.EqualFold(a.Name, name) }); at >= 0 {
		return found[at], nil
	}
	return nil, err
}

// slowestCreate bounds how long after its account a first user is dated. An overloaded server takes minutes.
const slowestCreate = 10 * time.Minute

// UserNamed returns an account's user of that name, or nil.
func UserNamed(a *cloudstack.Account, username string) *cloudstack.AccountUser {
	if at := slices.IndexFunc(a.User, func(u cloudstack.AccountUser) bool { return strings.EqualFold(u.Username, username) }); at >= 0 {
		return &a.User[at]
	}
	return nil
}

// FirstUser finds the user that was made with an account, which the server does not record: the one of the given name, or else
// the oldest. Where a name is given, an oldest one that came long after the account is somebody else, and the result is nil.
func FirstUser(a *cloudstack.Account, username string) *cloudstack.AccountUser {
	if named := UserNamed(a, username); named != nil || len(a.User) == 0 {
		return named
	}
	date := func(reported string) time.Time {
		at, _ := api.ParseTime(reported)
		return at
	}
	oldest := slices.MinFunc(a.User, func(x, y cloudstack.AccountUser) int { return date(x.Created).Compare(date(y.Created)) })
	if username != "" && date(oldest.Created).Sub(date(a.Created)) > slowestCreate {
		return nil
	}
	return &oldest
}

// CreateAccount creates an account and its first user, under random IDs that prove a lost create ours. It returns the user's.
func (c *Client) CreateAccount(ctx context.Context, p *cloudstack.CreateAccountParams) (creation *api.Creation[cloudstack.Account], userID string, err error) {
	id, userID := uuid.NewString(), uuid.NewString()
	name, _ := p.GetAccount()
	creation, err = api.Create(ctx, c.API, api.Write(api.SDK.Account.CreateAccount, p).With("accountid", id).With("userid", userID),
		api.Recovery[cloudstack.Account]{
			Description: fmt.Sprintf("an account named %q", name),
			Candidates:  catalog.Accounts.List.With("name", name),
			Matches:     func(a *cloudstack.Account) bool { return a.Id == id },
			Marked:      true,
			Unique:      true,
		})
	return creation, userID, err
}

// UpdateAccount changes an account's name or role. The server checks a name only in the domain that the request has.
func (c *Client) UpdateAccount(ctx context.Context, p *cloudstack.UpdateAccountParams) error {
	return c.API.Do(ctx, api.Idempotent(api.SDK.Account.UpdateAccount, p))
}

// CheckNotOwnAccount refuses the deletion of the caller's account, which 4.18 would carry out.
func (c *Client) CheckNotOwnAccount(ctx context.Context, id string) error {
	if user, _ := c.Caller(ctx); user != nil && user.Accountid == id {
		return errors.New("this is the account that the provider signs in with, so deleting it would lock the provider out." +
			" Use another account's keys, or take the resource out of state")
	}
	return nil
}

// DeleteAccount deletes an account other than the caller's, and all that it owns.
func (c *Client) DeleteAccount(ctx context.Context, id string) error {
	if err := c.CheckNotOwnAccount(ctx, id); err != nil {
		return err
	}
	return catalog.Accounts.Remove(ctx, c.API, "", id, api.Write(api.SDK.Account.DeleteAccount, api.SDK.Account.NewDeleteAccountParams(id)))
}

// SearchAccounts lists the accounts within the caller's reach.
func (c *Client) SearchAccounts(ctx context.Context, s api.Search) ([]*cloudstack.Account, error) {
	return api.Searcher[cloudstack.Account]{List: catalog.Accounts.List}.Search(ctx, c.API, s)
}

// CheckOwnRoleChange refuses to give the caller's account a role with which it could not undo that.
func (c *Client) CheckOwnRoleChange(ctx context.Context, accountID, roleID string) error {
	user, _ := c.Caller(ctx)
	if user == nil || user.Accountid != accountID || user.Roleid == roleID {
		return nil
	}
	return errors.New("this is the account that the provider signs in with, and with another role it may be unable to change back." +
		" Make this edit with another account's keys")
}
