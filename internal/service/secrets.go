package service

import (
	"context"
	"crypto/rsa"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
)

// ErrWrongKey reports a private key that does not open an instance's password.
var ErrWrongKey = errors.New("the key does not decrypt the password; it must be that of the key pair that the instance had when the password was set")

// InstancePassword returns an instance's password, which the server keeps encrypted with the instance's public key.
func (c *Client) InstancePassword(ctx context.Context, id string, key *rsa.PrivateKey) (string, error) {
	reply, err := api.Run[cloudstack.GetVMPasswordResponse](ctx, c.api, api.Read(sdk.VirtualMachine.GetVMPassword, sdk.VirtualMachine.NewGetVMPasswordParams(id)))
	if api.IsRefusal(err, "No password") {
		err = fmt.Errorf("%w The key pair must be an RSA pair, and the instance must have been started once", err)
	}
	if err != nil {
		return "", err
	}
	encrypted, err := base64.StdEncoding.DecodeString(reply.Encryptedpassword)
	if err != nil {
		return "", fmt.Errorf("the server's encrypted password is not base64: %w", err)
	}
	password, err := rsa.DecryptPKCS1v15(nil, key, encrypted) //nolint:staticcheck // The server chooses the padding.
	if err != nil || !utf8.Valid(password) {
		return "", ErrWrongKey
	}
	return string(password), nil
}

// UserKeys returns a user's API keys.
func (c *Client) UserKeys(ctx context.Context, userID string) (*cloudstack.GetUserKeysResponse, error) {
	keys, err := api.Run[cloudstack.GetUserKeysResponse](ctx, c.api, api.Read(sdk.User.GetUserKeys, sdk.User.NewGetUserKeysParams(userID)))
	if err == nil && (keys.Apikey == "" || keys.Secretkey == "") {
		return nil, fmt.Errorf("user %s has no API keys; generate them first, with registerUserKeys or in the UI", userID)
	}
	return keys, err
}

// CallerID returns the ID of the user whose keys the client signs with.
func (c *Client) CallerID(ctx context.Context) (string, error) {
	// Without listall these are the users of the caller's own account.
	users, err := api.List[cloudstack.User](ctx, c.api, api.Read(sdk.User.ListUsers, &cloudstack.ListUsersParams{}))
	if err != nil {
		return "", err
	}
	if at := slices.IndexFunc(users, func(user *cloudstack.User) bool { return c.api.SignsWith(user.Apikey) }); at >= 0 {
		return users[at].Id, nil
	}
	if len(users) == 1 {
		return users[0].Id, nil
	}
	return "", errors.New("the server does not say which user the provider's keys belong to; set `user_id`")
}
