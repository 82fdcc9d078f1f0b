package instance_test

import (
	"encoding/json"
	"fmt"
	"maps"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/live"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

// samples takes the names of two key pairs.
func samples(s *contract.Site, keyA, keyB string) contract.Samples {
	all := contract.Samples{
		"name":         contract.Texts(s.Name("one"), s.Name("two")),
		"name_prefix":  contract.Texts(s.Name("a-"), s.Name("b-")).Beside("name = null"),
		"display_name": contract.Texts("One", "Two"),
		"group":        contract.Texts(live.Mark+"green", live.Mark+"red"),
		"power_state":  contract.Texts("stopped", "running"),
		"details":      contract.Values(`{ keyboard = "uk" }`, `{ keyboard = "us" }`),
		"keypair":      contract.Texts(keyA, keyB),
		"keypairs":     contract.Lists(keyA, keyB).Beside("keypair = null"),

		"start_vm": contract.Flag(), "allow_stop_for_update": contract.Flag(), "associate_public_ip_address": contract.Flag(),
		"dynamic_scaling_enabled": contract.Flag(), "rebuild_on_template_change": contract.Flag(), "user_data_replace_on_change": contract.Flag(),

		"expunge":           contract.Untried("an instance that is not expunged keeps its network from being deleted"),
		"delete_protection": contract.Untried("a protected instance cannot be replaced or destroyed"),
		"properties":        contract.Untried("needs a VMware appliance"),
		"nicnetworklist":    contract.Untried("needs a VMware appliance"),
	}
	for _, more := range []contract.Samples{sizeSamples(s), imageSamples(s), diskSamples(s), networkSamples(s), userDataSamples(s), placementSamples(s)} {
		maps.Copy(all, more)
	}
	return all
}

// lazily is the sample of two objects that one function makes.
func lazily(sample func(a, b string) contract.Sample, create func() string, beside string) contract.Sample {
	return contract.Lazy(func() contract.Sample { return sample(create(), create()).Beside(beside) })
}

// onlyIf is a sample that not every site can try.
func onlyIf(possible bool, needs string, sample contract.Sample) contract.Sample {
	if !possible {
		return contract.Untried("needs " + needs)
	}
	return sample
}

func sizeSamples(s *contract.Site) contract.Samples {
	on := func(offering, more string, sample contract.Sample) contract.Sample {
		return contract.Lazy(func() contract.Sample {
			return sample.Beside(contract.Args("service_offering", s.Offered("listServiceOfferings", offering)) + more)
		})
	}
	const custom = "cpu_number = 1\ncpu_speed = 500\nmemory = 512"
	lease := func(sample contract.Sample) contract.Sample {
		return contract.Lazy(func() contract.Sample {
			var server struct{ Capability cloudstack.Capability }
			_ = json.Unmarshal(s.Do("listCapabilities"), &server)
			return onlyIf(server.Capability.Instanceleaseenabled, "leases to be enabled", sample)
		})
	}
	return contract.Samples{
		"service_offering":    contract.Texts(s.MediumOffering, s.SmallOffering),
		"cpu_number":          on(simulator.CustomOffering, custom, contract.Values("1", "2")),
		"cpu_speed":           on(simulator.CustomOffering, custom, contract.Values("500", "600")),
		"memory":              on(simulator.CustomOffering, custom, contract.Values("512", "1024")),
		"ha_enabled":          on(simulator.HAOffering, "", contract.Values("false", "true")),
		"lease_duration":      lease(contract.Values("7", "30").Beside(`lease_expiry_action = "STOP"`)),
		"lease_expiry_action": lease(contract.Texts("STOP", "DESTROY").Beside("lease_duration = 7")),
	}
}

func imageSamples(s *contract.Site) contract.Samples {
	otherTemplate := func() string {
		s.IDOf("listTemplates", simulator.PasswordTemplate, "templatefilter", "executable", "zoneid", s.ZoneID())
		return simulator.PasswordTemplate
	}
	const onlyKVM = "needs KVM with zone-wide storage"
	subnet := 20
	backup := func() string {
		subnet++
		id := s.Instance(s.Network(subnet))
		s.Do("assignVirtualMachineToBackupOffering", "virtualmachineid", id, "backupofferingid", s.Offered("listBackupOfferings", s.BackupOffering))
		s.Do("createBackup", "virtualmachineid", id)
		s.Do("removeVirtualMachineFromBackupOffering", "virtualmachineid", id)
		return contract.One[cloudstack.Backup](s, "listBackups", s.Scoped("virtualmachineid", id)...).Id
	}
	iso := func() string {
		name := s.ParentName()
		return s.Parent("registerIso", "deleteIso", s.Scoped("name", name, "displaytext", name, "url", s.ISOURL, "zoneid", s.ZoneID(), "bootable", "false")...)
	}
	return contract.Samples{
		"template": contract.Lazy(func() contract.Sample { return contract.Texts(s.Template, otherTemplate()) }),
		"os_type": contract.Lazy(func() contract.Sample {
			all := contract.List[cloudstack.OsType](s, "listOsTypes")
			return contract.Texts(all[0].Description, all[len(all)-1].Description)
		}),
		"backup_id": contract.Lazy(func() contract.Sample {
			if !s.AtLeast("4.21") {
				return contract.Untried("needs CloudStack 4.21")
			}
			return contract.Texts(backup(), backup())
		}),
		"snapshot_id": contract.Untried(onlyKVM),
		"volume_id":   contract.Untried(onlyKVM),
		"iso":         lazily(contract.Texts, iso, ""),
		"hypervisor":  contract.Untried("a zone of the site has hosts of one kind"),
		"uefi":        onlyIf(s.UEFI, "a host that boots by UEFI", contract.Flag()),
		"boot_mode":   onlyIf(s.UEFI, "a host that boots by UEFI", contract.Texts("Secure", "Legacy").Beside("uefi = true")),
		"password_wo": contract.Lazy(func() contract.Sample {
			return onlyIf(s.AtLeast("4.19"), "CloudStack 4.19", contract.Texts("First-secret-1", "Second-secret-2").Beside(contract.Args("template", otherTemplate())))
		}),
	}
}

func diskSamples(s *contract.Site) contract.Samples {
	small := contract.Args("disk_offering", s.SmallDisk)
	withIOPS := func(sample contract.Sample) contract.Sample {
		return contract.Lazy(func() contract.Sample {
			offering := contract.Args("disk_offering", s.Offered("listDiskOfferings", "Custom IOPS"))
			return sample.Beside(block("data_disk", offering, "size = 5", "min_iops = 100", "max_iops = 400"))
		})
	}
	snapshot := func() string {
		root := contract.One[cloudstack.Volume](s, "listVolumes", s.Scoped("type", "ROOT", "virtualmachineid", s.Instance(s.Network(9)))...)
		return s.Parent("createSnapshot", "deleteSnapshot", "volumeid", root.Id)
	}
	named := block("data_disk", small, contract.Args("name", s.Name("disk")))
	return contract.Samples{
		"root_disk_size":         contract.Values("20", "30"),
		"disk_offering":          contract.Texts(s.SmallDisk, s.MediumDisk),
		"override_disk_offering": contract.Texts(s.SmallDisk, s.MediumDisk),
		"volume_tags":            contract.Values(`{ a = "1" }`, `{ b = "2" }`),

		"data_disk":                       contract.Values(small, contract.Args("disk_offering", s.MediumDisk)),
		"data_disk.size":                  contract.Values("30", "40").Beside(named),
		"data_disk.device_id":             contract.Values("4", "5").Beside(named),
		"data_disk.delete_on_termination": contract.Flag().Beside(named),
		"data_disk.name":                  onlyIf(s.RootAdmin(), "updateVolume", contract.Texts(s.Name("a"), s.Name("b"))),
		"data_disk.min_iops":              withIOPS(contract.Values("100", "200")),
		"data_disk.max_iops":              withIOPS(contract.Values("400", "500")),
		"data_disk.snapshot_id":           lazily(contract.Texts, snapshot, block("data_disk")),
		"data_disk.volume_id":             lazily(contract.Texts, s.Volume, block("data_disk")),
	}
}

func networkSamples(s *contract.Site) contract.Samples {
	const unplaced = "network_id = null\nip_address = null\n"
	subnet := 1
	network := func() string {
		subnet++
		return s.Network(subnet)
	}
	// inBlock takes the sample of an argument from the third byte of a new network.
	inBlock := func(sample func(subnet int) contract.Sample) contract.Sample {
		return contract.Lazy(func() contract.Sample {
			nic := block("network_interface", contract.Args("network_id", network()))
			return sample(subnet).Beside(unplaced + nic)
		})
	}
	affinityGroup := func() (id, name string) {
		name = s.ParentName()
		return s.Parent("createAffinityGroup", "deleteAffinityGroup", s.Scoped("name", name, "type", "host anti-affinity")...), name
	}
	const shared = "needs a zone with security groups and a shared network with IPv6, which a site does not name"
	return contract.Samples{
		"ip_address":        contract.Texts("10.1.1.60", "10.1.1.61"),
		"network_id":        lazily(contract.Texts, network, "ip_address = null"),
		"network_interface": lazily(contract.Values, func() string { return contract.Args("network_id", network()) }, unplaced),
		"network_interface.ip_address": inBlock(func(subnet int) contract.Sample {
			return contract.Texts(fmt.Sprintf("10.1.%d.60", subnet), fmt.Sprintf("10.1.%d.61", subnet))
		}),
		"network_interface.mac_address": inBlock(func(int) contract.Sample { return contract.Texts("02:00:4c:5f:00:01", "02:00:4c:5f:00:02") }),
		"network_interface.ip6_address": contract.Untried(shared),
		"security_group_ids":            contract.Untried(shared),
		"security_group_names":          contract.Untried(shared),
		"affinity_group_ids":            lazily(contract.Lists, func() string { id, _ := affinityGroup(); return id }, ""),
		"affinity_group_names":          lazily(contract.Lists, func() string { _, name := affinityGroup(); return name }, ""),
	}
}

func userDataSamples(s *contract.Site) contract.Samples {
	const none = "user_data = null\n"
	registered := func() string {
		name := s.ParentName()
		id := s.Parent("registerUserData", "", s.Scoped("name", name, "userdata", encoded("#!/bin/"+name), "params", "a")...)
		s.Finally("deleteUserData", s.Scoped("id", id)...)
		return id
	}
	return contract.Samples{
		"user_data":        contract.Texts("#!/bin/first", "#!/bin/second"),
		"user_data_base64": contract.Texts(encoded("#!/bin/first"), encoded("#!/bin/second")).Beside(none),
		"user_data_wo":     contract.Texts("#!/bin/first-secret", "#!/bin/second-secret").Beside(none),
		"userdata_id":      lazily(contract.Texts, registered, none),
		"userdata_details": contract.Lazy(func() contract.Sample {
			return contract.Values(`{ a = "1" }`, `{ a = "2" }`).Beside(none + contract.Args("userdata_id", registered()))
		}),
	}
}

func placementSamples(s *contract.Site) contract.Samples {
	among := func(place func(cloudstack.Host) string) contract.Sample {
		return onlyIf(s.RootAdmin(), "a root administrator", contract.Lazy(func() contract.Sample {
			hosts := contract.List[cloudstack.Host](s, "listHosts", "type", "Routing", "zoneid", s.ZoneID())
			for _, host := range hosts {
				if place(host) != place(hosts[0]) {
					return contract.Texts(place(hosts[0]), place(host))
				}
			}
			return contract.Untried("the zone has only one")
		}))
	}
	return contract.Samples{
		"host_id":    among(func(host cloudstack.Host) string { return host.Id }),
		"cluster_id": among(func(host cloudstack.Host) string { return host.Clusterid }),
		"pod_id":     among(func(host cloudstack.Host) string { return host.Podid }),
	}
}
