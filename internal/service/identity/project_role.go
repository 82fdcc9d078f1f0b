package identity

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/core"
)

// ProjectRole narrows what the members who have it may call in one project.
type ProjectRole struct {
	ID          string `json:"id"`
	Name        string `json:"name"`
	Description string `json:"description"`
	ProjectID   string `json:"projectid"`
	// Rules come from a listing of their own, in their order.
	Rules []*RoleRule `json:"-"`
}

func listProjectRoles(projectID string) api.Request {
	return api.Read(api.SDK.Role.ListProjectRoles, api.SDK.Role.NewListProjectRolesParams(projectID))
}

// ProjectRole reads a role without its rules. The server lists roles only by project, so without one this asks each that the caller sees.
func (c *Client) ProjectRole(ctx context.Context, projectID, id string) (*ProjectRole, error) {
	found, err := c.projectRoles(ctx, api.Search{ProjectID: projectID, ID: id})
	if len(found) == 0 {
		return nil, cmp.Or(err, error(&api.NotFoundError{Kind: "project role", ID: id}))
	}
	return found[0], nil
}

func (c *Client) projectRoles(ctx context.Context, s api.Search) (found []*ProjectRole, _ error) {
	projects := []*cloudstack.Project{{Id: s.ProjectID}}
	if s.ProjectID == "" || s.ProjectID == api.AnyProject {
		var err error
		if projects, err = c.SearchProjects(ctx, api.Search{AllAccounts: true}); err != nil {
			return nil, err
		}
	}
	for _, in := range projects {
		roles, err := c.rolesOfProject(ctx, in.Id)
		if err != nil {
			return nil, err
		}
		found = append(found, slices.DeleteFunc(roles, func(role *ProjectRole) bool {
			return role.ID != cmp.Or(s.ID, role.ID) || !strings.EqualFold(role.Name, cmp.Or(s.Name, role.Name))
		})...)
		if s.ID != "" && len(found) > 0 {
			break
		}
	}
	return found, nil
}

// rolesOfProject does not ask for one role, since 4.18 fails for one of another project. The server also fails for a deleted project, which has none.
func (c *Client) rolesOfProject(ctx context.Context, projectID string) ([]*ProjectRole, error) {
	roles, err := api.SharedList[ProjectRole](ctx, c.API, listProjectRoles(projectID))
	if api.IsDefinite(err) {
		if _, gone := c.Project(ctx, projectID); api.IsNotFound(gone) {
			return nil, nil
		}
	}
	return roles, err
}

// SearchProjectRoles lists the roles of one project, or else of all that the caller sees, with their rules.
func (c *Client) SearchProjectRoles(ctx context.Context, s api.Search) ([]*ProjectRole, error) {
	found, err := c.projectRoles(ctx, s)
	for _, role := range found {
		if role.Rules, err = c.ProjectRoleRules(ctx, role.ProjectID, role.ID); err != nil {
			return nil, err
		}
	}
	return found, err
}

// ProjectRoleRules lists a role's rules in their order.
func (c *Client) ProjectRoleRules(ctx context.Context, projectID, id string) ([]*RoleRule, error) {
	req := api.Read(api.SDK.Project.ListProjectRolePermissions, api.SDK.Project.NewListProjectRolePermissionsParams(projectID))
	return api.List[RoleRule](ctx, c.API, req.With("projectroleid", id))
}

// CreateProjectRole creates a role without rules, which denies nothing.
func (c *Client) CreateProjectRole(ctx context.Context, projectID, name, description string) (*api.Creation[ProjectRole], error) {
	req := api.Write(api.SDK.Project.CreateProjectRole, api.SDK.Project.NewCreateProjectRoleParams(name, projectID))
	creation, err := api.Create(ctx, c.API, req.WithOptional("description", description), api.Recovery[ProjectRole]{
		Description: fmt.Sprintf("a project role named %q", name),
		Candidates:  listProjectRoles(projectID).With("name", name),
		Parent:      projectID,
		Unique:      true,
	})
	return creation, c.explainNamesake(ctx, projectID, name, err)
}

// UpdateProjectRole changes a role's name and description. An empty one stays as it is.
func (c *Client) UpdateProjectRole(ctx context.Context, projectID, id, name, description string) error {
	req := api.Idempotent(api.SDK.Project.UpdateProjectRole, api.SDK.Project.NewUpdateProjectRoleParams(id, projectID))
	return c.explainNamesake(ctx, projectID, name, c.API.Do(ctx, req.WithOptional("name", name).WithOptional("description", description)))
}

// explainNamesake names the role that has a name, since the server tells all but root administrators only of an internal error.
func (c *Client) explainNamesake(ctx context.Context, projectID, name string, err error) error {
	if name == "" || !api.IsServerFailure(err) {
		return err
	}
	if taken, _ := c.projectRoles(ctx, api.Search{ProjectID: projectID, Name: name}); len(taken) > 0 {
		return fmt.Errorf("%w\nThe project has a role named %q already, with the ID %s", err, name, taken[0].ID)
	}
	return err
}

// SetProjectRoleRules gives a role the wanted rules and no others. They never bind the caller, who as an administrator of the project bypasses them.
func (c *Client) SetProjectRoleRules(ctx context.Context, projectID, id string, wanted []*RoleRule) error {
	create := api.Write(api.SDK.Project.CreateProjectRolePermission, &cloudstack.CreateProjectRolePermissionParams{})
	return ruleList{
		api: c.API, roleID: id, ruleParam: "projectrolepermissionid",
		read:   func(ctx context.Context) ([]*RoleRule, error) { return c.ProjectRoleRules(ctx, projectID, id) },
		create: create.With("projectid", projectID).With("projectroleid", id),
		update: api.Idempotent(api.SDK.Project.UpdateProjectRolePermission, api.SDK.Project.NewUpdateProjectRolePermissionParams(projectID, id)),
		remove: api.Write(api.SDK.Project.DeleteProjectRolePermission, &cloudstack.DeleteProjectRolePermissionParams{}).With("projectid", projectID),
	}.set(ctx, wanted, func(*RoleRule) bool { return true })
}

// DeleteProjectRole deletes a role that no member has, and its rules with it.
func (c *Client) DeleteProjectRole(ctx context.Context, projectID, id string) error {
	req := api.Write(api.SDK.Project.DeleteProjectRole, api.SDK.Project.NewDeleteProjectRoleParams(id, projectID))
	err := c.API.Remove(ctx, req, func(ctx context.Context) error {
		_, err := c.ProjectRole(ctx, projectID, id)
		return err
	})
	if api.IsRefusal(err, "role in use") {
		return fmt.Errorf("%w. Take these out of the project, or give them another role, first: %s", err, core.Enumerate(c.ProjectRoleUsers(ctx, projectID, id)))
	}
	return err
}

// ProjectRoleUsers describes the members that have a role.
func (c *Client) ProjectRoleUsers(ctx context.Context, projectID, id string) (users []string) {
	members, _ := c.ProjectMembers(ctx, projectID)
	for _, member := range members {
		if member.ProjectRoleID == id {
			users = append(users, fmt.Sprintf("member %q", cmp.Or(member.Username, member.Account)))
		}
	}
	return users
}
