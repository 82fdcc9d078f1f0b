package datasources

import (
	"context"
	"unicode/utf8"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/datasource"

	"terraform-provider-cloudstack/internal/service"
	"terraform-provider-cloudstack/internal/userdata"
)

// NewUserData returns the cloudstack_user_data data source.
func NewUserData() datasource.DataSource {
	return newSingle("user_data", userDataKind, "Finds registered user data. An administrator finds another account's by `id`, or with a `filter` on `account` or `domain_id`.")
}

type userData = cloudstack.UserData

var userDataKind = &kind[userData]{
	noun:       "user data",
	search:     searchUserData,
	ownFilters: []filterable[userData]{{"userdata", func(u *userData) []string { return []string{decoded(u)} }}},
	fields: []field[userData]{
		text("id", "The ID.", func(u *userData) string { return u.Id }),
		text("name", "The name.", func(u *userData) string { return u.Name }),
		text("userdata_id", "The same as `id`.", func(u *userData) string { return u.Id }),
		text("userdata", "The content, decoded. Content that is not UTF-8, such as gzip data, stays in base64.", decoded),
		text("userdata_base64", "The content in base64.", func(u *userData) string { return u.Userdata }),
		text("params", "The variables that machines fill, joined by commas.", func(u *userData) string { return u.Params }),
		text("project", "The name of the owning project.", func(u *userData) string { return u.Project }),
		text("project_id", "The ID of the owning project.", func(u *userData) string { return u.Projectid }),
		text("account", "The owning account.", func(u *userData) string { return u.Account }),
		text("account_id", "The ID of the owning account.", func(u *userData) string { return u.Accountid }),
		text("domain", "The name of the owner's domain.", func(u *userData) string { return u.Domain }),
		text("domain_id", "The ID of the owner's domain.", func(u *userData) string { return u.Domainid }),
	},
}

func searchUserData(ctx context.Context, c *service.Client, q query) ([]*userData, error) {
	// Machines run this content, so another account's never matches unasked.
	q.AllAccounts = q.AllAccounts || q.filtersOn("id", "userdataid", "account", "accountid", "domain", "domainid")
	return c.SearchUserData(ctx, q.Search)
}

func decoded(u *userData) string {
	if content, err := userdata.Decode(u.Userdata); err == nil && utf8.Valid(content) {
		return string(content)
	}
	return u.Userdata
}
