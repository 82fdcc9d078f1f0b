// Package offering simulates service, disk, network and VPC offerings.
package offering

import "terraform-provider-cloudstack/internal/acctest/simulator/cloud"

// Parts lists the domain, in the order that its inventory is stocked.
func Parts() []cloud.Part {
	return []cloud.Part{
		serviceOfferingPart(),
		diskOfferingPart(),
		gpuPart(),
		networkOfferingPart(),
		vpcOfferingPart(),
		storagePolicyPart(),
	}
}
