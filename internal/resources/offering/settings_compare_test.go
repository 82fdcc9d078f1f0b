package offering_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/service/offering"
)

func TestLimitsAndCapabilitiesAreLikeTheServer(t *testing.T) {
	contract.Compare(t, "settings", func(s *contract.Script) {
		domain := s.Account().Domainid
		compareDiskLimits(s, domain)
		compareRootLimits(s, domain)
		if s.RootAdmin() {
			compareCapabilities(s)
			compareNetworkSettings(s)
		}
	}, contract.Without(contract.OrdinaryUser, "only administrators make offerings"))
}

func compareDiskLimits(s *contract.Script, domain string) {
	create := func(more ...string) contract.Reply {
		return s.Send("createDiskOffering", described(s.Name("limited"), append(more, "domainid", domain, "disksize", "5")...)...)
	}
	create("bytesreadrate", "2000", "bytesreadratemax", "0")
	create("customizediops", "false", "miniops", "100")
	create("customizediops", "false", "maxiops", "100")
	create("cachemode", "fast")
	create("storagepolicy", contract.Reply{}.IDOrNone())
	s.Send("deleteDiskOffering", "id", create("miniops", "100", "maxiops", "200", "cachemode", "hypervisor_default").IDOrNone())
	id := create("zoneid", s.ZoneID(), "customizediops", "false", "miniops", "100", "maxiops", "200", "hypervisorsnapshotreserve", "10",
		"bytesreadrate", "1000", "iopswriterate", "50", "iopswriteratemax", "80", "encrypt", "true", "disksizestrictness", "true").ID
	s.Twice("updateDiskOffering", "id", id, "iopswriterate", "90")
	s.Send("updateDiskOffering", "id", id, "iopswriterate", "95", "iopswriteratemax", "85")
	s.Send("updateDiskOffering", "id", id, "bytesreadrate", "0", "cachemode", "writeback")
	s.Twice("updateDiskOffering", "id", id, "cachemode", "none")
	o := contract.One[cloudstack.DiskOffering](s.Site, "listDiskOfferings", "id", id)
	s.Note("limits", []int64{o.DiskBytesReadRate, o.DiskIopsWriteRate, o.DiskIopsWriteRateMax, o.Miniops, o.Maxiops})
	s.Note("cache mode, encryption and strictness", fmt.Sprint(o.CacheMode, " ", o.Encrypt, o.Disksizestrictness))
	s.Note("edits keep the scope", []bool{o.Domainid == domain, o.Zoneid == s.ZoneID()})
	s.Send("updateDiskOffering", "id", id, "zoneid", "all")
	s.Send("updateDiskOffering", "id", id, "domainid", "public")
	s.Send("deleteDiskOffering", "id", id)
}

func compareRootLimits(s *contract.Script, domain string) {
	s.Send("createServiceOffering", small(s.Name("floor"), "domainid", domain, "customizediops", "false", "miniops", "100")...)
	id := s.Send("createServiceOffering", small(s.Name("limited"), "domainid", domain, "iopsreadrate", "90", "iopsreadratemax", "80")...).ID
	o := contract.One[serviceOffering](s.Site, "listServiceOfferings", "id", id)
	s.Note("limits", []int64{o.DiskIopsReadRate, o.DiskIopsReadRateMax})
	s.Send("updateServiceOffering", "id", id, "domainid", "public")
	s.Send("deleteServiceOffering", "id", id)
}

// choosing returns the parameters for capabilities.
func choosing(chosen ...offering.ServiceCapability) (params []string) {
	for i, c := range chosen {
		entry := fmt.Sprintf("servicecapabilitylist[%d].", i)
		params = append(params, entry+"service", c.Service, entry+"capabilitytype", c.Type, entry+"capabilityvalue", c.Value)
	}
	return params
}

func compareCapabilities(s *contract.Script) {
	all := []offering.ServiceCapability{
		offering.RedundantRouter, offering.DedicatedLB, offering.ElasticLB, offering.AutoScaling, offering.ElasticIP, offering.AssociatePublicIP,
	}
	try := func(services []string, chosen ...offering.ServiceCapability) {
		made := s.Send("createNetworkOffering", isolated(s.Name("chosen"), append(choosing(chosen...), services...)...)...)
		if !made.OK {
			return
		}
		o := contract.One[cloudstack.NetworkOffering](s.Site, "listNetworkOfferings", "id", made.ID)
		var shown []bool
		for _, c := range append([]offering.ServiceCapability{offering.InternalLB}, all...) {
			shown = append(shown, c.In(&o))
		}
		s.Note("choices and connections", fmt.Sprint(shown, o.Maxconnections))
		s.Send("deleteNetworkOffering", "id", made.ID)
	}
	routed := provided("VirtualRouter", "Dhcp", "SourceNat", "StaticNat", "Lb")
	try(routed)
	try(routed, all...)
	try(routed, offering.AutoScaling)
	try(routed, offering.AssociatePublicIP)
	try(routed, offering.SharedSourceNAT)
	try(routed, offering.DedicatedLB, offering.InternalLB)
	try(routed, offering.DedicatedLB, offering.InlineLB)
	try(routed, offering.ServiceCapability{Service: "SourceNat", Type: "RedundantRouter", Value: "false"})
	try(routed, offering.ServiceCapability{Service: "Lb", Type: "SupportedLBIsolation", Value: "shared"})
	try(provided("VirtualRouter", "Dhcp"), offering.RedundantRouter)
	tier := append(provided("VpcVirtualRouter", "Dhcp", "SourceNat", "Lb"), "conservemode", "false")
	tier[slices.Index(tier, "serviceproviderlist[2].provider")+1] = "InternalLbVm"
	try(tier)
	try(tier, offering.DedicatedLB, offering.InternalLB)
	try(tier, offering.DedicatedLB, offering.AutoScaling)
	if s.AtLeast("4.20") {
		try(append(provided("VirtualRouter", "Dhcp", "Firewall"), "networkmode", "ROUTED"),
			offering.ServiceCapability{Service: "Gateway", Type: "RedundantRouter", Value: "true"})
	}
}

func compareNetworkSettings(s *contract.Script) {
	create := func(more ...string) contract.Reply {
		return s.Send("createNetworkOffering", isolated(s.Name("set"), append(more, provided("VirtualRouter", "Dhcp", "SourceNat")...)...)...)
	}
	router := s.Parent("createServiceOffering", "deleteServiceOffering", small(s.ParentName(), "issystem", "true", "systemvmtype", "domainrouter")...)
	create("availability", "Required")
	create("details[0].Colour", "red")
	create("details[0].PublicLbProvider", "VirtualRouter")
	create("serviceofferingid", s.IDOf("listServiceOfferings", s.SmallOffering))
	id := create("serviceofferingid", router, "zoneid", s.ZoneID(), "tags", "fast", "internetprotocol", "IPv4",
		"details[0].promiscuousmode", "true", "details[1].MacLearning", "false").ID
	s.Send("updateNetworkOffering", "id", id, "availability", "Required")
	s.Twice("updateNetworkOffering", "id", id, "availability", "Optional")
	o := contract.One[cloudstack.NetworkOffering](s.Site, "listNetworkOfferings", "id", id)
	s.Note("tags and details", fmt.Sprint(o.Tags, o.Details))
	s.Note("has its router and zone", []bool{o.Serviceofferingid == router, o.Zoneid == s.ZoneID()})
	s.Twice("updateNetworkOffering", "id", id, "zoneid", "all")
	s.Send("deleteNetworkOffering", "id", id)
}
