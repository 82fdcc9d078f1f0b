package contract

import (
	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

// FirstPodID returns the ID of a pod in the inventory's zone, which only a root administrator can list.
func (s *Site) FirstPodID() string {
	s.t.Helper()
	reply, err := s.cloud.TryAs(simulator.Admin, "listPods", "zoneid", s.ZoneID())
	pods := acctest.Rows[struct{ ID string }](reply)
	if len(pods) == 0 {
		s.t.Fatalf("the zone has no pod: %v", err)
	}
	return pods[0].ID
}
