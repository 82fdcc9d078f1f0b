// Package infrastructure simulates zones and what they are built of.
package infrastructure

import "terraform-provider-cloudstack/internal/acctest/simulator/cloud"

// Parts lists the domain, in the order that its inventory is stocked.
func Parts() []cloud.Part {
	return []cloud.Part{
		zonePart(),
		podPart(),
		clusterPart(),
		hostPart(),
		physicalNetworkPart(),
		trafficTypePart(),
		providerPart(),
		vlanRangePart(),
		storageRangePart(),
		poolPart(),
		imageStorePart(),
		systemVMPart(),
		dedicationPart(),
		guestVLANPart(),
		hostFeaturePart(),
		managementRangePart(),
		storageAccessPart(),
	}
}
