package identity

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
)

// Without listall, even a root administrator finds only its own projects by ID.
var projects = api.Finder[cloudstack.Project]{Kind: "project", Unowned: true, List: catalog.ListProjects.With("listall", "true")}

// Project reads a project. One that the caller has left is not listed, and is not therefore gone.
func (c *Client) Project(ctx context.Context, id string) (*cloudstack.Project, error) {
	project, err := projects.Brief().Find(ctx, c.API, "", id)
	if !api.IsNotFound(err) {
		return project, err
	}
	_, unseen := c.ProjectMembers(ctx, id)
	// The server tells somebody outside a project that the command is not available there, as it tells a role that lacks it.
	if api.IsRefusal(unseen, "in project [") || !api.IsNotFound(unseen) && !api.IsUnavailable(unseen) {
		return nil, errors.Join(fmt.Errorf("project %s is not listed, but may exist: the server shows it only to its members, to the administrators"+
			" of its own domain (not of one above), and to root administrators. Use the keys of one of those", id), unseen)
	}
	return nil, err
}

// CheckProjectDomain refuses a domain in which the caller could make a project, but never read it again.
func (c *Client) CheckProjectDomain(ctx context.Context, domainID string) error {
	if user, _ := c.Caller(ctx); api.IsID(domainID) && c.IsDomainAdmin(ctx) && user.Domainid != domainID {
		return fmt.Errorf("the server shows a domain administrator only the projects of its own domain, %q, so one in a subdomain could not be read back."+
			" Use the keys of an account of that subdomain, or of a root administrator", user.Domain)
	}
	return nil
}

// CreateProject creates a project.
func (c *Client) CreateProject(ctx context.Context, p *cloudstack.CreateProjectParams) (*api.Creation[cloudstack.Project], error) {
	req := api.Write(api.SDK.Project.CreateProject, p)
	name := req.Params.Get("name")
	return api.Create(ctx, c.API, req, api.Recovery[cloudstack.Project]{
		Description: fmt.Sprintf("a project named %q", name),
		Candidates:  projects.List.With("name", name).WithOptional("domainid", req.Params.Get("domainid")),
		Unique:      true,
	})
}

// UpdateProject changes a project's name or description.
func (c *Client) UpdateProject(ctx context.Context, p *cloudstack.UpdateProjectParams) error {
	return c.API.Do(ctx, api.Idempotent(api.SDK.Project.UpdateProject, p))
}

// DeleteProject deletes a project without instances, volumes, networks and templates or, with cleanup, those too.
func (c *Client) DeleteProject(ctx context.Context, id string, cleanup bool) error {
	req := api.Write(api.SDK.Project.DeleteProject, api.SDK.Project.NewDeleteProjectParams(id)).With("cleanup", strconv.FormatBool(cleanup))
	return c.API.Remove(ctx, req, func(ctx context.Context) error {
		_, err := c.Project(ctx, id)
		return err
	})
}

// ProjectWithTotals also has the server count what the project owns.
func (c *Client) ProjectWithTotals(ctx context.Context, id string) (*cloudstack.Project, error) {
	return projects.Find(ctx, c.API, "", id)
}

// SearchProjects lists projects.
func (c *Client) SearchProjects(ctx context.Context, s api.Search) ([]*cloudstack.Project, error) {
	return api.Searcher[cloudstack.Project]{List: catalog.ListProjects}.Search(ctx, c.API, s)
}
