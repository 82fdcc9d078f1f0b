// Package infrastructure holds zones and what they are built of.
package infrastructure

import (
	"terraform-provider-cloudstack/internal/kit/lifecycle"
)

// Domain lists the package's types.
var Domain = lifecycle.Domain{
	Types: []lifecycle.Type{
		cluster, dedication, guestVLANDedication, host, hostHA, hostOutOfBand, managementRange, physicalNetwork, pod, secondaryStorage,
		serviceProvider, serviceProviderState, storagePool, storageRange, trafficType, vlanRange, zone,
	},
}
