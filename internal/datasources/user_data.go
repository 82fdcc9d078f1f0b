package datasources

import (
	"context"
	"strings"
	"unicode/utf8"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/datasources/lookup"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service"
	"terraform-provider-cloudstack/internal/userdata"
)

type userData = cloudstack.UserData

var userDataKind = &lookup.Kind[userData]{
	Name:       "user_data",
	Finds:      "Finds registered user data. An administrator finds another account's by `id`, or with a `filter` on `account` or `domain_id`.",
	Noun:       "user data",
	Search:     searchUserData,
	OwnFilters: []lookup.Filter[userData]{{Name: "userdata", Texts: func(u *userData) []string { return []string{decoded(u)} }}},
	Fields: []lookup.Field[userData]{
		lookup.String("id", "ID of the user data.", func(u *userData) string { return u.Id }),
		lookup.String("name", "Name of the user data.", func(u *userData) string { return u.Name }),
		lookup.String("userdata_id", "The same as `id`.", func(u *userData) string { return u.Id }),
		lookup.String("userdata", "The content, decoded. Content that is not UTF-8, such as gzip data, stays in base64."+omitsWriteOnly, decoded),
		lookup.String("userdata_base64", "The content in base64."+omitsWriteOnly, func(u *userData) string { return u.Userdata }),
		lookup.String("params", "The variables that instances fill, joined by commas.", func(u *userData) string { return u.Params }),
		lookup.String("project", "The name of the owning project.", func(u *userData) string { return u.Project }),
		lookup.String("project_id", "The ID of the owning project.", func(u *userData) string { return u.Projectid }),
		lookup.String("account", "The owning account.", func(u *userData) string { return u.Account }),
		lookup.String("account_id", "The ID of the owning account.", func(u *userData) string { return u.Accountid }),
		lookup.String("domain", "The name of the owner's domain.", func(u *userData) string { return u.Domain }),
		lookup.String("domain_id", "The ID of the owner's domain.", func(u *userData) string { return u.Domainid }),
	},
}

func searchUserData(ctx context.Context, c *service.Client, q lookup.Query) ([]*userData, error) {
	// Instances run this content, so another account's never matches unasked.
	q.AllAccounts = q.AllAccounts || q.FiltersOn("id", "userdataid", "account", "accountid", "domain", "domainid")
	found, err := c.Images.SearchUserData(ctx, q.Search)
	for _, u := range found {
		if params, writeOnly := userdata.Unmarked(values.SplitList(u.Params)); writeOnly {
			u.Userdata, u.Params = "", strings.Join(params, ",")
		}
	}
	return found, err
}

func decoded(u *userData) string {
	if content, err := userdata.Decode(u.Userdata); err == nil && utf8.Valid(content) {
		return string(content)
	}
	return u.Userdata
}

const omitsWriteOnly = " It is empty for content that a write-only argument has set."
