package simulator

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"
)

// States of a rule.
const (
	adding   = "Add"
	active   = "Active"
	deleting = "Deleting"
)

const portParams = " cidrlist:list startport:int endport:int icmptype:int icmpcode:int "

// traffic is what a rule or an ACL item matches.
type traffic struct {
	protocol           string
	start, end         *int
	icmpType, icmpCode *int
	cidrs              []string
}

// rule is a firewall rule, an egress rule, a port forward or a load balancer. The server keeps them
// in one table too.
type rule struct {
	record
	traffic
	state        string
	network      *network
	address      *address // nil for an egress rule
	destinations []string
	openedFor    *rule // the forward or balancer whose openfirewall made this rule

	privateStart, privateEnd int
	targets                  []endpoint // one for a forward; a balancer's members
	algorithm                string
	certificate              *certificate
}

func (rule *rule) queueID() string { return rule.network.id }

func (r *request) traffic() traffic {
	t := traffic{
		protocol: strings.ToLower(strings.TrimSpace(r.text("protocol"))), cidrs: r.list("cidrlist"),
		start: r.optional("startport"), end: cmp.Or(r.optional("endport"), r.optional("startport")),
		icmpType: r.optional("icmptype"), icmpCode: r.optional("icmpcode"),
	}
	if t.protocol == icmp {
		t.icmpType, t.icmpCode = cmp.Or(t.icmpType, new(-1)), cmp.Or(t.icmpCode, new(-1))
	}
	return t
}

func (t traffic) check() error {
	hasPorts := t.start != nil || t.end != nil
	switch {
	case hasPorts && t.protocol == icmp:
		return invalid("Can't specify start/end port when protocol is ICMP")
	case hasPorts && t.protocol == allProtocols:
		return invalid("Don't pass ports if protocol = all")
	case t.protocol != icmp && (t.icmpType != nil || t.icmpCode != nil):
		return invalid("Can specify icmpCode and icmpType for ICMP protocol only")
	case hasPorts && t.start == nil:
		return invalid("Both start and end ports must be either null or non-null")
	case hasPorts:
		return cmp.Or(checkPorts(*t.start, *t.end), checkCIDRs(t.cidrs))
	}
	return checkCIDRs(t.cidrs)
}

func checkPorts(start, end int) error {
	if start < 1 || end > maxPort {
		return invalid("Port range is an invalid value: %d-%d", start, end)
	}
	if start > end {
		return invalid("Start port can't be bigger than end port")
	}
	return nil
}

func (t traffic) overlaps(other traffic) bool {
	return t.start != nil && other.start != nil && *t.start <= *other.end && *other.start <= *t.end
}

// sharesCIDR compares the strings, not the ranges that they stand for.
func sharesCIDR(a, b []string) bool {
	return len(a)+len(b) == 0 || slices.ContainsFunc(a, func(cidr string) bool { return slices.Contains(b, cidr) })
}

func (rule *rule) conflictWith(other *rule) error {
	filters := rule.kind == "firewall"
	if other.address != rule.address || other.network != rule.network || filters != (other.kind == "firewall") {
		return nil
	}
	rivals := rule.protocol == other.protocol
	if filters {
		rivals = rivals && sharesCIDR(rule.cidrs, other.cidrs) && sharesCIDR(rule.destinations, other.destinations)
	} else if rule.kind != other.kind {
		rivals = true
	}
	switch {
	case !rivals:
	case rule.protocol == icmp && *rule.icmpType == *other.icmpType && *rule.icmpCode == *other.icmpCode:
		return invalid("New rule conflicts with existing rule id=%d", other.number)
	case rule.protocol != icmp && rule.start == nil && other.start == nil:
		return apiError(codeRuleConflict, "There is already a firewall rule specified with protocol = %s and no ports", rule.protocol)
	case rule.overlaps(other.traffic):
		return apiError(codeRuleConflict, "The range specified, %d-%d, conflicts with rule %d which has %d-%d", *rule.start, *rule.end, other.number, *other.start, *other.end)
	}
	return nil
}

// addRule stores a rule unless it is malformed or clashes with another.
func (c *cloud) addRule(of kind, added *rule) error {
	added.kind, added.owner, added.state = of, added.network.owner, adding
	if err := added.check(); err != nil {
		return err
	}
	for _, other := range c.rules {
		if err := added.conflictWith(other); err != nil {
			return err
		}
	}
	insert(c, &c.rules, of, added)
	if added.address != nil {
		added.address.network = added.network
	}
	return nil
}

