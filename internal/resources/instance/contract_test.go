package instance_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/live"
)

func TestInstanceContract(t *testing.T) {
	type vm = cloudstack.VirtualMachine
	contract.Run(t, "cloudstack_instance", func(s *contract.Site) contract.Spec[vm] {
		name, renamed, a, b := s.Name("web"), s.Name("renamed"), keyPair(s), keyPair(s)
		apart := s.Parent("createAffinityGroup", "deleteAffinityGroup", s.Scoped("name", s.ParentName(), "type", "host anti-affinity")...)
		// The server keeps a group after its last instance, so every run uses the same three.
		blue, green, red := live.Mark+"blue", live.Mark+"green", live.Mark+"red"
		firmware, bootMode := "", ""
		if s.UEFI {
			firmware, bootMode = contract.Args("uefi", "true", "boot_mode", "Secure"), "secure"
		}
		return contract.Spec[vm]{
			Find: contract.Named[vm](s, "listVirtualMachines", "userdata", "true"),
			Facts: func(v vm) []string {
				return []string{v.Name, v.Displayname, v.Group, v.Nic[0].Ipaddress, v.Serviceofferingname, v.Keypairs, uefiMode(v),
					v.Details["keyboard"], v.Details["nic.x"], fmt.Sprint(len(v.Affinitygroup)), v.Userdata, contract.Tags(v.Tags), v.State}
			},
			Check:  func(v vm, state acctest.Object) { reportsTheServersFacts(s, v, state) },
			Config: contract.Args("template", s.Template, "zone", s.Zone, "network_id", s.Network(1), "expunge", "true"),
			Create: contract.Stage{
				Config: contract.Args("name", name, "group", blue, "ip_address", "10.1.1.50", "service_offering", s.SmallOffering, "keypair", a, "user_data",
					"#!/bin/one") +
					`tags = { a = "1" }`,
				Facts: []string{name, name, blue, "10.1.1.50", s.SmallOffering, a, "", "", "", "0", encoded("#!/bin/one"), "a=1", "Running"},
				State: map[string]string{"memory": fmt.Sprint(s.MemoryMiB(s.SmallOffering))},
			},
			Edit: contract.Stage{
				Config: contract.Args("name", renamed, "display_name", renamed, "group", green, "ip_address", "10.1.1.51", "service_offering", s.MediumOffering,
					"user_data", "#!/bin/two") + firmware + fmt.Sprintf("keypairs = [%q, %q]\naffinity_group_ids = [%q]\n", b, a, apart) +
					`details = { keyboard = "uk", "nic.x" = "1" }` + "\n" + `tags = { b = "~2" }`,
				Facts: []string{renamed, renamed, green, "10.1.1.51", s.MediumOffering, b + "," + a, bootMode, "uk", "1", "1", encoded("#!/bin/two"), "b=~2", "Running"},
			},
			Samples: samples(s, a, b),
			Drift: func(v vm) {
				s.Do("stopVirtualMachine", "id", v.Id)
				s.Do("updateVMAffinityGroup", "id", v.Id, "affinitygroupids", "")
				s.Do("resetSSHKeyForVirtualMachine", s.Scoped("id", v.Id, "keypair", a)...)
				s.Do("startVirtualMachine", "id", v.Id)
				s.Do("updateVirtualMachine", "id", v.Id, "group", red, "name", s.Name("other"), "details[0].SSH.KeyPairNames", a)
				s.Do("deleteTags", "resourceids", v.Id, "resourcetype", "UserVm")
			},
			Delete:     func(v vm) { s.Do("destroyVirtualMachine", "id", v.Id, "expunge", "true") },
			Unreported: []string{"expunge", "details", "user_data"},
			Respelt:    []string{"boot_mode"},
		}
	}, contract.OnEachHypervisor())
}

// uefiMode is empty for BIOS, for which the server may report a mode too.
func uefiMode(vm cloudstack.VirtualMachine) string {
	if strings.EqualFold(vm.Boottype, "uefi") {
		return strings.ToLower(vm.Bootmode)
	}
	return ""
}

func keyPair(s *contract.Site) (name string) {
	name = s.ParentName()
	s.Do("createSSHKeyPair", s.Scoped("name", name)...)
	s.Finally("deleteSSHKeyPair", s.Scoped("name", name)...)
	return name
}

func reportsTheServersFacts(s *contract.Site, vm cloudstack.VirtualMachine, state acctest.Object) {
	root := contract.One[cloudstack.Volume](s, "listVolumes", s.Scoped("type", "ROOT", "virtualmachineid", vm.Id)...)
	for attribute, want := range map[string]string{
		"state": "Running", "power_state": "running", "created": vm.Created, "hypervisor": vm.Hypervisor, "arch": vm.Arch, "os_type": vm.Osdisplayname,
		"instance_name": vm.Instancename, "host_name": vm.Hostname, "root_volume_id": root.Id, "nics.0.id": vm.Nic[0].Id,
	} {
		contract.Equal(s, attribute, state.Text(attribute), want)
	}
}
