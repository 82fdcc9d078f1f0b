// Package identity holds tenancy: domains, accounts, users, projects, roles and limits.
package identity

import "terraform-provider-cloudstack/internal/kit"

// Domain lists the package's types.
var Domain = kit.Domain{Types: []kit.Type{account, domain, limits, project, projectMember, role, rolePermission, user, userKeys}}
