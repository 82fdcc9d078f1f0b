package service

import (
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
)

var listProjects = api.Read(sdk.Project.ListProjects, &cloudstack.ListProjectsParams{})

// SearchProjects lists projects.
func (c *Client) SearchProjects(ctx context.Context, s api.Search) ([]*cloudstack.Project, error) {
	return api.Searcher[cloudstack.Project]{List: listProjects}.Search(ctx, c.api, s)
}

// ProjectID resolves a project's name or ID.
func (c *Client) ProjectID(ctx context.Context, reference string) (string, error) {
	return c.api.ProjectID(ctx, reference)
}
