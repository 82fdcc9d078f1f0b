package datasources

import (
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/datasources/lookup"
	"terraform-provider-cloudstack/internal/service"
)

type tunnel = cloudstack.VpnConnection

var vpnConnections = &lookup.Kind[tunnel]{
	Name:  "vpn_connection",
	Finds: "Finds a site-to-site tunnel.",
	Noun:  "VPN connection",
	Search: func(ctx context.Context, c *service.Client, q lookup.Query) ([]*tunnel, error) {
		return c.VPN.SearchVPNConnections(ctx, q.Search)
	},
	Created: func(c *tunnel) string { return c.Created },
	Fields: []lookup.Field[tunnel]{
		lookup.String("id", "ID of the connection.", func(c *tunnel) string { return c.Id }),
		lookup.String("s2s_vpn_gateway_id", "The ID of the VPC's end.", func(c *tunnel) string { return c.S2svpngatewayid }),
		lookup.String("s2s_customer_gateway_id", "The ID of the far end.", func(c *tunnel) string { return c.S2scustomergatewayid }),
		lookup.String("public_ip", "The address of the VPC's end.", func(c *tunnel) string { return c.Publicip }),
		lookup.String("gateway", "The address or host name of the far end.", func(c *tunnel) string { return c.Gateway }),
		lookup.Bool("passive", "Whether it waits for the other site to connect.", func(c *tunnel) bool { return c.Passive }),
		lookup.String("state", "The state, such as `Connected`, `Disconnected` or `Error`.", func(c *tunnel) string { return c.State }),
		lookup.String("project", "The name of the owning project.", func(c *tunnel) string { return c.Project }),
		lookup.String("account", "The owning account.", func(c *tunnel) string { return c.Account }),
	},
}
