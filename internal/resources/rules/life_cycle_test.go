package rules_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

// story takes one type from a first configuration to a second.
type story struct {
	kind           string
	first, second  []string
	before, after  []string
	kept, deletion string
}

func (e *estate) stories() []story {
	ping := rule(`protocol = "icmp"; cidr_list = ["10.1.1.0/28"]; icmp_type = 8`)
	return []story{{
		kind:   "firewall",
		first:  []string{tcp("10.0.0.0/8", "22"), tcp("10.0.0.0/8", "80", "1000-2000"), ping},
		before: []string{"tcp 22 10.0.0.0/8", "tcp 80 10.0.0.0/8", "tcp 1000-2000 10.0.0.0/8", "icmp 8/0 10.1.1.0/28"},
		second: []string{tcp("10.0.0.0/8", "22"), tcp("10.0.0.0/8", "80", "443"), ping},
		after:  []string{"tcp 22 10.0.0.0/8", "tcp 80 10.0.0.0/8", "tcp 443 10.0.0.0/8", "icmp 8/0 10.1.1.0/28"},
		kept:   "tcp 80 10.0.0.0/8", deletion: "deleteFirewallRule",
	}, {
		kind:   "egress_firewall",
		first:  []string{tcp("10.1.1.8/32", "25", "587"), rule(`protocol = "all"; cidr_list = ["10.1.1.9/32"]`), ping},
		before: []string{"tcp 25 10.1.1.8/32", "tcp 587 10.1.1.8/32", "all 10.1.1.9/32", "icmp 8/0 10.1.1.0/28"},
		second: []string{tcp("10.1.1.8/32", "25"), tcp("0.0.0.0/0", "443"), rule(`protocol = "UDP"; ports = ["53"]; dest_cidr_list = ["192.0.2.0/24"]`)},
		after:  []string{"tcp 25 10.1.1.8/32", "tcp 443 10.1.1.0/24", "udp 53 10.1.1.0/24 192.0.2.0/24"},
		kept:   "tcp 25 10.1.1.8/32", deletion: "deleteEgressFirewallRule",
	}, {
		kind:   "port_forward",
		first:  []string{forward(2222, 22, e.machines[0]), forward(80, 80, e.machines[0], "public_end_port = 81", "private_end_port = 81")},
		before: []string{"tcp 2222 vm0:22", "tcp 80-81 vm0:80"},
		second: []string{forward(2222, 22, e.machines[0]), forward(443, 8443, e.machines[1], `vm_guest_ip = ""`)},
		after:  []string{"tcp 2222 vm0:22", "tcp 443 vm1:8443"},
		kept:   "tcp 2222 vm0:22", deletion: "deletePortForwardingRule",
	}, {
		kind:   "security_group_rule",
		first:  []string{rule(`protocol = "tcp"; cidr_list = ["10.0.0.0/8", "192.0.2.0/24"]; ports = ["80"]`), ping},
		before: []string{"tcp 80 10.0.0.0/8", "tcp 80 192.0.2.0/24", "icmp 8/0 10.1.1.0/28"},
		second: []string{
			rule(`protocol = "tcp"; cidr_list = ["10.0.0.0/8"]; user_security_group_list = ["db"]; ports = ["80", "443"]`),
			rule(`protocol = "all"; traffic_type = "egress"; user_security_group_list = ["db"]`),
		},
		after: []string{"tcp 80 10.0.0.0/8", "tcp 443 10.0.0.0/8", "tcp 80 db", "tcp 443 db", "all out db"},
		kept:  "tcp 80 10.0.0.0/8", deletion: "revokeSecurityGroupIngress",
	}, {
		kind: "network_acl_rule",
		first: []string{
			rule(`protocol = "tcp"; cidr_list = ["10.0.0.0/8"]; port = "22"; rule_number = 10; description = "ssh"`),
			rule(`protocol = "udp"; cidr_list = ["10.0.0.0/8"]; rule_number = 20; traffic_type = "egress"`), ping,
		},
		before: []string{"10 Allow tcp 22 10.0.0.0/8 ssh", "20 Allow udp out 10.0.0.0/8", "21 Allow icmp 8/0 10.1.1.0/28"},
		second: []string{
			rule(`protocol = "tcp"; cidr_list = ["10.0.0.0/8"]; port = "22"; rule_number = 10; action = "deny"`),
			rule(`protocol = "udp"; cidr_list = ["10.0.0.0/8"]; rule_number = 20; traffic_type = "egress"`),
			rule(`protocol = "47"; cidr_list = ["::/0"]; rule_number = 30`),
		},
		after: []string{"10 Deny tcp 22 10.0.0.0/8", "20 Allow udp out 10.0.0.0/8", "30 Allow 47 ::/0"},
		kept:  "20 Allow udp out 10.0.0.0/8", deletion: "deleteNetworkACL",
	}}
}

