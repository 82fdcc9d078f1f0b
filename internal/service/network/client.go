// Package network reads and changes networks and VPCs, with their addresses, NICs, routes and balancers.
package network

import (
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/autoscale"
	"terraform-provider-cloudstack/internal/service/core"
	"terraform-provider-cloudstack/internal/service/instance"
	"terraform-provider-cloudstack/internal/service/offering"
	"terraform-provider-cloudstack/internal/service/rulelist"
)

// Client is safe for concurrent use.
type Client struct {
	*core.Client
	Autoscale *autoscale.Client
	Instances *instance.Client
	Offerings *offering.Client

	closedFirewalls api.Cache[*[]rulelist.Rule]
}
