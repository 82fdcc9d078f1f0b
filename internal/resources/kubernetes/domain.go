// Package kubernetes holds the clusters of CloudStack's Kubernetes service, and what they are made from.
package kubernetes

import (
	"terraform-provider-cloudstack/internal/kit/lifecycle"
)

// Domain lists the package's types.
var Domain = lifecycle.Domain{Types: []lifecycle.Type{cluster, cniConfiguration, node, version}}
