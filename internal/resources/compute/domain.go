// Package compute holds what surrounds an instance: key pairs, affinity groups and schedules.
package compute

import (
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-cloudstack/internal/kit"
)

// Domain lists the package's types.
var Domain = kit.Domain{
	Types: []kit.Type{affinityGroup},
	Resources: []func() resource.Resource{
		NewSSHKeyPair,
		NewInstanceSchedule,
	},
	ListResources: []func() list.ListResource{
		NewSSHKeyPairList,
	},
	Commands: commands,
}
