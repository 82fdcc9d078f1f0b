package datasources

import (
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/datasources/lookup"
	"terraform-provider-cloudstack/internal/service"
)

type domain = cloudstack.Domain

var domains = &lookup.Kind[domain]{
	Name: "domain",
	Finds: "Finds a domain. Names are unique only under one parent; a filter on `path` tells namesakes apart." +
		" The value of a filter on `name` is the whole name, and not a regular expression.",
	Noun: "domain",
	Search: func(ctx context.Context, c *service.Client, q lookup.Query) ([]*domain, error) {
		return c.Identity.SearchDomains(ctx, q.Search)
	},
	Fields: []lookup.Field[domain]{
		lookup.String("id", "ID of the domain.", func(d *domain) string { return d.Id }),
		lookup.String("domain_id", "The same as `id`.", func(d *domain) string { return d.Id }),
		lookup.String("name", "Name of the domain.", func(d *domain) string { return d.Name }),
		lookup.String("path", "The names from the root down, such as `ROOT/customers/acme`.", func(d *domain) string { return d.Path }),
		lookup.String("network_domain", "The DNS suffix of the domain's new networks.", func(d *domain) string { return d.Networkdomain }),
		lookup.String("parent_domain_id", "The ID of the parent.", func(d *domain) string { return d.Parentdomainid }),
	},
	LiteralFilter: "name",
}
