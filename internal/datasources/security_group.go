package datasources

import (
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/datasources/lookup"
	"terraform-provider-cloudstack/internal/service"
)

type securityGroup = cloudstack.SecurityGroup

var securityGroups = &lookup.Kind[securityGroup]{
	Name:  "security_group",
	Finds: "Finds a security group.",
	Noun:  "security group",
	Search: func(ctx context.Context, c *service.Client, q lookup.Query) ([]*securityGroup, error) {
		return c.Networks.SearchSecurityGroups(ctx, q.Search)
	},
	// A group has no date, and the server lists the oldest first.
	LastWins: true,
	Fields: []lookup.Field[securityGroup]{
		lookup.String("id", "ID of the security group.", func(g *securityGroup) string { return g.Id }),
		lookup.String("name", "Name of the security group.", func(g *securityGroup) string { return g.Name }),
		lookup.String("description", "Description of the security group.", func(g *securityGroup) string { return g.Description }),
		lookup.String("project", "The name of the owning project.", func(g *securityGroup) string { return g.Project }),
		lookup.String("project_id", "The ID of the owning project.", func(g *securityGroup) string { return g.Projectid }),
		lookup.String("account", "The owning account.", func(g *securityGroup) string { return g.Account }),
		lookup.Tags("tags", func(g *securityGroup) []cloudstack.Tags { return g.Tags }),
		lookup.Tags("tags_all", func(g *securityGroup) []cloudstack.Tags { return g.Tags }),
	},
}
