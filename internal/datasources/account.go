package datasources

import (
	"cmp"
	"context"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"

	"terraform-provider-cloudstack/internal/datasources/lookup"
	"terraform-provider-cloudstack/internal/kit/validate"
	"terraform-provider-cloudstack/internal/service"
)

type account = cloudstack.Account

// inDomain is the argument that tells namesakes of several domains apart.
var inDomain = map[string]schema.Attribute{"domain_id": schema.StringAttribute{
	MarkdownDescription: "The ID of the domain to search, without its subdomains. When omitted, it reports that of the one found.",
	Optional:            true, Computed: true, Validators: []validator.String{validate.NotEmpty, validate.ID},
}}

var accounts = &lookup.Kind[account]{
	Name:      "account",
	Finds:     "Finds an account. An administrator finds any account that it manages, and other users only their own.",
	Noun:      "account",
	Arguments: inDomain,
	Search: func(ctx context.Context, c *service.Client, q lookup.Query) ([]*account, error) {
		found, err := c.Identity.SearchAccounts(ctx, q.Search)
		return slices.DeleteFunc(found, func(a *account) bool { return a.Domainid != cmp.Or(q.Given("domain_id"), a.Domainid) }), err
	},
	Created: func(a *account) string { return a.Created },
	Fields: []lookup.Field[account]{
		lookup.String("id", "ID of the account.", func(a *account) string { return a.Id }),
		lookup.String("name", "Name of the account.", func(a *account) string { return a.Name }),
		lookup.String("domain", "The name of the account's domain.", func(a *account) string { return a.Domain }),
		lookup.String("domain_id", "The ID of the account's domain.", func(a *account) string { return a.Domainid }),
		lookup.Int64("account_type", "0 for an ordinary account, 1 for a root administrator, 2 for a domain administrator.",
			func(a *account) int { return a.Accounttype }),
		lookup.String("role_id", "The ID of the role.", func(a *account) string { return a.Roleid }),
		lookup.String("role_name", "The name of the role.", func(a *account) string { return a.Rolename }),
		lookup.String("state", "`enabled`, `disabled` or `locked`.", func(a *account) string { return a.State }),
		lookup.String("network_domain", "The DNS suffix of the account's new networks.", func(a *account) string { return a.Networkdomain }),
		lookup.StringSet("usernames", "The login names of its users.", func(a *account) []string {
			return lookup.Map(a.User, func(u cloudstack.AccountUser) string { return u.Username })
		}),
	},
}