func (e *estate) configure(stories []story, blocks func(story) []string) (config string) {
	for _, s := range stories {
		config += e.declare(s.kind, blocks(s)...)
	}
	return config
}

func first(s story) []string  { return s.first }
func second(s story) []string { return s.second }

func (e *estate) imports(stories []story) (config string) {
	for _, s := range stories {
		_, id := e.parentOf(s.kind)
		config += fmt.Sprintf("import {\n to = %s\n id = %q\n}\n", address(s.kind), id)
	}
	return config
}

func (e *estate) liveThrough(stories []story) {
	w := e.Workspace().Configure(e.configure(stories, first))
	w.Apply()
	kept := map[string]string{}
	for _, s := range stories {
		e.holds(s.kind, s.before...)
		kept[s.kind] = e.held(s.kind)[s.kept]
	}
	w.PlansEmpty()

	config := e.configure(stories, second)
	appliesSecond := func(summary string) {
		e.t.Helper()
		e.says(w.Configure(config).Apply(), fmt.Sprintf(summary, len(stories)))
		for _, s := range stories {
			e.holds(s.kind, s.after...)
			e.records(w, s.kind)
		}
	}
	appliesSecond("0 added, %d changed, 0 destroyed")
	w.PlansEmpty()
	for _, s := range stories {
		acctest.Equal(e.Cloud, "the ID of "+s.kept, e.held(s.kind)[s.kept], kept[s.kind])
	}

	e.says(e.Workspace().Configure(config+e.imports(stories)).Run("plan"), "to import, 0 to add, 0 to change, 0 to destroy")
	generated := e.Workspace().Configure(e.imports(stories))
	generated.Run("plan", "-generate-config-out=generated.tf")
	e.says(generated.Run("plan"), "to import, 0 to add, 0 to change, 0 to destroy")

	for _, s := range stories {
		e.Do(s.deletion, "id", kept[s.kind])
	}
	appliesSecond("0 added, %d changed, 0 destroyed")

	for _, s := range stories {
		for line, id := range e.held(s.kind) {
			if s.kind == "security_group_rule" && strings.Contains(line, "out") {
				e.Do("revokeSecurityGroupEgress", "id", id)
			} else {
				e.Do(s.deletion, "id", id)
			}
		}
	}
	appliesSecond("%d added, 0 changed, 0 destroyed")

	w.Destroy()
	for _, s := range stories {
		e.holds(s.kind)
	}
}

// The lists name no project: an ordinary user's must take it from their parents.
func TestLifeCycleInAProject(t *testing.T) {
	cloud := acctest.Simulated(t, simulator.Options{Version: "4.18.0.0"}).As(simulator.User)
	e := newEstate(t, cloud, "projectid", cloud.IDOf("listProjects", acctest.Project, "listall", "true"))
	e.liveThrough(e.stories())
}

func numbered(number int, port string, more ...string) string {
	return rule(fmt.Sprintf(`rule_number = %d; protocol = "tcp"; cidr_list = ["10.0.0.0/8"]; port = %q; %s`, number, port, strings.Join(more, ";")))
}

func TestRulesetLifeCycle(t *testing.T) {
	e := simulated(t)
	e.liveThrough([]story{{
		kind:   "network_acl_ruleset",
		first:  []string{numbered(10, "22"), numbered(20, "80", `description = "web"`), numbered(30, "25")},
		before: []string{"10 Allow tcp 22 10.0.0.0/8", "20 Allow tcp 80 10.0.0.0/8 web", "30 Allow tcp 25 10.0.0.0/8"},
		second: []string{numbered(10, "22"), rule(`rule_number = 20; protocol = "1"; cidr_list = ["10.0.0.0/8"]; action = "DENY"`)},
		after:  []string{"10 Allow tcp 22 10.0.0.0/8", "20 Deny icmp -1/-1 10.0.0.0/8"},
		kept:   "10 Allow tcp 22 10.0.0.0/8", deletion: "deleteNetworkACL",
	}})
}

func TestTakeOverFromRelease(t *testing.T) {
	e := simulated(t)
	stories := e.stories()
	// 0.6.0 stores the network's CIDR for this rule, and shows a diff for ever.
	stories[1].first = append(stories[1].first, tcp("0.0.0.0/0", "443"))
	stories[3].first = append(stories[3].first, rule(`protocol = "udp"; ports = ["53"]; traffic_type = "egress"; user_security_group_list = ["db"]`))
	w := e.Workspace().Configure(e.configure(stories, first))
	w.Legacy().Apply()
	w.PlansEmpty("-refresh=false")
	w.PlansEmpty()
	before := e.held("firewall")
	w.Configure(e.configure(stories, second)).Apply()
	for _, s := range stories {
		e.holds(s.kind, s.after...)
		e.records(w, s.kind)
	}
	acctest.Equal(e.Cloud, "the ID of a rule that stays", e.held("firewall")[stories[0].kept], before[stories[0].kept])
}

