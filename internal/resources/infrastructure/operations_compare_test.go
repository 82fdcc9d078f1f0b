package infrastructure_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

func TestTheSimulatorOperatesLikeTheServer(t *testing.T) {
	contract.Compare(t, "operations", func(s *contract.Script) {
		domainID, tenant := on(s.Site).domain(), s.Tenant()
		zoneID := on(s.Site).zone()
		podID := on(s.Site).pod(zoneID)
		places := map[string]string{"Zone": zoneID, "Pod": podID, "Cluster": on(s.Site).cluster(zoneID, podID)}
		if deletesHosts(s) {
			places["Host"] = hostIn(s.Site, zoneID, podID, places["Cluster"])
			compareHostFeatures(s, places["Host"])
		}
		compareDedications(s, places, domainID, tenant)
		compareSwitches(s, places)
		networkID := on(s.Site).vlanNetwork(zoneID)
		compareGuestVLANs(s, networkID, tenant)
		compareRangeDedication(s, zoneID, networkID, tenant)
		compareManagementRanges(s, podID)
		compareStoreEdits(s, zoneID)
		compareEdgeZone(s)
		if s.AtLeast("4.21") {
			compareStorageAccess(s, places)
			compareArchitecture(s, zoneID, podID)
		}
	}, forRoot)
}

func naming(places map[string]string, level string, more ...string) []string {
	return append(more, strings.ToLower(level)+"id", places[level])
}

func compareDedications(s *contract.Script, places map[string]string, domainID string, tenant cloudstack.Account) {
	toTenant := []string{"domainid", tenant.Domainid, "account", tenant.Name}
	for _, level := range []string{"Zone", "Pod", "Cluster", "Host"} {
		if places[level] != "" {
			s.Twice("dedicate"+level, naming(places, level, toTenant...)...)
			s.Send("listDedicated"+level+"s", naming(places, level)...)
			s.Twice("releaseDedicated"+level, naming(places, level)...)
		}
	}
	s.Send("dedicatePod", naming(places, "Pod", "domainid", domainID, "account", "nobody")...)
	s.Send("dedicatePod", naming(places, "Pod", "domainid", domainID)...)
	s.Send("dedicateCluster", naming(places, "Cluster", toTenant...)...)
	s.Send("dedicateZone", naming(places, "Zone", toTenant...)...)
	s.Do("updateZone", "id", places["Zone"], "domain", "zone.example.com")
	// The zone absorbs the pod's dedication, and then admits it again.
	s.Send("dedicateZone", naming(places, "Zone", "domainid", domainID)...)
	s.Send("listDedicatedPods", naming(places, "Pod")...)
	s.Send("dedicatePod", naming(places, "Pod", "domainid", domainID)...)
	s.Note("one group", contract.One[cloudstack.DedicatedPod](s.Site, "listDedicatedPods", naming(places, "Pod")...).Affinitygroupid ==
		contract.One[cloudstack.DedicatedZone](s.Site, "listDedicatedZones", naming(places, "Zone")...).Affinitygroupid)
	s.Send("releaseDedicatedPod", naming(places, "Pod")...)
	s.Send("releaseDedicatedZone", naming(places, "Zone")...)
	s.Note("the zone keeps its suffix", contract.One[cloudstack.Zone](s.Site, "listZones", "id", places["Zone"]).Domain != "")
}

