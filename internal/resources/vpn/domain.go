// Package vpn holds site-to-site and remote access VPNs.
package vpn

import "terraform-provider-cloudstack/internal/kit"

// Domain lists the package's types.
var Domain = kit.Domain{Types: []kit.Type{connection, customerGateway, gateway, remoteAccess, user}}
