package rules_test

import (
	"fmt"
	"strings"
)

// story takes one type from a first configuration to a second.
type story struct {
	kind           string
	first, second  []string
	before, after  []string
	kept, deletion string
}

var pingRule = rule(`protocol = "icmp"; cidr_list = ["10.1.1.0/28"]; icmp_type = 8`)

func firewallStory() story {
	return story{
		kind:   "firewall",
		first:  []string{tcp("10.0.0.0/8", "22"), tcp("10.0.0.0/8", "80", "1000-2000"), pingRule},
		before: []string{"tcp 22 10.0.0.0/8", "tcp 80 10.0.0.0/8", "tcp 1000-2000 10.0.0.0/8", "icmp 8/0 10.1.1.0/28"},
		second: []string{tcp("10.0.0.0/8", "22"), tcp("10.0.0.0/8", "80", "443"), pingRule},
		after:  []string{"tcp 22 10.0.0.0/8", "tcp 80 10.0.0.0/8", "tcp 443 10.0.0.0/8", "icmp 8/0 10.1.1.0/28"},
		kept:   "tcp 80 10.0.0.0/8", deletion: "deleteFirewallRule",
	}
}

func egressStory() story {
	return story{
		kind:   "egress_firewall",
		first:  []string{tcp("10.1.1.8/32", "25", "587"), rule(`protocol = "all"; cidr_list = ["10.1.1.9/32"]`), pingRule},
		before: []string{"tcp 25 10.1.1.8/32", "tcp 587 10.1.1.8/32", "all 10.1.1.9/32", "icmp 8/0 10.1.1.0/28"},
		second: []string{tcp("10.1.1.8/32", "25"), tcp("0.0.0.0/0", "443"), rule(`protocol = "UDP"; ports = ["53"]; dest_cidr_list = ["192.0.2.0/24"]`)},
		after:  []string{"tcp 25 10.1.1.8/32", "tcp 443 10.1.1.0/24", "udp 53 10.1.1.0/24 192.0.2.0/24"},
		kept:   "tcp 25 10.1.1.8/32", deletion: "deleteEgressFirewallRule",
	}
}

func forwardStory(instances [2]string) story {
	return story{
		kind:   "port_forward",
		first:  []string{forward(2222, 22, instances[0]), forward(80, 80, instances[0], "public_end_port = 81", "private_end_port = 81")},
		before: []string{"tcp 2222 vm0:22", "tcp 80-81 vm0:80"},
		second: []string{forward(2222, 22, instances[0]), forward(443, 8443, instances[1], `vm_guest_ip = ""`)},
		after:  []string{"tcp 2222 vm0:22", "tcp 443 vm1:8443"},
		kept:   "tcp 2222 vm0:22", deletion: "deletePortForwardingRule",
	}
}

func securityGroupStory(source string) story {
	return story{
		kind:   "security_group_rule",
		first:  []string{rule(`protocol = "tcp"; cidr_list = ["10.0.0.0/8", "192.0.2.0/24"]; ports = ["80"]`), pingRule},
		before: []string{"tcp 80 10.0.0.0/8", "tcp 80 192.0.2.0/24", "icmp 8/0 10.1.1.0/28"},
		second: []string{
			rule(`protocol = "tcp"; cidr_list = ["10.0.0.0/8"]; user_security_group_list = ["` + source + `"]; ports = ["80", "443"]`),
			rule(`protocol = "all"; traffic_type = "egress"; user_security_group_list = ["` + source + `"]`),
		},
		after: []string{"tcp 80 10.0.0.0/8", "tcp 443 10.0.0.0/8", "tcp 80 " + source, "tcp 443 " + source, "all 0 out " + source},
		kept:  "tcp 80 10.0.0.0/8", deletion: "revokeSecurityGroupIngress",
	}
}

func aclStory() story {
	return story{
		kind: "network_acl_rule",
		first: []string{
			rule(`protocol = "tcp"; cidr_list = ["10.0.0.0/8"]; port = "22"; rule_number = 10; description = "ssh"`),
			rule(`protocol = "udp"; cidr_list = ["10.0.0.0/8"]; rule_number = 20; traffic_type = "egress"`), pingRule,
		},
		before: []string{"10 Allow tcp 22 10.0.0.0/8 ssh", "20 Allow udp out 10.0.0.0/8", "21 Allow icmp 8/0 10.1.1.0/28"},
		second: []string{
			rule(`protocol = "tcp"; cidr_list = ["10.0.0.0/8"]; port = "22"; rule_number = 10; action = "deny"`),
			rule(`protocol = "udp"; cidr_list = ["10.0.0.0/8"]; rule_number = 20; traffic_type = "egress"`),
			rule(`protocol = "47"; cidr_list = ["::/0"]; rule_number = 30`),
		},
		after: []string{"10 Deny tcp 22 10.0.0.0/8", "20 Allow udp out 10.0.0.0/8", "30 Allow 47 ::/0"},
		kept:  "20 Allow udp out 10.0.0.0/8", deletion: "deleteNetworkACL",
	}
}

func rulesetStory() story {
	return story{
		kind:   "network_acl_ruleset",
		first:  []string{numbered(10, "22"), numbered(20, "80", `description = "web"`), numbered(30, "25")},
		before: []string{"10 Allow tcp 22 10.0.0.0/8", "20 Allow tcp 80 10.0.0.0/8 web", "30 Allow tcp 25 10.0.0.0/8"},
		second: []string{numbered(10, "22"), rule(`rule_number = 20; protocol = "1"; cidr_list = ["10.0.0.0/8"]; action = "DENY"`)},
		after:  []string{"10 Allow tcp 22 10.0.0.0/8", "20 Deny icmp -1/-1 10.0.0.0/8"},
		kept:   "10 Allow tcp 22 10.0.0.0/8", deletion: "deleteNetworkACL",
	}
}

// stories has one for each of the estate's parents.
func (e *estate) stories() []story {
	return []story{firewallStory(), egressStory(), forwardStory(e.machines), securityGroupStory("db"), aclStory()}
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

func numbered(number int, port string, more ...string) string {
	return rule(fmt.Sprintf(`rule_number = %d; protocol = "tcp"; cidr_list = ["10.0.0.0/8"]; port = %q; %s`, number, port, strings.Join(more, ";")))
}
