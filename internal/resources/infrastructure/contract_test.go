package infrastructure_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/infrastructure"
)

var forRoot = contract.ForRootAdmins()

func TestZoneContract(t *testing.T) {
	contract.Run(t, "cloudstack_zone", func(s *contract.Site) contract.Spec[cloudstack.Zone] {
		name, renamed := s.Name("west"), s.Name("east")
		return contract.Spec[cloudstack.Zone]{
			Find: contract.Named[cloudstack.Zone](s, "listZones"),
			Facts: func(z cloudstack.Zone) []string {
				return []string{z.Name, z.Dns2, z.Guestcidraddress, fmt.Sprint(z.Localstorageenabled)}
			},
			Config: args("network_type", "Advanced", "dns1", "9.9.9.9", "internal_dns1", "10.0.0.2"),
			Create: contract.Stage{
				Config: args("name", name, "dns2", "8.8.8.8"), Facts: []string{name, "8.8.8.8", "", "false"},
				State: map[string]string{"allocation_state": "Disabled"},
			},
			Edit: contract.Stage{
				Config: args("name", renamed, "dns2", "8.8.8.8", "guest_cidr_address", "10.1.1.0/24", "local_storage_enabled", "true"),
				Facts:  []string{renamed, "8.8.8.8", "10.1.1.0/24", "true"},
			},
			Drift:   func(z cloudstack.Zone) { s.Do("updateZone", "id", z.Id, "localstorageenabled", "false") },
			Delete:  func(z cloudstack.Zone) { s.Do("deleteZone", "id", z.Id) },
			Samples: zoneSamples(s),
		}
	}, forRoot)
}

func TestPodContract(t *testing.T) {
	contract.Run(t, "cloudstack_pod", func(s *contract.Site) contract.Spec[cloudstack.Pod] {
		zoneID := on(s).zone()
		return contract.Spec[cloudstack.Pod]{
			Find: contract.Children[cloudstack.Pod](s, "listPods", "zoneid", zoneID),
			Facts: func(p cloudstack.Pod) []string {
				return []string{p.Name, p.Allocationstate, p.Netmask, p.Startip[0], p.Endip[0]}
			},
			Config: args("zone_id", zoneID, "gateway", "10.20.0.1"),
			Create: contract.Stage{
				Config: args("name", "one", "allocation_state", "Enabled", "netmask", "255.255.255.0", "start_ip", "10.20.0.100"),
				Facts:  []string{"one", "Enabled", "255.255.255.0", "10.20.0.100", "10.20.0.254"},
			},
			Edit: contract.Stage{
				Config: args("name", "two", "allocation_state", "Disabled", "netmask", "255.255.254.0", "start_ip", "10.20.0.50", "end_ip", "10.20.1.50"),
				Facts:  []string{"two", "Disabled", "255.255.254.0", "10.20.0.50", "10.20.1.50"},
			},
			Drift: func(p cloudstack.Pod) {
				s.Do("updatePodManagementNetworkIpRange", "podid", p.Id, "currentstartip", p.Startip[0], "currentendip", p.Endip[0], "newstartip", "10.20.0.60")
			},
			Delete:  func(p cloudstack.Pod) { s.Do("deletePod", "id", p.Id) },
			Samples: podSamples(s, zoneID),
		}
	}, forRoot)
}

func TestClusterContract(t *testing.T) {
	contract.Run(t, "cloudstack_cluster", func(s *contract.Site) contract.Spec[cloudstack.Cluster] {
		zoneID := on(s).zone()
		podID := on(s).pod(zoneID)
		return contract.Spec[cloudstack.Cluster]{
			Find:   contract.Children[cloudstack.Cluster](s, "listClusters", "podid", podID),
			Facts:  func(c cloudstack.Cluster) []string { return []string{c.Name, c.Allocationstate, c.Hypervisortype} },
			Config: args("zone_id", zoneID, "pod_id", podID, "cluster_type", "CloudManaged", "hypervisor", "KVM"),
			Create: contract.Stage{Config: args("cluster_name", "one"), Facts: []string{"one", "Enabled", "KVM"}},
			Edit: contract.Stage{
				Config: args("cluster_name", "two", "allocation_state", "Disabled"), Alike: args("cluster_name", "two", "allocation_state", "disabled"),
				Facts: []string{"two", "Disabled", "KVM"},
			},
			Drift:   func(c cloudstack.Cluster) { s.Do("updateCluster", "id", c.Id, "allocationstate", "Enabled") },
			Delete:  func(c cloudstack.Cluster) { s.Do("deleteCluster", "id", c.Id) },
			Samples: clusterSamples(s, zoneID, podID),
		}
	}, forRoot)
}

