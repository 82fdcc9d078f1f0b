package network

import (
	"cmp"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"
)

// Route is one that the upstream router needs, to reach a guest subnet.
type Route struct{ Subnet, Gateway string }

// Routing is how the world outside reaches a network or a VPC.
type Routing struct {
	ASNumber int64
	// PeerIDs are reported only to a root administrator.
	PeerIDs    []string
	IPv4, IPv6 []Route
}

// RoutingOfNetwork reads it from a network.
func RoutingOfNetwork(n *cloudstack.Network) Routing {
	return Routing{n.Asnumber, peerIDs(n.Bgppeers), routes(n.Ip4routes), routes(n.Ip6routes)}
}

// RoutingOfVPC reads it from a VPC.
func RoutingOfVPC(v *cloudstack.VPC) Routing {
	return Routing{v.Asnumber, peerIDs(v.Bgppeers), routes(v.Ip4routes), routes(v.Ip6routes)}
}

// textOf reads a field of a row that the SDK leaves untyped.
func textOf(row any, field string) string {
	fields, _ := row.(map[string]any)
	text, _ := fields[field].(string)
	return text
}

func peerIDs(rows []any) (ids []string) {
	for _, row := range rows {
		ids = append(ids, textOf(row, "id"))
	}
	return ids
}

// routes sorts them, since the server keeps no order.
func routes(rows []any) (all []Route) {
	for _, row := range rows {
		all = append(all, Route{textOf(row, "subnet"), textOf(row, "gateway")})
	}
	slices.SortFunc(all, func(a, b Route) int {
		return cmp.Or(cmp.Compare(a.Subnet, b.Subnet), cmp.Compare(a.Gateway, b.Gateway))
	})
	return all
}
