package infrastructure_test

import (
	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

var (
	texts  = contract.Texts
	states = texts("Enabled", "Disabled")
	groups = contract.Lists("fast", "slow")

	// A sample sets one argument, and these change only along with others.
	zoneOfAPod     = contract.Untried("another zone needs another pod too")
	podOfACluster  = contract.Untried("another pod needs another cluster too")
	onlyPublicIPv4 = contract.Untried("the simulator has only public IPv4 ranges")

	driverDetails      = contract.Values(`{ rack = "first" }`, `{ rack = "second" }`)
	sentOnlyAtCreation = contract.Untried("no plan can see an edit of it")
)

// another samples the ID in the configuration, and a second one that is made on demand.
func another(id string, build func() string) contract.Sample {
	return contract.Lazy(func() contract.Sample { return texts(id, build()) })
}

func two(build func() string) contract.Sample {
	return contract.Lazy(func() contract.Sample { return texts(build(), build()) })
}

func otherNetwork(s *contract.Site) func() string {
	return func() string { return on(s).physicalNetwork(on(s).zone()) }
}

func zoneSamples(s *contract.Site) contract.Samples {
	return contract.Samples{
		"name":                   texts(s.Name("west"), s.Name("east")),
		"network_type":           texts("Advanced", "Basic"),
		"allocation_state":       contract.Untried("a zone without traffic types can be enabled only at its creation"),
		"dhcp_provider":          texts("ExternalDhcpServer", "VirtualRouter"),
		"dns1":                   texts("9.9.9.9", "1.1.1.1"),
		"dns2":                   texts("8.8.8.8", "8.8.4.4"),
		"internal_dns1":          texts("10.0.0.2", "10.0.0.3"),
		"internal_dns2":          texts("10.0.0.4", "10.0.0.5"),
		"ip6_dns1":               texts("2001:db8::1", "2001:db8::2"),
		"ip6_dns2":               texts("2001:db8::3", "2001:db8::4"),
		"domain":                 texts("a.example.com", "b.example.com"),
		"domain_id":              two(on(s).domain),
		"guest_cidr_address":     texts("10.1.1.0/24", "10.1.2.0/24"),
		"local_storage_enabled":  contract.Flag(),
		"security_group_enabled": contract.Flag(),
		"is_edge":                contract.Flag(),
		"ha_enabled":             contract.Flag(),
		"out_of_band_enabled":    contract.Flag(),
		"storage_access_groups":  groups,
	}
}

func podSamples(s *contract.Site, zoneID string) contract.Samples {
	return contract.Samples{
		"name":                  texts("one", "two"),
		"zone_id":               another(zoneID, on(s).zone),
		"allocation_state":      states,
		"gateway":               texts("10.20.0.1", "10.20.0.2"),
		"netmask":               texts("255.255.255.0", "255.255.254.0").Beside(args("end_ip", "10.20.0.200")),
		"start_ip":              texts("10.20.0.100", "10.20.0.50"),
		"end_ip":                texts("10.20.0.200", "10.20.0.220"),
		"storage_access_groups": groups,
	}
}

func clusterSamples(s *contract.Site, zoneID, podID string) contract.Samples {
	return contract.Samples{
		"cluster_name":          texts("one", "two"),
		"cluster_type":          contract.Untried("only VMware has the other type, and it needs a vCenter"),
		"hypervisor":            texts("KVM", "XenServer"),
		"allocation_state":      states,
		"zone_id":               zoneOfAPod,
		"pod_id":                another(podID, func() string { return on(s).podIn(zoneID, "10.22.0") }),
		"url":                   texts("http://vcenter/dc/one", "http://vcenter/dc/two"),
		"username":              texts("root", "operator"),
		"password":              texts("first-Secret-1", "second-Secret-2"),
		"password_wo":           texts("third-Secret-3", "fourth-Secret-4"),
		"guest_vswitch_name":    texts("vSwitch0", "vSwitch1"),
		"guest_vswitch_type":    texts("vmwaresvs", "vmwaredvs"),
		"public_vswitch_name":   texts("vSwitch2", "vSwitch3"),
		"public_vswitch_type":   texts("vmwaresvs", "vmwaredvs"),
		"ovm3_cluster":          texts("true", "false"),
		"ovm3_pool":             texts("true", "false"),
		"ovm3_vip":              texts("10.20.0.10", "10.20.0.11"),
		"vsm_ip_address":        texts("10.20.0.12", "10.20.0.13"),
		"vsm_username":          texts("admin", "operator"),
		"vsm_password":          texts("fifth-Secret-5", "sixth-Secret-6"),
		"vsm_password_wo":       texts("seventh-Secret-7", "eighth-Secret-8"),
		"arch":                  texts("aarch64", "x86_64"),
		"extension_id":          extensionSample(s),
		"ha_enabled":            contract.Flag(),
		"out_of_band_enabled":   contract.Flag(),
		"storage_access_groups": groups,
	}
}

func hostSamples(s *contract.Site, zoneID, podID, clusterID string) contract.Samples {
	newCluster := func() string { return on(s).cluster(zoneID, podID) }
	nameOf := func(id string) string { return contract.One[cloudstack.Cluster](s, "listClusters", "id", id).Name }
	onKVM := func(first, second string) contract.Sample {
		if acctest.Live() {
			return contract.Untried("the Simulator hypervisor takes no new password")
		}
		return contract.Lazy(func() contract.Sample {
			return texts(first, second).Beside(args("hypervisor", simulator.KVM, "cluster_id", on(s).clusterOf(simulator.KVM, zoneID, podID)))
		})
	}
	return contract.Samples{
		"hypervisor": contract.Untried("another hypervisor needs another cluster too"),
		"url":        texts("http://sim/c0/"+s.Name("h"), "http://sim/c0/"+s.Name("other")),
		"zone_id":    zoneOfAPod,
		"pod_id":     podOfACluster,
		"cluster_id": another(clusterID, newCluster),
		"cluster_name": contract.Lazy(func() contract.Sample {
			return texts(nameOf(clusterID), nameOf(newCluster())).Beside("cluster_id = null")
		}),
		"host_tags":             contract.Lists("gpu", "ssd"),
		"username":              texts("root", "operator"),
		"password":              onKVM("first-Secret-1", "second-Secret-2"),
		"password_wo":           onKVM("third-Secret-3", "fourth-Secret-4"),
		"maintenance":           contract.Flag(),
		"is_tag_a_rule":         contract.Flag().Beside(`host_tags = ["tags[0] == 'gpu'"]`),
		"storage_access_groups": groups,
		"allocation_state":      states,
		"prevent_destroy":       contract.Untried("a protected host cannot be cleared away after a move"),
		"force_destroy":         contract.Flag(),
		"create_timeout":        texts("60", "120"),
		"destroy_timeout":       texts("600", "900"),
	}
}

func physicalNetworkSamples(s *contract.Site, zoneID string) contract.Samples {
	return contract.Samples{
		"name":                   texts("main", "spare"),
		"zone_id":                another(zoneID, on(s).zone),
		"domain_id":              two(on(s).domain),
		"broadcast_domain_range": contract.Untried("the zone's network type allows only one"),
		"isolation_methods":      contract.Lists("VLAN", "VXLAN"),
		"network_speed":          texts("1G", "10G"),
		"tags":                   texts("guest", "other"),
		"vlan":                   texts("100-199", "100-250,300-399"),
		"state":                  states,
	}
}

func trafficTypeSamples(s *contract.Site, networkID string) contract.Samples {
	samples := contract.Samples{
		"physical_network_id": another(networkID, otherNetwork(s)),
		"traffic_type":        texts("Public", "Management"),
		"isolation_method":    texts("vlan", "vxlan"),
		"vlan":                texts("10", "20"),
	}
	for _, hypervisor := range []string{"hyperv", "kvm", "ovm3", "vmware", "xen"} {
		samples[hypervisor+"_network_label"] = texts("bridge0", "bridge1")
	}
	return samples
}

func providerSamples(s *contract.Site, networkID string) contract.Samples {
	return contract.Samples{
		"name":                            texts("Netscaler", "VirtualRouter"),
		"physical_network_id":             another(networkID, otherNetwork(s)),
		"destination_physical_network_id": two(otherNetwork(s)),
		"service_list":                    contract.Lists("Lb", "StaticNat"),
		"state":                           states.Beside(args("name", "VirtualRouter")),
	}
}

func providerStateSamples(s *contract.Site, networkID string) contract.Samples {
	return contract.Samples{
		"name":                texts("VirtualRouter", "InternalLbVm"),
		"physical_network_id": another(networkID, otherNetwork(s)),
		"enabled":             contract.Flag(),
	}
}

func vlanRangeSamples(s *contract.Site, zoneID, networkID string) contract.Samples {
	project := func() string {
		return s.Parent("createProject", "deleteProject", "name", s.ParentName(), "displaytext", "Range")
	}
	return contract.Samples{
		"zone_id":             contract.Untried("another zone needs another physical network too"),
		"physical_network_id": another(networkID, func() string { return on(s).physicalNetwork(zoneID) }),
		"vlan":                texts("vlan://50", "vlan://51"),
		"for_system_vms":      contract.Flag(),
		"gateway":             texts("203.0.113.1", "203.0.113.2"),
		"netmask":             texts("255.255.255.0", "255.255.255.128"),
		"start_ip":            texts("203.0.113.10", "203.0.113.12"),
		"end_ip":              texts("203.0.113.20", "203.0.113.30"),
		// Neither a project's range nor an account's may be for system VMs.
		"project_id": contract.Lazy(func() contract.Sample { return texts(project(), project()).Beside("for_system_vms = null") }),
		"account": contract.Lazy(func() contract.Sample {
			return texts(s.Tenant().Name, s.Tenant().Name).Beside(args("domain_id", s.Account().Domainid) + "for_system_vms = null")
		}),
		"domain_id": two(on(s).domain).Beside("for_system_vms = null"),
		"pod_id":    onlyPublicIPv4, "network_id": onlyPublicIPv4, "for_virtual_network": onlyPublicIPv4,
		"ip6_gateway": onlyPublicIPv4, "ip6_cidr": onlyPublicIPv4, "start_ipv6": onlyPublicIPv4, "end_ipv6": onlyPublicIPv4,
	}
}

func storageRangeSamples(s *contract.Site, podID string) contract.Samples {
	return contract.Samples{
		"pod_id":   another(podID, func() string { return on(s).pod(on(s).zone()) }),
		"gateway":  texts("10.21.0.1", "10.21.0.2"),
		"netmask":  texts("255.255.255.0", "255.255.0.0"),
		"start_ip": texts("10.21.0.10", "10.21.0.11"),
		"end_ip":   texts("10.21.0.20", "10.21.0.30"),
		"vlan":     texts("21", "22"),
	}
}

func poolSamples(s *contract.Site, zoneID, podID, clusterID string) contract.Samples {
	inCluster := args("scope", "CLUSTER", "pod_id", podID) + "hypervisor = null"
	return contract.Samples{
		"name":           texts("one", "two"),
		"url":            texts("nfs://10.21.0.5/"+s.Name("primary"), "nfs://10.21.0.5/"+s.Name("other")),
		"credentials_wo": contract.Untried("the " + simulator.Hypervisor + " hypervisor has no Ceph or SMB storage"),
		"zone_id": another(zoneID, func() string {
			other := on(s).zone()
			usableHost(s, other)
			return other
		}),
		"pod_id": podOfACluster,
		"cluster_id": contract.Lazy(func() contract.Sample {
			return texts(clusterID, usableCluster(s, zoneID, podID)).Beside(inCluster)
		}),
		"scope":                 texts("ZONE", "CLUSTER").Beside(args("pod_id", podID, "cluster_id", clusterID)),
		"hypervisor":            contract.Untried("the zone has hosts of one hypervisor"),
		"storage_provider":      contract.Untried("any driver but the default needs its own hardware"),
		"state":                 texts("Disabled", "Maintenance"),
		"tags":                  texts("ssd", "a,b"),
		"storage_access_groups": groups,
		"details":               driverDetails,
		"details_wo":            sentOnlyAtCreation,
		"managed":               contract.Untried("the default driver ignores it, and any other needs its own hardware"),
		"capacity_bytes":        contract.Untried("the default driver overwrites it, and any other needs its own hardware"),
		"capacity_iops":         texts("1000", "2000"),
	}
}

func imageStoreSamples(s *contract.Site, zoneID, firstURL, secondURL string) contract.Samples {
	return contract.Samples{
		"name":             texts(s.Name("one"), s.Name("two")),
		"storage_provider": contract.Untried("all of a cloud's stores have the same driver"),
		"url":              texts(firstURL, secondURL),
		"credentials_wo":   contract.Untried("only SMB storage takes credentials, and the cloud's stores are NFS"),
		"read_only":        contract.Flag(),
		"details":          driverDetails,
		"details_wo":       sentOnlyAtCreation,
		"zone_id":          another(zoneID, on(s).zone),
	}
}

func extensionSample(s *contract.Site) contract.Sample {
	if !s.AtLeast("4.21") {
		return contract.Untried("extensions need CloudStack 4.21")
	}
	return contract.Lazy(func() contract.Sample {
		return texts(on(s).extension(), on(s).extension()).Beside(args("hypervisor", "External"))
	})
}
