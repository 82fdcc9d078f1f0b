package datasources

import (
	"cmp"
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"

	"terraform-provider-cloudstack/internal/datasources/lookup"
	"terraform-provider-cloudstack/internal/service"
)

type router = cloudstack.Router

var routers = &lookup.Kind[router]{
	Name:      "router",
	Finds:     "Finds a virtual router, for an administrator. A redundant network has two, which `cloudstack_routers` lists.",
	Noun:      "router",
	Search:    searchRouters,
	Created:   func(r *router) string { return r.Created },
	Anchor:    "network_id",
	Arguments: map[string]schema.Attribute{"network_id": anchorID("network or tier", "router")},
	Fields: []lookup.Field[router]{
		lookup.String("id", "ID of the router.", func(r *router) string { return r.Id }),
		lookup.String("name", "Name of the router, such as `r-4-VM`.", func(r *router) string { return r.Name }),
		lookup.String("state", "The state, such as `Running`.", func(r *router) string { return r.State }),
		lookup.String("network_id", "The ID of its network. For a VPC, it is that of one tier.", func(r *router) string { return r.Guestnetworkid }),
		lookup.String("vpc_id", "The ID of its VPC.", func(r *router) string { return r.Vpcid }),
		lookup.String("guest_ip", "Its address in a guest network. Only root administrators are told.", func(r *router) string { return r.Guestipaddress }),
		lookup.String("public_ip", "Its public address.", func(r *router) string { return r.Publicip }),
		lookup.String("redundant_state", "`PRIMARY` or `BACKUP` for a redundant router.", func(r *router) string { return r.Redundantstate }),
		lookup.String("version", "The version of its template.", func(r *router) string { return r.Version }),
		lookup.Bool("requires_upgrade", "Whether it is too old for the server, and not patched.", func(r *router) bool { return r.Requiresupgrade }),
		lookup.String("host_id", "The ID of its host. Only root administrators are told.", func(r *router) string { return r.Hostid }),
		lookup.String("zone", "The name of the zone.", func(r *router) string { return r.Zonename }),
		lookup.String("project", "The name of the owning project.", func(r *router) string { return r.Project }),
		lookup.String("account", "The owning account.", func(r *router) string { return r.Account }),
	},
}

// searchRouters looks in all accounts, since an administrator looks after the routers of tenants.
func searchRouters(ctx context.Context, c *service.Client, q lookup.Query) ([]*router, error) {
	q.AllAccounts = true
	found, err := c.Networks.SearchRouters(ctx, q.Search, q.Given("network_id"))
	for _, r := range found {
		// The router of a VPC names just one of its tiers.
		r.Guestnetworkid = cmp.Or(q.Given("network_id"), r.Guestnetworkid)
	}
	return found, err
}
