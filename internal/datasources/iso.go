package datasources

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"

	"terraform-provider-cloudstack/internal/datasources/lookup"
	"terraform-provider-cloudstack/internal/service"
)

// NewISO returns the cloudstack_iso data source.
func NewISO() datasource.DataSource {
	return lookup.NewSingle("iso", isos, "Finds an ISO: your own, a public one, or one that was granted to you.")
}

var isos = &lookup.Kind[template]{
	Noun: "ISO",
	Search: func(ctx context.Context, c *service.Client, q lookup.Query) ([]*template, error) {
		usable, err := c.Images.SearchISOs(ctx, q.Search, "executable")
		if err != nil {
			return nil, err
		}
		granted, err := c.Images.SearchISOs(ctx, q.Search, "sharedexecutable")
		return append(usable, granted...), err
	},
	Created: templates.Created,
	Fields: append(
		templates.FieldsNamed("id", "name", "display_text", "os_type", "url", "size", "is_dynamically_scalable", "is_extractable", "is_public", "is_ready",
			"password_enabled", "zone", "zone_id", "cross_zones", "created", "project", "project_id", "account", "tags", "tags_all"),
		lookup.Bool("bootable", "Whether an instance can be installed from it.", func(t *template) bool { return t.Bootable }),
		lookup.Bool("is_featured", "Whether the ISO is featured.", func(t *template) bool { return t.Isfeatured }),
	),
}
