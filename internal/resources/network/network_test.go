package network_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
)

const (
	lan   = "cloudstack_network.lan"
	vpc   = "cloudstack_vpc.main"
	tier  = "cloudstack_network.tier"
	front = "cloudstack_network_acl.front"
	group = "cloudstack_security_group.web"

	isolated = `network_offering = "DefaultIsolatedNetworkOfferingWithSourceNatService"`
	inVPC    = "vpc_id = cloudstack_vpc.main.id"
)

func vpcBlock(arguments ...string) string {
	return block(vpc, append(arguments, inZone, `cidr = "10.0.0.0/16"`, `vpc_offering = "Default VPC offering"`)...)
}

func tierBlock(offering string, arguments ...string) string {
	return block(tier, append(arguments, inVPC, `name = "tier"`, `cidr = "10.0.1.0/24"`,
		`network_offering = "DefaultIsolatedNetworkOfferingForVpcNetworks`+offering+`"`)...)
}

// sent returns the parameters of the calls of a command, by the name that they carried.
func sent(cloud *acctest.Cloud, command, name string, params ...string) (values []string) {
	for _, call := range cloud.Calls() {
		if call.Command == command && call.Params.Get("name") == name {
			for _, param := range params {
				values = append(values, call.Params.Get(param))
			}
		}
	}
	return values
}

func TestSharedAndLayer2Networks(t *testing.T) {
	cloud := acctest.Alone(t, simulator.Options{})
	zone := acctest.One[cloudstack.Zone](cloud, "listZones", "name", simulator.Zone)
	cloud.Do("updateZone", "id", zone.Id, "ip6dns1", "2001:db8::53")
	defer cloud.Do("updateZone", "id", zone.Id, "ip6dns1", zone.Ip6dns1)
	const shared, wire = "cloudstack_network.shared", "cloudstack_network.wire"
	sharedBlock := func(start string) string {
		return block(shared, `name = "shared"`, inZone, `network_offering = "DefaultSharedNetworkOffering"`, `vlan = 150`, `bypass_vlan_overlap_check = true`,
			`cidr = "10.2.0.0/23"`, `startip = "`+start+`"`, `routerip = "10.2.0.50"`, `ip6cidr = "2001:DB8:0:0::/64"`)
	}
	wireBlock := block(wire, `name = "wire"`, inZone, `network_offering = "DefaultL2NetworkOffering"`)
	w := cloud.Workspace().Configure(sharedBlock("10.2.0.10") + wireBlock)
	w.Apply()
	w.PlansEmpty()
	addressing := []string{"gateway", "netmask", "startip", "endip", "routerip", "ip6cidr", "ip6gateway", "startipv6", "endipv6", "vlan"}
	acctest.Equal(cloud, "shared", sent(cloud, "createNetwork", "shared", addressing...), []string{
		"10.2.0.1", "255.255.254.0", "10.2.0.10", "10.2.1.254", "10.2.0.50",
		"2001:db8::/64", "2001:db8::1", "2001:db8::2", "2001:db8::ffff:ffff:ffff:ffff", "150",
	})
	acctest.Equal(cloud, "layer 2", sent(cloud, "createNetwork", "wire", addressing...), make([]string, len(addressing)))
	says(t, w.Configure(sharedBlock("10.2.0.20")+wireBlock).Run("plan"), `"10.2.0.20" # forces replacement`)

	// Where the server does not list the range, an import takes the configuration's word.
	cloud.Inject(simulator.Fault{Match: simulator.Command("listVlanIpRanges"), Code: 432, Text: "The API is not available for the account"})
	adopted := cloud.Workspace().Configure(sharedBlock("10.2.0.10"))
	adopted.Run("import", shared, w.Object(shared).Text("id"))
	cloud.ResetCalls()
	says(t, adopted.Apply(), "0 added, 1 changed, 0 destroyed")
	acctest.Equal(cloud, "changes", cloud.Changes(), nil)
	says(t, adopted.Configure(sharedBlock("10.2.0.20")).Run("plan"), `"10.2.0.20" # forces replacement`)
}

func TestImportsKnowTheRange(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{})
	const shared = "cloudstack_network.shared"
	config := func(lanRange, sharedStart string) string {
		return block(lan, `name = "lan"`, isolated, inZone, `cidr = "10.1.1.0/24"`, lanRange) +
			block(shared, `name = "shared"`, inZone, `network_offering = "DefaultSharedNetworkOffering"`, `vlan = 1500`,
				`cidr = "10.2.0.0/24"`, `startip = "`+sharedStart+`"`, `endip = "10.2.0.254"`)
	}
	w := cloud.Workspace().Configure(strings.Replace(config("", "10.2.0.10"), `endip = "10.2.0.254"`, "", 1))
	w.Apply()
	declared := config("startip = \"10.1.1.2\"\nendip = \"10.1.1.254\"", "10.2.0.10")
	w.Configure(declared).PlansEmpty()

	cloud.Inject(simulator.Fault{Match: simulator.Command("listVlanIpRanges"), Handler: func(reply http.ResponseWriter, _ *http.Request) {
		reply.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(reply, `{"listvlaniprangesresponse": {"count": 1, "vlaniprange": [{"id": "1", "startip": "10.2.0.10", "endip": "10.2.0.254"}]}}`)
	}})
	imports := importBlocks(map[string]string{lan: w.Object(lan).Text("id"), shared: w.Object(shared).Text("id")}, "")
	adopted := cloud.Workspace()
	says(t, adopted.Configure(declared+imports).Run("plan"), "2 to import, "+unchanged)
	says(t, adopted.Configure(config(`startip = "10.1.1.50"`, "10.2.0.20")+imports).Run("plan"),
		`"10.2.0.20" # forces replacement ... 1 to add, 1 to change, 1 to destroy ... startip has no effect`)
}

