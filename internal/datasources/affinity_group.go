package datasources

import (
	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/datasource"

	"terraform-provider-cloudstack/internal/service"
)

// NewAffinityGroup returns the cloudstack_affinity_group data source.
func NewAffinityGroup() datasource.DataSource {
	return newSingle("affinity_group", affinityGroups, "Finds an affinity group.")
}

type affinityGroup = cloudstack.AffinityGroup

var affinityGroups = &kind[affinityGroup]{
	noun:   "affinity group",
	search: plainly((*service.Client).SearchAffinityGroups),
	// A group has no date, and the server lists the oldest first.
	lastWins: true,
	fields: []field[affinityGroup]{
		text("id", "The ID.", func(g *affinityGroup) string { return g.Id }),
		text("name", "The name.", func(g *affinityGroup) string { return g.Name }),
		text("description", "The description.", func(g *affinityGroup) string { return g.Description }),
		text("type", "The rule, such as `host anti-affinity`.", func(g *affinityGroup) string { return g.Type }),
		textSet("virtual_machine_ids", "The IDs of the machines in the group.", func(g *affinityGroup) []string { return g.VirtualmachineIds }),
		text("project", "The name of the owning project.", func(g *affinityGroup) string { return g.Project }),
		text("project_id", "The ID of the owning project.", func(g *affinityGroup) string { return g.Projectid }),
		text("account", "The owning account.", func(g *affinityGroup) string { return g.Account }),
	},
}
