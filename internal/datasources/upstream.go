package datasources

import (
	"terraform-provider-cloudstack/internal/datasources/lookup"
	"terraform-provider-cloudstack/internal/service/network"
)

// upstreamFields report how the routers outside the cloud reach a network or a VPC.
func upstreamFields[T any](of func(*T) network.Routing) []lookup.Field[T] {
	route := []lookup.Field[network.Route]{
		lookup.String("subnet", "The guest subnet.", func(r *network.Route) string { return r.Subnet }),
		lookup.String("gateway", "The public address of its router.", func(r *network.Route) string { return r.Gateway }),
	}
	return []lookup.Field[T]{
		lookup.Int64("as_number", "The AS number, or 0 without dynamic routing.", func(object *T) int64 { return of(object).ASNumber }),
		lookup.StringSet("bgp_peer_ids", "The IDs of the BGP peers that it names, which only a root administrator sees.",
			func(object *T) []string { return of(object).PeerIDs }),
		lookup.Objects("ip4_routes", "The IPv4 routes that the upstream router needs.", func(object *T) []network.Route { return of(object).IPv4 }, route...),
		lookup.Objects("ip6_routes", "The IPv6 routes that the upstream router needs.", func(object *T) []network.Route { return of(object).IPv6 }, route...),
	}
}
