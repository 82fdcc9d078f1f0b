// Package infrastructure holds zones and what they are built of.
package infrastructure

import (
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-cloudstack/internal/kit"
)

// Domain lists the package's types.
var Domain = kit.Domain{
	Resources: []func() resource.Resource{
		NewCluster,
		NewHost,
		NewPhysicalNetwork,
		NewPod,
		NewSecondaryStorage,
		NewServiceProvider,
		NewServiceProviderState,
		NewStoragePool,
		NewStorageRange,
		NewTrafficType,
		NewVLANRange,
		NewZone,
	},
	Commands: commands,
}
