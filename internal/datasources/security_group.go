package datasources

import (
	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/datasource"

	"terraform-provider-cloudstack/internal/service"
)

// NewSecurityGroup returns the cloudstack_security_group data source.
func NewSecurityGroup() datasource.DataSource {
	return newSingle("security_group", securityGroups, "Finds a security group.")
}

type securityGroup = cloudstack.SecurityGroup

var securityGroups = &kind[securityGroup]{
	noun:   "security group",
	search: plainly((*service.Client).SearchSecurityGroups),
	// A group has no date, and the server lists the oldest first.
	lastWins: true,
	fields: []field[securityGroup]{
		text("id", "The ID.", func(g *securityGroup) string { return g.Id }),
		text("name", "The name.", func(g *securityGroup) string { return g.Name }),
		text("description", "The description.", func(g *securityGroup) string { return g.Description }),
		text("project", "The name of the owning project.", func(g *securityGroup) string { return g.Project }),
		text("project_id", "The ID of the owning project.", func(g *securityGroup) string { return g.Projectid }),
		text("account", "The owning account.", func(g *securityGroup) string { return g.Account }),
		tags("tags", func(g *securityGroup) []cloudstack.Tags { return g.Tags }),
		tags("tags_all", func(g *securityGroup) []cloudstack.Tags { return g.Tags }),
	},
}
