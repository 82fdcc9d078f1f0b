package resources_test

import (
	"fmt"
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

// The upgrade guide gives this recipe.
func TestTheWayBackLifeCycle(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{})
	stack := func(ignoring func(arguments string) string) string {
		return acctest.Network("front", "10.1.1.0/24") + acctest.Network("back", "10.1.2.0/24") +
			acctest.Instance("web", "front", `user_data = "#!/bin/sh"`, `keypair = cloudstack_ssh_keypair.it.name`, `tags = { a = "1" }`, ignoring("user_data")) +
			resourceBlock("ssh_keypair", `name = "ops"`) +
			resourceBlock("affinity_group", `name = "apart"`, `type = "host anti-affinity"`) +
			resourceBlock("security_group", `name = "web"`) +
			resourceBlock("security_group_rule", `security_group_id = cloudstack_security_group.it.id`, "rule {", `protocol = "tcp"`, `ports = ["22"]`,
				`cidr_list = ["10.0.0.0/8"]`, "}") +
			resourceBlock("vpc", `name = "vpc"`, `cidr = "10.8.0.0/16"`, fmt.Sprintf("vpc_offering = %q\nzone = %q", simulator.VPCOffering, acctest.Zone)) +
			resourceBlock("network_acl", `name = "acl"`, `vpc_id = cloudstack_vpc.it.id`) +
			resourceBlock("network_acl_rule", `acl_id = cloudstack_network_acl.it.id`, "rule {", `protocol = "tcp"`, `port = "22"`, `cidr_list = ["10.0.0.0/8"]`, "}") +
			resourceBlock("ipaddress", `network_id = cloudstack_instance.web.network_id`, ignoring("zone")) +
			resourceBlock("firewall", `ip_address_id = cloudstack_ipaddress.it.id`, "rule {", `protocol = "tcp"`, `ports = ["22"]`, `cidr_list = ["10.0.0.0/8"]`, "}") +
			resourceBlock("port_forward", `ip_address_id = cloudstack_ipaddress.it.id`, "forward {", `protocol = "tcp"`, `public_port = 22`, `private_port = 22`,
				`virtual_machine_id = cloudstack_instance.web.id`, "}") +
			resourceBlock("loadbalancer_rule", `name = "http"`, `ip_address_id = cloudstack_ipaddress.it.id`, `algorithm = "source"`, `public_port = 80`,
				`private_port = 80`,
				`member_ids = [cloudstack_instance.web.id]`, ignoring("network_id")) +
			resourceBlock("nic", `virtual_machine_id = cloudstack_instance.web.id`, `network_id = cloudstack_network.back.id`) +
			resourceBlock("disk", `name = "data"`, `disk_offering = "Small"`, `attach = true`, `virtual_machine_id = cloudstack_instance.web.id`,
				fmt.Sprintf("zone = %q", acctest.Zone))
	}
	w := cloud.Workspace().Configure(stack(func(string) string { return "" }))
	w.Apply()
	cloud.Says(w.Legacy().Run("plan"), "cloudstack_ipaddress.it must be replaced", "cloudstack_loadbalancer_rule.it must be replaced")
	w.Configure(stack(func(arguments string) string { return "lifecycle { ignore_changes = [" + arguments + "] }" }))
	cloud.ResetCalls()
	// The one change is that the private key is no longer sensitive.
	cloud.Says(w.Legacy().Apply(), "0 added, 1 changed, 0 destroyed")
	w.Legacy().PlansEmpty()
	w.PlansEmpty()
	acctest.Equal(cloud, "commands", cloud.Changes(), nil)
}
