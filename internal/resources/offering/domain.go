// Package offering holds service, disk, network and VPC offerings.
package offering

import (
	"terraform-provider-cloudstack/internal/kit/lifecycle"
)

// Domain lists the package's types.
var Domain = lifecycle.Domain{
	Types: []lifecycle.Type{diskOffering, networkOffering, serviceOffering, constrainedOffering, fixedOffering, unconstrainedOffering, vpcOffering},
}
