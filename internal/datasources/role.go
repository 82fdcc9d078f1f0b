package datasources

import (
	"context"

	"terraform-provider-cloudstack/internal/datasources/lookup"
	"terraform-provider-cloudstack/internal/service"
	"terraform-provider-cloudstack/internal/service/identity"
)

type role = identity.Role

var roles = &lookup.Kind[role]{
	Name:  "role",
	Finds: "Finds a role, such as the default ones `User` and `Domain Admin`.",
	Noun:  "role",
	Search: func(ctx context.Context, c *service.Client, q lookup.Query) ([]*role, error) {
		return c.Identity.SearchRoles(ctx, q.Search)
	},
	Fields: []lookup.Field[role]{
		lookup.String("id", "ID of the role.", func(r *role) string { return r.ID }),
		lookup.String("name", "Name of the role.", func(r *role) string { return r.Name }),
		lookup.String("type", "`Admin`, `ResourceAdmin`, `DomainAdmin` or `User`.", func(r *role) string { return r.Type }),
		lookup.String("description", "Description of the role.", func(r *role) string { return r.Description }),
		lookup.Bool("is_public", "Whether callers other than root administrators see the role.", (*role).IsPublic),
		lookup.Bool("enabled", "Whether the role is offered for new accounts.", (*role).IsEnabled),
	},
}
