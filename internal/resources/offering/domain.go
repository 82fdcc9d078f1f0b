// Package offering holds service, disk, network and VPC offerings.
package offering

import "terraform-provider-cloudstack/internal/kit"

// Domain lists the package's types.
var Domain = kit.Domain{
	Types: []kit.Type{diskOffering, networkOffering, serviceOffering, constrainedOffering, fixedOffering, unconstrainedOffering, vpcOffering},
}
