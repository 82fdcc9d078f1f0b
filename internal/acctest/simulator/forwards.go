package simulator

import (
	"cmp"
	"strconv"
)

func forwardCommands() []command {
	return []command{
		{name: "createPortForwardingRule", class: "firewall.CreatePortForwardingRuleCmd", begin: createForward, params: `ipaddressid:address! protocol!
			publicport:int! publicendport:int privateport:int! privateendport:int virtualmachineid:vm! vmguestip networkid:network
			openfirewall:bool cidrlist:list`},
		{name: "updatePortForwardingRule", class: "firewall.UpdatePortForwardingRuleCmd", subject: "id", queue: "id", run: updateForward,
			params: "id:forward!@4.4 privateport:int privateendport:int virtualmachineid:vm vmguestip@4.5 cidrlist:list"},
		deleteRuleCommand("deletePortForwardingRule", "firewall.DeletePortForwardingRuleCmd", "forward"),
		{name: "listPortForwardingRules", params: taggedParams + "id:forward ipaddressid:address networkid:network@4.3", run: func(r *request) (body, error) {
			return listRules(r, "portforwardingrule", func(rule *rule) bool { return rule.kind == "forward" }, (*rule).forwardReply)
		}},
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
	MachineID      string `json:"virtualmachineid"`
	MachineName    string `json:"virtualmachinename"`
	GuestIP        string `json:"vmguestip"`
}

func (rule *rule) forwardReply() forwardReply {
	target := rule.targets[0]
	return forwardReply{
		rule.fields(), portText(rule.start), portText(rule.end), strconv.Itoa(rule.privateStart), strconv.Itoa(rule.privateEnd),
		rule.address.id, rule.address.name, target.machine.id, target.machine.name, target.ip.String(),
	}
}

// aimForward sets the private side of a forward.
func (r *request) aimForward(forward *rule) error {
	if r.has("privateport") {
		forward.privateStart, forward.privateEnd = r.integer("privateport"), r.integerOr("privateendport", r.integer("privateport"))
	}
	if r.has("cidrlist") {
		forward.cidrs = r.list("cidrlist")
	}
	m := arg[*machine](r, "virtualmachineid")
	switch {
	case len(forward.cidrs) > 0 && (forward.network.vpc == nil || !r.knows("4.20")):
		return invalid("Parameter cidrList is only for VPC tiers; if you need to open firewall rule for the specific cidr, please refer to createFirewallRule command")
	case forward.privateEnd-forward.privateStart != *forward.end-*forward.start:
		return invalid("Source port and destination port ranges should be of equal sizes.")
	case m == nil && r.has("vmguestip"):
		return invalid("vmguestip needs virtualmachineid")
	case m != nil:
		target, err := m.endpointIn(forward.network, r.text("vmguestip"))
		if err != nil {
			return err
		}
		forward.targets = []endpoint{target}
	}
	return cmp.Or(checkPorts(forward.privateStart, forward.privateEnd), checkCIDRs(forward.cidrs))
}

func createForward(r *request) (work, error) {
	a := arg[*address](r, "ipaddressid")
	n, err := r.guestNetwork(a, serviceForwarding)
	if err != nil {
		return work{}, err
	}
	forward := &rule{network: n, address: a, traffic: traffic{
		protocol: oneOf(r.text("protocol"), tcp, udp), start: r.optional("publicport"), end: cmp.Or(r.optional("publicendport"), r.optional("publicport")),
	}}
	if forward.protocol == "" {
		return work{}, invalid("Protocol %s is not supported in zone %d", r.text("protocol"), n.zone.number)
	}
	if err := r.aimForward(forward); err != nil {
		return work{}, err
	}
	return applying(r.cloud, forward, "portforwardingrule", (*rule).forwardReply), r.addPublicRule("forward", forward)
}

func updateForward(r *request) (body, error) {
	forward := arg[*rule](r, "id")
	next := *forward
	if err := r.aimForward(&next); err != nil {
		return nil, err
	}
	*forward = next
	return wrap("portforwardingrule", forward.forwardReply())
}
