package rules_test

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

// routedNetworks returns a maker of routed networks, whose subnets only a root administrator may choose.
func routedNetworks(s *contract.Site) func() string {
	params := []string{"name", s.ParentName(), "displaytext", "Routed", "guestiptype", "Isolated", "traffictype", "Guest", "enable", "true",
		"networkmode", "ROUTED", "routingmode", "Static", "supportedservices", "Dhcp,Dns,Firewall"}
	for i, service := range []string{"Dhcp", "Dns", "Firewall"} {
		entry := fmt.Sprintf("serviceproviderlist[%d].", i)
		params = append(params, entry+"service", service, entry+"provider", "VirtualRouter")
	}
	offering, made := s.Parent("createNetworkOffering", "deleteNetworkOffering", params...), 0
	return func() string {
		made++
		return s.Parent("createNetwork", "deleteNetwork", s.Scoped("name", s.ParentName(), "displaytext", "Routed", "zoneid", s.ZoneID(),
			"networkofferingid", offering, "gateway", fmt.Sprintf("172.%d.%d.1", 16+made, s.Number()%256), "netmask", "255.255.255.0")...)
	}
}

// directedSpec writes its rules for IPv4, and inFamily translates them.
func directedSpec(t *testing.T, s *contract.Site, kind, noun string, inFamily *strings.Replacer, network func() string) contract.Spec[ruleIDs] {
	each := func(texts ...string) []string {
		for i, text := range texts {
			texts[i] = inFamily.Replace(text)
		}
		return texts
	}
	ping := `protocol = "icmp"; cidr_list = ["192.0.2.0/24"]`
	out := rule(`traffic_type = "egress"; protocol = "tcp"; ports = ["22"]; cidr_list = ["192.0.2.0/24"]`)
	st := story{
		kind: kind, kept: inFamily.Replace("tcp 22 192.0.2.0/24 0.0.0.0/0"), deletion: "delete" + noun,
		first:  each(tcp("192.0.2.0/24", "22", "80"), rule(ping)),
		before: each("tcp 22 192.0.2.0/24 0.0.0.0/0", "tcp 80 192.0.2.0/24 0.0.0.0/0", "icmp -1/-1 192.0.2.0/24 0.0.0.0/0"),
		second: each(tcp("192.0.2.0/24", "22"), out, rule(`protocol = "udp"; ports = ["53"]; cidr_list = ["0.0.0.0/0"]; dest_cidr_list = ["198.51.100.0/24"]`)),
		after:  each("tcp 22 192.0.2.0/24 0.0.0.0/0", "tcp 22 out 192.0.2.0/24 0.0.0.0/0", "udp 53 0.0.0.0/0 198.51.100.0/24"),
	}
	parent, icmp := network(), inFamily.Replace(rule(ping+"; icmp_type = 3"))
	blocks := each(body(`protocol = "tcp"; cidr_list = ["192.0.2.0/24"]; ports = ["7000"]`), body(`protocol = "udp"; cidr_list = ["0.0.0.0/0"]; ports = ["7001"]`))
	destinations := each("192.0.2.0/24", "198.51.100.0/24")
	return st.spec(t, s, "network_id", parent, st.listed(t, s, [2]string{}, "list"+noun+"s", "networkid", parent), contract.Samples{
		"network_id": otherParent(parent, network), "managed": contract.Flag(), "parallelism": contract.Values("1", "3"),
		"rule":                contract.Values(blocks[0], blocks[1]),
		"rule.traffic_type":   contract.Texts("egress", "ingress"),
		"rule.dest_cidr_list": contract.Lists(destinations[0], destinations[1]),
		"rule.icmp_type":      contract.Values("8", "11").Beside(icmp),
		"rule.icmp_code":      contract.Values("1", "2").Beside(icmp),
	})
}

func TestIPv6FirewallContract(t *testing.T) {
	contract.Run(t, "cloudstack_ipv6_firewall", func(s *contract.Site) contract.Spec[ruleIDs] {
		inIPv6 := strings.NewReplacer("192.0.2.0/24", "2001:db8:1::/48", "198.51.100.0/24", "2001:db8:2::/48", "0.0.0.0/0", "::/0")
		return directedSpec(t, s, "ipv6_firewall", "Ipv6FirewallRule", inIPv6, func() string { return s.Network(1) })
	})
}

func TestRoutingFirewallContract(t *testing.T) {
	const byRoot = "without a range of the zone's, only a root administrator can make a routed network"
	contract.Run(t, "cloudstack_routing_firewall", func(s *contract.Site) contract.Spec[ruleIDs] {
		return directedSpec(t, s, "routing_firewall", "RoutingFirewallRule", strings.NewReplacer(), routedNetworks(s))
	}, contract.Since("4.20.0.0"), contract.Without(contract.OrdinaryUser, byRoot), contract.Without(contract.DomainAdmin, byRoot))
}

func TestANetworksFirewallRefusesWhatDoesNotFit(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{}).Needs("4.20").As(simulator.User)
	on := contract.Args("network_id", acctest.Owner{Cloud: cloud}.Network("lan", "10.1.1.1", "255.255.255.0"))
	w := cloud.Workspace()
	w.Configure(acctest.Block("ipv6_firewall.it", on, tcp("10.0.0.0/8", "22"))).Fails("plan", `"10.0.0.0/8" is not an IPv6 CIDR`)
	w.Configure(acctest.Block("ipv6_firewall.it", on, rule(`protocol = "all"; cidr_list = ["::/0"]`))).Fails("plan", "`all` only for egress")
	w.Configure(acctest.Block("routing_firewall.it", on, "managed = true", tcp("10.0.0.0/8", "22"))).Fails("apply", "the network is not routed")
}
