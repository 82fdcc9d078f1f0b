package rules

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/instance"
	"terraform-provider-cloudstack/internal/acctest/simulator/network"
	"terraform-provider-cloudstack/internal/acctest/simulator/offering"
)

// Rule is a firewall rule, an egress rule, a port forward or a load balancer. The server keeps them
// in one table too.
type Rule struct {
	cloud.Record
	network.Traffic
	state        string
	network      *network.Network
	address      *network.Address // nil for an egress rule
	destinations []string
	// These are set for a rule of an IPv6 or a routing firewall.
	firewall, direction string
	openedFor           *Rule // the forward or balancer whose openfirewall made this rule

	privateStart, privateEnd int
	targets                  []network.Endpoint // one for a forward; a balancer's members
	algorithm                string
	certificate              *Certificate
	source                   netip.Addr // of an internal balancer
	// hidden is set for an internal balancer that was made with fordisplay=false.
	hidden bool
}

// Rules holds forwards and balancers too.
var Rules = cloud.NewTable[*Rule](firewallKind)

// Dropping is raised before a rule goes.
const Dropping cloud.Event[*Rule] = "dropping a rule"

func rulePart() cloud.Part {
	return cloud.Part{Hooks: []cloud.Hook{
		network.Deleting.Then(clearNetwork), network.ReleasingAddress.Then(clearAddress), instance.ExpungingVM.Then(unexpose), instance.Targets.AnsweredBy(targetsAt),
		network.LosingServices.Then(clearServices),
	}}
}

func (rule *Rule) QueueID() string { return rule.network.ID }

// sharesCIDR compares the strings, not the ranges that they stand for.
func sharesCIDR(a, b []string) bool {
	return len(a)+len(b) == 0 || slices.ContainsFunc(a, func(cidr string) bool { return slices.Contains(b, cidr) })
}

func (rule *Rule) conflictWith(other *Rule) error {
	filters := rule.Kind == firewallKind
	if other.address != rule.address || other.source != rule.source || other.network != rule.network || filters != (other.Kind == firewallKind) {
		return nil
	}
	if other.state == network.RuleDeleting || rule.firewall == ipv6Firewall || other.firewall != rule.firewall || other.direction != rule.direction {
		return nil
	}
	rivals := rule.Protocol == other.Protocol
	if filters {
		rivals = rivals && sharesCIDR(rule.CIDRs, other.CIDRs) && sharesCIDR(rule.destinations, other.destinations)
	} else if rule.Kind != other.Kind {
		rivals = true
	}
	switch {
	case !rivals:
	case rule.Protocol == network.ICMP && *rule.ICMPType == *other.ICMPType && *rule.ICMPCode == *other.ICMPCode:
		return cloud.Invalid("New rule conflicts with existing rule id=%d", other.Number)
	case rule.Protocol != network.ICMP && rule.Start == nil && other.Start == nil:
		return cloud.APIError(cloud.CodeRuleConflict, "There is already a firewall rule specified with protocol = %s and no ports", rule.Protocol)
	case rule.Overlaps(other.Traffic):
		return cloud.APIError(cloud.CodeRuleConflict, "The range specified, %d-%d, conflicts with rule %d which has %d-%d", *rule.Start, *rule.End, other.Number,
			*other.Start, *other.End)
	}
	return nil
}

// addRule stores a rule unless it is malformed or clashes with another.
func addRule(c *cloud.Cloud, of *cloud.Kind, added *Rule) error {
	added.Kind, added.Owner, added.state = of, added.network.Owner, network.RuleAdding
	if err := added.Check(); err != nil {
		return err
	}
	for _, other := range Rules.All(c) {
		if err := added.conflictWith(other); err != nil {
			return err
		}
	}
	Rules.InsertAs(c, of, added)
	if added.address != nil {
		added.address.Network = added.network
	}
	return nil
}

// addPublicRule stores a forward or a balancer, with the firewall rule that it opens by default.
func addPublicRule(r *cloud.Request, of *cloud.Kind, added *Rule) error {
	a := added.address
	open := r.FlagOr("openfirewall", a.VPC == nil)
	if open && a.VPC != nil {
		return cloud.Invalid("Can't have openFirewall=true when IP address belongs to VPC")
	}
	if a.Target.VM != nil {
		return cloud.Invalid("Unable to create rule; ip id=%d has static nat enabled", a.Number)
	}
	if err := addRule(r.Cloud, of, added); err != nil || !open {
		return err
	}
	opening := &Rule{network: added.network, address: a, openedFor: added, Traffic: network.Traffic{
		Protocol: cmp.Or(cloud.OneOf(added.Protocol, network.UDP), network.TCP), Start: added.Start, End: added.End, CIDRs: []string{network.Anywhere},
	}}
	err := addRule(r.Cloud, firewallKind, opening)
	if opening.state = network.RuleActive; err != nil {
		dropRule(r.Cloud, added)
	}
	return err
}

