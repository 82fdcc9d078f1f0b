package datasources

import (
	"cmp"
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/datasource"

	"terraform-provider-cloudstack/internal/service"
)

// NewProject returns the cloudstack_project data source.
func NewProject() datasource.DataSource {
	return newSingle("project", projects, "Finds a project. An administrator finds any by `id` or `name`, and those that the account belongs to by `filter` or `tags`.")
}

type project = cloudstack.Project

var projects = &kind[project]{
	noun:       "project",
	search:     searchProjects,
	created:    func(p *project) string { return p.Created },
	ownFilters: []filterable[project]{{"account", owners}, {"owner", owners}},
	fields: []field[project]{
		text("id", "The ID.", func(p *project) string { return p.Id }),
		text("name", "The name.", func(p *project) string { return p.Name }),
		text("display_text", "The description.", func(p *project) string { return p.Displaytext }),
		text("displaytext", "The same as `display_text`.", func(p *project) string { return p.Displaytext }),
		text("domain", "The name of the project's domain.", func(p *project) string { return p.Domain }),
		text("domain_id", "The ID of the project's domain.", func(p *project) string { return p.Domainid }),
		text("account", "The first of the accounts that administer the project.", func(p *project) string { return cmp.Or(owners(p)...) }),
		text("state", "`Active`, `Suspended` or `Disabled`.", func(p *project) string { return p.State }),
		text("created", "When it was created.", func(p *project) string { return p.Created }),
		tags("tags", func(p *project) []cloudstack.Tags { return p.Tags }),
	},
}

func searchProjects(ctx context.Context, c *service.Client, q query) ([]*project, error) {
	// A name means what it does in any `project` argument.
	q.AllAccounts = q.AllAccounts || q.Name != ""
	return c.SearchProjects(ctx, q.Search)
}

func owners(p *project) []string {
	return each(p.Owner, func(owner map[string]string) string { return owner["account"] })
}
