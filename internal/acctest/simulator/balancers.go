package simulator

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

func balancerCommands() []command {
	const memberParams = "id:balancer! virtualmachineids:[]vm vmidipmap:map@4.4"
	return []command{
		{name: "createLoadBalancerRule", class: "loadbalancer.CreateLoadBalancerRuleCmd", begin: createBalancer, params: accountParams + `name!
			algorithm! description#4096 publicipid:address publicport:int! privateport:int! protocol networkid:network zoneid:zone
			openfirewall:bool cidrlist:list@4.18.0.0`},
		{name: "updateLoadBalancerRule", class: "loadbalancer.UpdateLoadBalancerRuleCmd", queue: "id", params: "id:balancer! name description#4096 algorithm protocol", run: updateBalancer},
		deleteRuleCommand("deleteLoadBalancerRule", "loadbalancer.DeleteLoadBalancerRuleCmd", "balancer"),
		{name: "assignToLoadBalancerRule", class: "loadbalancer.AssignToLoadBalancerRuleCmd", queue: "id", params: memberParams, run: assignMembers},
		{name: "removeFromLoadBalancerRule", class: "loadbalancer.RemoveFromLoadBalancerRuleCmd", queue: "id", params: memberParams, run: removeMembers},
		{name: "listLoadBalancerRules", params: taggedParams + "id:balancer name publicipid:address networkid:network virtualmachineid:vm zoneid:zone", run: listBalancers},
		{name: "listLoadBalancerRuleInstances", params: pageParams + "id:balancer! applied:bool lbvmips:bool", run: listMembers},
		// Clients ask whether a group manages a balancer's members. No command here creates one.
		{name: "listAutoScaleVmGroups", params: scopeParams + "lbruleid:balancer", run: func(r *request) (body, error) {
			return listing[*record, identityReply]{key: "autoscalevmgroup", reply: (*record).identity, scope: byOwner}.answer(r)
		}},
	}
}

type balancerReply struct {
	ruleFields
	ownerFields
	zoneFields
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	Algorithm   string `json:"algorithm"`
	PublicPort  string `json:"publicport"`
	PrivatePort string `json:"privateport"`
	AddressID   string `json:"publicipid"`
	Address     string `json:"publicip"`
}

func (rule *rule) balancerReply() balancerReply {
	return balancerReply{
		rule.fields(), rule.owner.fields(), rule.zone.fields(), rule.name, rule.displayText, rule.algorithm,
		portText(rule.start), strconv.Itoa(rule.privateStart), rule.address.id, rule.address.name,
	}
}

// applyBalancer sets what both creating and updating take.
func (r *request) applyBalancer(balancer *rule) error {
	algorithm, protocol := cmp.Or(r.text("algorithm"), balancer.algorithm), cmp.Or(strings.ToLower(r.text("protocol")), balancer.protocol)
	if oneOf(algorithm, "roundrobin", "leastconn", "source") == "" {
		return invalid("Invalid algorithm: %s", algorithm)
	}
	if protocol != "" && oneOf(protocol, tcp, udp, "tcp-proxy", "http", "ssl") == "" {
		return invalid("Protocol %s is not supported by the load balancer", protocol)
	}
	balancer.algorithm, balancer.protocol = algorithm, protocol
	r.setText("name", &balancer.name)
	r.setText("description", &balancer.displayText)
	return nil
}

func createBalancer(r *request) (work, error) {
	a := arg[*address](r, "publicipid")
	if a == nil {
		return work{}, invalid("Unable to create load balancer rule; can't find/allocate source IP")
	}
	n, err := r.guestNetwork(a, serviceBalancer)
	port := r.optional("publicport")
	balancer := &rule{
		record: record{zone: a.zone}, network: n, address: a, privateStart: r.integer("privateport"),
		traffic: traffic{start: port, end: port, cidrs: r.list("cidrlist")},
	}
	if err := cmp.Or(err, r.applyBalancer(balancer), checkPorts(balancer.privateStart, balancer.privateStart)); err != nil {
		return work{}, err
	}
	return applying(r.cloud, balancer, "loadbalancer", (*rule).balancerReply), r.addPublicRule("balancer", balancer)
}