func TestHostContract(t *testing.T) {
	contract.Run(t, "cloudstack_host", func(s *contract.Site) contract.Spec[cloudstack.Host] {
		needsNoHardware(s)
		s.SkipUnless(!acctest.Live() || deletesHosts(s), hostsStay)
		zoneID := on(s).zone()
		podID := on(s).pod(zoneID)
		clusterID := on(s).cluster(zoneID, podID)
		return contract.Spec[cloudstack.Host]{
			Find:  contract.Children[cloudstack.Host](s, "listHosts", "clusterid", clusterID),
			Facts: func(h cloudstack.Host) []string { return []string{h.Hosttags, h.Resourcestate} },
			Config: args("zone_id", zoneID, "pod_id", podID, "cluster_id", clusterID, "hypervisor", simulator.Hypervisor,
				"url", "http://sim/c0/"+s.Name("h"), "username", "root", "password", "secret"),
			Create: contract.Stage{Facts: []string{"", "Enabled"}, State: map[string]string{"create_timeout": "300", "allocation_state": "Enabled"}},
			Edit:   contract.Stage{Config: args("allocation_state", "Disabled") + `host_tags = ["gpu", "ssd"]`, Facts: []string{"gpu,ssd", "Disabled"}},
			Drift: func(h cloudstack.Host) {
				s.Do("updateHost", "id", h.Id, "hosttags", "other", "allocationstate", "Enable")
			},
			Delete:     func(h cloudstack.Host) { s.Do("deleteHost", "id", h.Id, "forced", "true") },
			Unreported: []string{"url", "username", "password"},
			Samples:    hostSamples(s, zoneID, podID, clusterID),
		}
	}, forRoot)
}

func TestPhysicalNetworkContract(t *testing.T) {
	type network = cloudstack.PhysicalNetwork
	contract.Run(t, "cloudstack_physical_network", func(s *contract.Site) contract.Spec[network] {
		zoneID := on(s).zone()
		return contract.Spec[network]{
			Find:   contract.Children[network](s, "listPhysicalNetworks", "zoneid", zoneID),
			Facts:  func(n network) []string { return []string{n.Isolationmethods, n.Vlan, n.Tags, n.State} },
			Config: args("zone_id", zoneID, "name", "main", "broadcast_domain_range", "ZONE") + "isolation_methods = [\"VLAN\"]\n",
			Create: contract.Stage{Config: args("vlan", "100-199", "tags", "guest"), Facts: []string{"VLAN", "100-199", "guest", "Disabled"}},
			Edit: contract.Stage{
				Config: args("vlan", "100-250,300-399", "tags", "", "state", "Enabled"),
				Alike:  args("vlan", "300-399, 200-250, 100-199", "tags", "", "state", "Enabled"),
				Facts:  []string{"VLAN", "100-250,300-399", "", "Enabled"},
			},
			Drift:   func(n network) { s.Do("updatePhysicalNetwork", "id", n.Id, "vlan", "100-199") },
			Delete:  func(n network) { s.Do("deletePhysicalNetwork", "id", n.Id) },
			Respelt: []string{"tags"},
			Samples: physicalNetworkSamples(s, zoneID),
		}
	}, forRoot)
}

func TestTrafficTypeContract(t *testing.T) {
	contract.Run(t, "cloudstack_traffic_type", func(s *contract.Site) contract.Spec[infrastructure.TrafficType] {
		networkID := on(s).physicalNetwork(on(s).zone())
		return contract.Spec[infrastructure.TrafficType]{
			Find:   contract.Children[infrastructure.TrafficType](s, "listTrafficTypes", "physicalnetworkid", networkID),
			Facts:  func(t infrastructure.TrafficType) []string { return []string{t.Type, t.KVMLabel, t.XenLabel} },
			Config: args("physical_network_id", networkID, "traffic_type", "Public"),
			Create: contract.Stage{
				Config: args("kvm_network_label", "cloudbr0", "xen_network_label", "xenbr0"), Facts: []string{"Public", "cloudbr0", "xenbr0"},
			},
			Edit:    contract.Stage{Config: args("kvm_network_label", "cloudbr1", "xen_network_label", ""), Facts: []string{"Public", "cloudbr1", ""}},
			Drift:   func(t infrastructure.TrafficType) { s.Do("updateTrafficType", "id", t.ID, "kvmnetworklabel", "other") },
			Delete:  func(t infrastructure.TrafficType) { s.Do("deleteTrafficType", "id", t.ID) },
			Respelt: []string{"xen_network_label"},
			Samples: trafficTypeSamples(s, networkID),
		}
	}, forRoot)
}

