package vpn_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
)

func TestAnEditOfACustomerGatewayKeepsWhatItDoesNotName(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{}).As(simulator.User)
	project := cloud.ProjectOr(simulator.Project)
	gateway := func(more ...string) string {
		return `resource "cloudstack_vpn_customer_gateway" "it" {` + "\n" + contract.Args(append(more, "project", project,
			"name", "office", "gateway", "203.0.113.7", "ike_policy", "aes256-sha256;modp2048", "esp_policy", "aes256-sha256")...) + "}"
	}
	w := cloud.Workspace()
	holds := func(want string) {
		t.Helper()
		g := acctest.One[cloudstack.VpnCustomerGateway](cloud, "listVpnCustomerGateways", "projectid", cloud.IDOf("listProjects", project))
		acctest.Equal(cloud, "gateway", fmt.Sprintln(g.Cidrlist, g.Ipsecpsk, g.Dpd, g.Forceencap, g.Ikeversion), want+" true true ikev2\n")
		acctest.Equal(cloud, "key in state", strings.Contains(w.Read(acctest.StateFile), g.Ipsecpsk), false)
		w.PlansEmpty()
	}
	w.Configure(gateway("cidr", "192.168.0.0/24", "ipsec_psk_wo", "first-key", "ipsec_psk_wo_version", "1")).Apply()
	cloud.Do("updateVpnCustomerGateway", "id", w.Object("cloudstack_vpn_customer_gateway.it").Text("id"), "name", "office",
		"gateway", "203.0.113.7", "cidrlist", "192.168.0.0/24", "ipsecpsk", "first-key", "ikepolicy", "aes256-sha256;modp2048",
		"esppolicy", "aes256-sha256", "dpd", "true", "forceencap", "true", "ikeversion", "ikev2")
	w.Configure(gateway("cidr", "192.168.1.0/24", "ipsec_psk_wo", "second-key", "ipsec_psk_wo_version", "1")).Applies("0 added, 1 changed, 0 destroyed")
	holds("192.168.1.0/24 first-key")
	w.Configure(gateway("cidr", "192.168.1.0/24", "ipsec_psk_wo", "second-key", "ipsec_psk_wo_version", "2")).Applies("0 added, 1 changed, 0 destroyed")
	holds("192.168.1.0/24 second-key")
}

func TestRemoteAccessToANetwork(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{}).As(simulator.User)
	// A user needs no VPN to exist.
	users := acctest.Block("vpn_user.it", "count = 3", `username = "user${count.index}"`, `password_wo = "hunter22"`, "password_wo_version = 1")
	w := cloud.Workspace().Configure(users)
	w.Applies("3 added, 0 changed, 0 destroyed")
	w.Configure(acctest.Network("it", "10.1.1.0/24", "source_nat_ip = true") + users +
		`resource "cloudstack_remote_access_vpn" "it" { ip_address_id = cloudstack_network.it.source_nat_ip_id }`).Apply()
	w.PlansEmpty()
	acctest.Equal(cloud, "users", len(acctest.List[api.Named](cloud, "listVpnUsers")), 3)
	acctest.Equal(cloud, "open ports", len(acctest.List[api.Named](cloud, "listFirewallRules")), 3)
	acctest.Equal(cloud, "password in state", strings.Contains(w.Read(acctest.StateFile), "hunter22"), false)

	// The server refuses the repeat of a deletion whose answer was lost.
	cloud.Inject(simulator.Fault{Match: simulator.Command("deleteRemoteAccessVpn"), Times: 1, Drop: true, AfterActing: true})
	w.Destroy()
}

func TestARangeInsideTheNetworkDoesNotCostTheVPN(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{})
	config := func(addresses string) string {
		return acctest.Network("it", "10.7.0.0/24", "source_nat_ip = true") + `resource "cloudstack_remote_access_vpn" "it" {
  ip_address_id = cloudstack_network.it.source_nat_ip_id
  ip_range      = "` + addresses + "\"\n}"
	}
	w := cloud.Workspace()
	w.Configure(config("10.7.1.1-10.7.1.9")).Apply()
	for _, inside := range []string{"10.7.0.5-10.7.0.9", "10.6.255.250-10.7.0.0", "10.7.0.255-10.7.1.9", "10.6.255.1-10.7.1.1"} {
		w.Configure(config(inside)).Fails("plan", "must lie outside 10.7.0.0/24")
	}
	w.Configure(config("10.6.255.250-10.6.255.255")).Applies("1 added, 0 changed, 1 destroyed")
}

func TestACustomerGatewayKeepsItsSpellingOfTheNetworks(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{}).As(simulator.User)
	w := cloud.Workspace()
	behind := func(cidr string) *acctest.Workspace {
		return w.Configure(acctest.Block("vpn_customer_gateway.it", contract.Args("name", "office", "gateway", "203.0.113.7", "cidr", cidr,
			"ipsec_psk", "secret", "ike_policy", "aes256-sha256;modp2048", "esp_policy", "aes256-sha256")))
	}
	behind("10.1.0.1/16").Apply()
	w.PlansEmpty()
	behind("10.1.0.0/16,").PlansEmpty()
	behind("10.1.0.1/16,10.2.0.1/16,").Applies("0 added, 1 changed, 0 destroyed")
	w.PlansEmpty()
	behind("2001:db8::/64").Fails("validate", "is not an IPv4 CIDR")
}
