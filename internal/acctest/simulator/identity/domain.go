// Package identity simulates domains, accounts, users, projects, roles and resource limits.
package identity

import "terraform-provider-cloudstack/internal/acctest/simulator/cloud"

// Parts lists the domain, in the order that its inventory is stocked.
func Parts() []cloud.Part {
	return []cloud.Part{
		domainPart(),
		accountPart(),
		userPart(),
		keyPart(),
		projectPart(),
		statePart(),
		memberPart(),
		rolePart(),
		roleRulePart(),
		projectRolePart(),
		limitPart(),
	}
}