func updateBalancer(r *request) (body, error) {
	balancer := arg[*rule](r, "id")
	if err := r.applyBalancer(balancer); err != nil {
		return nil, err
	}
	return wrap("loadbalancer", balancer.balancerReply())
}

// memberWish is a machine, with the guest address to use if not its primary one.
type memberWish struct {
	machine *machine
	ip      string
}

func (r *request) memberWishes() ([]memberWish, error) {
	wishes := each(args[*machine](r, "virtualmachineids"), func(m *machine) memberWish { return memberWish{machine: m} })
	for _, entry := range r.entries("vmidipmap") {
		m, ok := lookup[*machine](r.cloud, entry["vmid"])
		if !ok {
			return nil, invalid("Unable to find virtual machine ID: %s", entry["vmid"])
		}
		wishes = append(wishes, memberWish{m, entry["vmip"]})
	}
	if len(wishes) == 0 {
		return nil, invalid("Both instanceids and vmidipmap can't be null")
	}
	return wishes, nil
}

func assignMembers(r *request) (body, error) {
	balancer := arg[*rule](r, "id")
	wishes, err := r.memberWishes()
	if err != nil {
		return nil, err
	}
	members := slices.Clone(balancer.targets)
	for _, wish := range wishes {
		member, err := wish.machine.endpointIn(balancer.network, wish.ip)
		if err != nil || slices.Contains(members, member) {
			// The command swallows the reason.
			return nil, apiError(codeInternal, "Failed to assign load balancer rule")
		}
		members = append(members, member)
	}
	balancer.targets, balancer.state = members, active
	return success()
}

func removeMembers(r *request) (body, error) {
	balancer := arg[*rule](r, "id")
	wishes, err := r.memberWishes()
	if err != nil {
		return nil, err
	}
	balancer.targets = where(balancer.targets, func(member endpoint) bool {
		return !slices.Contains(wishes, memberWish{member.machine, ""}) && !slices.Contains(wishes, memberWish{member.machine, member.ip.String()})
	})
	return success()
}

// memberIPs are the addresses at which a machine serves a balancer.
func (rule *rule) memberIPs(m *machine) []string {
	members := where(rule.targets, func(member endpoint) bool { return member.machine == m })
	return each(members, func(member endpoint) string { return member.ip.String() })
}

func listBalancers(r *request) (body, error) {
	m := arg[*machine](r, "virtualmachineid")
	keep := func(rule *rule) bool { return rule.kind == "balancer" && (m == nil || len(rule.memberIPs(m)) > 0) }
	return listRules(r, "loadbalancerrule", keep, (*rule).balancerReply)
}

type memberReply struct {
	Machine *machineReply `json:"loadbalancerruleinstance"`
	IPs     []string      `json:"lbvmipaddresses"`
}

func listMembers(r *request) (body, error) {
	balancer := arg[*rule](r, "id")
	if balancer == nil {
		return nil, r.errNoEntity("id", r.text("id"))
	}
	if err := r.checkAccess(); err != nil {
		return nil, err
	}
	applied := r.flagOr("applied", true)
	machines := where(r.machines, func(m *machine) bool {
		return m.nicIn(balancer.network) != nil && m.state != destroyed && m.state != failed && (len(balancer.memberIPs(m)) > 0) == applied
	})
	if r.flag("lbvmips") {
		return page(r, "lbrulevmidip", machines, func(m *machine) memberReply {
			return memberReply{r.machineReply(m, allSections), balancer.memberIPs(m)}
		})
	}
	return page(r, "loadbalancerruleinstance", machines, func(m *machine) *machineReply { return r.machineReply(m, allSections) })
}
