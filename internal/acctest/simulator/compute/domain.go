// Package compute simulates what an instance is given: key pairs, affinity groups and security groups.
package compute

import "terraform-provider-cloudstack/internal/acctest/simulator/cloud"

// Parts lists the domain, in the order that its inventory is stocked.
func Parts() []cloud.Part {
	return []cloud.Part{
		keyPairPart(),
		affinityPart(),
		securityGroupPart(),
	}
}
