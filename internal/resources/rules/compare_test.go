package rules_test

import (
	"fmt"
	"testing"

	"terraform-provider-cloudstack/internal/acctest/contract"
)

func TestTheSimulatorAnswersLikeTheServer(t *testing.T) {
	contract.Compare(t, "rules", func(s *contract.Script) {
		network := s.Network(1)
		instance := s.Instance(network)
		address := s.Address(network)
		ports := func(port string) []string { return []string{"protocol", "tcp", "startport", port, "endport", port} }
		forward := func(port string) []string {
			return []string{"protocol", "tcp", "publicport", port, "privateport", port, "virtualmachineid", instance, "openfirewall", "false"}
		}
		compareList(s, "FirewallRule", "listFirewallRules", []string{"ipaddressid", address}, ports, nil)
		compareList(s, "EgressFirewallRule", "listEgressFirewallRules", []string{"networkid", network}, ports, nil)
		compareList(s, "Ipv6FirewallRule", "listIpv6FirewallRules", []string{"networkid", network}, func(port string) []string {
			return []string{"protocol", "tcp", "startport", port, "endport", port}
		}, nil)
		if s.AtLeast("4.20") && s.RootAdmin() {
			compareList(s, "RoutingFirewallRule", "listRoutingFirewallRules", []string{"networkid", routedNetworks(s.Site)()}, ports, nil)
		}
		compareList(s, "PortForwardingRule", "listPortForwardingRules", []string{"ipaddressid", address}, forward, func(id string) {
			s.Twice("updatePortForwardingRule", "id", id, "privateport", "8080")
		})
		compareList(s, "NetworkACL", "listNetworkACLs", []string{"aclid", s.ACL(s.VPC())}, ports, func(id string) {
			s.Twice("updateNetworkACLItem", "id", id, "number", "7", "reason", "edited")
			s.Send("updateNetworkACLItem", "id", id, "number", "2")
		})
		compareGroupRules(s, "Ingress", ports("22"))
		compareGroupRules(s, "Egress", []string{"protocol", "all"})
	})
}

func compareList(s *contract.Script, kind, list string, parent []string, rule func(port string) []string, edit func(id string)) {
	first := s.Send("create"+kind, append(rule("443"), parent...)...)
	second := s.Send("create"+kind, append(rule("80"), parent...)...)
	s.Order([]string{first.ID, second.ID}, list, parent...)
	s.Send("create"+kind, append(rule("80"), parent...)...)
	s.Send("create"+kind, append(rule("70000"), parent...)...)
	if edit != nil {
		edit(first.ID)
	}
	s.Send(list, "id", first.ID)
	s.Twice("delete"+kind, "id", first.ID)
	s.Send(list, "id", first.ID)
}

func compareGroupRules(s *contract.Script, direction string, rule []string) {
	type ruleRow struct {
		RuleID             string
		StartPort, EndPort *int
	}
	group := s.Parent("createSecurityGroup", "deleteSecurityGroup", "name", s.ParentName())
	s.Twice("authorizeSecurityGroup"+direction, append(rule, "securitygroupid", group, "cidrlist", "10.0.0.0/8")...)
	held := contract.One[struct{ IngressRule, EgressRule []ruleRow }](s.Site, "listSecurityGroups", "id", group)
	made := append(held.IngressRule, held.EgressRule...)
	s.Note("rules, and whether they have ports", fmt.Sprint(len(made), made[0].StartPort != nil, made[0].EndPort != nil))
	s.Twice("revokeSecurityGroup"+direction, "id", made[0].RuleID)
}
