package resources_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
)

func resourceBlock(kind string, arguments ...string) string {
	return fmt.Sprintf("resource \"cloudstack_%s\" \"it\" {\n%s\n}\n", kind, strings.Join(arguments, "\n"))
}

var inZone = fmt.Sprintf("provider \"cloudstack\" { zone = %q }\n", acctest.Zone)

func TestASecurityGroupInUseIsNotReplaced(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{})
	with := func(group ...string) string {
		return resourceBlock("security_group", group...) +
			resourceBlock("instance", `name = "web"`, `service_offering = "Small Instance"`, fmt.Sprintf("template = %q", acctest.Template),
				fmt.Sprintf("zone = %q", simulator.BasicZone), `security_group_ids = [cloudstack_security_group.it.id]`)
	}
	w := cloud.Workspace().Configure(with(`name = "a"`, `description = "old"`))
	w.Apply()
	w.Configure(with(`name = "a"`, `description = "new"`)).Fails("plan", `is in use by instance "web" ... create_before_destroy`)
	// The way out that the error names.
	cloud.Says(w.Configure(with(`name = "b"`, `description = "new"`, `lifecycle { create_before_destroy = true }`)).Apply(),
		`Warning: The security group "a" is in use`)
	acctest.Equal(cloud, "group", acctest.One[cloudstack.VirtualMachine](cloud, "listVirtualMachines").Securitygroup[0].Name, "b")
}

func TestAReplacementNamesTheObjectsUsers(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{})
	stack := inZone + resourceBlock("vpc", `name = "vpc"`, `cidr = "10.8.0.0/16"`, fmt.Sprintf("vpc_offering = %q", simulator.VPCOffering)) +
		resourceBlock("network_acl", `name = "acl"`, `vpc_id = cloudstack_vpc.it.id`) +
		resourceBlock("network", `name = "tier"`, `cidr = "10.8.1.0/24"`, `vpc_id = cloudstack_vpc.it.id`, `acl_id = cloudstack_network_acl.it.id`,
			`network_offering = "DefaultIsolatedNetworkOfferingForVpcNetworksNoLB"`) +
		resourceBlock("ipaddress", `vpc_id = cloudstack_vpc.it.id`) +
		resourceBlock("static_nat", `ip_address_id = cloudstack_ipaddress.it.id`, `virtual_machine_id = cloudstack_instance.it.id`) +
		resourceBlock("ssh_keypair", `name = "ops"`, `public_key = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsabgH5C9okWi0dh2l9GKJl"`) +
		resourceBlock("affinity_group", `name = "apart"`, `type = "host anti-affinity"`) +
		resourceBlock("user_data", `name = "boot"`, `userdata = "#!/bin/old"`) +
		resourceBlock("template", `name = "base"`, `format = "VHD"`, `hypervisor = "Simulator"`, `url = "http://images.example.com/old.vhd"`,
			fmt.Sprintf("os_type = %q", simulator.OSType)) +
		resourceBlock("instance", `name = "web"`, `service_offering = "Small Instance"`, `template = cloudstack_template.it.id`,
			`network_id = cloudstack_network.it.id`, `expunge = true`,
			`keypair = cloudstack_ssh_keypair.it.name`, `affinity_group_ids = [cloudstack_affinity_group.it.id]`, `userdata_id = cloudstack_user_data.it.id`) +
		resourceBlock("disk", `name = "data"`, `disk_offering = "Small"`, `attach = true`, `virtual_machine_id = cloudstack_instance.it.id`) +
		resourceBlock("volume_snapshot", `name = "backup"`, `volume_id = cloudstack_disk.it.id`)
	w := cloud.Workspace().Configure(stack)
	w.Apply()
	edited := strings.NewReplacer("10.8.", "10.9.", "9GKJl", "9GKJm", `"ops"`, `"ops2"`, "anti-affinity", "affinity", "old", "new",
		`name = "data"`, fmt.Sprintf("name = \"data\"\nzone = %q", simulator.BasicZone)).Replace(stack)
	cloud.Says(w.Configure(edited).Run("plan"),
		`VPC "vpc" is in use ... used by network "tier"`, `network ACL "vpc/acl" is in use ... used by network "tier"`,
		`network "tier" is in use ... used by instance "web"`,
		`IP address ... is in use ... used by static NAT to instance "web"`, `affinity group "apart" is in use ... instance "web"`,
		`user data "boot" is in use ... instance "web"`, `template "base" is in use ... instance "web"`,
		`key pair "ops" is in use ... instance "web"`,
		`Volume "data" will be erased ... attached to instance "web"`, `Snapshot "backup" will be erased`)
	w.Configure(strings.Replace(stack, "9GKJl", "9GKJm", 1)).Fails("plan", `a new key under the same name would not reach instance "web"`)
	w.Configure(strings.Replace(stack, simulator.VPCOffering, "Default VPC", 1)).Fails("plan", `no VPC offering is named "Default VPC"`)
	w.Configure(strings.Replace(stack, `name = "data"`, `name = "data"`+"\nzone = \"Sandbox\"", 1)).Fails("plan", `no zone is named "Sandbox"`)
}

