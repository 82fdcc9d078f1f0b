package datasources

import (
	"context"

	"terraform-provider-cloudstack/internal/datasources/lookup"
	"terraform-provider-cloudstack/internal/service"
)

var isos = &lookup.Kind[template]{
	Name:  "iso",
	Finds: "Finds an ISO.",
	Noun:  "ISO",
	Search: func(ctx context.Context, c *service.Client, q lookup.Query) ([]*template, error) {
		return searchImages(ctx, c.Images.SearchISOs, q.Search, q.Given("iso_filter"))
	},
	Arguments: imageFilter("iso_filter", "ISOs"),
	Searched:  imagesSearched("iso_filter"),
	Created:   templates.Created,
	Fields: append(
		templates.FieldsNamed("id", "name", "display_text", "os_type", "url", "size", "is_dynamically_scalable", "is_extractable", "is_public", "is_ready",
			"password_enabled", "zone", "zone_id", "cross_zones", "created", "project", "project_id", "account", "tags", "tags_all"),
		lookup.Bool("bootable", "Whether an instance can be installed from it.", func(t *template) bool { return t.Bootable }),
		lookup.Bool("is_featured", "Whether the ISO is featured.", func(t *template) bool { return t.Isfeatured }),
	),
}
