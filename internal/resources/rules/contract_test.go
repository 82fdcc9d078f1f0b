package rules_test

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
)

// ruleIDs are a list's rules on the server, by a one-line description.
type ruleIDs = map[string]string

// The lists that 0.6.0 has run on the oldest release here, and on the newest in the other tests.
var onOldest = contract.OnRelease("4.18.0.0")

// spec tells the story on a parent. It names no project, which a list must take from there.
func (st story) spec(t *testing.T, s *contract.Site, argument, parentID string, held func() ruleIDs, samples contract.Samples) contract.Spec[ruleIDs] {
	var keptID string
	remove := func(line, id string) {
		if keptID = ""; st.kind == "security_group_rule" && strings.Contains(line, "out") {
			s.Do("revokeSecurityGroupEgress", "id", id)
		} else {
			s.Do(st.deletion, "id", id)
		}
	}
	return contract.Spec[ruleIDs]{
		Find: func() map[string]ruleIDs {
			if rules := held(); len(rules) > 0 {
				return map[string]ruleIDs{parentID: rules}
			}
			return nil
		},
		Facts: func(rules ruleIDs) []string { return slices.Sorted(maps.Keys(rules)) },
		Check: func(rules ruleIDs, state acctest.Object) {
			contract.Equal(s, "the IDs in state", recorded(t, state), slices.Sorted(maps.Values(rules)))
			keptID = cmp.Or(keptID, rules[st.kept])
			contract.Equal(s, "the ID of "+st.kept, rules[st.kept], keptID)
		},
		Config:  contract.Args(argument, parentID),
		Create:  contract.Stage{Config: strings.Join(st.first, "\n"), Facts: slices.Sorted(slices.Values(st.before))},
		Edit:    contract.Stage{Config: strings.Join(st.second, "\n"), Facts: slices.Sorted(slices.Values(st.after))},
		Samples: samples,
		Drift:   func(rules ruleIDs) { remove(st.kept, rules[st.kept]) },
		Delete: func(rules ruleIDs) {
			for line, id := range rules {
				remove(line, id)
			}
		},
		// An import groups the rules its own way, and writes out their defaults.
		Respelt: []string{"rule", "forward"},
	}
}

func (st story) listed(t *testing.T, s *contract.Site, instances [2]string, command string, params ...string) func() ruleIDs {
	return func() ruleIDs {
		return described(t, st.kind, contract.List[row](s, command, s.Scoped(params...)...), instances)
	}
}

func TestFirewallContract(t *testing.T) {
	contract.Run(t, "cloudstack_firewall", func(s *contract.Site) contract.Spec[ruleIDs] {
		network := s.Network(1)
		s.Instance(network)
		st, address := firewallStory(), s.Address(network)
		return st.spec(t, s, "ip_address_id", address, st.listed(t, s, [2]string{}, "listFirewallRules", "ipaddressid", address),
			firewallSamples(s, network, address))
	}, onOldest)
}

func TestEgressFirewallContract(t *testing.T) {
	contract.Run(t, "cloudstack_egress_firewall", func(s *contract.Site) contract.Spec[ruleIDs] {
		st, network := egressStory(), s.Network(1)
		s.Instance(network)
		return st.spec(t, s, "network_id", network, st.listed(t, s, [2]string{}, "listEgressFirewallRules", "networkid", network), egressSamples(s, network))
	}, onOldest)
}

func TestPortForwardContract(t *testing.T) {
	contract.Run(t, "cloudstack_port_forward", func(s *contract.Site) contract.Spec[ruleIDs] {
		network := s.Network(1)
		instances := [2]string{s.Instance(network), s.Instance(network)}
		st, address := forwardStory(instances), s.Address(network)
		held := st.listed(t, s, instances, "listPortForwardingRules", "ipaddressid", address)
		return st.spec(t, s, "ip_address_id", address, held, forwardSamples(s, network, address, instances))
	}, onOldest)
}

func TestSecurityGroupRuleContract(t *testing.T) {
	contract.Run(t, "cloudstack_security_group_rule", func(s *contract.Site) contract.Spec[ruleIDs] {
		source := s.ParentName()
		s.Parent("createSecurityGroup", "deleteSecurityGroup", s.Scoped("name", source)...)
		st, group := securityGroupStory(source), s.Parent("createSecurityGroup", "deleteSecurityGroup", s.Scoped("name", s.ParentName())...)
		return st.spec(t, s, "security_group_id", group, func() ruleIDs {
			return described(t, st.kind, groupRules(contract.One[securityGroup](s, "listSecurityGroups", s.Scoped("id", group)...)), [2]string{})
		}, groupSamples(s, group, source))
	}, onOldest)
}

func TestNetworkACLRuleContract(t *testing.T) {
	contract.Run(t, "cloudstack_network_acl_rule", func(s *contract.Site) contract.Spec[ruleIDs] {
		st, acl := aclStory(), s.ACL(s.VPC())
		return st.spec(t, s, "acl_id", acl, st.listed(t, s, [2]string{}, "listNetworkACLs", "aclid", acl), aclRuleSamples(s, acl))
	}, onOldest)
}

func TestNetworkACLRulesetContract(t *testing.T) {
	contract.Run(t, "cloudstack_network_acl_ruleset", func(s *contract.Site) contract.Spec[ruleIDs] {
		st, acl := rulesetStory(), s.ACL(s.VPC())
		return st.spec(t, s, "acl_id", acl, st.listed(t, s, [2]string{}, "listNetworkACLs", "aclid", acl), aclSamples(s, acl))
	})
}
