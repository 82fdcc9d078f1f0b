package rules

import (
	"cmp"
	"net/netip"
	"reflect"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/network"
	"terraform-provider-cloudstack/internal/acctest/simulator/offering"
)

var firewallKind = &cloud.Kind{Name: "firewall", Noun: "firewall rule", InstanceType: "FirewallRule", TagType: "FirewallRule"}

func firewallPart() cloud.Part {
	const listParams = cloud.TaggedParams + "id:firewall ipaddressid:address "
	return cloud.Part{
		Kinds: []*cloud.Kind{firewallKind},
		Commands: []cloud.Command{
			{
				Name: "createFirewallRule", Class: "firewall.CreateFirewallRuleCmd",
				Params: network.PortParams + "protocol! ipaddressid:address!", Begin: createFirewallRule,
			},
			{
				Name: "createEgressFirewallRule", Class: "firewall.CreateEgressFirewallRuleCmd",
				Params: network.PortParams + "protocol! networkid:network! destcidrlist:list", Begin: createEgressRule,
			},
			deleteRuleCommand("deleteFirewallRule", "firewall.DeleteFirewallRuleCmd", firewallKind),
			deleteRuleCommand("deleteEgressFirewallRule", "firewall.DeleteEgressFirewallRuleCmd", firewallKind),
			{Name: "listFirewallRules", Params: listParams + "networkid:network@4.3", Run: listFirewallRules(false)},
			{Name: "listEgressFirewallRules", Params: listParams + "networkid:network", Run: listFirewallRules(true)},
		},
		Replies: cloud.Replies{"listFirewallRules": reflect.TypeFor[firewallReply]()},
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
	TrafficType  string `json:"traffictype,omitempty"`
}

func firewallReplies(c *cloud.Cloud) func(*Rule) firewallReply {
	return func(rule *Rule) firewallReply {
		reply := firewallReply{
			ruleFields: rule.fields(), StartPort: rule.Start, EndPort: rule.End, ICMPType: rule.ICMPType, ICMPCode: rule.ICMPCode,
			Destinations: strings.Join(rule.destinations, ","),
		}
		direction := egressTraffic
		if a := rule.address; a != nil {
			reply.AddressID, reply.Address, direction = a.ID, a.Name, ingressTraffic
		}
		reply.TrafficType = cmp.Or(rule.direction, cloud.Newer(c, "4.20", direction))
		return reply
	}
}

func createFirewallRule(r *cloud.Request) (cloud.Work, error) {
	a := cloud.Arg[*network.Address](r, "ipaddressid")
	if a.VPC != nil {
		return cloud.Work{}, cloud.Invalid("Unable to create firewall rule for the IP address ID=%d as IP is not associated with any network that has the"+
			" service Firewall", a.Number)
	}
	n, err := guestNetwork(r, a, offering.ServiceFirewall)
	if err != nil {
		return cloud.Work{}, err
	}
	added := &Rule{Traffic: network.RequestedTraffic(r), network: n, address: a}
	if len(added.CIDRs) == 0 {
		added.CIDRs = []string{network.Anywhere}
	}
	return addFirewallRule(r.Cloud, added, network.TCP, network.UDP, network.ICMP)
}

func createEgressRule(r *cloud.Request) (cloud.Work, error) {
	n := cloud.Arg[*network.Network](r, "networkid")
	if !n.Offering.Provides(offering.ServiceFirewall) {
		return cloud.Work{}, cloud.Invalid("Unable to create firewall rule for the network id=%d as firewall egress rule can be created only for non vpc"+
			" networks with the service Firewall.", n.Number)
	}
	added := &Rule{Traffic: network.RequestedTraffic(r), network: n, destinations: r.List("destcidrlist")}
	if len(added.CIDRs) == 0 {
		added.CIDRs = []string{network.Anywhere}
	}
	for i, cidr := range added.CIDRs {
		if cidr == network.Anywhere {
			added.CIDRs[i] = n.GuestCIDR().String()
		} else if source, err := netip.ParsePrefix(cidr); err == nil && !network.Within(source, n.GuestCIDR()) {
			return cloud.Work{}, cloud.APIError(cloud.CodeInvalid, "%s is not within the guest cidr %s", cidr, n.GuestCIDR())
		}
	}
	if err := network.CheckCIDRs(added.destinations); err != nil {
		return cloud.Work{}, err
	}
	return addFirewallRule(r.Cloud, added, network.TCP, network.UDP, network.ICMP, network.AllProtocols)
}

func addFirewallRule(c *cloud.Cloud, added *Rule, protocols ...string) (cloud.Work, error) {
	if cloud.OneOf(added.Protocol, protocols...) == "" {
		return cloud.Work{}, cloud.Invalid("Protocol %s is not supported in zone %d", added.Protocol, added.network.Zone.Number)
	}
	return applying(c, added, "firewallrule", firewallReplies(c)), addRule(c, firewallKind, added)
}

func listFirewallRules(egress bool) cloud.Handler {
	return func(r *cloud.Request) (cloud.Body, error) {
		// The rules of a routing firewall show here too.
		keep := func(rule *Rule) bool {
			leaves := rule.address == nil && rule.firewall == "" || rule.direction == egressTraffic
			return rule.Kind == firewallKind && rule.firewall != ipv6Firewall && leaves == egress
		}
		return listRules(r, "firewallrule", keep, firewallReplies(r.Cloud))
	}
}
