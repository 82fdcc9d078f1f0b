// Package identity simulates domains, accounts, users and projects.
package identity

import "terraform-provider-cloudstack/internal/acctest/simulator/cloud"

// Parts lists the domain, in the order that its inventory is stocked.
func Parts() []cloud.Part {
	return []cloud.Part{
		accountPart(),
	}
}
