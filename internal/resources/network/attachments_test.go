package network_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service"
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

func TestAttachmentsLifeCycle(t *testing.T) {
	cloud := acctest.New(t)
	machines := acctest.Instance("web", "lan") + acctest.Instance("spare", "lan")
	networks := acctest.Network("lan", "10.1.1.0/24", "source_nat_ip = true") + acctest.Network("storage", "10.1.2.0/24") + block(mapped, inLAN)
	const inStorage = "network_id = cloudstack_network.storage.id"
	first := networks + block(public, inLAN, `tags = { a = "1" }`) + natBlock() + block(nic, onWeb, inStorage) + block(secondary, onWeb) +
		balancerBlock(`name = "http"`, `algorithm = "roundrobin"`, "member_ids = [cloudstack_instance.web.id]")
	edited := networks + block(public, inLAN, `tags = { a = "2" }`) + natBlock("vm_guest_ip = cloudstack_secondary_ipaddress.web.ip_address") +
		block(nic, onWeb, inStorage, `ip_address = "10.1.2.9"`, `mac_address = "02:1A:4B:3C:5D:6E"`) + block(secondary, onWeb, `ip_address = "10.1.1.9"`) +
		balancerBlock(`name = "www"`, `description = "Site"`, `algorithm = "LeastConn"`, `protocol = "tcp-proxy"`, `tags = { a = "2" }`,
			"member_ids = [cloudstack_instance.spare.id]")
	holdsEdits := acctest.Then(func() {
		vm, b := held[cloudstack.VirtualMachine](cloud, "listVirtualMachines", web), held[cloudstack.LoadBalancerRule](cloud, "listLoadBalancerRules", rule)
		a := held[cloudstack.PublicIpAddress](cloud, "listPublicIpAddresses", mapped)
		acctest.Equal(cloud, "static NAT", []string{a.Virtualmachineid, a.Vmipaddress}, []string{vm.Id, "10.1.1.9"})
		added := service.NICOn(&vm, cloud.ID("cloudstack_network.storage"))
		acctest.Equal(cloud, "NIC", []string{added.Id, added.Ipaddress, added.Macaddress}, []string{cloud.ID(nic), "10.1.2.9", "02:1a:4b:3c:5d:6e"})
		acctest.Equal(cloud, "secondary addresses", fmt.Sprint(service.DefaultNIC(&vm).Secondaryip), "[{"+cloud.ID(secondary)+" 10.1.1.9}]")
		acctest.Equal(cloud, "rule", []string{b.Name, b.Description, b.Algorithm, b.Protocol}, []string{"www", "Site", "leastconn", "tcp-proxy"})
		acctest.Equal(cloud, "members", members(cloud, b.Id), []string{"spare"})
		acctest.Equal(cloud, "firewall rules", len(acctest.List[api.Named](cloud, "listFirewallRules", "ipaddressid", b.Publicipid)), 0)
		for _, tags := range [][]cloudstack.Tags{b.Tags, held[cloudstack.PublicIpAddress](cloud, "listPublicIpAddresses", public).Tags} {
			acctest.Equal(cloud, "tags", api.TagMap(tags), map[string]string{"a": "2"})
		}
	})
	cloud.Test(
		resource.TestStep{Config: machines + first, Check: acctest.Then(func() {
			acctest.Equal(cloud, "guest address", cloud.Attribute(nat, "vm_guest_ip"), held[cloudstack.PublicIpAddress](cloud, "listPublicIpAddresses", mapped).Vmipaddress)
			acctest.Equal(cloud, "members", members(cloud, cloud.ID(rule)), []string{"web"})
		})},
		resource.TestStep{
			Config: machines + edited, ConfigPlanChecks: plans(acctest.InPlace(public, rule), replaced(nat, nic, secondary)),
			Check: resource.ComposeTestCheckFunc(holdsEdits, imported(t, cloud, edited, lan, "cloudstack_network.storage", public, mapped, nat, nic, secondary, rule)),
		},
		resource.TestStep{
			PreConfig: func() {
				cloud.Do("deleteTags", "resourceids", cloud.ID(public), "resourcetype", "PublicIpAddress")
				cloud.Do("updateLoadBalancerRule", "id", cloud.ID(rule), "algorithm", "source")
				cloud.Do("assignToLoadBalancerRule", "id", cloud.ID(rule), "virtualmachineids", cloud.ID(web))
				cloud.Do("disableStaticNat", "ipaddressid", cloud.ID(mapped))
				cloud.Do("enableStaticNat", "ipaddressid", cloud.ID(mapped), "virtualmachineid", cloud.ID(spare))
				cloud.Do("removeIpFromNic", "id", cloud.ID(secondary))
				cloud.Do("stopVirtualMachine", "id", cloud.ID(web))
				cloud.Do("updateVmNicIp", "nicid", cloud.ID(nic), "ipaddress", "10.1.2.99")
				cloud.Do("startVirtualMachine", "id", cloud.ID(web))
			},
			Config: machines + edited, ConfigPlanChecks: plans(acctest.InPlace(public, rule), replaced(nat, nic), created(secondary)), Check: holdsEdits,
		},
		resource.TestStep{
			PreConfig: func() {
				cloud.Do("disassociateIpAddress", "id", cloud.ID(public))
				cloud.Do("disableStaticNat", "ipaddressid", cloud.ID(mapped))
				cloud.Do("removeNicFromVirtualMachine", "virtualmachineid", cloud.ID(web), "nicid", cloud.ID(nic))
			},
			Config: machines + edited, ConfigPlanChecks: created(public, rule, nat, nic), Check: holdsEdits,
		},
	)
}

