package rules

import (
	"cmp"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/network"
)

// The two firewalls of a network that is reached without NAT, by the word in their commands.
const ipv6Firewall, routingFirewall = "Ipv6", "Routing"

const ingressTraffic, egressTraffic = "Ingress", "Egress"

func networkFirewallPart() (part cloud.Part) {
	for _, f := range []struct{ name, since, class, anywhere string }{
		{ipv6Firewall, "", "ipv6.", "::/0"}, {routingFirewall, "4.20.0", "network.routing.", network.Anywhere},
	} {
		noun := f.name + "FirewallRule"
		remove := deleteRuleCommand("delete"+noun, f.class+"Delete"+noun+"Cmd", firewallKind)
		remove.Since = f.since
		part.Commands = append(part.Commands, remove, cloud.Command{
			Name: "create" + noun, Since: f.since, Class: f.class + "Create" + noun + "Cmd",
			Params: network.PortParams + "protocol! networkid:network! destcidrlist:list traffictype",
			Begin:  func(r *cloud.Request) (cloud.Work, error) { return createDirectedRule(r, f.name, f.anywhere) },
		}, cloud.Command{
			Name: "list" + noun + "s", Since: f.since, Params: cloud.TaggedParams + "id:firewall networkid:network",
			Run: func(r *cloud.Request) (cloud.Body, error) {
				return listRules(r, "firewallrule", func(rule *Rule) bool { return rule.firewall == f.name }, firewallReplies(r.Cloud))
			},
		})
	}
	return part
}

func createDirectedRule(r *cloud.Request, firewall, anywhere string) (cloud.Work, error) {
	added := &Rule{
		Traffic: network.RequestedTraffic(r), network: cloud.Arg[*network.Network](r, "networkid"), destinations: r.List("destcidrlist"),
		firewall: firewall, direction: cmp.Or(cloud.OneOf(r.Text("traffictype"), egressTraffic), ingressTraffic),
	}
	for _, cidrs := range []*[]string{&added.CIDRs, &added.destinations} {
		if len(*cidrs) == 0 {
			*cidrs = []string{anywhere}
		}
	}
	if cloud.OneOf(added.Protocol, network.TCP, network.UDP, network.ICMP) == "" && (added.Protocol != network.AllProtocols || added.direction != egressTraffic) {
		return cloud.Work{}, cloud.Invalid("Protocol %s is not supported in zone", added.Protocol)
	}
	return applying(r.Cloud, added, "firewallrule", firewallReplies(r.Cloud)), addRule(r.Cloud, firewallKind, added)
}
