package compute_test

import (
	"testing"

	"terraform-provider-cloudstack/internal/acctest/contract"
)

func TestTheSimulatorAnswersLikeTheServer(t *testing.T) {
	contract.Compare(t, "compute", func(s *contract.Script) {
		s.Send("listCapabilities")
		s.Send("listApis", "name", "listZones")
		s.Send("listApis", "name", "updateVolume")
		compareAffinityGroups(s)
		compareKeyPairs(s)
		if s.AtLeast("4.19") {
			compareSchedules(s)
		}
	})
}

func compareAffinityGroups(s *contract.Script) {
	first, _ := s.Twice("createAffinityGroup", "name", s.Name("b"), "type", "host anti-affinity")
	second := s.Send("createAffinityGroup", "name", s.Name("a"), "type", "host affinity", "description", "together")
	s.Send("createAffinityGroup", "name", s.Name("c"), "type", "no such type")
	s.Order([]string{first.ID, second.ID}, "listAffinityGroups")
	s.Send("listAffinityGroups", "id", second.ID)
	s.Twice("deleteAffinityGroup", "id", second.ID)
	s.Send("listAffinityGroups", "id", second.ID)
}

func compareKeyPairs(s *contract.Script) {
	const key = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsabgH5C9okWi0dh2l9GKJl"
	made, _ := s.Twice("createSSHKeyPair", "name", s.Name("made"))
	given, _ := s.Twice("registerSSHKeyPair", "name", s.Name("given"), "publickey", key)
	s.Send("registerSSHKeyPair", "name", s.Name("twin"), "publickey", key)
	s.Order([]string{made.ID, given.ID}, "listSSHKeyPairs")
	s.Send("listSSHKeyPairs", "name", s.Name("given"))
	s.Twice("deleteSSHKeyPair", "name", s.Name("given"))
	s.Send("listSSHKeyPairs", "name", s.Name("given"))
}

func compareSchedules(s *contract.Script) {
	instance := s.Instance(s.Network(1))
	first, second := s.Twice("createVMSchedule", "virtualmachineid", instance, "schedule", "0 8 * * *", "timezone", "UTC", "action", "start")
	s.Order([]string{first.ID, second.ID}, "listVMSchedule", "virtualmachineid", instance)
	s.Twice("updateVMSchedule", "id", first.ID, "enabled", "true")
	s.Send("listVMSchedule", "virtualmachineid", instance, "id", first.ID)
	s.Twice("deleteVMSchedule", "virtualmachineid", instance, "id", first.ID)
	s.Send("listVMSchedule", "virtualmachineid", instance, "id", first.ID)
}
