package service

import (
	"context"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
)

var userData = api.Finder[cloudstack.UserData]{
	Kind: "user data",
	List: api.Read(sdk.User.ListUserData, &cloudstack.ListUserDataParams{}),
}

// UserData reads registered user data.
func (c *Client) UserData(ctx context.Context, project, id string) (*cloudstack.UserData, error) {
	return userData.Find(ctx, c.api, project, id)
}

// RegisterUserData stores user data under a name.
func (c *Client) RegisterUserData(ctx context.Context, p *cloudstack.RegisterUserDataParams) (*api.Creation[cloudstack.UserData], error) {
	req := api.Write(sdk.User.RegisterUserData, p)
	name := req.Params.Get("name")
	return api.Create(ctx, c.api, req, api.Recovery[cloudstack.UserData]{
		Description: fmt.Sprintf("user data named %q", name),
		Candidates:  userData.List.InScopeOf(req).With("name", name),
		Matches:     func(found *cloudstack.UserData) bool { return found.Userdata == req.Params.Get("userdata") },
		Unique:      true,
	})
}

// DeleteUserData deletes user data. The server looks for it in the owner's account only.
func (c *Client) DeleteUserData(ctx context.Context, data *cloudstack.UserData) error {
	req := api.Write(sdk.User.DeleteUserData, sdk.User.NewDeleteUserDataParams(data.Id)).OwnedBy(data.Projectid, data.Account, data.Domainid)
	err := c.api.Remove(ctx, req, userData.Exists(c.api, data.Projectid, data.Id))
	if api.IsRefusal(err, "linked to active template") || api.IsRefusal(err, "being used by") {
		return fmt.Errorf("%w. To replace user data that is in use, give the new one another name and set"+
			" `create_before_destroy`. A destroyed instance counts as a user until it is expunged", err)
	}
	return err
}

// RegisteredContent returns the base64 of registered user data, or nothing if
// the ID is empty, or the data is deleted or hidden from the caller.
func (c *Client) RegisteredContent(ctx context.Context, project, id string) (string, error) {
	if id == "" {
		return "", nil
	}
	data, err := userData.FindCached(ctx, c.api, project, id)
	if api.IsHidden(err) {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	return data.Userdata, nil
}

// SearchUserData lists registered user data, newest first.
func (c *Client) SearchUserData(ctx context.Context, s api.Search) ([]*cloudstack.UserData, error) {
	return api.Searcher[cloudstack.UserData]{List: userData.List}.Search(ctx, c.api, s)
}
