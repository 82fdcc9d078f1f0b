package simulator

import (
	"net/netip"
	"strings"
)

func firewallCommands() []command {
	const listParams = taggedParams + "id:firewall ipaddressid:address "
	return []command{
		{name: "createFirewallRule", class: "firewall.CreateFirewallRuleCmd", params: portParams + "protocol! ipaddressid:address!", begin: createFirewallRule},
		{name: "createEgressFirewallRule", class: "firewall.CreateEgressFirewallRuleCmd", params: portParams + "protocol! networkid:network! destcidrlist:list", begin: createEgressRule},
		deleteRuleCommand("deleteFirewallRule", "firewall.DeleteFirewallRuleCmd", "firewall"),
		deleteRuleCommand("deleteEgressFirewallRule", "firewall.DeleteEgressFirewallRuleCmd", "firewall"),
		{name: "listFirewallRules", params: listParams + "networkid:network@4.3", run: listFirewallRules(false)},
		{name: "listEgressFirewallRules", params: listParams + "networkid:network", run: listFirewallRules(true)},
	}
}

type firewallReply struct {
	ruleFields
	StartPort    *int   `json:"startport,omitempty"`
	EndPort      *int   `json:"endport,omitempty"`
	ICMPType     *int   `json:"icmptype,omitempty"`
	ICMPCode     *int   `json:"icmpcode,omitempty"`
	AddressID    string `json:"ipaddressid,omitempty"`
	Address      string `json:"ipaddress,omitempty"`
	Destinations string `json:"destcidrlist,omitempty"`
}

func (rule *rule) firewallReply() firewallReply {
	reply := firewallReply{
		ruleFields: rule.fields(), StartPort: rule.start, EndPort: rule.end, ICMPType: rule.icmpType, ICMPCode: rule.icmpCode,
		Destinations: strings.Join(rule.destinations, ","),
	}
	if a := rule.address; a != nil {
		reply.AddressID, reply.Address = a.id, a.name
	}
	return reply
}

func createFirewallRule(r *request) (work, error) {
	a := arg[*address](r, "ipaddressid")
	if a.vpc != nil {
		return work{}, invalid("Unable to create firewall rule for the IP address ID=%d as IP is not associated with any network that has the service Firewall", a.number)
	}
	n, err := r.guestNetwork(a, serviceFirewall)
	if err != nil {
		return work{}, err
	}
	added := &rule{traffic: r.traffic(), network: n, address: a}
	if len(added.cidrs) == 0 {
		added.cidrs = []string{anywhere}
	}
	return r.addFirewallRule(added, tcp, udp, icmp)
}

func createEgressRule(r *request) (work, error) {
	n := arg[*network](r, "networkid")
	if !n.offering.provides(serviceFirewall) {
		return work{}, invalid("Unable to create firewall rule for the network id=%d as firewall egress rule can be created only for non vpc networks with the service Firewall.", n.number)
	}
	added := &rule{traffic: r.traffic(), network: n, destinations: r.list("destcidrlist")}
	if len(added.cidrs) == 0 {
		added.cidrs = []string{anywhere}
	}
	for i, cidr := range added.cidrs {
		if cidr == anywhere {
			added.cidrs[i] = n.cidrText
		} else if source, err := netip.ParsePrefix(cidr); err == nil && !within(source, n.cidr) {
			return work{}, apiError(codeInvalid, "%s is not within the guest cidr %s", cidr, n.cidr)
		}
	}
	if err := checkCIDRs(added.destinations); err != nil {
		return work{}, err
	}
	return r.addFirewallRule(added, tcp, udp, icmp, allProtocols)
}

func (c *cloud) addFirewallRule(added *rule, protocols ...string) (work, error) {
	if oneOf(added.protocol, protocols...) == "" {
		return work{}, invalid("Protocol %s is not supported in zone %d", added.protocol, added.network.zone.number)
	}
	return applying(c, added, "firewallrule", (*rule).firewallReply), c.addRule("firewall", added)
}

func listFirewallRules(egress bool) handler {
	return func(r *request) (body, error) {
		keep := func(rule *rule) bool { return rule.kind == "firewall" && (rule.address == nil) == egress }
		return listRules(r, "firewallrule", keep, (*rule).firewallReply)
	}
}
