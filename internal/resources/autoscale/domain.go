// Package autoscale holds autoscale groups and what they are made of.
package autoscale

import "terraform-provider-cloudstack/internal/kit"

// Domain lists the package's types.
var Domain = kit.Domain{Types: []kit.Type{condition, counter, group, policy, vmProfile}}
