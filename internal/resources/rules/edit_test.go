package rules_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

const (
	open, shut = "createFirewallRule", "deleteFirewallRule"
	editACL    = "updateNetworkACLItem"
)

func TestFirewallAddsBeforeItRemovesWhereItCan(t *testing.T) {
	e := simulated(t)
	declare := func(block string) string { return e.declare("firewall", tcp("192.0.2.0/24", "22"), block) }
	w := e.Workspace()
	e.applies(w, declare(tcp("10.0.0.0/8", "80")), open, open)
	output := e.applies(w, declare(tcp("10.0.0.0/9", "80")), open, shut)
	e.says(output, "1 unchanged block hidden")
	e.applies(w, declare(tcp("10.0.0.0/9", "80-90")), shut, open)
	e.says(e.applies(w, declare(rule(`protocol = "TCP"; cidr_list = ["10.0.0.1/9"]; ports = ["080-90"]`))), "No changes")
	e.holds("firewall", "tcp 22 192.0.2.0/24", "tcp 80-90 10.0.0.0/9")
}

func TestEgressFirewallKeepsTheServersQueueFull(t *testing.T) {
	const allow = "createEgressFirewallRule"
	e := newEstate(t, acctest.New(t, simulator.Options{JobTime: time.Hour}))
	ports := make([]string, 24)
	for i := range ports {
		ports[i] = strconv.Itoa(8000 + i)
	}
	// Jobs end only once four are queued, so a provider that queues fewer times out.
	var sent, deepest, listings atomic.Int64
	e.Inject(simulator.Fault{Match: func(call simulator.Call) bool {
		switch call.Command {
		case allow:
			sent.Add(1)
		case "listEgressFirewallRules":
			if sent.Load() < int64(len(ports)) {
				listings.Add(1)
			}
		case "queryAsyncJobResult", "listAsyncJobs":
			queued := int64(len(acctest.List[row](e.Cloud, "listAsyncJobs")))
			if deepest.Store(max(deepest.Load(), queued)); queued >= 4 || sent.Load() == int64(len(ports)) {
				e.FinishJobs()
			}
		}
		return false
	}})
	e.applies(e.Workspace(), e.declare("egress_firewall", tcp("0.0.0.0/0", ports...), `timeouts { create = "2m" }`), slices.Repeat([]string{allow}, len(ports))...)
	if deepest.Load() < 4 || deepest.Load() > 8 || listings.Load() != 1 {
		t.Errorf("up to %d jobs were queued, after %d listings; want 4 to 8, after 1", deepest.Load(), listings.Load())
	}
	all := slices.DeleteFunc(e.Calls(), func(call simulator.Call) bool { return call.Command != "listEgressFirewallRules" })
	acctest.Equal(e.Cloud, "the rules are read back at most once", len(all) <= 2, true)
}

func TestOneACLRuleInsertedAmongTwenty(t *testing.T) {
	for _, kind := range []string{"network_acl_rule", "network_acl_ruleset"} {
		t.Run(kind, func(t *testing.T) {
			e := simulated(t)
			var blocks []string
			for i := 1; i <= 20; i++ {
				blocks = append(blocks, numbered(i*10, strconv.Itoa(8000+i)))
			}
			w := e.Workspace().Configure(e.declare(kind, blocks...))
			w.Apply()
			blocks = slices.Insert(blocks, 10, numbered(105, "22"))
			output := e.applies(w, e.declare(kind, blocks...), "createNetworkACL")
			if kind == "network_acl_ruleset" {
				e.says(output, "20 unchanged blocks hidden")
			}
			e.Do(editACL, "id", e.held(kind)["105 Allow tcp 22 10.0.0.0/8"], "action", "deny")
			e.says(e.applies(w, e.declare(kind, blocks...), editACL), "20 unchanged blocks hidden")
			e.records(w, kind)
		})
	}
}

func TestACLRulesAreRenumberedInPlace(t *testing.T) {
	const kind = "network_acl_ruleset"
	e := simulated(t)
	w := e.Workspace().Configure(e.declare(kind, numbered(1, "22"), numbered(2, "80")))
	w.Apply()
	ssh := e.held(kind)["1 Allow tcp 22 10.0.0.0/8"]
	e.applies(w, e.declare(kind, numbered(1, "25"), numbered(2, "22"), numbered(3, "80")), editACL, editACL, "createNetworkACL")
	e.applies(w, e.declare(kind, numbered(1, "25"), numbered(3, "22"), numbered(2, "80")), editACL, editACL, editACL)
	e.holds(kind, "1 Allow tcp 25 10.0.0.0/8", "2 Allow tcp 80 10.0.0.0/8", "3 Allow tcp 22 10.0.0.0/8")
	acctest.Equal(e.Cloud, "the ID of a moved rule", e.held(kind)["3 Allow tcp 22 10.0.0.0/8"], ssh)
}

