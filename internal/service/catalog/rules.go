package catalog

import (
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/rulelist"
)

var IngressRules = rulelist.Table{
	List:        api.Read(api.SDK.Firewall.ListFirewallRules, &cloudstack.ListFirewallRulesParams{}),
	ParentField: "ipaddressid",
	Claims:      FirewallClaims,
	Creation: func(rule rulelist.Rule) api.Request {
		return rulelist.WithTraffic(api.Write(api.SDK.Firewall.CreateFirewallRule, &cloudstack.CreateFirewallRuleParams{}), rule)
	},
	Deletion: func(id string) api.Request {
		return api.Write(api.SDK.Firewall.DeleteFirewallRule, api.SDK.Firewall.NewDeleteFirewallRuleParams(id))
	},
}

var EgressRules = rulelist.Table{
	List:        api.Read(api.SDK.Firewall.ListEgressFirewallRules, &cloudstack.ListEgressFirewallRulesParams{}),
	ParentField: "networkid",
	Claims:      FirewallClaims,
	Creation: func(rule rulelist.Rule) api.Request {
		return rulelist.WithTraffic(api.Write(api.SDK.Firewall.CreateEgressFirewallRule, &cloudstack.CreateEgressFirewallRuleParams{}), rule).
			WithOptional("destcidrlist", strings.Join(rule.Destinations, ","))
	},
	Deletion: func(id string) api.Request {
		return api.Write(api.SDK.Firewall.DeleteEgressFirewallRule, api.SDK.Firewall.NewDeleteEgressFirewallRuleParams(id))
	},
}

// FirewallClaims are a firewall rule's ports, for each source and destination. The server compares CIDRs as text.
func FirewallClaims(rule rulelist.Rule) (claims []rulelist.Claim) {
	orNone := func(cidrs []string) []string {
		if len(cidrs) == 0 {
			return []string{""}
		}
		return cidrs
	}
	traffic := rulelist.Traffic{Protocol: rule.Protocol, ICMPType: rule.ICMPType, ICMPCode: rule.ICMPCode}
	for _, source := range orNone(rule.CIDRs) {
		for _, destination := range orNone(rule.Destinations) {
			claims = append(claims, rulelist.Claim{Key: rulelist.Key{Traffic: traffic, CIDRs: source, Destinations: destination}, Ports: rule.Ports})
		}
	}
	return claims
}

var Forwards = rulelist.Table{
	List:        api.Read(api.SDK.Firewall.ListPortForwardingRules, &cloudstack.ListPortForwardingRulesParams{}),
	ParentField: "ipaddressid",
	Claims:      ForwardClaims,
	Creation: func(rule rulelist.Rule) api.Request {
		// Outside VPCs, the server's default is to open the port to the world.
		req := api.Write(api.SDK.Firewall.CreatePortForwardingRule, &cloudstack.CreatePortForwardingRuleParams{}).With("openfirewall", "false").
			With("protocol", rule.Protocol).WithOptional("networkid", rule.Target.NetworkID).WithOptional("cidrlist", rule.Target.Filter())
		return WithTarget(rulelist.WithPorts(req, "publicport", "publicendport", rule.Ports), rule.Target)
	},
	Deletion: func(id string) api.Request {
		return api.Write(api.SDK.Firewall.DeletePortForwardingRule, api.SDK.Firewall.NewDeletePortForwardingRuleParams(id))
	},
}

func WithTarget(r api.Request, target rulelist.Target) api.Request {
	r = r.With("virtualmachineid", target.InstanceID).WithOptional("vmguestip", target.GuestIP)
	return rulelist.WithPorts(r, "privateport", "privateendport", target.Ports)
}

// ForwardClaims is a forward's public ports.
func ForwardClaims(rule rulelist.Rule) []rulelist.Claim {
	return []rulelist.Claim{{Key: rulelist.Key{Traffic: rulelist.Traffic{Protocol: rule.Protocol}}, Ports: rule.Ports}}
}
