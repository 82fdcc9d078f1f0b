// Package compute holds what surrounds an instance: key pairs, affinity groups and schedules.
package compute

import (
	"terraform-provider-cloudstack/internal/kit"
)

// Domain lists the package's types.
var Domain = kit.Domain{Types: []kit.Type{affinityGroup, keyPair, instanceSchedule}}
