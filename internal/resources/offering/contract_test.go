package offering_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest/contract"
	offerings "terraform-provider-cloudstack/internal/service/offering"
)

type serviceOffering = cloudstack.ServiceOffering

func TestServiceOfferingContract(t *testing.T) {
	contract.Run(t, "cloudstack_service_offering", func(s *contract.Site) contract.Spec[serviceOffering] {
		name := s.Name("gpu")
		return contract.Spec[serviceOffering]{
			Find: contract.Named[serviceOffering](s, "listServiceOfferings"),
			Facts: func(o serviceOffering) []string {
				return []string{o.Name, o.Displaytext, o.Hosttags, o.Storagetags, fmt.Sprint(o.Cpunumber, o.Memory), o.Serviceofferingdetails["vgpuType"]}
			},
			Config: contract.Args("name", name, "cpu_number", "2", "cpu_speed", "1000", "memory", "512") +
				`service_offering_details = { pciDevice = "Card", vgpuType = "A" }`,
			Create: contract.Stage{
				Config: contract.Args("display_text", "One", "storage_tags", "ssd"), Facts: []string{name, "One", "", "ssd", "2 512", "A"},
				State: map[string]string{"customized": "false", "storage_type": "shared"},
			},
			Edit: contract.Stage{
				Config: contract.Args("display_text", "Two", "host_tags", "a,b"), Alike: contract.Args("display_text", "Two", "host_tags", "b, a"),
				Facts: []string{name, "Two", "a,b", "", "2 512", "A"},
			},
			Drift:   func(o serviceOffering) { s.Do("updateServiceOffering", "id", o.Id, "name", s.Name("other")) },
			Delete:  func(o serviceOffering) { s.Do("deleteServiceOffering", "id", o.Id) },
			Samples: serviceSamples(s),
		}
	}, contract.ForRootAdmins())
}

// formSpec edits the scope of one of the three forms, whose size is given and described.
func formSpec(s *contract.Site, size, sized string, sizes contract.Samples) contract.Spec[serviceOffering] {
	name, zoneID := s.Name("form"), s.ZoneID()
	return contract.Spec[serviceOffering]{
		Find: contract.Named[serviceOffering](s, "listServiceOfferings"),
		Facts: func(o serviceOffering) []string {
			size := fmt.Sprint(o.Cpunumber, o.Cpuspeed, o.Memory, " ", o.Serviceofferingdetails["maxmemory"])
			return []string{size, o.Zoneid, o.Storagetags, fmt.Sprint(o.Rootdisksize, o.Networkrate)}
		},
		Config: contract.Args("name", name, "display_text", name, "network_rate", "100") + size,
		Create: contract.Stage{
			Config: rootDisk("a") + fmt.Sprintf("zone_ids = [%q]", zoneID), Facts: []string{sized, zoneID, "a", "5 100"},
			State: map[string]string{"dynamic_scaling_enabled": "false"},
		},
		Edit: contract.Stage{Config: rootDisk("b"), Facts: []string{sized, "", "b", "5 100"}},
		Drift: func(o serviceOffering) {
			s.Do("updateServiceOffering", "id", o.Id, "name", name, "zoneid", zoneID, "storagetags", "c")
		},
		Delete:  func(o serviceOffering) { s.Do("deleteServiceOffering", "id", o.Id) },
		Samples: joined(formSamples(s), sizes),
	}
}

func TestFixedOfferingContract(t *testing.T) {
	contract.Run(t, "cloudstack_service_offering_fixed", func(s *contract.Site) contract.Spec[serviceOffering] {
		return formSpec(s, contract.Args("cpu_number", "2", "cpu_speed", "1000", "memory", "512"), "2 1000 512 ", fixedSizes)
	}, contract.ForRootAdmins())
}

func TestConstrainedOfferingContract(t *testing.T) {
	contract.Run(t, "cloudstack_service_offering_constrained", func(s *contract.Site) contract.Spec[serviceOffering] {
		return formSpec(s, bounded, "0 1000 0 4096", boundedSizes)
	}, contract.ForRootAdmins())
}

func TestUnconstrainedOfferingContract(t *testing.T) {
	contract.Run(t, "cloudstack_service_offering_unconstrained", func(s *contract.Site) contract.Spec[serviceOffering] {
		return formSpec(s, "", "0 0 0 ", nil)
	}, contract.ForRootAdmins())
}

func TestDiskOfferingContract(t *testing.T) {
	type offering = cloudstack.DiskOffering
	contract.Run(t, "cloudstack_disk_offering", func(s *contract.Site) contract.Spec[offering] {
		name := s.Name("fast")
		return contract.Spec[offering]{
			Find: contract.Named[offering](s, "listDiskOfferings"),
			Facts: func(o offering) []string {
				return []string{o.Name, o.Displaytext, o.Tags, fmt.Sprint(o.Disksize, o.Displayoffering)}
			},
			// 0.6.0 swaps the two.
			Config:  contract.Args("name", name, "display_text", name, "disk_size", "10"),
			Create:  contract.Stage{Facts: []string{name, name, "", "10 true"}, State: map[string]string{"customized": "false", "provisioning_type": "thin"}},
			Edit:    contract.Stage{Config: contract.Args("tags", "ssd", "display_offering", "false"), Facts: []string{name, name, "ssd", "10 false"}},
			Drift:   func(o offering) { s.Do("updateDiskOffering", "id", o.Id, "displaytext", "Other", "tags", "") },
			Delete:  func(o offering) { s.Do("deleteDiskOffering", "id", o.Id) },
			Samples: diskSamples(s),
		}
	}, contract.ForRootAdmins())
}