// applying is the job that puts a stored rule to work.
func applying[R any](c *cloud.Cloud, added *Rule, key string, reply func(*Rule) R) cloud.Work {
	work := cloud.Work{Created: added, Abandon: func() { dropRule(c, added) }, Finish: func() (cloud.Body, error) {
		// A balancer waits for its first member.
		if added.Kind != balancerKind {
			added.state = network.RuleActive
			if err := sendToRouter(c, added, "create"); err != nil {
				return nil, err
			}
		}
		return cloud.Wrap(key, reply(added))
	}}
	if added.address != nil && added.Kind != balancerKind && c.Knows(addressesAreLocked) {
		work.Locks = added.address
	}
	return work
}

// addressesAreLocked is the release from which a new rule takes the lock of its address.
const addressesAreLocked = "4.19.1"

// sendToRouter applies the list of a rule that has changed, which ends its rules in state Deleting. If the
// router refuses, the rule is left in that state.
func sendToRouter(c *cloud.Cloud, changed *Rule, verb string) error {
	if changed.network.RouterRefuses() {
		changed.state = network.RuleDeleting
		return cloud.APIError(cloud.CodeInternal, "Failed to %s %s", verb, changed.Kind.Noun)
	}
	dropRules(c, func(rule *Rule) bool {
		return rule.state == network.RuleDeleting && rule.Kind == changed.Kind && rule.address == changed.address && rule.network == changed.network
	})
	return nil
}

// clearServices deletes the rules of the services that a network loses. Forwards go with static NAT too.
func clearServices(c *cloud.Cloud, lost network.LostServices) {
	loses := func(service string) bool { return slices.Contains(lost.Services, service) }
	doomed := map[*cloud.Kind]bool{
		firewallKind: loses(offering.ServiceFirewall), balancerKind: loses(offering.ServiceBalancer),
		forwardKind: loses(offering.ServiceForwarding) || loses(offering.ServiceStaticNAT),
	}
	dropRules(c, func(rule *Rule) bool { return rule.network == lost.Network && doomed[rule.Kind] })
	if loses(offering.ServiceStaticNAT) {
		for _, a := range network.Addresses.Where(c, func(a *network.Address) bool { return a.Network == lost.Network }) {
			unbind(a)
		}
	}
}

func dropRule(c *cloud.Cloud, gone *Rule) {
	dropRules(c, func(rule *Rule) bool { return rule == gone })
}

func dropRules(c *cloud.Cloud, matches func(*Rule) bool) {
	doomed := Rules.Where(c, matches)
	for _, rule := range doomed {
		Dropping.Raise(c, rule)
	}
	Rules.Drop(c, func(rule *Rule) bool { return slices.Contains(doomed, rule) || slices.Contains(doomed, rule.openedFor) })
	for _, rule := range doomed {
		leaveTierIfUnused(c, rule.address)
	}
}

func deleteRuleCommand(name, class string, of *cloud.Kind) cloud.Command {
	return cloud.Command{Name: name, Class: class, Subject: "id", Queue: "id", Params: "id:" + of.Name + "!", Run: func(r *cloud.Request) (cloud.Body, error) {
		gone := cloud.Arg[*Rule](r, "id")
		gone.state = network.RuleDeleting
		if err := sendToRouter(r.Cloud, gone, "delete"); err != nil {
			return nil, err
		}
		return cloud.Success()
	}}
}

func listRules[R any](r *cloud.Request, key string, keep func(*Rule) bool, reply func(*Rule) R) (cloud.Body, error) {
	byAddress := func(rule *Rule) string { return cloud.IDOf(rule.address) }
	rows := Rules.All(r)
	if !strings.HasPrefix(key, "loadbalancer") {
		rows = cloud.NewestFirst(rows)
	}
	return cloud.Listing[*Rule, R]{Key: key, Rows: rows, Reply: reply, Scope: cloud.ByOwner, Keep: keep, Fields: cloud.Fields[*Rule]{
		"ipaddressid": byAddress, "publicipid": byAddress, "networkid": func(rule *Rule) string { return rule.network.ID },
	}}.Answer(r)
}

// ruleFields are common to the replies of all rules.
type ruleFields struct {
	ID        string           `json:"id"`
	Protocol  string           `json:"protocol,omitempty"`
	State     string           `json:"state"`
	NetworkID string           `json:"networkid"`
	CIDRList  string           `json:"cidrlist"`
	Tags      []cloud.TagReply `json:"tags"`
}

func (rule *Rule) fields() ruleFields {
	return ruleFields{rule.ID, rule.Protocol, rule.state, rule.network.ID, strings.Join(rule.CIDRs, ","), rule.TagReplies()}
}

// reservedKind holds a port for a service of the router. No command lists it.
var reservedKind = &cloud.Kind{Name: "reservation", Noun: "port reservation"}

// ReserveUDP takes ports of a network's address, and opens the firewall for them unless the request says not to.
func ReserveUDP(r *cloud.Request, a *network.Address, ports ...int) (free func(), _ error) {
	var held []*Rule
	free = func() { dropRules(r.Cloud, func(rule *Rule) bool { return slices.Contains(held, rule) }) }
	for _, port := range ports {
		rule := &Rule{network: a.Network, address: a, Traffic: network.Traffic{Protocol: network.UDP, Start: &port, End: &port}}
		if err := addPublicRule(r, reservedKind, rule); err != nil {
			free()
			return nil, err
		}
		held = append(held, rule)
	}
	return free, nil
}