func TestAVolumeShrinksOnlyForAnEditOfItsSize(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{})
	with := func(more ...string) string {
		return inZone + resourceBlock("disk", append(more, `name = "disk"`, `disk_offering = "Custom"`)...) +
			resourceBlock("volume", append(more, `name = "volume"`, fmt.Sprintf("disk_offering_id = %q", cloud.IDOf("listDiskOfferings", "Custom")))...)
	}
	sizes := func() (gib []int64) {
		for _, v := range acctest.List[cloudstack.Volume](cloud, "listVolumes") {
			gib = append(gib, v.Size>>30)
		}
		return gib
	}
	w := cloud.Workspace().Configure(with(`size = 10`))
	w.Apply()
	for _, name := range []string{"disk", "volume"} {
		cloud.Do("resizeVolume", "id", cloud.IDOf("listVolumes", name), "size", "30")
	}
	cloud.Says(w.Run("plan", "-detailed-exitcode"), `The volume "disk" is larger than configured`, `The volume "volume" is larger than configured`)
	w.Configure(with(`size = 8`)).Fails("plan", "shrink_ok")
	w.Configure(with(`size = 10`, `shrink_ok = true`)).Apply()
	w.Configure(with(`size = 20`, `shrink_ok = true`)).Apply()
	acctest.Equal(cloud, "sizes", sizes(), []int64{30, 30})
	cloud.Says(w.Configure(with(`size = 8`, `shrink_ok = true`)).Apply(), `The volume "disk" will be cut to 8 GiB`)
	acctest.Equal(cloud, "sizes", sizes(), []int64{8, 8})

	if !cloud.AtLeast("4.20") {
		return
	}
	w.Configure(with(`size = 8`, `delete_protection = true`)).Apply()
	for _, flag := range []string{"-destroy", "-replace=cloudstack_disk.it"} {
		output, _ := w.Try("plan", flag)
		cloud.Says(output, `Error: Cannot plan this change ... "disk" has delete protection`)
	}
}

func TestARootVolumeIsNotImported(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{})
	owner := acctest.Owner{Cloud: cloud}
	owner.Instance("web", owner.Network("front", "10.1.1.1", "255.255.255.0"))
	for _, kind := range []string{"disk", "volume"} {
		config := fmt.Sprintf("import {\n to = cloudstack_%s.it\n id = %q\n}\n", kind, acctest.One[api.Named](cloud, "listVolumes").ID)
		output, _ := cloud.Workspace().Configure(config).Try("plan", "-generate-config-out=generated.tf")
		cloud.Says(output, "is the root volume of instance web")
	}
}

