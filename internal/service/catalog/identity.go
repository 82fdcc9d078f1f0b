package catalog

import (
	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
)

var ListAccounts = api.Read(api.SDK.Account.ListAccounts, &cloudstack.ListAccountsParams{})

var Accounts = api.Finder[cloudstack.Account]{
	Kind: "account", Unowned: true, Missing: "Unable to find account", List: ListAccounts.With("listall", "true"),
}

var ListProjects = api.Read(api.SDK.Project.ListProjects, &cloudstack.ListProjectsParams{})

var ListUsers = api.Read(api.SDK.User.ListUsers, &cloudstack.ListUsersParams{})
