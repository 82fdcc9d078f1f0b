package rules_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
)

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
	// A refresh by 0.6.0 adds the number of any one of the ports.
	for _, number := range []string{"", `"rule_number": 3,`} {
		w.Write("terraform.tfstate", fmt.Sprintf(`{"version": 4, "serial": 1, "lineage": "old", "resources": [{
			"mode": "managed", "type": "cloudstack_network_acl_rule", "name": "it", "provider": "provider[\"%s/cloudstack/cloudstack\"]",
			"instances": [{"schema_version": 0, "attributes": {"id": %[2]q, "acl_id": %[2]q, "managed": false, "parallelism": 2, "project": null, "rule": [
				{"action": "allow", "cidr_list": ["10.0.0.0/8"], "icmp_code": -1, "icmp_type": -1, "ports": null, "protocol": "icmp",
				 "traffic_type": "ingress", "uuids": {"icmp": %q}},
				{%s "action": "allow", "cidr_list": ["10.0.0.0/8", "192.0.2.0/24"], "icmp_code": null, "icmp_type": null, "ports": ["443", "80"],
				 "protocol": "tcp", "traffic_type": "ingress", "uuids": {"443": %q, "80": %q}}]}}]}]}`, acctest.Registry(), e.acl, ping, number, https, http))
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
	for _, instance := range e.machines {
		e.Do("destroyVirtualMachine", "id", instance, "expunge", "true")
	}
	e.Do("deleteNetwork", "id", e.network)
	e.Do("deleteVPC", "id", e.vpc)
	e.Do("deleteSecurityGroup", "id", e.web)
	e.says(w.Run("plan"), "5 to add, 0 to change, 0 to destroy")
	e.says(w.Run("destroy", "-auto-approve", "-refresh=false"), "5 destroyed")
}
