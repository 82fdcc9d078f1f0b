// Package identity holds tenancy: domains, accounts, users, projects, roles and limits.
package identity

import (
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-cloudstack/internal/kit"
)

// Domain lists the package's types.
var Domain = kit.Domain{
	Resources: []func() resource.Resource{
		NewAccount,
		NewDomain,
		NewLimits,
		NewProject,
		NewProjectMember,
		NewRole,
		NewRolePermission,
		NewUser,
		NewUserKeys,
	},
	ListResources: []func() list.ListResource{
		NewAccountList,
		NewDomainList,
		NewProjectList,
	},
	Commands: commands,
}