func TestMovedBlocksLifeCycle(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{})
	vpc := acctest.Owner{Cloud: cloud}.CreateInZone("createVPC", "name", "a", "displaytext", "a", "cidr", "10.8.0.0/16", "vpcofferingid",
		cloud.IDOf("listVPCOfferings", simulator.VPCOffering))
	acl := fmt.Sprintf("acl_id = %q", cloud.Make("createNetworkACLList", "name", "a", "vpcid", vpc))
	rule := func(arguments ...string) string {
		return "rule {\nprotocol = \"tcp\"\ncidr_list = [\"10.0.0.0/8\"]\n" + strings.Join(arguments, "\n") + "\n}"
	}
	w := cloud.Workspace().Configure(inZone + resourceBlock("network_acl_rule", acl, rule(`ports = ["80", "443"]`),
		rule(`port = "22"`, `rule_number = 9`, `description = "ssh"`)) +
		resourceBlock("volume", `name = "a"`, `tags = { a = "1" }`, fmt.Sprintf("disk_offering_id = %q", cloud.IDOf("listDiskOfferings", "Small"))))
	w.Apply()
	cloud.ResetCalls()
	w.Configure(inZone + resourceBlock("network_acl_ruleset", acl, rule(`port = "80"`, `rule_number = 1`), rule(`port = "443"`, `rule_number = 2`),
		rule(`port = "22"`, `rule_number = 9`, `description = "ssh"`)) +
		resourceBlock("disk", `name = "a"`, `tags = { a = "1" }`, `disk_offering = "Small"`, fmt.Sprintf("zone = %q", acctest.Zone)) + `
moved {
  from = cloudstack_volume.it
  to   = cloudstack_disk.it
}
moved {
  from = cloudstack_network_acl_rule.it
  to   = cloudstack_network_acl_ruleset.it
}`)
	cloud.Says(w.Apply(), "0 added, 0 changed, 0 destroyed")
	acctest.Equal(cloud, "commands", cloud.Changes(), nil)
	w.Destroy()
	acctest.Equal(cloud, "left", len(acctest.List[api.Named](cloud, "listVolumes"))+len(acctest.List[api.Named](cloud, "listNetworkACLs", "aclid", acl[10:46])), 0)
}

func TestAMockedProviderLifeCycle(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{})
	w := cloud.Workspace().Configure(acctest.Network("front", "10.1.1.0/24") + acctest.Instance("web", "front") +
		resourceBlock("ipaddress", `network_id = cloudstack_network.front.id`) +
		resourceBlock("static_nat", `ip_address_id = cloudstack_ipaddress.it.id`, `virtual_machine_id = cloudstack_instance.web.id`,
			`vm_guest_ip = cloudstack_instance.web.ip_address`) +
		resourceBlock("firewall", `ip_address_id = cloudstack_ipaddress.it.id`, "rule {", `protocol = "tcp"`, `ports = ["22"]`,
			`cidr_list = ["${cloudstack_ipaddress.it.ip_address}/32"]`, "}") +
		`data "cloudstack_instance" "web" { id = cloudstack_instance.web.id }`)
	w.Write("main.tftest.hcl", `
mock_provider "cloudstack" {}
run "wired" {
  assert {
    condition     = cloudstack_instance.web.network_id == cloudstack_network.front.id
    error_message = "not wired"
  }
}`)
	cloud.Says(w.Run("test"), "1 passed, 0 failed")
	acctest.Equal(cloud, "calls", len(cloud.Calls()), 0)
	w.Configure(resourceBlock("ipaddress", `network_id = "k3x9a0qz"`, `ip_address = "k3x9a0qz"`)).Fails("plan", `"k3x9a0qz" is not an ID`,
		`"k3x9a0qz" is not an IPv4 address`)
}

func TestGeneratedConfigurationPinsNeitherSizeNorPower(t *testing.T) {
	acctest.TerraformOnly(t, "way for a provider to shape generated configuration")
	cloud := acctest.New(t, simulator.Options{})
	owner := acctest.Owner{Cloud: cloud}
	w := cloud.Workspace().Configure(fmt.Sprintf("import {\n to = cloudstack_instance.it\n id = %q\n}\n",
		owner.Instance("web", owner.Network("front", "10.1.1.1", "255.255.255.0"))))
	w.Run("plan", "-generate-config-out=generated.tf")
	acctest.Equal(cloud, "pinned", regexp.MustCompile(`(cpu_number|cpu_speed|memory|power_state) += [^n]`).FindAllString(w.Read("generated.tf"), -1), nil)
	cloud.Says(w.Read("generated.tf"), `service_offering = "Small Instance"`)
}
