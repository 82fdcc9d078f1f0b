// Package autoscale holds autoscale groups and what they are made of.
package autoscale

import (
	"terraform-provider-cloudstack/internal/kit/lifecycle"
)

// Domain lists the package's types.
var Domain = lifecycle.Domain{Types: []lifecycle.Type{condition, counter, group, policy, vmProfile}}
