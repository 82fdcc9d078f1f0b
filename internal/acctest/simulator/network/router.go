package network

import (
	"slices"

	"terraform-provider-cloudstack/internal/acctest/simulator/offering"
)

// HasRouter reports whether a router has been made, which the first instance to start brings about.
// A shared network is taken to have one from the start.
func (n *Network) HasRouter() bool { return n.implemented || n.Offering.GuestType == offering.Shared }

// Guest is an instance with a NIC in a network. Its package imports this one.
type Guest interface {
	Booting() bool
}

// implementing lasts as long as the start of the first instance, which includes that of the router.
func (n *Network) implementing() bool {
	return !n.HasRouter() && slices.ContainsFunc(n.Guests, Guest.Booting)
}

// RouterRefuses reports whether a change of rules fails at the router. That of a VPC runs before any tier does.
func (n *Network) RouterRefuses() bool {
	return n.RouterBroken || n.VPC == nil && n.implementing()
}