type provider = infrastructure.ServiceProvider

func TestNetworkServiceProviderContract(t *testing.T) {
	contract.Run(t, "cloudstack_network_service_provider", func(s *contract.Site) contract.Spec[provider] {
		s.SkipUnless(!acctest.Live() || s.Serves("addNetscalerLoadBalancer"), "the Netscaler plugin")
		networkID := on(s).physicalNetwork(on(s).zone())
		return contract.Spec[provider]{
			Find:   contract.Children[provider](s, "listNetworkServiceProviders", "physicalnetworkid", networkID, "name", "Netscaler"),
			Facts:  func(p provider) []string { return slices.Sorted(slices.Values(p.Servicelist)) },
			Config: args("physical_network_id", networkID, "name", "Netscaler"),
			Create: contract.Stage{
				Config: `service_list = ["Lb", "StaticNat"]`, Facts: []string{"Lb", "StaticNat"}, State: map[string]string{"state": "Disabled"},
			},
			Edit:    contract.Stage{Config: `service_list = ["Lb"]`, Facts: []string{"Lb"}},
			Drift:   func(p provider) { s.Do("updateNetworkServiceProvider", "id", p.Id, "servicelist", "StaticNat") },
			Delete:  func(p provider) { s.Do("deleteNetworkServiceProvider", "id", p.Id) },
			Samples: providerSamples(s, networkID),
		}
	}, forRoot)
}

func TestNetworkServiceProviderStateContract(t *testing.T) {
	contract.Run(t, "cloudstack_network_service_provider_state", func(s *contract.Site) contract.Spec[provider] {
		networkID := on(s).physicalNetwork(on(s).zone())
		return contract.Spec[provider]{
			Find: contract.Keyed(contract.Children[provider](s, "listNetworkServiceProviders", "physicalnetworkid", networkID), func(p provider) string {
				// The server enables others by itself.
				if p.State != "Enabled" || p.Name != "VirtualRouter" && p.Name != "InternalLbVm" {
					return ""
				}
				return p.Id
			}),
			Facts:   func(p provider) []string { return []string{p.Name} },
			Config:  args("physical_network_id", networkID, "enabled", "true"),
			Create:  contract.Stage{Config: args("name", "VirtualRouter"), Facts: []string{"VirtualRouter"}},
			Edit:    contract.Stage{Config: args("name", "InternalLbVm"), Plans: contract.Replace, Facts: []string{"InternalLbVm"}},
			Drift:   func(p provider) { s.Do("updateNetworkServiceProvider", "id", p.Id, "state", "Disabled") },
			Samples: providerStateSamples(s, networkID),
		}
	}, forRoot, contract.Without(contract.Deletion, "the resource cannot make the provider again"),
		contract.Without(contract.SecondWriter, "a provider has one state, which is the last writer's"))
}

func TestVLANRangeContract(t *testing.T) {
	type vlanRange = cloudstack.VlanIpRange
	contract.Run(t, "cloudstack_vlan_ip_range", func(s *contract.Site) contract.Spec[vlanRange] {
		zoneID := on(s).zone()
		networkID := on(s).physicalNetwork(zoneID)
		return contract.Spec[vlanRange]{
			Find:  contract.Children[vlanRange](s, "listVlanIpRanges", "zoneid", zoneID),
			Facts: func(v vlanRange) []string { return []string{v.Vlan, v.Endip, fmt.Sprint(v.Forsystemvms)} },
			Config: args("zone_id", zoneID, "physical_network_id", networkID, "for_virtual_network", "true",
				"gateway", "203.0.113.1", "netmask", "255.255.255.0", "start_ip", "203.0.113.10"),
			Create: contract.Stage{
				Config: args("vlan", "vlan://50", "end_ip", "203.0.113.20", "for_system_vms", "true"), Facts: []string{"vlan://50", "203.0.113.20", "true"},
			},
			Edit: contract.Stage{
				Config: args("vlan", "vlan://50", "end_ip", "203.0.113.30", "for_system_vms", "false"), Alike: args("vlan", "50", "end_ip", "203.0.113.30"),
				Facts: []string{"vlan://50", "203.0.113.30", "false"},
			},
			Drift:   func(v vlanRange) { s.Do("updateVlanIpRange", "id", v.Id, "endip", "203.0.113.40") },
			Delete:  func(v vlanRange) { s.Do("deleteVlanIpRange", "id", v.Id) },
			Samples: vlanRangeSamples(s, zoneID, networkID),
		}
	}, forRoot)
}

