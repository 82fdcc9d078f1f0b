package offering_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/offering"
)

func TestTheSimulatorAnswersLikeTheServer(t *testing.T) {
	contract.Compare(t, "offering", func(s *contract.Script) {
		domain := s.Send("createDomain", "name", s.Name("acme"), "parentdomainid", s.Account().Domainid).IDOrNone()
		compareServiceOfferings(s, domain)
		compareDiskOfferings(s, domain)
		compareNetworkOfferings(s)
		compareVPCOfferings(s)
		compareSystemOfferings(s)
		if s.AtLeast("4.21") {
			compareGPUs(s)
		}
		compareDeletedDomains(s, domain)
	})
}

func small(name string, more ...string) []string {
	return described(name, append(more, "cpunumber", "1", "cpuspeed", "500", "memory", "512")...)
}

func compareServiceOfferings(s *contract.Script, domain string) {
	s.Send("listServiceOfferings", "name", s.SmallOffering, "zoneid", s.ZoneID())
	public := s.Send("createServiceOffering", small(s.Name("public"))...)
	s.Send("deleteServiceOffering", "id", public.IDOrNone())
	tagged := s.Send("createServiceOffering", small(s.Name("tagged"), "domainid", domain, "tags", "ssd")...)
	s.Send("deleteServiceOffering", "id", tagged.IDOrNone())
	first, second := s.Twice("createServiceOffering", small(s.Name("own"), "domainid", domain)...)
	id := first.IDOrNone()
	s.Send("createServiceOffering", described(s.Name("half"), "domainid", domain, "cpunumber", "1")...)
	s.Send("listServiceOfferings", "id", id)
	s.Send("listServiceOfferings", "name", s.Name("own"), "isrecursive", "true")
	if first.OK {
		s.Order([]string{id, second.ID}, "listServiceOfferings", "isrecursive", "true")
		private := contract.One[serviceOffering](s.Site, "listServiceOfferings", "id", id, "isrecursive", "true").Diskofferingid
		if s.Note("has the ID of a disk offering", private != ""); private != "" {
			s.Send("listDiskOfferings", "id", private, "state", "all", "isrecursive", "true")
			s.Send("createServiceOffering", small(s.Name("linked"), "domainid", domain, "diskofferingid", private)...)
		}
	}
	s.Send("updateServiceOffering", "id", id, "storagetags", "nvme")
	s.Twice("updateServiceOffering", "id", id, "storagetags", "", "name", s.Name("own"))
	s.Twice("updateServiceOffering", "id", id, "hosttags", "a")
	s.Twice("updateServiceOffering", "id", id, "zoneid", s.ZoneID())
	s.Send("updateServiceOffering", "id", id, "zoneid", "all")
	s.Send("deleteServiceOffering", "id", second.IDOrNone())
	s.Twice("deleteServiceOffering", "id", id)
	s.Send("listServiceOfferings", "id", id)
}

func compareDiskOfferings(s *contract.Script, domain string) {
	s.Send("listDiskOfferings", "name", s.SmallDisk, "zoneid", s.ZoneID())
	public := s.Send("createDiskOffering", described(s.Name("public"), "customized", "true")...)
	s.Send("deleteDiskOffering", "id", public.IDOrNone())
	first, second := s.Twice("createDiskOffering", described(s.Name("own"), "domainid", domain, "disksize", "5")...)
	id := first.IDOrNone()
	s.Send("createDiskOffering", described(s.Name("sizeless"), "domainid", domain)...)
	s.Send("listDiskOfferings", "id", id)
	s.Send("listDiskOfferings", "name", s.Name("own"), "isrecursive", "true")
	s.Twice("updateDiskOffering", "id", id, "tags", "ssd")
	s.Twice("updateDiskOffering", "id", id, "displaytext", "Other", "displayoffering", "false")
	s.Send("listDiskOfferings", "id", id, "isrecursive", "true")
	s.Send("deleteDiskOffering", "id", id)
	s.Twice("deleteDiskOffering", "id", second.IDOrNone())
	s.Send("listDiskOfferings", "id", second.IDOrNone())
	if s.AtLeast("4.21") {
		s.Send("listDiskOfferings", "id", second.IDOrNone(), "state", "all", "isrecursive", "true")
	}
}

// provided returns the parameters for services that all have one provider.
func provided(provider string, services ...string) []string {
	params := []string{"supportedservices", strings.Join(services, ",")}
	for i, name := range services {
		entry := fmt.Sprintf("serviceproviderlist[%d].", i)
		params = append(params, entry+"service", name, entry+"provider", provider)
	}
	return params
}

func isolated(name string, more ...string) []string {
	return described(name, append(more, "guestiptype", "Isolated", "traffictype", "Guest")...)
}

