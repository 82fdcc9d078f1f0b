// Package kubernetes holds the clusters of CloudStack's Kubernetes service, and what they are made from.
package kubernetes

import "terraform-provider-cloudstack/internal/kit"

// Domain lists the package's types.
var Domain = kit.Domain{Types: []kit.Type{cluster, cniConfiguration, version}}
