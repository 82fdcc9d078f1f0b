// Package compute holds what surrounds an instance: key pairs, affinity and instance groups, and schedules.
package compute

import (
	"terraform-provider-cloudstack/internal/kit/lifecycle"
)

// Domain lists the package's types.
var Domain = lifecycle.Domain{Types: []lifecycle.Type{affinityGroup, instanceGroup, keyPair, instanceSchedule}}
