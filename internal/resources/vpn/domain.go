// Package vpn holds site-to-site and remote access VPNs.
package vpn

import (
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-cloudstack/internal/kit"
)

// Domain lists the package's types.
var Domain = kit.Domain{
	Resources: []func() resource.Resource{
		NewConnection,
		NewCustomerGateway,
		NewGateway,
		NewRemoteAccess,
		NewUser,
	},
	Commands: commands,
}
