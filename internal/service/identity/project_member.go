package identity

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"terraform-provider-cloudstack/internal/service/api"
)

// The roles in a project.
const (
	ProjectAdmin   = "Admin"
	ProjectRegular = "Regular"
)

// Member is an account in a project or, if it has a UserID, one of its users. The SDK's struct lacks these fields.
type Member struct {
	AccountID string `json:"accountid"`
	Account   string `json:"account"`
	UserID    string `json:"userid"`
	Username  string `json:"username"`
	Role      string `json:"role"`
	ProjectID string `json:"projectid"`
	DomainID  string `json:"domainid"`
	// ProjectRoleID narrows what a member whose Role is ProjectRegular may call.
	ProjectRoleID string `json:"projectroleid"`
}

// ID is that of the user, or else of the account.
func (m *Member) ID() string { return cmp.Or(m.UserID, m.AccountID) }

// Is reports whether both are the same user, or else the same account.
func (m *Member) Is(other *Member) bool {
	return m.UserID == other.UserID && (m.UserID != "" || strings.EqualFold(m.Account, other.Account))
}

// ProjectMembers lists a project's members. The project's absence is a NotFoundError.
func (c *Client) ProjectMembers(ctx context.Context, projectID string) ([]*Member, error) {
	members, err := api.SharedList[Member](ctx, c.API, api.Read(api.SDK.Account.ListProjectAccounts, api.SDK.Account.NewListProjectAccountsParams(projectID)))
	if api.IsRefusal(err, "Unable to find the project") || api.IsRefusal(err, "entity does not exist") {
		return nil, &api.NotFoundError{Kind: "project", ID: projectID}
	}
	return members, err
}

// ProjectMember returns the membership of an account or a user, or nil.
func (c *Client) ProjectMember(ctx context.Context, projectID string, who *Member) (*Member, error) {
	members, err := c.ProjectMembers(ctx, projectID)
	if at := slices.IndexFunc(members, who.Is); at >= 0 {
		return members[at], nil
	}
	return nil, err
}

// ErrOnlyInvited is what becomes of adding a member where project.invite.required is on.
var ErrOnlyInvited = errors.New("this server only invites to projects (project.invite.required), and nobody is a member before accepting." +
	" Invite in the UI, and import the member afterwards")

// AddProjectMember adds an account or a user, in its Role. It changes nothing for one that is a member already.
func (c *Client) AddProjectMember(ctx context.Context, projectID string, who *Member) (*Member, error) {
	req := api.Idempotent(api.SDK.Project.AddAccountToProject, api.SDK.Project.NewAddAccountToProjectParams(projectID)).With("account", who.Account)
	if who.UserID != "" {
		req = api.Idempotent(api.SDK.Project.AddUserToProject, api.SDK.Project.NewAddUserToProjectParams(projectID, who.Username))
	}
	if err := c.API.Do(ctx, req.With("roletype", who.Role).WithOptional("projectroleid", who.ProjectRoleID)); err != nil {
		return nil, err
	}
	added, err := c.ProjectMember(ctx, projectID, who)
	if added == nil && err == nil {
		err = ErrOnlyInvited
	}
	return added, err
}

// SetProjectRole promotes or demotes a member, and no other.
func (c *Client) SetProjectRole(ctx context.Context, projectID string, who *Member, role string) error {
	p := api.SDK.Project.NewUpdateProjectParams(projectID)
	p.SetSwapowner(false)
	p.SetRoletype(role)
	if who.UserID != "" {
		p.SetUserid(who.UserID)
	} else {
		p.SetAccount(who.Account)
	}
	return c.UpdateProject(ctx, p)
}

// RemoveProjectMember takes an account or a user out of a project. What it made there stays.
func (c *Client) RemoveProjectMember(ctx context.Context, projectID string, who *Member) error {
	req := api.Write(api.SDK.Project.DeleteAccountFromProject, api.SDK.Project.NewDeleteAccountFromProjectParams(who.Account, projectID))
	if who.UserID != "" {
		req = api.Write(api.SDK.Project.DeleteUserFromProject, api.SDK.Project.NewDeleteUserFromProjectParams(projectID, who.UserID))
	}
	return c.API.Remove(ctx, req, func(ctx context.Context) error {
		held, err := c.ProjectMember(ctx, projectID, who)
		if held == nil && err == nil {
			return &api.NotFoundError{Kind: "member", ID: who.ID()}
		}
		return err
	})
}

// SettledProjectMembers is ProjectMembers once no job of the caller's is adding one. Such a job names no object.
func (c *Client) SettledProjectMembers(ctx context.Context, projectID string) ([]*Member, error) {
	for _, class := range []string{"AddAccountToProjectCmd", "AddUserToProjectCmd"} {
		if err := c.API.AwaitJobsOfClass(ctx, class); err != nil {
			return nil, err
		}
	}
	return c.ProjectMembers(ctx, projectID)
}
