package offering_test

import (
	"encoding/json"
	"fmt"
	"maps"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
)

var (
	texts = contract.Texts

	bounded = contract.Args("cpu_speed", "1000", "min_cpu_number", "1", "max_cpu_number", "4", "min_memory", "512", "max_memory", "4096")

	fixedSizes   = contract.Samples{"cpu_number": texts("2", "1"), "cpu_speed": texts("1000", "500"), "memory": texts("512", "1024")}
	boundedSizes = contract.Samples{
		"cpu_speed":      texts("1000", "500"),
		"min_cpu_number": texts("1", "2"), "max_cpu_number": texts("4", "8"),
		"min_memory": texts("512", "1024"), "max_memory": texts("4096", "2048"),
	}

	needsNSX     = contract.Untried("it needs the NSX plugin, and then chooses the services")
	needsVCenter = contract.Untried("it needs two policies that were imported from vCenter")
)

func joined(all ...contract.Samples) contract.Samples {
	samples := contract.Samples{}
	for _, more := range all {
		maps.Copy(samples, more)
	}
	return samples
}

func nameSamples(s *contract.Site) contract.Samples {
	return contract.Samples{"name": texts(s.Name("one"), s.Name("two")), "display_text": texts("One", "Two")}
}

func domains(s *contract.Site) contract.Sample {
	domain := func() string { return s.Parent("createDomain", "deleteDomain", "name", s.ParentName()) }
	return contract.Lazy(func() contract.Sample { return contract.Lists(domain(), domain()) })
}

func zones(s *contract.Site) contract.Sample {
	return contract.Lazy(func() contract.Sample { return contract.Lists(s.ZoneID(), s.IDOf("listZones", simulator.BasicZone)) })
}

// since leaves a sample out on a server that lacks the argument.
func since(s *contract.Site, release string, sample contract.Sample) contract.Sample {
	if !s.AtLeast(release) {
		return contract.Untried("it needs CloudStack " + release)
	}
	return sample
}

func rateSamples(unit string) contract.Samples {
	samples := contract.Samples{}
	for _, rate := range []string{unit + "_read_rate", unit + "_write_rate"} {
		samples[rate], samples[rate+"_max"], samples[rate+"_max_length"] = texts("1000", "2000"), texts("8000", "9000"), texts("30", "60")
	}
	return samples
}

// leased leaves a sample out on a server whose leases are turned off, which all of a cloud shares.
func leased(s *contract.Site, sample contract.Sample) contract.Sample {
	return since(s, "4.21", contract.Lazy(func() contract.Sample {
		if !leasesAreOn(s) {
			return contract.Untried("it needs leases to be enabled")
		}
		return sample
	}))
}

func diskSamples(s *contract.Site) contract.Samples {
	return joined(nameSamples(s), rateSamples("bytes"), rateSamples("iops"), contract.Samples{
		"domain_ids":                  domains(s),
		"zone_ids":                    zones(s),
		"min_iops":                    texts("100", "150").Beside("max_iops = 200"),
		"max_iops":                    texts("200", "300").Beside("min_iops = 100"),
		"customized_iops":             contract.Flag(),
		"hypervisor_snapshot_reserve": texts("10", "20"),
		"encrypt":                     contract.Flag(),
		"disk_size_strictness":        contract.Flag(),
		"cache_mode":                  texts("writeback", "writethrough"),
		"storage_policy_id":           needsVCenter,
		"disk_size":                   texts("10", "20"),
		"customized":                  contract.Untried("only one value goes with a given disk_size"),
		"storage_type":                texts("local", "shared"),
		"provisioning_type":           texts("sparse", "fat"),
		"tags":                        texts("ssd", "a,b"),
		"display_offering":            contract.Flag(),
	})
}

func computeSamples(s *contract.Site) contract.Samples {
	return joined(nameSamples(s), contract.Samples{"host_tags": texts("gpu", "a,b"), "limit_cpu_use": contract.Flag(), "offer_ha": contract.Flag()})
}

func serviceSamples(s *contract.Site) contract.Samples {
	bounds := contract.Samples{}
	for name, sample := range boundedSizes {
		bounds[name] = sample.Beside(bounded + "cpu_number = null\nmemory = null")
	}
	return joined(computeSamples(s), bounds, fixedSizes, contract.Samples{
		"customized":               contract.Untried("only one value goes with a given size"),
		"storage_type":             texts("local", "shared"),
		"storage_tags":             texts("ssd", "a,b"),
		"encrypt_root":             contract.Flag(),
		"service_offering_details": contract.Values(`{ pciDevice = "Card", vgpuType = "A" }`, `{ pciDevice = "Card", vgpuType = "B" }`),
	})
}

