package datasources

import (
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/datasources/lookup"
	"terraform-provider-cloudstack/internal/service"
)

type affinityGroup = cloudstack.AffinityGroup

var affinityGroups = &lookup.Kind[affinityGroup]{
	Name:  "affinity_group",
	Finds: "Finds an affinity group.",
	Noun:  "affinity group",
	Search: func(ctx context.Context, c *service.Client, q lookup.Query) ([]*affinityGroup, error) {
		return c.Compute.SearchAffinityGroups(ctx, q.Search)
	},
	// A group has no date, and the server lists the oldest first.
	LastWins: true,
	Fields: []lookup.Field[affinityGroup]{
		lookup.String("id", "ID of the affinity group.", func(g *affinityGroup) string { return g.Id }),
		lookup.String("name", "Name of the affinity group.", func(g *affinityGroup) string { return g.Name }),
		lookup.String("description", "Description of the affinity group.", func(g *affinityGroup) string { return g.Description }),
		lookup.String("type", "The rule, such as `host anti-affinity`.", func(g *affinityGroup) string { return g.Type }),
		lookup.StringSet("virtual_machine_ids", "The IDs of the instances in the group.", func(g *affinityGroup) []string { return g.VirtualmachineIds }),
		lookup.String("project", "The name of the owning project.", func(g *affinityGroup) string { return g.Project }),
		lookup.String("project_id", "The ID of the owning project.", func(g *affinityGroup) string { return g.Projectid }),
		lookup.String("account", "The owning account.", func(g *affinityGroup) string { return g.Account }),
	},
}