// everyType has all the types, with project as the argument of those that can have no parent.
func everyType(project, parented string) string {
	return acctest.Network("lan", "10.1.1.0/24", "source_nat_ip = true", `tags = { a = "1" }`, project) +
		acctest.Network("storage", "10.1.2.0/24", `display_text = ""`, `vlan = 0`, `startip = "10.1.2.5"`, project) +
		acctest.Instance("web", "lan", project) + vpcBlock(`name = "main"`, project) + block(group, `name = "web"`, project) +
		block(front, `name = "front"`, inVPC, parented) + tierBlock("", "acl_id = cloudstack_network_acl.front.id", inZone, parented) +
		block(public, inLAN, parented) + block(mapped, inLAN, parented) + block("cloudstack_ipaddress.vpc", inVPC, inZone, parented) + natBlock(parented) +
		balancerBlock(`name = "http"`, `algorithm = "source"`, `cidrlist = ["10.0.0.0/8", "192.0.2.0/24"]`, "member_ids = [cloudstack_instance.web.id]", parented)
}

var machineParts = block(nic, onWeb, "network_id = cloudstack_network.storage.id") + block(secondary, onWeb)

func TestNetworkTypesTakeOverFromRelease(t *testing.T) {
	// 0.6.0 loses the NICs and secondary addresses of a project's instances.
	for name, config := range map[string]string{
		"account": everyType("", "") + machineParts,
		"project": everyType(`project = "terraform"`, `project = "terraform"`),
	} {
		t.Run(name, func(t *testing.T) {
			w := acctest.New(t).Workspace().Configure(config)
			w.Legacy().Apply()
			w.PlansEmpty("-refresh=false")
			w.PlansEmpty()
			w.Destroy()
		})
	}
}

func TestChildrenInheritTheProjectAndSurviveANewMachine(t *testing.T) {
	cloud := acctest.Simulated(t, simulator.Options{Version: "4.18.0.0"}).As(simulator.User)
	firewall := block("cloudstack_firewall.web", "ip_address_id = cloudstack_ipaddress.mapped.id", `project = "terraform"`,
		"rule {\n cidr_list = [\"0.0.0.0/0\"]\n protocol = \"tcp\"\n ports = [\"22\"]\n}", "lifecycle { replace_triggered_by = ["+nat+"] }")
	config := "provider \"cloudstack\" {\n default_tags { tags = { team = \"a\" } }\n}\n" + everyType(`project = "terraform"`, "") + machineParts + firewall
	w := cloud.Workspace().Configure(config)
	w.Apply()
	for _, address := range []string{front, tier, public, "cloudstack_ipaddress.vpc", nat, rule, nic, secondary} {
		acctest.Equal(cloud, "project of "+address, w.Object(address).Text("project"), acctest.Project)
	}
	says(t, w.Apply("-replace="+web), "The firewall of ... will close")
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
	cloud := acctest.Simulated(t, simulator.Options{})
	for _, command := range []string{
		"createNetwork", "createVPC", "createNetworkACLList", "createSecurityGroup", "associateIpAddress", "enableStaticNat",
		"createLoadBalancerRule", "assignToLoadBalancerRule", "addNicToVirtualMachine", "addIpToNic",
	} {
		cloud.Inject(simulator.Fault{Match: simulator.Command(command), Times: 1, AfterActing: true, Drop: true})
	}
	w := cloud.Workspace().Configure(everyType("", "") + machineParts)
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
	cloud := acctest.Simulated(t, simulator.Options{})
	base := acctest.Network("lan", "10.1.1.0/24") + acctest.Instance("web", "lan")
	w := cloud.Workspace().Configure(base)
	w.Apply()
	cloud.SetJobTimes(0, time.Hour)
	const brief = `timeouts { create = "3s" }`
	w.Configure(base+vpcBlock(`name = "main"`, brief)+block(public, inLAN, brief)+block(secondary, onWeb, brief)).Fails("apply", "timed out")
	for _, address := range []string{vpc, public, secondary} {
		acctest.Equal(cloud, "status of "+address, w.Object(address).Status, "tainted")
	}
	cloud.SetJobTimes(0, 0)
	cloud.FinishJobs()
	w.Destroy()
	acctest.Equal(cloud, "addresses left", len(acctest.List[api.Named](cloud, "listPublicIpAddresses")), 0)
}
