package datasources

import (
	"cmp"
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/datasources/lookup"
	"terraform-provider-cloudstack/internal/service"
)

type project = cloudstack.Project

var projects = &lookup.Kind[project]{
	Name: "project",
	Finds: "Finds a project. By `id` or `name`, an administrator finds any project." +
		" A search by `filter` or `tags` covers only the projects that your account is a member of.",
	Noun:       "project",
	Search:     searchProjects,
	Created:    func(p *project) string { return p.Created },
	OwnFilters: []lookup.Filter[project]{{Name: "account", Texts: owners}, {Name: "owner", Texts: owners}},
	Fields: []lookup.Field[project]{
		lookup.String("id", "ID of the project.", func(p *project) string { return p.Id }),
		lookup.String("name", "Name of the project.", func(p *project) string { return p.Name }),
		lookup.String("display_text", "Description of the project.", func(p *project) string { return p.Displaytext }),
		lookup.String("displaytext", "The same as `display_text`.", func(p *project) string { return p.Displaytext }),
		lookup.String("domain", "The name of the project's domain.", func(p *project) string { return p.Domain }),
		lookup.String("domain_id", "The ID of the project's domain.", func(p *project) string { return p.Domainid }),
		lookup.String("account", "The first of the accounts that administer the project.", func(p *project) string { return cmp.Or(owners(p)...) }),
		lookup.String("state", "`Active`, `Suspended` or `Disabled`.", func(p *project) string { return p.State }),
		lookup.String("created", "When it was created.", func(p *project) string { return p.Created }),
		lookup.Tags("tags", func(p *project) []cloudstack.Tags { return p.Tags }),
	},
}

func searchProjects(ctx context.Context, c *service.Client, q lookup.Query) ([]*project, error) {
	// A name means what it does in any `project` argument.
	q.AllAccounts = q.AllAccounts || q.Name != ""
	return c.Identity.SearchProjects(ctx, q.Search)
}

func owners(p *project) []string {
	return lookup.Map(p.Owner, func(owner map[string]string) string { return owner["account"] })
}
