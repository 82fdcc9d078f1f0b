package network_test

import (
	"fmt"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
)

const (
	web       = "cloudstack_instance.web"
	spare     = "cloudstack_instance.spare"
	public    = "cloudstack_ipaddress.public"
	mapped    = "cloudstack_ipaddress.mapped"
	nat       = "cloudstack_static_nat.web"
	nic       = "cloudstack_nic.web"
	secondary = "cloudstack_secondary_ipaddress.web"
	rule      = "cloudstack_loadbalancer_rule.web"

	inLAN = "network_id = cloudstack_network.lan.id"
	onWeb = "virtual_machine_id = cloudstack_instance.web.id"
)

func balancerBlock(arguments ...string) string {
	return block(rule, append(arguments, "ip_address_id = cloudstack_ipaddress.public.id", "public_port = 80", "private_port = 8080")...)
}

func natBlock(arguments ...string) string {
	return block(nat, append(arguments, "ip_address_id = cloudstack_ipaddress.mapped.id", onWeb)...)
}

func members(cloud *acctest.Cloud, ruleID string) (names []string) {
	for _, vm := range acctest.List[api.Named](cloud, "listLoadBalancerRuleInstances", "id", ruleID) {
		names = append(names, vm.Name)
	}
	return names
}

// What one resource's change or loss does to the others is beyond their contracts.
func TestLifeCycleOfResourcesThatReferToEachOther(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{})
	base := acctest.Network("lan", "10.1.1.0/24", "source_nat_ip = true") + acctest.Instance("web", "lan") + block(mapped, inLAN) + block(public, inLAN) +
		balancerBlock(`name = "http"`, `algorithm = "source"`, "member_ids = [cloudstack_instance.web.id]") +
		vpcBlock(`name = "main"`) + block(front, `name = "front"`, inVPC) + tierBlock("NoLB", "acl_id = cloudstack_network_acl.front.id")
	w := cloud.Workspace().Configure(base + natBlock() + block(secondary, onWeb))
	defer w.Destroy()
	id := func(address string) string { return w.Object(address).Text("id") }
	applies := func(summary string) {
		t.Helper()
		w.Applies(summary)
		a := acctest.One[cloudstack.PublicIpAddress](cloud, "listPublicIpAddresses", "id", id(mapped))
		acctest.Equal(cloud, "static NAT", []string{a.Virtualmachineid, a.Vmipaddress}, []string{id(web), "10.1.1.9"})
		acctest.Equal(cloud, "members", members(cloud, id(rule)), []string{"web"})
		acctest.Equal(cloud, "the tier's ACL", acctest.One[cloudstack.Network](cloud, "listNetworks", "id", id(tier)).Aclid, id(front))
		w.PlansEmpty()
	}
	w.Apply()
	w.Configure(base + natBlock("vm_guest_ip = "+secondary+".ip_address") + block(secondary, onWeb, `ip_address = "10.1.1.9"`))
	applies("2 added, 0 changed, 2 destroyed")

	// The rule goes with its address and the ACL with its VPC. Static NAT is moved off the secondary address, which frees it.
	cloud.Do("disassociateIpAddress", "id", id(public))
	cloud.Do("deleteNetwork", "id", id(tier))
	cloud.Do("deleteVPC", "id", id(vpc))
	cloud.Do("disableStaticNat", "ipaddressid", id(mapped))
	cloud.Do("enableStaticNat", "ipaddressid", id(mapped), "virtualmachineid", id(web))
	cloud.Do("removeIpFromNic", "id", id(secondary))
	applies("7 added, 0 changed, 1 destroyed")
}

// everyType has all the types, with project as the argument of those that can have no parent.
func everyType(project, parented string) string {
	return acctest.Network("lan", "10.1.1.0/24", "source_nat_ip = true", `tags = { a = "1" }`, project) +
		acctest.Network("storage", "10.1.2.0/24", `display_text = ""`, `vlan = 0`, `startip = "10.1.2.5"`, project) +
		acctest.Instance("web", "lan", project) + vpcBlock(`name = "main"`, project) + block(group, `name = "web"`, project) +
		block(front, `name = "front"`, inVPC, parented) + tierBlock("", "acl_id = cloudstack_network_acl.front.id", inZone, parented) +
		block(public, inLAN, parented) + block(mapped, inLAN, parented) + block("cloudstack_ipaddress.vpc", inVPC, inZone, parented) + natBlock(parented) +
		balancerBlock(`name = "http"`, `algorithm = "source"`, `cidrlist = ["10.0.0.0/8", "192.0.2.0/24"]`,
			"member_ids = [cloudstack_instance.web.id]", parented)
}

var instanceParts = block(nic, onWeb, "network_id = cloudstack_network.storage.id") + block(secondary, onWeb)

func TestNetworkTypesTakeOverFromRelease(t *testing.T) {
	// 0.6.0 loses the NICs and secondary addresses of a project's instances.
	for name, config := range map[string]string{
		"account": everyType("", "") + instanceParts,
		"project": everyType(`project = "terraform"`, `project = "terraform"`),
	} {
		t.Run(name, func(t *testing.T) {
			w := acctest.Alone(t, simulator.Options{}).Workspace().Configure(config)
			w.Legacy().Apply()
			w.PlansEmpty("-refresh=false")
			w.PlansEmpty()
			w.Destroy()
		})
	}
}