func compareHostFeatures(s *contract.Script, hostID string) {
	s.Send("enableHAForHost", "hostid", hostID)
	s.Send("configureHAForHost", "hostid", hostID, "provider", "none")
	s.Twice("configureHAForHost", "hostid", hostID, "provider", "SimulatorHAProvider")
	s.Send("enableOutOfBandManagementForHost", "hostid", hostID)
	controller := []string{"hostid", hostID, "address", "192.0.2.21", "port", "623", "username", "admin"}
	s.Send("configureOutOfBandManagement", append(controller, "driver", "none", "password", "secret")...)
	s.Twice("configureOutOfBandManagement", append(controller, "driver", "ipmitool", "password", "secret")...)
	s.Send("configureOutOfBandManagement", append(controller, "driver", "ipmitool", "password", "")...)
	for _, verb := range []string{"enable", "disable"} {
		s.Twice(verb+"HAForHost", "hostid", hostID)
		s.Twice(verb+"OutOfBandManagementForHost", "hostid", hostID)
		h := contract.One[cloudstack.Host](s.Site, "listHosts", "id", hostID)
		s.Note("the host's features", fmt.Sprint(h.Hostha.Haenable, h.Hostha.Haprovider, h.Outofbandmanagement.Enabled, h.Outofbandmanagement.Password))
	}
	s.Send("updateHostPassword", "hostid", hostID, "username", "root", "password", "other")
}

func compareSwitches(s *contract.Script, places map[string]string) {
	type detailed struct{ ResourceDetails map[string]string }
	for _, level := range []string{"Zone", "Cluster"} {
		for _, verb := range []string{"disable", "enable"} {
			s.Twice(verb+"HAFor"+level, naming(places, level)...)
			s.Twice(verb+"OutOfBandManagementFor"+level, naming(places, level)...)
			details := contract.One[detailed](s.Site, "list"+level+"s", "id", places[level]).ResourceDetails
			s.Note("the switches", []string{details["resourceHAEnabled"], details["outOfBandManagementEnabled"]})
		}
	}
	// An empty cluster shows the command without a KVM host.
	s.Twice("updateHostPassword", "clusterid", on(s.Site).clusterOf(simulator.KVM, places["Zone"], places["Pod"]), "username", "root", "password", "other")
}

func compareGuestVLANs(s *contract.Script, networkID string, tenant cloudstack.Account) {
	dedicate := func(vlans string) []string {
		return []string{"physicalnetworkid", networkID, "vlanrange", vlans, "account", tenant.Name, "domainid", tenant.Domainid}
	}
	s.Send("dedicateGuestVlanRange", "physicalnetworkid", networkID, "vlanrange", "110-119")
	s.Send("dedicateGuestVlanRange", dedicate("190-200")...)
	first, _ := s.Twice("dedicateGuestVlanRange", dedicate("110-119")...)
	s.Note("a neighbour is merged", s.Send("dedicateGuestVlanRange", dedicate("120-120")...).ID == first.ID)
	s.Send("listDedicatedGuestVlanRanges", "physicalnetworkid", networkID, "guestvlanrange", "110-120")
	s.Twice("releaseDedicatedGuestVlanRange", "id", first.ID)
	s.Send("listDedicatedGuestVlanRanges", "physicalnetworkid", networkID)
}

func compareRangeDedication(s *contract.Script, zoneID, networkID string, tenant cloudstack.Account) {
	id := s.Parent("createVlanIpRange", "deleteVlanIpRange", "zoneid", zoneID, "physicalnetworkid", networkID, "forvirtualnetwork", "true", "vlan", "77",
		"gateway", "203.0.113.1", "netmask", "255.255.255.0", "startip", "203.0.113.10", "endip", "203.0.113.12")
	for _, account := range [][]string{{"account", tenant.Name}, nil} {
		s.Twice("dedicatePublicIpRange", append(account, "id", id, "domainid", tenant.Domainid)...)
		s.Send("listVlanIpRanges", "id", id)
		s.Twice("releasePublicIpRange", "id", id)
	}
}

