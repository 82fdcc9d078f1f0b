// Package compute simulates what an instance is given: key pairs, and affinity, security and instance groups.
package compute

import "terraform-provider-cloudstack/internal/acctest/simulator/cloud"

// Parts lists the domain, in the order that its inventory is stocked.
func Parts() []cloud.Part {
	return []cloud.Part{
		keyPairPart(),
		affinityPart(),
		securityGroupPart(),
		instanceGroupPart(),
	}
}
