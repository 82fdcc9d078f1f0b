// Package infrastructure simulates zones, pods, clusters and hosts.
package infrastructure

import "terraform-provider-cloudstack/internal/acctest/simulator/cloud"

// Parts lists the domain, in the order that its inventory is stocked.
func Parts() []cloud.Part {
	return []cloud.Part{
		placementPart(),
	}
}