func compareManagementRanges(s *contract.Script, podID string) {
	from := func(start string, more ...string) []string {
		return append(more, "podid", podID, "gateway", "10.20.0.1", "netmask", "255.255.255.0", "startip", start)
	}
	noteRanges := func() { s.Note("the ranges", contract.One[cloudstack.Pod](s.Site, "listPods", "id", podID).Ipranges) }
	s.Send("createManagementNetworkIpRange", "podid", podID, "gateway", "10.20.0.2", "netmask", "255.255.255.0", "startip", "10.20.0.5")
	s.Twice("createManagementNetworkIpRange", from("10.20.0.5", "endip", "10.20.0.7")...)
	s.Send("createManagementNetworkIpRange", from("10.20.0.70", "vlan", "20", "forsystemvms", "true")...)
	s.Send("createManagementNetworkIpRange", from("10.20.0.30")...)
	noteRanges()
	s.Send("deleteManagementNetworkIpRange", "podid", podID, "startip", "10.20.0.30", "endip", "10.20.0.30", "vlan", "vlan://20")
	s.Twice("deleteManagementNetworkIpRange", "podid", podID, "startip", "10.20.0.30", "endip", "10.20.0.30", "vlan", "vlan://untagged")
	noteRanges()
	// This also turns 10.20.0.70 into 10.20.0.80.
	s.Send("updatePodManagementNetworkIpRange", "podid", podID, "currentstartip", "10.20.0.5", "currentendip", "10.20.0.7", "newendip", "10.20.0.8")
	noteRanges()
}

func compareStoreEdits(s *contract.Script, zoneID string) {
	id := s.Parent("addImageStore", "deleteImageStore", "provider", "NFS", "url", "nfs://192.0.2.5/"+s.Name("secondary"), "zoneid", zoneID,
		"details[0].key", "rack", "details[0].value", "first")
	s.Twice("updateImageStore", "id", id, "readonly", "true")
	if s.AtLeast("4.20") {
		s.Send("updateImageStore", "id", id, "name", s.Name("renamed"))
		store := contract.One[cloudstack.ImageStore](s.Site, "listImageStores", "id", id)
		s.Note("renamed and still read-only", store.Name == s.Name("renamed") && store.Readonly)
	}
}

func compareEdgeZone(s *contract.Script) {
	edge := []string{"name", s.Name("edge"), "dns1", "9.9.9.9", "internaldns1", "9.9.9.9", "isedge", "true"}
	s.Send("createZone", append(edge, "networktype", "Basic")...)
	zoneID := s.Parent("createZone", "deleteZone", append(edge, "networktype", "Advanced")...)
	s.Send("createPod", "name", "rack", "zoneid", zoneID, "gateway", "10.20.0.1", "netmask", "255.255.255.0", "startip", "10.20.0.100")
	podID := s.Parent("createPod", "deletePod", "name", "rack", "zoneid", zoneID)
	pod := contract.One[cloudstack.Pod](s.Site, "listPods", "id", podID)
	s.Note("an edge pod", fmt.Sprintf("%q %q %d", pod.Gateway, pod.Netmask, len(pod.Ipranges)))
	s.Send("updatePod", "id", podID, "name", "renamed")
}

func compareStorageAccess(s *contract.Script, places map[string]string) {
	type grouped struct{ StorageAccessGroups string }
	configure := func(level, groups string) {
		s.Send("configureStorageAccess", naming(places, level, "storageaccessgroups", groups)...)
		var held []string
		for _, each := range []string{"Zone", "Pod", "Cluster", "Host"} {
			held = append(held, contract.One[grouped](s.Site, "list"+each+"s", "id", places[each]).StorageAccessGroups)
		}
		s.Note("the groups", fmt.Sprintf("%q", held))
	}
	configure("Host", "a,b")
	configure("Cluster", "a")
	configure("Host", "a")
	configure("Pod", "c")
	configure("Zone", "d")
	configure("Host", "")
}

func compareArchitecture(s *contract.Script, zoneID, podID string) {
	id := on(s.Site).cluster(zoneID, podID)
	for _, edit := range [][]string{{"arch", "aarch64"}, {"clustername", "renamed"}} {
		s.Send("updateCluster", append(edit, "id", id)...)
		s.Note("the architecture", contract.One[cloudstack.Cluster](s.Site, "listClusters", "id", id).Arch)
	}
}
