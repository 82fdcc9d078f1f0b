package identity

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
)

// revokedKey begins the API key of a pair that nobody knows. Before 4.23, no command leaves a user without one.
const revokedKey = "revoked-"

// UserKeys returns a user's API keys, the newest if it has several. Their absence is a NotFoundError.
func (c *Client) UserKeys(ctx context.Context, userID string) (*cloudstack.GetUserKeysResponse, error) {
	keys, err := api.Run[cloudstack.GetUserKeysResponse](ctx, c.API, api.Read(api.SDK.User.GetUserKeys, api.SDK.User.NewGetUserKeysParams(userID)))
	if api.IsDefinite(err) {
		if _, gone := c.User(ctx, userID); api.IsNotFound(gone) {
			return nil, gone
		}
	}
	if err == nil && (keys.Apikey == "" || keys.Secretkey == "" || strings.HasPrefix(keys.Apikey, revokedKey)) {
		return nil, fmt.Errorf("the user has no API keys; generate them first, with the resource cloudstack_user_keys or in the UI: %w", pairNotFound(userID))
	}
	return keys, err
}

// AddsKeyPairs reports a server on which a user can have several pairs, as from 4.23. A new pair then revokes no other.
func (c *Client) AddsKeyPairs(ctx context.Context) (bool, error) {
	server, err := c.Capabilities(ctx)
	if err != nil || !server.AtLeast("4.23") || server.KnownToBe("4.23") {
		return err == nil && server.KnownToBe("4.23"), err
	}
	// The release is not known, so the command has to tell.
	if _, err = api.List[keyPair](ctx, c.API, listKeyPairs); api.IsUnavailable(err) {
		return false, nil
	}
	return err == nil, err
}

// keyPair is one of a user's pairs. The SDK lacks the commands for them.
type keyPair struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	APIKey    string `json:"apikey"`
	SecretKey string `json:"secretkey"`
}

func (p *keyPair) keys() *cloudstack.GetUserKeysResponse {
	return &cloudstack.GetUserKeysResponse{Apikey: p.APIKey, Secretkey: p.SecretKey}
}

var listKeyPairs = func() api.Request {
	req := api.Read(api.SDK.User.ListUsers, &cloudstack.ListUsersParams{})
	req.Command = "listUserKeys"
	return req
}()

func pairNotFound(userID string) error {
	return &api.NotFoundError{Kind: "the key pair of user", ID: userID}
}

// keyPair sifts a user's pairs here, so that no API key is in a request's address.
func (c *Client) keyPair(ctx context.Context, userID string, matches func(*keyPair) bool) (*keyPair, error) {
	pairs, err := api.List[keyPair](ctx, c.API, listKeyPairs.With("userid", userID))
	if at := slices.IndexFunc(pairs, matches); at >= 0 {
		return pairs[at], nil
	}
	if api.IsDefinite(err) {
		if _, gone := c.User(ctx, userID); api.IsNotFound(gone) {
			return nil, gone
		}
	}
	return nil, cmp.Or(err, pairNotFound(userID))
}

// UserKeysWith returns the pair that has an API key. If the user no longer has it, that is a NotFoundError.
func (c *Client) UserKeysWith(ctx context.Context, userID, apiKey string) (*cloudstack.GetUserKeysResponse, error) {
	several, err := c.AddsKeyPairs(ctx)
	if err != nil {
		return nil, err
	}
	if !several {
		keys, err := c.UserKeys(ctx, userID)
		if err == nil && keys.Apikey != apiKey {
			return nil, pairNotFound(userID)
		}
		return keys, err
	}
	pair, err := c.keyPair(ctx, userID, func(p *keyPair) bool { return p.APIKey == apiKey })
	if err != nil {
		return nil, err
	}
	return pair.keys(), nil
}

// GenerateUserKeys gives a user a new pair. Unless the server AddsKeyPairs, that takes the place of any that it has.
func (c *Client) GenerateUserKeys(ctx context.Context, userID string) (*cloudstack.GetUserKeysResponse, error) {
	req := api.Idempotent(api.SDK.User.RegisterUserKeys, api.SDK.User.NewRegisterUserKeysParams(userID))
	if several, err := c.AddsKeyPairs(ctx); err != nil {
		return nil, err
	} else if !several {
		return api.Run[cloudstack.GetUserKeysResponse](ctx, c.API, req)
	}
	// A random name finds the pair after a lost answer, where a resend would leave a second one.
	name := "terraform-" + strings.ToLower(rand.Text())
	var pair *keyPair
	result, err := c.API.Change(ctx, req.With("name", name), func(ctx context.Context) (_ bool, err error) {
		if pair, err = c.keyPair(ctx, userID, func(p *keyPair) bool { return p.Name == name }); api.IsNotFound(err) {
			return false, nil
		}
		return err == nil, err
	})
	if err == nil && result != nil {
		pair, err = api.Decode[keyPair](result)
	}
	if err != nil {
		return nil, err
	}
	return pair.keys(), nil
}

// RevokeUserKeys ends the pair that has an API key, and no other. Where no command deletes one, a pair that nobody knows takes its place.
func (c *Client) RevokeUserKeys(ctx context.Context, userID, apiKey string) error {
	several, err := c.AddsKeyPairs(ctx)
	if err != nil {
		return err
	}
	if several {
		return c.deleteKeyPair(ctx, userID, apiKey)
	}
	if _, err := c.UserKeysWith(ctx, userID, apiKey); err != nil {
		return err
	}
	p := api.SDK.User.NewUpdateUserParams(userID)
	p.SetUserapikey(revokedKey + rand.Text())
	p.SetUsersecretkey(rand.Text() + rand.Text())
	return c.UpdateUser(ctx, p)
}

func (c *Client) deleteKeyPair(ctx context.Context, userID, apiKey string) error {
	ours := func(p *keyPair) bool { return p.APIKey == apiKey }
	pair, err := c.keyPair(ctx, userID, ours)
	if err != nil {
		return err
	}
	return c.API.Remove(ctx, api.Request{Command: "deleteUserKeys"}.With("keypairid", pair.ID), func(ctx context.Context) error {
		_, err := c.keyPair(ctx, userID, ours)
		return err
	})
}

// SignsWith reports whether an API key is the one that the client uses.
func (c *Client) SignsWith(apiKey string) bool { return c.API.SignsWith(apiKey) }

// CallerID returns the ID of the user whose keys the client signs with.
func (c *Client) CallerID(ctx context.Context) (string, error) {
	// Without listall these are the users of the caller's own account.
	users, err := api.List[cloudstack.User](ctx, c.API, catalog.ListUsers)
	if err != nil {
		return "", err
	}
	if at := slices.IndexFunc(users, func(user *cloudstack.User) bool { return c.API.SignsWith(user.Apikey) }); at >= 0 {
		return users[at].Id, nil
	}
	if len(users) == 1 {
		return users[0].Id, nil
	}
	return "", errors.New("the server does not say which user the provider's keys belong to; set `user_id`")
}