func compareNetworkOfferings(s *contract.Script) {
	s.Send("listNetworkOfferings", "id", s.IDOf("listNetworkOfferings", s.NetworkOffering), "zoneid", s.ZoneID())
	s.Send("listNetworkOfferings", "zoneid", s.IDOf("listZones", simulator.BasicZone))
	services := provided("VirtualRouter", "Dhcp", "Dns", "SourceNat", "PortForwarding", "Lb")
	made, _ := s.Twice("createNetworkOffering", isolated(s.Name("nat"), append(services, "maxconnections", "8192", "networkrate", "-1")...)...)
	id := made.IDOrNone()
	if made.OK {
		o := contract.One[cloudstack.NetworkOffering](s.Site, "listNetworkOfferings", "id", id)
		s.Note("services", slices.Sorted(maps.Keys(offering.NetworkServices(&o))))
		s.Note("allows egress by default", o.Egressdefaultpolicy)
		s.Note("rate and connections", []int{o.Networkrate, o.Maxconnections})
	}
	s.Twice("updateNetworkOffering", "id", id, "maxconnections", "8192")
	s.Twice("updateNetworkOffering", "id", id, "name", s.Name("renamed"), "state", "Enabled")
	s.Twice("updateNetworkOffering", "id", id, "domainid", s.Account().Domainid)
	s.Send("updateNetworkOffering", "id", id, "domainid", "public")
	s.Send("createNetworkOffering", isolated(s.Name("nat"), services...)...)
	s.Browse("listNetworks", "listall", "true", "keyword", s.Name("none"))
	s.Twice("deleteNetworkOffering", "id", id)
	s.Send("listNetworkOfferings", "id", id)

	unserved := s.Send("createNetworkOffering", isolated(s.Name("nat"), "supportedservices", "Dhcp,Dns", "enable", "true")...).IDOrNone()
	s.Send("listNetworkOfferings", "id", unserved, "zoneid", s.ZoneID())
	s.Send("updateNetworkOffering", "id", unserved, "maxconnections", "8192")
	s.Send("deleteNetworkOffering", "id", unserved)
}

func compareVPCOfferings(s *contract.Script) {
	s.Send("listVPCOfferings", "id", s.IDOf("listVPCOfferings", s.VPCOffering), "zoneid", s.ZoneID())
	made, _ := s.Twice("createVPCOffering", described(s.Name("vpc"), "supportedservices", "Dhcp,Dns")...)
	id := made.IDOrNone()
	if made.OK {
		o := contract.One[cloudstack.VPCOffering](s.Site, "listVPCOfferings", "id", id)
		s.Note("services", offering.VPCServices(&o))
	}
	s.Send("createVPCOffering", described(s.Name("walled"), "supportedservices", "Dhcp,Firewall")...)
	s.Twice("updateVPCOffering", "id", id, "name", s.Name("renamed"), "state", "Enabled")
	s.Twice("updateVPCOffering", "id", id, "zoneid", s.ZoneID())
	s.Send("updateVPCOffering", "id", id, "zoneid", "all")
	s.Send("createVPCOffering", described(s.Name("vpc"), "supportedservices", "Dhcp")...)
	s.Send("listVPCs", "listall", "true", "vpcofferingid", id)
	s.Twice("deleteVPCOffering", "id", id)
	s.Send("listVPCOfferings", "id", id)
}

// compareDeletedDomains shows which offerings go with a domain that is deleted with its subdomain.
func compareDeletedDomains(s *contract.Script, domain string) {
	below := s.Send("createDomain", "name", s.Name("branch"), "parentdomainid", domain).IDOrNone()
	own := s.Send("createServiceOffering", small(s.Name("of-domain"), "domainid", domain)...).IDOrNone()
	ofBelow := s.Send("createServiceOffering", small(s.Name("of-subdomain"), "domainid", below)...).IDOrNone()
	s.Send("deleteDomain", "id", domain, "cleanup", "true")
	s.Send("listServiceOfferings", "id", own)
	s.Send("listServiceOfferings", "id", ofBelow)
	s.Send("deleteServiceOffering", "id", ofBelow)
}

func compareSystemOfferings(s *contract.Script) {
	if !s.RootAdmin() {
		return
	}
	id := s.Send("createServiceOffering", small(s.Name("router"), "issystem", "true", "systemvmtype", "domainrouter", "networkrate", "10")...).ID
	s.Send("createServiceOffering", small(s.Name("proxy"), "issystem", "true", "systemvmtype", "consoleproxy", "networkrate", "10")...)
	s.Send("listServiceOfferings", "id", id)
	s.Send("listServiceOfferings", "id", id, "issystem", "true")
	s.Send("deleteServiceOffering", "id", id)
}

func compareGPUs(s *contract.Script) {
	made, _ := s.Twice("createGpuCard", "name", s.Name("card"), "vendorid", "fffe", "vendorname", "Acme", "deviceid", "0001", "devicename", "One")
	card := made.IDOrNone()
	s.Twice("updateGpuCard", "id", card, "devicename", "Two")
	s.Send("listGpuCards", "vendorid", "fffe", "deviceid", "0001")
	s.Send("listVgpuProfiles", "gpucardid", card)
	made, _ = s.Twice("createVgpuProfile", "gpucardid", card, "name", "half", "description", "Half", "maxvgpuperphysicalgpu", "2")
	profile := made.IDOrNone()
	s.Twice("updateVgpuProfile", "id", profile, "videoram", "512")
	if made.OK {
		s.Send("createServiceOffering", small(s.Name("gpu"), "vgpuprofileid", profile, "gpudisplay", "true")...)
		s.Send("listServiceOfferings", "vgpuprofileid", profile)
	}
	s.Twice("deleteVgpuProfile", "id", profile)
	s.Send("listServiceOfferings", "name", s.Name("gpu"))
	s.Twice("deleteGpuCard", "id", card)
}