func TestACLRulesWithoutNumbers(t *testing.T) {
	const kind = "network_acl_rule"
	e := simulated(t)
	denyAll := rule(`protocol = "all"; cidr_list = ["0.0.0.0/0"]; action = "deny"`)
	w := e.Workspace().Configure(e.declare(kind, tcp("10.0.0.0/8", "443", "80"), denyAll))
	w.Apply()
	e.applies(w, e.declare(kind, tcp("10.0.0.0/8", "8443", "80"), denyAll), editACL)
	e.holds(kind, "1 Allow tcp 80 10.0.0.0/8", "2 Allow tcp 8443 10.0.0.0/8", "3 Deny all 0.0.0.0/0")
	ssh := rule(`protocol = "tcp"; cidr_list = ["10.0.0.0/8"]; port = "22"`)
	output := e.applies(w, e.declare(kind, ssh, tcp("10.0.0.0/8", "8443", "80"), denyAll), "createNetworkACL")
	e.says(output, "[tcp 22 from 10.0.0.0/8] is written before [deny all from 0.0.0.0/0], but the server reads it later")
	w.Configure(e.declare(kind, numbered(3, "25"), denyAll)).Fails("plan", "keeps the number that it was given")
}

func TestListsThatShareAnACLTakeTurns(t *testing.T) {
	const kind = "network_acl_rule"
	e := simulated(t)
	e.Workspace().Configure(e.declare(kind, "count = 4", tcp("10.0.0.0/8", "${count.index + 1}0", "${count.index + 1}1"))).Apply()
	acctest.Equal(e.Cloud, "rules", len(e.held(kind)), 8)
}

func TestRulesetFromTheFunctionWithUnknownValues(t *testing.T) {
	const kind = "network_acl_ruleset"
	e := simulated(t)
	declare := func(revision int, ports string) string {
		return fmt.Sprintf(`resource "terraform_data" "late" {
			input            = "10.0.0.0/8"
			triggers_replace = %d
		}
		`, revision) + e.declare(kind, `dynamic "rule" {
			for_each = provider::cloudstack::acl_rules([
				{ rule_number = 100, protocol = "tcp", cidr_list = [terraform_data.late.output], ports = `+ports+` },
				{ rule_number = 200, protocol = "all", cidr_list = ["0.0.0.0/0"], action = "deny" },
			])
			content {
				rule_number = rule.value.rule_number
				action      = rule.value.action
				protocol    = rule.value.protocol
				cidr_list   = rule.value.cidr_list
				port        = rule.value.port
			}
		}`) + e.declare("firewall", rule(`protocol = "tcp"; ports = ["22"]; cidr_list = [terraform_data.late.output]`))
	}
	w := e.Workspace().Configure(declare(1, "[443]"))
	w.Apply()
	e.applies(w, declare(2, "[443, 80]"), "createNetworkACL")
	e.holds(kind, "100 Allow tcp 443 10.0.0.0/8", "101 Allow tcp 80 10.0.0.0/8", "200 Deny all 0.0.0.0/0")
	w.PlansEmpty()
}

func TestForwardsChangeInPlaceAndLeaveTheFirewallShut(t *testing.T) {
	const kind, edit = "port_forward", "updatePortForwardingRule"
	e := simulated(t)
	nic := e.primaryAddress(e.machines[1])
	e.Do("addIpToNic", "nicid", nic.Id, "ipaddress", "10.1.1.77")
	guestIP := func() string {
		return acctest.One[row](e.Cloud, "listPortForwardingRules", "ipaddressid", e.address).VMGuestIP
	}
	w := e.Workspace()
	e.applies(w, e.declare(kind, forward(80, 80, e.machines[0])), "createPortForwardingRule")
	e.applies(w, e.declare(kind, forward(80, 8080, e.machines[1], `vm_guest_ip = "10.1.1.77"`)), edit)
	acctest.Equal(e.Cloud, "guest address", guestIP(), "10.1.1.77")
	e.applies(w, e.declare(kind, forward(80, 8080, e.machines[1])), edit)
	acctest.Equal(e.Cloud, "guest address", guestIP(), nic.Ipaddress)
	e.holds(kind, "tcp 80 vm1:8080")
	e.holds("firewall")
	w.Configure(e.declare(kind, forward(80, 80, e.machines[0], `vm_guest_ip = "10.1.1.77"`))).Fails("apply", "10.1.1.77 is not an address of instance")
}

