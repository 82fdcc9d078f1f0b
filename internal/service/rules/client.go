// Package rules reads and changes the rules of firewalls, forwards, ACLs and security groups.
package rules

import (
	"terraform-provider-cloudstack/internal/service/core"
	"terraform-provider-cloudstack/internal/service/instance"
	"terraform-provider-cloudstack/internal/service/network"
)

// Client is safe for concurrent use.
type Client struct {
	*core.Client
	Instances *instance.Client
	Networks  *network.Client
}
