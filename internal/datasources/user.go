package datasources

import (
	"cmp"
	"context"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/datasources/lookup"
	"terraform-provider-cloudstack/internal/service"
)

type user = cloudstack.User

var users = &lookup.Kind[user]{
	Name:      "user",
	Finds:     "Finds a user. An administrator finds any by `id`, `username` or `domain_id`; `filter` alone searches the caller's account.",
	Noun:      "user",
	NameField: "username",
	Arguments: inDomain,
	Search: func(ctx context.Context, c *service.Client, q lookup.Query) ([]*user, error) {
		q.AllAccounts = q.ID+q.Name+q.Given("domain_id") != ""
		found, err := c.Identity.SearchUsers(ctx, q.Search)
		return slices.DeleteFunc(found, func(u *user) bool { return u.Domainid != cmp.Or(q.Given("domain_id"), u.Domainid) }), err
	},
	Created: func(u *user) string { return u.Created },
	Fields: []lookup.Field[user]{
		lookup.String("id", "ID of the user.", func(u *user) string { return u.Id }),
		lookup.String("username", "The login name.", func(u *user) string { return u.Username }),
		lookup.String("email", "The email address.", func(u *user) string { return u.Email }),
		lookup.String("first_name", "The given name.", func(u *user) string { return u.Firstname }),
		lookup.String("last_name", "The family name.", func(u *user) string { return u.Lastname }),
		lookup.String("timezone", "The time zone, if the user has one.", func(u *user) string { return u.Timezone }),
		lookup.String("account", "The name of the user's account.", func(u *user) string { return u.Account }),
		lookup.String("domain_id", "The ID of the account's domain.", func(u *user) string { return u.Domainid }),
	},
}