func TestForwardsFollowAReplacedInstance(t *testing.T) {
	e := simulated(t)
	instance := strings.Replace(acctest.Instance("web", "it"), "cloudstack_network.it.id", strconv.Quote(e.network), 1)
	moving := strings.Replace(forward(80, 80, "web"), `"web"`, "cloudstack_instance.web.id", 1)
	w := e.Workspace().Configure(instance + e.declare("port_forward", moving, forward(2222, 22, e.machines[1])))
	w.Apply()
	w.Apply("-replace=cloudstack_instance.web")
	e.machines[0] = w.Object("cloudstack_instance.web").Text("id")
	e.holds("port_forward", "tcp 80 vm0:80", "tcp 2222 vm1:22")
	e.records(w, "port_forward")
}

func TestForwardsMoveBetweenTiers(t *testing.T) {
	e := simulated(t)
	e.machines = [2]string{e.machine(e.tier("10.2.1.1")), e.machine(e.tier("10.2.2.1"))}
	e.address = e.make("associateIpAddress", "vpcid", e.vpc)
	w := e.Workspace().Configure(e.declare("port_forward", forward(80, 80, e.machines[0])))
	w.Apply()
	e.applies(w, e.declare("port_forward", forward(81, 80, e.machines[1])), "deletePortForwardingRule", "createPortForwardingRule")
	e.holds("port_forward", "tcp 81 vm1:80")
}

func TestManagedDeletesOtherRules(t *testing.T) {
	e := simulated(t)
	stray := func(port string) {
		e.Do(open, "ipaddressid", e.address, "protocol", "tcp", "startport", port, "endport", port, "cidrlist", "10.0.0.0/8")
	}
	stray("23")
	w := e.Workspace()
	e.applies(w, e.declare("firewall", tcp("10.0.0.0/8", "80")), open)
	stray("443")
	w.PlansEmpty()
	managed := e.declare("firewall", "managed = true", tcp("10.0.0.0/8", "80", "443"))
	e.says(e.applies(w, managed, shut), "which no block declares: [tcp 23 from 10.0.0.0/8]")
	stray("21")
	e.says(e.applies(w, managed, shut), `- "21"`)
	e.holds("firewall", "tcp 80 10.0.0.0/8", "tcp 443 10.0.0.0/8")
	e.applies(w, e.declare("firewall", "managed = true"), shut, shut)
	w.PlansEmpty()
}

func TestManagedSparesTheNextHolderOfAnAddress(t *testing.T) {
	e := newEstate(t, acctest.Alone(t, simulator.Options{}))
	w := e.Workspace().Configure(e.declare("firewall", "managed = true", tcp("10.0.0.0/8", "80")))
	w.Apply()
	e.Do("disassociateIpAddress", "id", e.address)
	e.scope = []string{"projectid", e.IDOf("listProjects", acctest.Project, "listall", "true")}
	theirs := newEstate(t, e.Cloud, e.scope...)
	for !slices.ContainsFunc(acctest.List[row](e.Cloud, "listPublicIpAddresses", e.scope...), func(r row) bool { return r.ID == e.address }) {
		theirs.make("associateIpAddress", "networkid", theirs.network)
	}
	e.Do(open, "ipaddressid", e.address, "protocol", "tcp", "startport", "22", "endport", "22")
	w.Destroy()
	e.holds("firewall", "tcp 22 0.0.0.0/0")
}

func TestANewDenyWithoutANumberDoesNotLandBehindItsAllow(t *testing.T) {
	const kind = "network_acl_rule"
	e := simulated(t)
	allow := tcp("0.0.0.0/0", "22")
	w := e.Workspace().Configure(e.declare(kind, allow))
	w.Apply()
	deny := `protocol = "all"; cidr_list = ["203.0.113.0/24"]; action = "deny"`
	w.Configure(e.declare(kind, rule(deny), allow)).Fails("plan", "A deny would come too late ... Give both a `rule_number`")
	w.Configure(e.declare(kind, rule(deny+"; rule_number = 1"), numbered(2, "22"))).Apply()
	w.PlansEmpty()
}
