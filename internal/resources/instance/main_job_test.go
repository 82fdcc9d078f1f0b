package instance_test

import (
	"fmt"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
)

const firewalled = `
resource "cloudstack_ipaddress" "web" {
  network_id = cloudstack_network.front.id
}
resource "cloudstack_firewall" "web" {
  ip_address_id = cloudstack_ipaddress.web.id
  rule {
    cidr_list = ["203.0.113.0/24"]
    protocol  = "tcp"
    ports     = ["80", "443"]
  }
}
`

// The caller has the stock role User, and the server its stock settings.
func TestAnOrdinaryUsersStackLifeCycle(t *testing.T) {
	cloud := stockUser(t)
	count := func(command string) int { return len(acctest.List[api.Named](cloud, command)) }
	w := cloud.Workspace().Configure(firewalled + config(`user_data = "#!/bin/one"`))
	w.Applies("4 added")
	w.PlansEmpty()
	holdsUserData(cloud, "#!/bin/one")()
	for _, rule := range acctest.List[cloudstack.FirewallRule](cloud, "listFirewallRules") {
		acctest.Equal(cloud, "rule", []string{rule.Cidrlist, rule.State}, []string{"203.0.113.0/24", "Active"})
	}
	acctest.Equal(cloud, "rules", count("listFirewallRules"), 2)

	w.Configure(firewalled + config(`user_data = "#!/bin/two"`)).Applies("0 added, 1 changed, 0 destroyed")
	holdsUserData(cloud, "#!/bin/two")()
	w.Configure(firewalled + config()).Applies("0 added, 1 changed, 0 destroyed")
	holdsUserData(cloud, blank)()
	w.PlansEmpty()

	id, stack := held(cloud).Id, firewalled+config()
	for _, address := range []string{"cloudstack_network.front", web, "cloudstack_ipaddress.web", "cloudstack_firewall.web"} {
		stack += fmt.Sprintf("import {\nto = %s\nid = %q\n}\n", address, w.Object(address).Text("id"))
	}
	cloud.ResetCalls()
	w = cloud.Workspace().Configure(stack)
	w.Applies("4 imported, 0 added")
	w.PlansEmpty()
	acctest.Equal(cloud, "changes by the import", cloud.Changes(), nil)

	// Such a user cannot expunge, and the server keeps the network until it has done that itself.
	w.Fails("destroy", "web is destroyed, but not yet expunged", "cloudstack_network ... expunged, which you may not do")
	acctest.Equal(cloud, "instances and rules", []int{count("listVirtualMachines"), count("listFirewallRules")}, []int{0, 0})
	cloud.As(simulator.Admin).Do("expungeVirtualMachine", "id", id)
	cloud.As(simulator.User)
	w.Destroy()
	acctest.Equal(cloud, "addresses and volumes", []int{count("listPublicIpAddresses"), count("listVolumes")}, []int{0, 0})
	acctest.Equal(cloud, "networks", len(acctest.List[api.Named](cloud, "listNetworks", "type", "Isolated")), 0)
}
