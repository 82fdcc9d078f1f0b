package instance_test

import (
	"fmt"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/instance"
)

func nic(network string, arguments ...string) string {
	return block("network_interface", append(arguments, "network_id = cloudstack_network."+network+".id")...)
}

// wiring checks the instance's networks by name, with a star on the default one.
func wiring(cloud *acctest.Cloud, want ...string) func() {
	return func() {
		have, wanted := map[string]bool{}, map[string]bool{}
		for _, card := range held(cloud).Nic {
			have[card.Networkname+map[bool]string{true: "*"}[card.Isdefault]] = true
		}
		for _, name := range want {
			wanted[name] = true
		}
		acctest.Equal(cloud, "networks", have, wanted)
	}
}

func TestInterfacesLifeCycle(t *testing.T) {
	cloud := simulated(t)
	extra := acctest.Network("extra", "10.1.4.0/24")
	with := func(blocks ...string) string { return back + admin + extra + config(blocks...) }
	on := func(network string) cloudstack.Nic {
		return *instance.NICOn(new(held(cloud)), cloud.ID("cloudstack_network."+network))
	}
	swapped := with(nic("admin"), nic("front", `ip_address = "10.1.1.9"`))
	cloud.Test(
		created(with(nic("front"), nic("back", `ip_address = "10.1.2.7"`, `mac_address = "02:00:4C:5F:00:01"`)), func() {
			wiring(cloud, "front*", "back")()
			acctest.Equal(cloud, "addresses", []string{on("back").Ipaddress, on("back").Macaddress}, []string{"10.1.2.7", "02:00:4c:5f:00:01"})
			acctest.Equal(cloud, "added after the deployment", calls(cloud, "addNicToVirtualMachine"), 0)
			acctest.Equal(cloud, "network_id", cloud.Attribute(web, "network_id"), on("front").Networkid)
		}),
		mended(cloud, func() {
			cloud.Do("addNicToVirtualMachine", "virtualmachineid", held(cloud).Id, "networkid", cloud.ID("cloudstack_network.extra"))
		}, with(nic("front"), nic("admin", `mac_address = "02:00:4c:5f:00:02"`)), 0, wiring(cloud, "front*", "admin", "extra")),
		edited(cloud, swapped, 1, func() {
			wiring(cloud, "admin*", "front", "extra")()
			acctest.Equal(cloud, "address", on("front").Ipaddress, "10.1.1.9")
		}),
		mended(cloud, func() {
			cloud.Do("updateDefaultNicForVirtualMachine", "virtualmachineid", held(cloud).Id, "nicid", on("extra").Id)
			cloud.Do("removeNicFromVirtualMachine", "virtualmachineid", held(cloud).Id, "nicid", on("admin").Id)
		}, swapped, 0, wiring(cloud, "admin*", "front", "extra")),
		edited(cloud, with(`network_id = cloudstack_network.admin.id`), 0, wiring(cloud, "admin*", "extra")),
		replaced(with(nic("back")), wiring(cloud, "back*")),
	)
}

func TestIPv6AddressAtFirstBoot(t *testing.T) {
	cloud := simulated(t)
	network := acctest.One[cloudstack.Network](cloud, "listNetworks", "zoneid", cloud.IDOf("listZones", simulator.SecurityGroupZone))
	if acctest.Live() && network.Ip6cidr == "" {
		t.Skip("needs a shared network with IPv6")
	}
	shared := func(arguments ...string) string {
		return machine(append(arguments, "zone = "+quoted(simulator.SecurityGroupZone),
			block("network_interface", "network_id = "+quoted(network.Id), `ip6_address = "FD00:20:0::99"`))...)
	}
	w := cloud.Workspace()
	w.Configure(shared()).Apply()
	w.PlansEmpty()
	acctest.Equal(cloud, "address", held(cloud).Nic[0].Ip6address, "fd00:20::99")
	w.Configure(shared(`associate_public_ip_address = true`)).Fails("apply", "needs an isolated network or a VPC")
}

func TestPublicAddress(t *testing.T) {
	tier := fmt.Sprintf(`
resource "cloudstack_vpc" "main" {
  name         = "main"
  cidr         = "10.0.0.0/16"
  vpc_offering = "Default VPC offering"
  zone         = %[1]q
}
resource "cloudstack_network" "front" {
  name             = "front"
  cidr             = "10.0.1.0/24"
  vpc_id           = cloudstack_vpc.main.id
  network_offering = "DefaultIsolatedNetworkOfferingForVpcNetworks"
  zone             = %[1]q
}
`, acctest.Zone)
	for name, network := range map[string]string{"isolated": front, "vpc": tier} {
		t.Run(name, func(t *testing.T) {
			cloud := simulated(t)
			public := func(arguments ...string) string {
				return network + machine(append(arguments, `start_vm = false`, `associate_public_ip_address = true`)...)
			}
			mapped := func() {
				address := acctest.One[cloudstack.PublicIpAddress](cloud, "listPublicIpAddresses", "issourcenat", "false")
				acctest.Equal(cloud, "address", []string{address.Id, address.Ipaddress, address.Virtualmachineid, address.Vmipaddress},
					[]string{cloud.Attribute(web, "public_ip_id"), cloud.Attribute(web, "public_ip"), held(cloud).Id, held(cloud).Nic[0].Ipaddress})
				acctest.Equal(cloud, "open ports", len(acctest.List[api.Named](cloud, "listFirewallRules")), 0)
			}
			cloud.Test(
				created(public(), mapped),
				mended(cloud, func() { cloud.Do("disableStaticNat", "ipaddressid", mappedAddresses(cloud)[0].Id) }, public(), 0, mapped),
				mended(cloud, func() { cloud.Do("disassociateIpAddress", "id", mappedAddresses(cloud)[0].Id) }, public(), 0, mapped),
				edited(cloud, network+machine(), 0, func() { acctest.Equal(cloud, "addresses", len(mappedAddresses(cloud)), 0) }),
				edited(cloud, public(), 0, mapped),
			)
		})
	}
}

func TestImportThenDeclareChangesNothing(t *testing.T) {
	cloud := simulated(t)
	declared := back + config(nic("front"), nic("back"), `associate_public_ip_address = true`, `user_data = "#!/bin/sh"`, `root_disk_size = 8`,
		block("data_disk", `disk_offering = "Custom"`, `size = 3`), disk("logs", `disk_offering = "Small"`), block("data_disk", `disk_offering = "Medium"`))
	w := cloud.Workspace().Configure(declared)
	w.Apply()
	before := w.Object(web)
	w.Run("state", "rm", web)

	cloud.ResetCalls()
	w.Configure(declared + fmt.Sprintf("import {\n to = %s\n id = %q\n}", web, before.Text("id"))).Apply()
	w.PlansEmpty()
	acctest.Equal(cloud, "changes", cloud.Changes(), nil)
	for _, attribute := range []string{"data_disk", "network_interface", "public_ip_id"} {
		acctest.Equal(cloud, attribute, w.Object(web).Text(attribute), before.Text(attribute))
	}
	w.Configure(front + back).Apply()
	acctest.Equal(cloud, "volumes and addresses left", len(dataVolumes(cloud))+len(mappedAddresses(cloud)), 0)
}
