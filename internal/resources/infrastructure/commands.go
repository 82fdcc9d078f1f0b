package infrastructure

import "terraform-provider-cloudstack/internal/kit"

// A provider that comes with every network is neither added nor deleted, so those commands are not certain.
var commands = map[string]kit.Commands{
	"cluster": {
		Create: []string{"addCluster", "listClusters"}, Delete: []string{"deleteCluster"},
		Edit: map[string][]string{"updateCluster": {"cluster_name", "cluster_type", "hypervisor", "allocation_state"}},
	},
	"host": {
		Create: []string{"addHost", "listHosts"}, Delete: []string{"deleteHost", "listStoragePools"},
		Edit: map[string][]string{"updateHost": {"host_tags", "allocation_state"}},
	},
	"network_service_provider": {
		Create: []string{"listNetworkServiceProviders"},
		Edit:   map[string][]string{"updateNetworkServiceProvider": {"service_list", "state"}},
	},
	"network_service_provider_state": {
		Create: []string{"listNetworkServiceProviders", "updateNetworkServiceProvider"},
		Edit:   map[string][]string{"updateNetworkServiceProvider": {"enabled"}},
	},
	"physical_network": {
		Create: []string{"createPhysicalNetwork", "listPhysicalNetworks"}, Delete: []string{"deletePhysicalNetwork"},
		Edit: map[string][]string{"updatePhysicalNetwork": {"network_speed", "tags", "vlan", "state"}},
	},
	"pod": {
		Create: []string{"createPod", "listPods"}, Delete: []string{"deletePod"},
		Edit: map[string][]string{
			"updatePod":                         {"name", "allocation_state", "gateway", "netmask"},
			"updatePodManagementNetworkIpRange": {"start_ip", "end_ip"},
		},
	},
	"secondary_storage": {Create: []string{"addImageStore", "listImageStores"}, Delete: []string{"deleteImageStore"}},
	"storage_network_ip_range": {
		Create: []string{"createStorageNetworkIpRange", "listStorageNetworkIpRange"}, Delete: []string{"deleteStorageNetworkIpRange"},
		Edit: map[string][]string{"updateStorageNetworkIpRange": {"netmask", "vlan"}},
	},
	"storage_pool": {
		Create: []string{"createStoragePool", "listStoragePools"}, Delete: []string{"deleteStoragePool", "listVolumes", "listSystemVms"},
		Edit: map[string][]string{"updateStoragePool": {"name", "tags"}},
	},
	"traffic_type": {
		Create: []string{"addTrafficType", "listTrafficTypes"}, Delete: []string{"deleteTrafficType"},
		Edit: map[string][]string{"updateTrafficType": {
			"hyperv_network_label", "kvm_network_label", "ovm3_network_label", "vmware_network_label", "xen_network_label",
		}},
	},
	"vlan_ip_range": {
		Create: []string{"createVlanIpRange", "listVlanIpRanges"}, Delete: []string{"deleteVlanIpRange"},
		Edit: map[string][]string{"updateVlanIpRange": {
			"for_system_vms", "gateway", "netmask", "start_ip", "end_ip", "ip6_gateway", "ip6_cidr", "start_ipv6", "end_ipv6",
		}},
	},
	"zone": {
		Create: []string{"createZone", "listZones"}, Delete: []string{"deleteZone"},
		Edit: map[string][]string{"updateZone": {
			"name", "allocation_state", "dhcp_provider", "dns1", "dns2", "internal_dns1", "internal_dns2", "ip6_dns1", "ip6_dns2",
			"domain", "guest_cidr_address", "local_storage_enabled",
		}},
	},
}
