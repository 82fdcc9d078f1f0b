// Package offering holds service, disk, network and VPC offerings.
package offering

import (
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-cloudstack/internal/kit"
)

// Domain lists the package's types.
var Domain = kit.Domain{
	Resources: []func() resource.Resource{
		NewDiskOffering,
		NewNetworkOffering,
		NewServiceOffering,
		NewConstrainedOffering,
		NewFixedOffering,
		NewUnconstrainedOffering,
		NewVPCOffering,
	},
	Commands: commands,
}