func TestNetworkOfferingContract(t *testing.T) {
	type offering = cloudstack.NetworkOffering
	contract.Run(t, "cloudstack_network_offering", func(s *contract.Site) contract.Spec[offering] {
		name, domainID := s.Name("plain"), s.Parent("createDomain", "deleteDomain", "name", s.ParentName())
		return contract.Spec[offering]{
			Find: contract.Named[offering](s, "listNetworkOfferings"),
			Facts: func(o offering) []string {
				return []string{o.Displaytext, o.State, o.Domainid, strings.Join(slices.Sorted(maps.Keys(offerings.NetworkServices(&o))), " ")}
			},
			Config: contract.Args("name", name, "guest_ip_type", "Isolated", "traffic_type", "Guest") +
				"supported_services = [\"Dhcp\", \"Dns\"]\nservice_provider_list = { Dhcp = \"VirtualRouter\", Dns = \"VirtualRouter\" }",
			Create: contract.Stage{
				Config: `display_text = "One"`, Facts: []string{"One", "Disabled", "", "Dhcp Dns"}, State: map[string]string{"conserve_mode": "true"},
			},
			Edit: contract.Stage{
				Config: contract.Args("display_text", "Two", "enable", "true") + fmt.Sprintf("domain_id = [%q]", domainID),
				Facts:  []string{"Two", "Enabled", domainID, "Dhcp Dns"},
			},
			Drift:   func(o offering) { s.Do("updateNetworkOffering", "id", o.Id, "state", "Disabled", "domainid", "public") },
			Delete:  func(o offering) { s.Do("deleteNetworkOffering", "id", o.Id) },
			Samples: networkSamples(s),
		}
	}, contract.ForRootAdmins())
}

func TestVPCOfferingContract(t *testing.T) {
	type offering = cloudstack.VPCOffering
	contract.Run(t, "cloudstack_vpc_offering", func(s *contract.Site) contract.Spec[offering] {
		name, zoneID := s.Name("small"), s.ZoneID()
		const services = "Dhcp NetworkACL SourceNat"
		return contract.Spec[offering]{
			Find: contract.Named[offering](s, "listVPCOfferings"),
			Facts: func(o offering) []string {
				return []string{o.State, o.Zoneid, strings.Join(slices.Sorted(maps.Keys(offerings.VPCServices(&o))), " ")}
			},
			Config: contract.Args("name", name, "display_text", name) +
				"supported_services = [\"Dhcp\"]\nservice_provider_list = { Dhcp = \"VpcVirtualRouter\" }",
			Create: contract.Stage{
				Config: fmt.Sprintf("zone_id = [%q]", zoneID), Facts: []string{"Disabled", zoneID, services}, State: map[string]string{"is_default": "false"},
			},
			Edit:    contract.Stage{Config: `enable = true`, Facts: []string{"Enabled", "", services}},
			Drift:   func(o offering) { s.Do("updateVPCOffering", "id", o.Id, "state", "Disabled") },
			Delete:  func(o offering) { s.Do("deleteVPCOffering", "id", o.Id) },
			Respelt: []string{"supported_services", "service_provider_list"},
			Samples: vpcSamples(s),
		}
	}, contract.ForRootAdmins())
}

func TestSystemOfferingContract(t *testing.T) {
	contract.Run(t, "cloudstack_system_service_offering", func(s *contract.Site) contract.Spec[serviceOffering] {
		return contract.Spec[serviceOffering]{
			Find: contract.Named[serviceOffering](s, "listServiceOfferings", "issystem", "true"),
			Facts: func(o serviceOffering) []string {
				return []string{o.Systemvmtype, o.Displaytext, o.Storagetags, fmt.Sprint(o.Cpunumber, o.Memory)}
			},
			Config: contract.Args("name", s.Name("router"), "system_vm_type", "domainrouter", "cpu_number", "2", "cpu_speed", "1000", "memory", "512"),
			Create: contract.Stage{Config: `display_text = "One"`, Facts: []string{"domainrouter", "One", "", "2 512"}},
			Edit:   contract.Stage{Config: contract.Args("display_text", "Two", "storage_tags", "ssd"), Facts: []string{"domainrouter", "Two", "ssd", "2 512"}},
			Drift:  func(o serviceOffering) { s.Do("updateServiceOffering", "id", o.Id, "displaytext", "Other") },
			Delete: func(o serviceOffering) { s.Do("deleteServiceOffering", "id", o.Id) },
			Samples: joined(computeSamples(s), fixedSizes, contract.Samples{
				"system_vm_type": texts("domainrouter", "consoleproxy"),
				"storage_type":   texts("local", "shared"),
				"storage_tags":   texts("ssd", "a,b"),
				"network_rate":   texts("100", "50"),
				"domain_ids":     domains(s),
			}),
		}
	}, contract.ForRootAdmins())
}