// addPublicRule stores a forward or a balancer, with the firewall rule that it opens by default.
func (r *request) addPublicRule(of kind, added *rule) error {
	a := added.address
	open := r.flagOr("openfirewall", a.vpc == nil)
	if open && a.vpc != nil {
		return invalid("Can't have openFirewall=true when IP address belongs to VPC")
	}
	if a.target.machine != nil {
		return invalid("Unable to create rule; ip id=%d has static nat enabled", a.number)
	}
	if err := r.addRule(of, added); err != nil || !open {
		return err
	}
	opening := &rule{network: added.network, address: a, openedFor: added, traffic: traffic{
		protocol: cmp.Or(oneOf(added.protocol, udp), tcp), start: added.start, end: added.end, cidrs: []string{anywhere},
	}}
	err := r.addRule("firewall", opening)
	if opening.state = active; err != nil {
		r.dropRule(added)
	}
	return err
}

// applying is the job that puts a stored rule to work.
func applying[R any](c *cloud, added *rule, key string, reply func(*rule) R) work {
	return work{created: added, abandon: func() { c.dropRule(added) }, finish: func() (body, error) {
		// A balancer waits for its first member.
		if added.kind != "balancer" {
			added.state = active
		}
		return wrap(key, reply(added))
	}}
}

func (c *cloud) dropRule(gone *rule) { c.dropRules(func(rule *rule) bool { return rule == gone }) }

func (c *cloud) dropRules(matches func(*rule) bool) {
	doomed := where(c.rules, matches)
	drop(c, &c.rules, func(rule *rule) bool { return slices.Contains(doomed, rule) || slices.Contains(doomed, rule.openedFor) })
	for _, rule := range doomed {
		c.leaveTierIfUnused(rule.address)
	}
}

func deleteRuleCommand(name, class string, of kind) command {
	return command{name: name, class: class, subject: "id", queue: "id", params: "id:" + string(of) + "!", begin: func(r *request) (work, error) {
		gone := arg[*rule](r, "id")
		before := gone.state
		gone.state = deleting
		return work{abandon: func() { gone.state = before }, finish: func() (body, error) {
			r.dropRule(gone)
			return success()
		}}, nil
	}}
}

func listRules[R any](r *request, key string, keep func(*rule) bool, reply func(*rule) R) (body, error) {
	byAddress := func(rule *rule) string { return idOf(rule.address) }
	return listing[*rule, R]{key: key, rows: r.rules, reply: reply, scope: byOwner, keep: keep, fields: fields[*rule]{
		"ipaddressid": byAddress, "publicipid": byAddress, "networkid": func(rule *rule) string { return rule.network.id },
	}}.answer(r)
}

// eachTarget visits every place where public traffic is sent to a guest address in a network.
func (c *cloud) eachTarget(n *network, ip netip.Addr, visit func(*endpoint)) {
	for _, a := range c.addresses {
		if a.network == n && a.target.machine != nil && a.target.ip == ip {
			visit(&a.target)
		}
	}
	for _, rule := range c.rules {
		for i := range rule.targets {
			if rule.network == n && rule.targets[i].ip == ip {
				visit(&rule.targets[i])
			}
		}
	}
}

func (c *cloud) exposed(n *network, ip netip.Addr) (found bool) {
	c.eachTarget(n, ip, func(*endpoint) { found = true })
	return found
}

func (c *cloud) retarget(n *network, from, to netip.Addr) {
	c.eachTarget(n, from, func(target *endpoint) { target.ip = to })
}

// unexpose drops a machine's static NAT, forwards and balancer memberships.
func (c *cloud) unexpose(m *machine) {
	for _, a := range m.publicAddresses {
		c.endStaticNAT(a)
	}
	for _, rule := range c.rules {
		rule.targets = where(rule.targets, func(target endpoint) bool { return target.machine != m })
	}
	c.dropRules(func(rule *rule) bool { return rule.kind == "forward" && len(rule.targets) == 0 })
}

// ruleFields are common to the replies of all rules.
type ruleFields struct {
	ID        string     `json:"id"`
	Protocol  string     `json:"protocol,omitempty"`
	State     string     `json:"state"`
	NetworkID string     `json:"networkid"`
	CIDRList  string     `json:"cidrlist"`
	Display   bool       `json:"fordisplay"`
	Tags      []tagReply `json:"tags"`
}

func (rule *rule) fields() ruleFields {
	return ruleFields{rule.id, rule.protocol, rule.state, rule.network.id, strings.Join(rule.cidrs, ","), true, rule.tagReplies()}
}