func TestDetachingAnACLWarnsOfTheReplacement(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{})
	parents := vpcBlock(`name = "main"`, `tags = { a = "1" }`) + block(front, `name = "front"`, inVPC)
	w := cloud.Workspace().Configure(parents + tierBlock("", "acl_id = cloudstack_network_acl.front.id"))
	w.Apply()
	w.Configure(parents+tierBlock("")).Fails("plan", "`acl_id` cannot be removed ... To replace the network, set it to `none`")
	says(t, w.Configure(parents+tierBlock("", `acl_id = "none"`)).Run("plan"), `"none" # forces replacement ... Detaching an ACL replaces the network`)

	w.Run("state", "rm", tier)
	w.Fails("destroy", "Give its tiers and private gateways another `acl_id`")
	w.Run("state", "rm", front)
	w.Fails("destroy", `would also erase network ACL "front"`)
	w.Configure(vpcBlock(`name = "main"`, `tags = { a = "1" }`, `force_destroy = true`)).Apply()
	w.Fails("destroy", `still has tiers ... "tier"`)
	acctest.Equal(cloud, "VPC's tags", api.TagMap(acctest.One[cloudstack.VPC](cloud, "listVPCs").Tags), map[string]string{"a": "1"})
}

func TestNetworkNamesTheDestroyedInstanceThatHoldsIt(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{})
	w := cloud.Workspace().Configure(acctest.Network("lan", "10.1.1.0/24") + strings.Replace(acctest.Instance("web", "lan"), "= true", "= false", 1))
	w.Apply()
	instance := w.Object("cloudstack_instance.web").Text("id")
	w.Fails("destroy", `instance "web" (Destroyed, `+instance+`)`, "`expunge = true`")
	cloud.Do("expungeVirtualMachine", "id", instance)
	w.Destroy()
}

func TestBadArgumentsAreRefusedWhilePlanning(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{})
	const id = `"6c1f6f5e-0000-4000-8000-000000000000"`
	network := func(name string, arguments ...string) string {
		return block("cloudstack_network."+name, append(arguments, `name = "n"`, isolated, inZone)...)
	}
	balancer := func(arguments ...string) string {
		return block(rule, append(arguments, `name = "n"`, "ip_address_id = "+id, "private_port = 80")...)
	}
	w := cloud.Workspace()
	w.Configure(network("a", `cidr = "2001:db8::/64"`, `gateway = "10.0.0"`, `ip6cidr = "10.0.0.0/8"`)+
		balancer(`algorithm = "random"`, `public_port = 70000`, `member_ids = []`, `cidrlist = ["10.0.0.1"]`)+
		block(nic, "network_id = "+id, `virtual_machine_id = ""`, `mac_address = "02-00"`),
	).Fails("plan", "not an IPv4 CIDR", "not an IPv4 address", "not an IPv6 CIDR",
		`"random"`, "between 1 and 65535", `"10.0.0.1" is not a CIDR`, "at least 1", "not a MAC address")
	w.Configure(network("a", `acl_id = "default_allow"`)+balancer(`algorithm = "source"`, `public_port = 80`, `member_ids = ["web"]`)).
		Fails("plan", "neither `none` nor an ID", `"web" is not an ID`)
	w.Configure(network("a", `gateway = "10.0.0.1"`)+network("b", `cidr = "10.0.0.0/24"`, `endip = "10.0.1.9"`)+
		network("c", `cidr = "10.0.0.0/24"`, `startip = "10.0.0.9"`, `endip = "10.0.0.8"`)+network("d", "acl_id = "+id)+
		block("cloudstack_ipaddress.a", "network_id = "+id, "vpc_id = "+id)+block("cloudstack_ipaddress.b")+
		block("cloudstack_ipaddress.c", inZone, "is_portable = true")+
		balancer(`algorithm = "source"`, `public_port = 443`, `member_ids = []`, "certificate_id = "+id),
	).Fails("plan", "`gateway` needs `cidr`", "10.0.1.9 is outside `cidr`", "10.0.0.8 comes before `startip`", "only a tier of a VPC has an ACL",
		"set only network_id or vpc_id", "one of `network_id`, `vpc_id` and `zone`", "a portable address needs", "a certificate needs")
	acctest.Equal(cloud, "changes", cloud.Changes(), nil)
}
