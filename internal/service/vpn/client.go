// Package vpn reads and changes site-to-site and remote access VPNs.
package vpn

import (
	"terraform-provider-cloudstack/internal/service/core"
	"terraform-provider-cloudstack/internal/service/network"
)

// Client is safe for concurrent use.
type Client struct {
	*core.Client
	Networks *network.Client
}
