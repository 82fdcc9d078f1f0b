package service

import (
	"context"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"
)

var userData = finder[cloudstack.UserData]{
	kind: "user data",
	list: encode(sdk.User.ListUserData, &cloudstack.ListUserDataParams{}),
}

// UserData reads registered user data.
func (c *Client) UserData(ctx context.Context, project, id string) (*cloudstack.UserData, error) {
	return userData.find(ctx, c, project, id)
}

// RegisterUserData stores user data under a name.
func (c *Client) RegisterUserData(ctx context.Context, p *cloudstack.RegisterUserDataParams) (*Creation[cloudstack.UserData], error) {
	req := encode(sdk.User.RegisterUserData, p)
	name := req.params.Get("name")
	return create(ctx, c, req, trace[cloudstack.UserData]{
		describe:   fmt.Sprintf("user data named %q", name),
		candidates: userData.list.inScopeOf(req).with("name", name),
		matches:    func(found *cloudstack.UserData) bool { return found.Userdata == req.params.Get("userdata") },
		unique:     true,
	})
}

// DeleteUserData deletes user data. The server looks for it in the owner's account only.
func (c *Client) DeleteUserData(ctx context.Context, data *cloudstack.UserData) error {
	req := encode(sdk.User.DeleteUserData, sdk.User.NewDeleteUserDataParams(data.Id)).ownedBy(data.Projectid, data.Account, data.Domainid)
	err := c.remove(ctx, req, userData.exists(c, data.Projectid, data.Id))
	if Refused(err, "linked to active template") || Refused(err, "being used by") {
		return fmt.Errorf("%w. To replace user data that is in use, give the new one another name and set"+
			" `create_before_destroy`. A destroyed machine counts as a user until it is expunged", err)
	}
	return err
}