func TestChildrenInheritTheProjectAndSurviveANewInstance(t *testing.T) {
	cloud := acctest.Alone(t, simulator.Options{Settings: simulator.On(simulator.UsersMayExpunge), Version: "4.18.0.0"}).As(simulator.User)
	firewall := block("cloudstack_firewall.web", "ip_address_id = cloudstack_ipaddress.mapped.id", `project = "terraform"`,
		"rule {\n cidr_list = [\"0.0.0.0/0\"]\n protocol = \"tcp\"\n ports = [\"22\"]\n}", "lifecycle { replace_triggered_by = ["+nat+"] }")
	config := "provider \"cloudstack\" {\n default_tags { tags = { team = \"a\" } }\n}\n" + everyType(`project = "terraform"`, "") + instanceParts + firewall
	w := cloud.Workspace().Configure(config)
	w.Apply()
	for _, address := range []string{front, tier, public, "cloudstack_ipaddress.vpc", nat, rule, nic, secondary} {
		acctest.Equal(cloud, "project of "+address, w.Object(address).Text("project"), acctest.Project)
	}
	w.Apply("-replace=" + web)
	w.PlansEmpty()

	inProject := []string{"projectid", cloud.IDOf("listProjects", acctest.Project)}
	a := acctest.One[cloudstack.PublicIpAddress](cloud, "listPublicIpAddresses", append(inProject, "isstaticnat", "true")...)
	b := acctest.One[cloudstack.LoadBalancerRule](cloud, "listLoadBalancerRules", inProject...)
	acctest.Equal(cloud, "mapped instance", a.Virtualmachineid, w.Object(web).Text("id"))
	acctest.Equal(cloud, "member", acctest.One[api.Named](cloud, "listLoadBalancerRuleInstances", "id", b.Id).ID, w.Object(web).Text("id"))
	acctest.Equal(cloud, "open address", acctest.One[cloudstack.FirewallRule](cloud, "listFirewallRules", inProject...).Ipaddressid, a.Id)
	acctest.Equal(cloud, "default tags", []string{api.TagMap(a.Tags)["team"], api.TagMap(b.Tags)["team"]}, []string{"a", "a"})

	ids := map[string]string{}
	for _, address := range []string{lan, vpc, group, front, tier, public, "cloudstack_ipaddress.vpc", nat, rule, nic, secondary} {
		ids[address] = w.Object(address).Text("id")
	}
	says(t, generatedPlan(cloud, ids), fmt.Sprintf("%d to import, %s", len(ids), unchanged))
	w.Destroy()
	acctest.Equal(cloud, "addresses left", len(acctest.List[api.Named](cloud, "listPublicIpAddresses", inProject...)), 0)
}

func TestLostAnswersMakeNothingTwice(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{})
	// Their parents are made in the same apply, which proves them ours.
	for _, command := range []string{
		"createNetworkACLList", "enableStaticNat", "createLoadBalancerRule", "assignToLoadBalancerRule", "addNicToVirtualMachine", "addIpToNic",
	} {
		cloud.Inject(simulator.Fault{Match: simulator.Command(command), Times: 1, AfterActing: true, Drop: true})
	}
	w := cloud.Workspace().Configure(everyType("", "") + instanceParts)
	w.Apply()
	w.PlansEmpty()
	calls := map[string]int{}
	for _, command := range cloud.Changes() {
		calls[command]++
	}
	delete(calls, "createTags")
	acctest.Equal(cloud, "changes", calls, map[string]int{
		"createNetwork": 3, "createVPC": 1, "createNetworkACLList": 1, "createSecurityGroup": 1, "associateIpAddress": 4, "enableStaticNat": 1,
		"createLoadBalancerRule": 1, "assignToLoadBalancerRule": 1, "addNicToVirtualMachine": 1, "addIpToNic": 1, "deployVirtualMachine": 1,
	})
}

func TestWhatOutlastsItsTimeoutIsInState(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{})
	base := acctest.Network("lan", "10.1.1.0/24") + acctest.Instance("web", "lan")
	w := cloud.Workspace().Configure(base)
	w.Apply()
	config := func(timeouts string) string {
		return base + vpcBlock(`name = "main"`, timeouts) + block(public, inLAN, timeouts) + block(secondary, onWeb, timeouts)
	}
	for address, command := range map[string]string{vpc: "createVPC", public: "associateIpAddress", secondary: "addIpToNic"} {
		w.TimesOut(acctest.Occurrence{Command: command, N: 1}, config, "-target="+address)
		acctest.Equal(cloud, "status of "+address, w.Object(address).Status, "tainted")
	}
	cloud.FinishJobs()
	w.Destroy()
	acctest.Equal(cloud, "addresses left", len(acctest.List[api.Named](cloud, "listPublicIpAddresses")), 0)
}
