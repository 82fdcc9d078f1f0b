// Package identity holds tenancy: domains, accounts, users, projects, roles and limits.
package identity

import (
	"terraform-provider-cloudstack/internal/kit/lifecycle"
)

// Domain lists the package's types.
var Domain = lifecycle.Domain{Types: []lifecycle.Type{account, domain, limits, project, projectMember, projectRole, role, rolePermission, user, userKeys}}
