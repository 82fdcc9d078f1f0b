// Package autoscale holds autoscale groups and what they are made of.
package autoscale

import (
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-cloudstack/internal/kit"
)

// Domain lists the package's types.
var Domain = kit.Domain{
	Resources: []func() resource.Resource{
		NewCondition,
		NewCounter,
		NewGroup,
		NewPolicy,
		NewProfile,
	},
	Commands: commands,
}
