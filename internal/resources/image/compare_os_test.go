package image_test

import (
	"strings"
	"testing"

	"terraform-provider-cloudstack/internal/acctest/contract"
)

func TestOSTypesAnswerLikeTheServer(t *testing.T) {
	contract.Compare(t, "os_types", func(s *contract.Script) {
		category := s.Send("listOsCategories", "name", "Othe").ID
		if s.AtLeast("4.21") {
			made, twin := s.Twice("addOsCategory", "name", s.Name("bsd"))
			s.Twice("updateOsCategory", "id", twin.ID, "name", s.Name("unix"), "isfeatured", "true")
			s.Twice("deleteOsCategory", "id", twin.ID)
			s.Send("listOsCategories", "id", twin.ID)
			category = made.ID
			s.Finally("deleteOsCategory", "id", category)
		}
		s.Send("addGuestOs", "oscategoryid", category, "osdisplayname", s.Name("bare"))
		s.Send("removeGuestOs", "id", s.Send("listOsTypes", "description", s.Name("bare")).ID)
		made, _ := s.Twice("addGuestOs", append([]string{"oscategoryid", category, "osdisplayname", s.Name("own")}, anyDetail...)...)
		rename := func(id, to string) {
			s.Send("updateGuestOs", append([]string{"id", id, "osdisplayname", to}, anyDetail...)...)
		}
		rename(made.ID, strings.ToUpper(s.Name("own")))
		rename(made.ID, s.Name("renamed"))
		rename(made.ID, s.Name("renamed"))
		if s.AtLeast("4.21") {
			s.Send("deleteOsCategory", "id", category)
		}
		compareMappings(s, made.ID)
	}, contract.ForRootAdmins())
}

// compareMappings removes the OS type.
func compareMappings(s *contract.Script, osType string) {
	s.Send("listHypervisorCapabilities", "hypervisor", "kvm")
	add := func(hypervisor, version string) string {
		return s.Send("addGuestOsMapping", "ostypeid", osType, "hypervisor", hypervisor, "hypervisorversion", version, "osnameforhypervisor", "a").ID
	}
	id := add("kvm", "default")
	add("KVM", "DEFAULT")
	add("KVM", "1.0")
	add("LXC", "default")
	s.Twice("updateGuestOsMapping", "id", id, "osnameforhypervisor", "b")
	s.Send("listGuestOsMapping", "ostypeid", osType)
	s.Twice("removeGuestOs", "id", osType)
	s.Send("listOsTypes", "id", osType)
	s.Send("listGuestOsMapping", "id", id)
	s.Twice("removeGuestOsMapping", "id", id)
	s.Send("listGuestOsMapping", "id", id)
}
