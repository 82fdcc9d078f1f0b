// Package offering holds service, disk, network and VPC offerings, and the GPUs that they give.
package offering

import (
	"terraform-provider-cloudstack/internal/kit/lifecycle"
)

// Domain lists the package's types.
var Domain = lifecycle.Domain{
	Types: []lifecycle.Type{
		diskOffering, gpuCard, networkOffering, serviceOffering, constrainedOffering, fixedOffering, unconstrainedOffering, systemOffering, vgpuProfile, vpcOffering,
	},
}
