// Package vpn holds site-to-site and remote access VPNs.
package vpn

import (
	"terraform-provider-cloudstack/internal/kit/lifecycle"
)

// Domain lists the package's types.
var Domain = lifecycle.Domain{Types: []lifecycle.Type{connection, customerGateway, gateway, remoteAccess, user}}
