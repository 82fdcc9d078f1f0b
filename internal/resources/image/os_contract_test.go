package image_test

import (
	"fmt"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest/contract"
)

// builtInCategory returns the ID of a category whose name is part of no other's.
func builtInCategory(s *contract.Site, name string) string { return s.IDOf("listOsCategories", name) }

// anyDetail is what 4.18 needs to add or edit an OS type.
var anyDetail = []string{"details[0].key", "a", "details[0].value", "b"}

func ownOSType(s *contract.Site) string {
	return s.Parent("addGuestOs", "removeGuestOs", append([]string{"osdisplayname", s.ParentName(), "oscategoryid", builtInCategory(s, "Other")}, anyDetail...)...)
}

func TestOSCategoryContract(t *testing.T) {
	type category = cloudstack.OsCategory
	contract.Run(t, "cloudstack_os_category", func(s *contract.Site) contract.Spec[category] {
		first, second := s.Name("bsd"), s.Name("unix")
		return contract.Spec[category]{
			Find:    contract.Named[category](s, "listOsCategories"),
			Facts:   func(c category) []string { return []string{c.Name, fmt.Sprint(c.Isfeatured)} },
			Create:  contract.Stage{Config: contract.Args("name", first), Facts: []string{first, "false"}},
			Edit:    contract.Stage{Config: contract.Args("name", second, "is_featured", "true"), Facts: []string{second, "true"}},
			Drift:   func(c category) { s.Do("updateOsCategory", "id", c.Id, "name", first, "isfeatured", "false") },
			Delete:  func(c category) { s.Do("deleteOsCategory", "id", c.Id) },
			Samples: contract.Samples{"name": contract.Texts(first, second), "is_featured": contract.Flag()},
		}
	}, contract.ForRootAdmins(), contract.Since("4.21"))
}

func TestOSTypeContract(t *testing.T) {
	type osType = cloudstack.OsType
	contract.Run(t, "cloudstack_os_type", func(s *contract.Site) contract.Spec[osType] {
		first, second, other, moved := s.Name("bsd"), s.Name("unix"), builtInCategory(s, "Other"), "Other"
		if s.AtLeast("4.21") {
			moved = "Debian"
		}
		return contract.Spec[osType]{
			Find:  contract.Children[osType](s, "listOsTypes", "description", s.Name("")),
			Facts: func(o osType) []string { return []string{o.Description, o.Oscategoryid} },
			Create: contract.Stage{
				Config: contract.Args("description", first, "category", "Other"), Facts: []string{first, other},
				Alike: contract.Args("description", first, "category", other),
			},
			Edit: contract.Stage{Config: contract.Args("description", second, "category", moved), Facts: []string{second, builtInCategory(s, moved)}},
			Drift: func(o osType) {
				s.Do("updateGuestOs", append([]string{"id", o.Id, "osdisplayname", first}, anyDetail...)...)
			},
			Delete:  func(o osType) { s.Do("removeGuestOs", "id", o.Id) },
			Samples: contract.Samples{"description": contract.Texts(first, second), "category": contract.Texts("Other", "Debian")},
		}
	}, contract.ForRootAdmins())
}

func TestOSMappingContract(t *testing.T) {
	type mapping = cloudstack.GuestOsMapping
	contract.Run(t, "cloudstack_os_mapping", func(s *contract.Site) contract.Spec[mapping] {
		osType := ownOSType(s)
		config := func(hypervisor, name string) string {
			return contract.Args("hypervisor", hypervisor, "hypervisor_version", "default", "os_name", name)
		}
		return contract.Spec[mapping]{
			Find:   contract.Children[mapping](s, "listGuestOsMapping", "ostypeid", osType),
			Facts:  func(m mapping) []string { return []string{m.Hypervisor, m.Hypervisorversion, m.Osnameforhypervisor} },
			Config: contract.Args("os_type_id", osType),
			Create: contract.Stage{Config: config("VMware", "otherGuest"), Facts: []string{"VMware", "default", "otherGuest"}, Alike: config("vmware", "otherGuest")},
			Edit:   contract.Stage{Config: config("VMware", "otherGuest64"), Facts: []string{"VMware", "default", "otherGuest64"}},
			Drift:  func(m mapping) { s.Do("updateGuestOsMapping", "id", m.Id, "osnameforhypervisor", "dosGuest") },
			Delete: func(m mapping) { s.Do("removeGuestOsMapping", "id", m.Id) },
			Samples: contract.Samples{
				"os_type_id":         contract.Another(osType, func() string { return ownOSType(s) }),
				"hypervisor":         contract.Texts("VMware", "KVM"),
				"hypervisor_version": contract.Texts("7.0", "default").Beside(`hypervisor = "VMware"`),
				"os_name":            contract.Texts("otherGuest", "otherGuest64"),
			},
		}
	}, contract.ForRootAdmins())
}