func formSamples(s *contract.Site) contract.Samples {
	object := func(pairs ...string) string { return "{\n" + contract.Args(pairs...) + "}" }
	root := func(cacheMode, size, tags string) string {
		return object("cache_mode", cacheMode, "disk_offering_strictness", "false", "provisioning_type", "thin", "storage_type", "shared",
			"root_disk_size", size, "storage_tags", tags)
	}
	rates := func(rate string) string {
		return object("bytes_read_rate", rate, "bytes_read_rate_max", "9000", "bytes_read_rate_max_length", "60",
			"bytes_write_rate", rate, "bytes_write_rate_max", "9000", "bytes_write_rate_max_length", "60")
	}
	disk := func() string {
		return s.Parent("createDiskOffering", "deleteDiskOffering", described(s.ParentName(), "disksize", "5")...)
	}
	return joined(computeSamples(s), rateSamples("iops"), contract.Samples{
		"storage_policy_id":       needsVCenter,
		"lease_duration":          leased(s, texts("7", "30").Beside(`lease_expiry_action = "STOP"`)),
		"lease_expiry_action":     leased(s, texts("STOP", "DESTROY").Beside("lease_duration = 7")),
		"deployment_planner":      texts("UserDispersingPlanner", "FirstFitPlanner"),
		"disk_offering_id":        contract.Lazy(func() contract.Sample { return texts(disk(), disk()).Beside("disk_offering = null") }),
		"domain_ids":              domains(s),
		"zone_ids":                zones(s),
		"dynamic_scaling_enabled": contract.Flag(),
		"is_volatile":             contract.Flag(),
		"network_rate":            texts("100", "50"),
		"disk_offering":           contract.Values(root("none", "5", "a"), root("writeback", "10", "b")),
		"gpu": since(s, "4.21", contract.Lazy(func() contract.Sample {
			profile := contract.One[api.Named](s, "listVgpuProfiles", "gpucardid", card(s)).ID
			return contract.Values(object("vgpu_profile_id", profile), object("vgpu_profile_id", profile, "count", "2", "display", "true"))
		})),
		"disk_hypervisor": contract.Values(rates("1000"), rates("2000")),
		"disk_storage":    contract.Values(object("min_iops", "100", "max_iops", "200"), object("min_iops", "150", "max_iops", "300")),
	})
}

func networkingSamples(s *contract.Site, router string) contract.Samples {
	providers := func(ofUserData string) string { return fmt.Sprintf("{ Dhcp = %q, UserData = %q }", router, ofUserData) }
	return joined(nameSamples(s), contract.Samples{
		"enable":                contract.Flag(),
		"domain_id":             domains(s),
		"supported_services":    contract.Values(`["Dhcp", "Dns"]`, `["Dhcp", "Dns", "UserData"]`),
		"service_provider_list": contract.Values(providers(router), providers("ConfigDrive")).Beside(`supported_services = ["Dhcp", "UserData"]`),
		"internet_protocol":     contract.Untried("DualStack needs the setting ipv6.offering.enabled, which all of a cloud shares"),
		"network_mode":          since(s, "4.20", texts("ROUTED", "NATTED")),
		"routing_mode":          since(s, "4.20", texts("Dynamic", "Static").Beside(`network_mode = "ROUTED"`)),
		"specify_as_number":     needsNSX,
		"for_nsx":               needsNSX,
	})
}

func capabilitySamples() contract.Samples {
	flag, needsPlugin := contract.Flag().Beside(natServices), contract.Untried("none of CloudStack's own providers has it")
	return contract.Samples{
		"redundant_router":    flag,
		"dedicated_lb":        flag,
		"elastic_lb":          flag,
		"vm_autoscaling":      flag,
		"elastic_ip":          flag,
		"associate_public_ip": flag.Beside("elastic_ip = true"),
		"internal_lb":         contract.Flag().Beside(internalTier),
		"shared_source_nat":   needsPlugin,
		"inline_lb":           needsPlugin,
		"stretched_l2_subnet": needsPlugin,
		"public_access":       needsPlugin,
	}
}

func networkSamples(s *contract.Site) contract.Samples {
	routerOffering := func() string {
		return s.Parent("createServiceOffering", "deleteServiceOffering", small(s.ParentName(), "issystem", "true", "systemvmtype", "domainrouter")...)
	}
	return joined(networkingSamples(s, "VirtualRouter"), capabilitySamples(), contract.Samples{
		"zone_id":               zones(s),
		"tags":                  texts("fast", "slow"),
		"availability":          contract.Untried("a cloud has only one required offering, which all of it shares"),
		"service_offering_id":   contract.Two(routerOffering),
		"details":               contract.Values(`{ PromiscuousMode = "true" }`, `{ ForgedTransmits = "false", MacLearning = "true" }`),
		"guest_ip_type":         texts("Isolated", "Shared"),
		"traffic_type":          contract.Untried("the server takes only Guest"),
		"network_rate":          texts("100", "-1"),
		"max_connections":       texts("4096", "8192").Beside(`supported_services = ["Dhcp", "Dns", "SourceNat", "Lb"]`),
		"conserve_mode":         contract.Flag(),
		"egress_default_policy": texts("allow", "deny"),
		"is_persistent":         contract.Flag(),
		"for_vpc":               contract.Flag().Beside("service_provider_list = null\nconserve_mode = false"),
		"specify_vlan":          contract.Flag(),
		"specify_ip_ranges":     contract.Flag(),
	})
}

func vpcSamples(s *contract.Site) contract.Samples {
	return joined(networkingSamples(s, "VpcVirtualRouter"), contract.Samples{
		"zone_id":             zones(s),
		"nsx_support_lb":      needsNSX,
		"network_provider":    needsNSX,
		"service_offering_id": contract.Untried("the simulator does not size routers"),
		"service_capability_list": contract.Values(
			contract.Args("service", "SourceNat", "capability_type", "RedundantRouter", "capability_value", "true"),
			contract.Args("service", "Connectivity", "capability_type", "DistributedRouter", "capability_value", "false")),
	})
}

func leasesAreOn(s *contract.Site) bool {
	var server struct{ Capability cloudstack.Capability }
	contract.Equal(s, "reading the capabilities", json.Unmarshal(s.Do("listCapabilities"), &server), nil)
	return server.Capability.Instanceleaseenabled
}
