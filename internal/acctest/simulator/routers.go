package simulator

import (
	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/network"
)

// BreakRouter makes the router of a network refuse every change of its rules, until repair is called.
func (s *Server) BreakRouter(networkID string) (repair func()) {
	set := func(broken bool) {
		defer s.lock()()
		if n, found := cloud.Lookup[*network.Network](s.cloud, networkID); found {
			n.RouterBroken = broken
		}
	}
	set(true)
	return func() { set(false) }
}

// LockWaits counts the requests that have found their address or security group locked, and slept for it.
func (s *Server) LockWaits() int {
	defer s.lock()()
	return s.cloud.LockWaits()
}
