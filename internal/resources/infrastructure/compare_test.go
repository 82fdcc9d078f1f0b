package infrastructure_test

import (
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

func TestTheSimulatorAnswersLikeTheServer(t *testing.T) {
	contract.Compare(t, "infrastructure", func(s *contract.Script) {
		zone, _ := s.Twice("createZone", "name", s.Name("zone"), "networktype", "Advanced", "dns1", "9.9.9.9", "internaldns1", "9.9.9.9")
		s.Twice("updateZone", "id", zone.ID, "dns2", "8.8.8.8")
		s.Send("updateZone", "id", zone.ID, "allocationstate", "Enabled")
		s.Send("listZones", "id", zone.ID)
		s.Twice("dedicateZone", "zoneid", zone.ID, "domainid", s.Account().Domainid)
		s.Twice("releaseDedicatedZone", "zoneid", zone.ID)
		network := comparePhysicalNetwork(s, zone.ID)
		compareProviders(s, network)
		compareVLANRange(s, zone.ID, network)
		pod := comparePod(s, zone.ID)
		compareImageStore(s, zone.ID)
		s.Send("deleteZone", "id", zone.ID)
		s.Twice("deletePod", "id", pod)
		s.Send("listPods", "id", pod)
		s.Twice("deletePhysicalNetwork", "id", network)
		s.Twice("deleteZone", "id", zone.ID)
		s.Send("listZones", "id", zone.ID)
	}, forRoot)
}

func comparePhysicalNetwork(s *contract.Script, zoneID string) string {
	id := s.Send("createPhysicalNetwork", "name", "main", "zoneid", zoneID, "isolationmethods", "VLAN").ID
	s.Twice("updatePhysicalNetwork", "id", id, "vlan", "100-199", "state", "Enabled")
	s.Send("listPhysicalNetworks", "id", id)
	management, _ := s.Twice("addTrafficType", "physicalnetworkid", id, "traffictype", "Management")
	s.Twice("updateTrafficType", "id", management.ID, "kvmnetworklabel", "cloudbr0")
	s.Send("listTrafficTypes", "physicalnetworkid", id)
	s.Twice("deleteTrafficType", "id", management.ID)
	s.Send("addTrafficType", "physicalnetworkid", id, "traffictype", "Public")
	s.Network(1)
	s.Send("deleteTrafficType", "id", s.Send("addTrafficType", "physicalnetworkid", id, "traffictype", "Guest").ID)
	return id
}

func compareProviders(s *contract.Script, networkID string) {
	for _, kind := range [][2]string{{"VirtualRouter", "VirtualRouterElement"}, {"InternalLbVm", "InternalLoadBalancerElement"}} {
		id := s.Send("listNetworkServiceProviders", "physicalnetworkid", networkID, "name", kind[0]).ID
		s.Send("updateNetworkServiceProvider", "id", id, "state", "Enabled")
		s.Twice("configure"+kind[1], "id", s.Send("list"+kind[1]+"s", "nspid", id).ID, "enabled", "true")
		s.Twice("updateNetworkServiceProvider", "id", id, "state", "Enabled")
	}
	s.Send("addNetworkServiceProvider", "physicalnetworkid", networkID, "name", "VirtualRouter")
	s.Twice("deleteNetworkServiceProvider", "id", s.IDOf("listNetworkServiceProviders", "SecurityGroupProvider", "physicalnetworkid", networkID))
	s.Send("addNetworkServiceProvider", "physicalnetworkid", networkID, "name", "SecurityGroupProvider")
}

func compareVLANRange(s *contract.Script, zoneID, networkID string) {
	made, _ := s.Twice("createVlanIpRange", "zoneid", zoneID, "physicalnetworkid", networkID, "forvirtualnetwork", "true", "vlan", "77",
		"gateway", "203.0.113.1", "netmask", "255.255.255.0", "startip", "203.0.113.10", "endip", "203.0.113.20")
	s.Twice("updateVlanIpRange", "id", made.ID, "endip", "203.0.113.30")
	s.Send("listVlanIpRanges", "id", made.ID)
	s.Twice("deleteVlanIpRange", "id", made.ID)
	s.Send("listVlanIpRanges", "id", made.ID)
}

func comparePod(s *contract.Script, zoneID string) string {
	pod, _ := s.Twice("createPod", "name", "rack", "zoneid", zoneID, "gateway", "10.20.0.1", "netmask", "255.255.255.0", "startip", "10.20.0.100",
		"endip", "10.20.0.110")
	s.Twice("updatePod", "id", pod.ID, "name", "renamed")
	s.Twice("updatePodManagementNetworkIpRange", "podid", pod.ID, "currentstartip", "10.20.0.100", "currentendip", "10.20.0.110", "newendip", "10.20.0.120")
	s.Send("listPods", "id", pod.ID)
	storage, _ := s.Twice("createStorageNetworkIpRange", "podid", pod.ID, "gateway", "10.21.0.1", "netmask", "255.255.255.0", "startip", "10.21.0.10")
	s.Twice("updateStorageNetworkIpRange", "id", storage.ID, "vlan", "21")
	s.Send("listStorageNetworkIpRange", "id", storage.ID)
	s.Twice("deleteStorageNetworkIpRange", "id", storage.ID)
	cluster, _ := s.Twice("addCluster", "clustername", "one", "zoneid", zoneID, "podid", pod.ID, "clustertype", "CloudManaged",
		"hypervisor", simulator.Hypervisor)
	s.Twice("updateCluster", "id", cluster.ID, "clustername", "two")
	s.Send("listClusters", "id", cluster.ID)
	s.Send("deletePod", "id", pod.ID)
	if deletesHosts(s.Site) {
		compareHardware(s, cluster.ID, []string{"zoneid", zoneID, "podid", pod.ID, "clusterid", cluster.ID})
	}
	s.Twice("deleteCluster", "id", cluster.ID)
	return pod.ID
}

func compareHardware(s *contract.Script, clusterID string, place []string) {
	newPool := append([]string{"name", "pool", "url", "nfs://10.21.0.5/" + s.Name("primary")}, place...)
	s.Send("createStoragePool", newPool...)
	host := s.Send("addHost", append(place, "hypervisor", simulator.Hypervisor, "url", "http://sim/c0/"+s.Name("h"), "username", "root",
		"password", "secret")...).ID
	s.Twice("updateHost", "id", host, "hosttags", "ssd")
	s.Send("listHosts", "id", host)
	pool, _ := s.Twice("createStoragePool", newPool...)
	s.Twice("updateStoragePool", "id", pool.ID, "tags", "ssd")
	s.Send("listStoragePools", "id", pool.ID)
	s.Send("deleteStoragePool", "id", pool.ID)
	s.Twice("enableStorageMaintenance", "id", pool.ID)
	s.Twice("cancelStorageMaintenance", "id", pool.ID)
	s.Do("enableStorageMaintenance", "id", pool.ID)
	s.Twice("deleteStoragePool", "id", pool.ID)
	s.Send("deleteCluster", "id", clusterID)
	s.Send("deleteHost", "id", host)
	s.Send("cancelHostMaintenance", "id", host)
	s.Twice("prepareHostForMaintenance", "id", host)
	s.Await("maintenance", func() bool {
		return contract.One[cloudstack.Host](s.Site, "listHosts", "id", host).Resourcestate == "Maintenance"
	})
	s.Twice("deleteHost", "id", host)
	s.Send("listHosts", "id", host)
}

func compareImageStore(s *contract.Script, zoneID string) {
	store, _ := s.Twice("addImageStore", "provider", "NFS", "url", "nfs://10.21.0.5/"+s.Name("secondary"), "zoneid", zoneID)
	s.Send("listImageStores", "id", store.ID)
	s.Twice("deleteImageStore", "id", store.ID)
	s.Send("listSystemVms", "zoneid", zoneID)
	s.Send("destroySystemVm", "id", zoneID)
}
