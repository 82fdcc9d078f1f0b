package image

import (
	"context"
	"fmt"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
	"terraform-provider-cloudstack/internal/service/core"
)

var userData = api.Finder[cloudstack.UserData]{
	Kind: "user data",
	List: api.Read(api.SDK.User.ListUserData, &cloudstack.ListUserDataParams{}),
}

// UserData reads registered user data.
func (c *Client) UserData(ctx context.Context, project, id string) (*cloudstack.UserData, error) {
	data, err := userData.Find(ctx, c.API, project, id)
	if err != nil {
		return nil, err
	}
	return data, c.nameProjects(ctx, data)
}

// nameProjects completes the replies of servers before 4.19.1, which have a project's hidden account in its place.
func (c *Client) nameProjects(ctx context.Context, all ...*cloudstack.UserData) error {
	for _, data := range all {
		if !strings.HasPrefix(data.Account, core.ProjectAccountPrefix) {
			continue
		}
		projects, err := c.projects.Get(ctx, data.Domainid+data.Account, func() ([]*cloudstack.Project, error) {
			return api.List[cloudstack.Project](ctx, c.API, catalog.ListProjects.With("listall", "true"))
		})
		if err != nil && !api.IsUnavailable(err) {
			return err
		}
		for _, project := range projects {
			if project.Projectaccountname == data.Account && project.Domainid == data.Domainid {
				data.Projectid, data.Project, data.Account, data.Accountid = project.Id, project.Name, "", ""
			}
		}
	}
	return nil
}

// RegisterUserData stores user data under a name.
func (c *Client) RegisterUserData(ctx context.Context, p *cloudstack.RegisterUserDataParams) (*api.Creation[cloudstack.UserData], error) {
	req := api.Write(api.SDK.User.RegisterUserData, p)
	name := req.Params.Get("name")
	return api.Create(ctx, c.API, req, api.Recovery[cloudstack.UserData]{
		Description: fmt.Sprintf("user data named %q", name),
		Candidates:  userData.List.InScopeOf(req),
		Matches: func(found *cloudstack.UserData) bool {
			return found.Name == name && found.Userdata == req.Params.Get("userdata")
		},
		Unique: true,
	})
}

// DeleteUserData deletes user data. The server checks the owner that is named.
func (c *Client) DeleteUserData(ctx context.Context, data *cloudstack.UserData) error {
	owner := api.Owner{ProjectID: data.Projectid, Account: data.Account, DomainID: data.Domainid}
	req := api.Write(api.SDK.User.DeleteUserData, api.SDK.User.NewDeleteUserDataParams(data.Id)).OwnedBy(owner)
	err := userData.Remove(ctx, c.API, data.Projectid, data.Id, req)
	if !api.IsServerFailure(err) {
		return err
	}
	// Only a root administrator is told that it is in use.
	cause := "The likely cause is an instance or a template that still uses it"
	if users := c.UserDataUsers(ctx, data.Projectid, data.Id); len(users) > 0 {
		cause = "It is used by " + core.Enumerate(users)
	}
	return fmt.Errorf("%w\n%s. To replace user data that is in use, give the new one another name and set"+
		" `create_before_destroy`. A destroyed instance counts as a user until it is expunged", err, cause)
}

// RegisteredContent returns the base64 of registered user data, or nothing if
// the ID is empty, or the data is deleted or hidden from the caller.
func (c *Client) RegisteredContent(ctx context.Context, project, id string) (string, error) {
	if id == "" {
		return "", nil
	}
	data, err := userData.FindCached(ctx, c.API, project, id)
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
	// On 4.18 the server's filter by name matches nothing.
	found, err := api.Searcher[cloudstack.UserData]{List: userData.List, Lacks: []string{"name"}}.Search(ctx, c.API, s)
	if err != nil {
		return nil, err
	}
	return found, c.nameProjects(ctx, found...)
}
