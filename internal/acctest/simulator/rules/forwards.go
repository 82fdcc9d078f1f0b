package rules

import (
	"cmp"
	"reflect"
	"strconv"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/instance"
	"terraform-provider-cloudstack/internal/acctest/simulator/network"
	"terraform-provider-cloudstack/internal/acctest/simulator/offering"
)

var forwardKind = &cloud.Kind{
	Name: "forward", Noun: "port forwarding rule", InstanceType: "FirewallRule", TagType: "PortForwardingRule", StoredAs: firewallKind,
}

func forwardPart() cloud.Part {
	return cloud.Part{
		Kinds: []*cloud.Kind{forwardKind},
		Commands: []cloud.Command{
			{Name: "createPortForwardingRule", Class: "firewall.CreatePortForwardingRuleCmd", Begin: createForward, Params: `ipaddressid:address! protocol!
			publicport:int! publicendport:int privateport:int! privateendport:int virtualmachineid:vm! vmguestip networkid:network
			openfirewall:bool cidrlist:list`},
			{Name: "updatePortForwardingRule", Class: "firewall.UpdatePortForwardingRuleCmd", Subject: "id", Queue: "id", Run: updateForward,
				Params: "id:forward!@4.4 privateport:int privateendport:int virtualmachineid:vm vmguestip@4.5 cidrlist:list@4.20.1"},
			deleteRuleCommand("deletePortForwardingRule", "firewall.DeletePortForwardingRuleCmd", forwardKind),
			{Name: "listPortForwardingRules", Params: cloud.TaggedParams + "id:forward ipaddressid:address networkid:network@4.3",
				Run: func(r *cloud.Request) (cloud.Body, error) {
					return listRules(r, "portforwardingrule", func(rule *Rule) bool { return rule.Kind == forwardKind }, (*Rule).forwardReply)
				}},
		},
		Replies: cloud.Replies{"listPortForwardingRules": reflect.TypeFor[forwardReply]()},
	}
}

type forwardReply struct {
	ruleFields
	PublicPort     string `json:"publicport"`
	PublicEndPort  string `json:"publicendport"`
	PrivatePort    string `json:"privateport"`
	PrivateEndPort string `json:"privateendport"`
	AddressID      string `json:"ipaddressid"`
	Address        string `json:"ipaddress"`
	VMID           string `json:"virtualmachineid"`
	VMName         string `json:"virtualmachinename"`
	GuestIP        string `json:"vmguestip"`
}

func (rule *Rule) forwardReply() forwardReply {
	target := rule.targets[0]
	return forwardReply{
		rule.fields(), network.PortText(rule.Start), network.PortText(rule.End), strconv.Itoa(rule.privateStart), strconv.Itoa(rule.privateEnd),
		rule.address.ID, rule.address.Name, target.VM.Row().ID, target.VM.Row().Name, target.IP.String(),
	}
}

// aimForward sets the private side of a forward.
func aimForward(r *cloud.Request, forward *Rule) error {
	if r.Has("privateport") {
		forward.privateStart, forward.privateEnd = r.Integer("privateport"), r.IntegerOr("privateendport", r.Integer("privateport"))
	}
	if r.Has("cidrlist") {
		forward.CIDRs = r.List("cidrlist")
	}
	vm := cloud.Arg[*instance.VM](r, "virtualmachineid")
	switch {
	case len(forward.CIDRs) > 0 && (forward.network.VPC == nil || !r.Knows("4.20")):
		return cloud.Invalid("Parameter cidrList is only for VPC tiers; if you need to open firewall rule for the specific cidr," +
			" please refer to createFirewallRule command")
	case forward.privateEnd-forward.privateStart != *forward.End-*forward.Start:
		return cloud.Invalid("Source port and destination port ranges should be of equal sizes.")
	case vm == nil && r.Has("vmguestip"):
		return cloud.Invalid("vmguestip needs virtualmachineid")
	case vm != nil:
		target, err := endpointIn(vm, forward.network, r.Text("vmguestip"))
		if err != nil {
			return err
		}
		forward.targets = []network.Endpoint{target}
	}
	return cmp.Or(network.CheckPorts(forward.privateStart, forward.privateEnd), network.CheckCIDRs(forward.CIDRs))
}

func createForward(r *cloud.Request) (cloud.Work, error) {
	a := cloud.Arg[*network.Address](r, "ipaddressid")
	n, err := guestNetwork(r, a, offering.ServiceForwarding)
	if err != nil {
		return cloud.Work{}, err
	}
	forward := &Rule{network: n, address: a, Traffic: network.Traffic{
		Protocol: cloud.OneOf(r.Text("protocol"), network.TCP, network.UDP), Start: r.Optional("publicport"), End: cmp.Or(r.Optional("publicendport"),
			r.Optional("publicport")),
	}}
	if forward.Protocol == "" {
		return cloud.Work{}, cloud.Invalid("Protocol %s is not supported in zone %d", r.Text("protocol"), n.Zone.Number)
	}
	if err := aimForward(r, forward); err != nil {
		return cloud.Work{}, err
	}
	if *forward.Start != *forward.End && forward.privateStart != *forward.Start {
		return cloud.Work{}, cloud.Invalid("Private port start should be equal to public port start")
	}
	return applying(r.Cloud, forward, "portforwardingrule", (*Rule).forwardReply), addPublicRule(r, forwardKind, forward)
}

func updateForward(r *cloud.Request) (cloud.Body, error) {
	forward := cloud.Arg[*Rule](r, "id")
	next := *forward
	if err := aimForward(r, &next); err != nil {
		return nil, err
	}
	forward.state = network.RuleActive
	if err := sendToRouter(r.Cloud, forward, "update"); err != nil {
		return nil, err
	}
	next.state = forward.state
	*forward = next
	return cloud.Wrap("portforwardingrule", forward.forwardReply())
}