func TestStorageRangeContract(t *testing.T) {
	contract.Run(t, "cloudstack_storage_network_ip_range", func(s *contract.Site) contract.Spec[infrastructure.StorageRange] {
		podID := on(s).pod(on(s).zone())
		return contract.Spec[infrastructure.StorageRange]{
			Find:    contract.Children[infrastructure.StorageRange](s, "listStorageNetworkIpRange", "podid", podID),
			Facts:   func(r infrastructure.StorageRange) []string { return []string{r.Endip, r.Netmask, fmt.Sprint(r.Vlan)} },
			Config:  args("pod_id", podID, "gateway", "10.21.0.1", "start_ip", "10.21.0.10"),
			Create:  contract.Stage{Config: args("netmask", "255.255.255.0"), Facts: []string{"10.21.0.10", "255.255.255.0", "0"}},
			Edit:    contract.Stage{Config: args("netmask", "255.255.0.0", "vlan", "21"), Facts: []string{"10.21.0.10", "255.255.0.0", "21"}},
			Drift:   func(r infrastructure.StorageRange) { s.Do("updateStorageNetworkIpRange", "id", r.Id, "vlan", "22") },
			Delete:  func(r infrastructure.StorageRange) { s.Do("deleteStorageNetworkIpRange", "id", r.Id) },
			Samples: storageRangeSamples(s, podID),
		}
	}, forRoot)
}

func TestStoragePoolContract(t *testing.T) {
	type pool = cloudstack.StoragePool
	contract.Run(t, "cloudstack_storage_pool", func(s *contract.Site) contract.Spec[pool] {
		needsNoHardware(s)
		zoneID := on(s).zone()
		podID, clusterID := usableHost(s, zoneID)
		return contract.Spec[pool]{
			Find:   contract.Children[pool](s, "listStoragePools", "zoneid", zoneID),
			Facts:  func(p pool) []string { return []string{p.Name, p.Tags, p.State} },
			Config: args("zone_id", zoneID, "scope", "ZONE", "hypervisor", simulator.Hypervisor, "url", "nfs://10.21.0.5/"+s.Name("primary")),
			Create: contract.Stage{Config: args("name", "one", "tags", "ssd"), Facts: []string{"one", "ssd", "Up"}},
			Edit: contract.Stage{
				Config: args("name", "two", "tags", "a,b", "state", "Disabled"), Alike: args("name", "two", "tags", "b, a", "state", "disabled"),
				Facts: []string{"two", "a,b", "Disabled"},
			},
			Drift: func(p pool) {
				s.Do("updateStoragePool", "id", p.Id, "enabled", "true")
				s.Do("enableStorageMaintenance", "id", p.Id)
			},
			Delete: func(p pool) {
				if p.State == "Disabled" {
					s.Do("updateStoragePool", "id", p.Id, "enabled", "true")
				}
				s.Do("enableStorageMaintenance", "id", p.Id)
				s.Do("deleteStoragePool", "id", p.Id)
			},
			Unreported: []string{"url"},
			Samples:    poolSamples(s, zoneID, podID, clusterID),
		}
	}, forRoot)
}

func TestSecondaryStorageContract(t *testing.T) {
	type store = cloudstack.ImageStore
	contract.Run(t, "cloudstack_secondary_storage", func(s *contract.Site) contract.Spec[store] {
		needsNoHardware(s)
		zoneID, first, second := on(s).zone(), "nfs://10.21.0.5/"+s.Name("a"), "nfs://10.21.0.5/"+s.Name("b")
		return contract.Spec[store]{
			Find:    contract.Children[store](s, "listImageStores", "zoneid", zoneID),
			Facts:   func(s store) []string { return []string{s.Name, fmt.Sprint(s.Readonly)} },
			Config:  args("zone_id", zoneID, "storage_provider", "NFS"),
			Create:  contract.Stage{Config: args("url", first), Facts: []string{first, "false"}},
			Edit:    contract.Stage{Config: args("url", second, "read_only", "true"), Plans: contract.Replace, Facts: []string{second, "true"}},
			Drift:   func(held store) { s.Do("updateImageStore", "id", held.Id, "readonly", "false") },
			Delete:  func(held store) { s.Do("deleteImageStore", "id", held.Id) },
			Samples: imageStoreSamples(s, zoneID, first, second),
		}
	}, forRoot)
}