// Before 0.6, the blocks and their CIDRs were sets, and each had `ports`.
func TestTakeOverOfUnorderedACLState(t *testing.T) {
	e := simulated(t)
	add := func(params ...string) string { return e.Make("createNetworkACL", append(params, "aclid", e.acl)...) }
	const two = "10.0.0.0/8,192.0.2.0/24"
	https := add("protocol", "tcp", "cidrlist", two, "startport", "443", "endport", "443")
	ping := add("protocol", "icmp", "cidrlist", "10.0.0.0/8", "icmptype", "-1", "icmpcode", "-1")
	http := add("protocol", "tcp", "cidrlist", two, "startport", "80", "endport", "80")
	before := e.held("network_acl_rule")
	declare := func(ports string) string {
		return e.declare("network_acl_rule", rule(`protocol = "tcp"; cidr_list = ["192.0.2.0/24", "10.0.0.0/8"]; ports = `+ports),
			rule(`protocol = "icmp"; cidr_list = ["10.0.0.0/8"]; icmp_type = -1; icmp_code = -1`))
	}
	w := e.Workspace().Configure(declare(`["80", "443"]`))
	registry := map[bool]string{false: "registry.terraform.io", true: "registry.opentofu.org"}[acctest.OpenTofu()]
	// A refresh by 0.6.0 adds the number of any one of the ports.
	for _, number := range []string{"", `"rule_number": 3,`} {
		w.Write("terraform.tfstate", fmt.Sprintf(`{"version": 4, "serial": 1, "lineage": "old", "resources": [{
			"mode": "managed", "type": "cloudstack_network_acl_rule", "name": "it", "provider": "provider[\"%s/cloudstack/cloudstack\"]",
			"instances": [{"schema_version": 0, "attributes": {"id": %[2]q, "acl_id": %[2]q, "managed": false, "parallelism": 2, "project": null, "rule": [
				{"action": "allow", "cidr_list": ["10.0.0.0/8"], "icmp_code": -1, "icmp_type": -1, "ports": null, "protocol": "icmp",
				 "traffic_type": "ingress", "uuids": {"icmp": %q}},
				{%s "action": "allow", "cidr_list": ["10.0.0.0/8", "192.0.2.0/24"], "icmp_code": null, "icmp_type": null, "ports": ["443", "80"],
				 "protocol": "tcp", "traffic_type": "ingress", "uuids": {"443": %q, "80": %q}}]}}]}]}`, registry, e.acl, ping, number, https, http))
		w.PlansEmpty()
	}
	e.applies(w, declare(`["22", "80", "443"]`), "createNetworkACL")
	w.PlansEmpty()
	after := e.held("network_acl_rule")
	maps.DeleteFunc(after, func(line, _ string) bool { return strings.HasPrefix(line, "4 Allow tcp 22 ") })
	acctest.Equal(e.Cloud, "the other rules", after, before)
}

// An import cannot know how the blocks group the rules, so the first apply regroups them in state alone.
func TestImportedACLRulesAnswerToSeveralPorts(t *testing.T) {
	e := simulated(t)
	declare := func(ports string) string {
		return e.declare("network_acl_rule", rule(`protocol = "tcp"; cidr_list = ["10.0.0.0/8"]; ports = `+ports),
			rule(`protocol = "udp"; cidr_list = ["10.0.0.0/8"]; ports = ["53", "123"]; rule_number = 20`), numbered(30, "22"))
	}
	const ports = `["443", "80", "8000-8100"]`
	e.Workspace().Configure(declare(ports)).Apply()
	before, imports := e.held("network_acl_rule"), e.imports([]story{{kind: "network_acl_rule"}})

	w := e.Workspace()
	e.says(e.applies(w, declare(ports)+imports), "1 imported, 0 added, 1 changed, 0 destroyed")
	e.records(w, "network_acl_rule")
	w.PlansEmpty()
	acctest.Equal(e.Cloud, "the rules", e.held("network_acl_rule"), before)

	edited := e.Workspace()
	e.applies(edited, declare(`["443", "80"]`)+imports, "deleteNetworkACL")
	e.records(edited, "network_acl_rule")
	edited.PlansEmpty()
}

func TestListsGoWithTheirParents(t *testing.T) {
	e := simulated(t)
	w := e.Workspace().Configure(e.configure(e.stories(), first))
	w.Apply()
	for _, machine := range e.machines {
		e.Do("destroyVirtualMachine", "id", machine, "expunge", "true")
	}
	e.Do("deleteNetwork", "id", e.network)
	e.Do("deleteVPC", "id", e.vpc)
	e.Do("deleteSecurityGroup", "id", e.web)
	e.says(w.Run("plan"), "5 to add, 0 to change, 0 to destroy")
	e.says(w.Run("destroy", "-auto-approve", "-refresh=false"), "5 destroyed")
}
