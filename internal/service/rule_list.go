package service

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
)

// RuleList is the rules of one kind on one address, network, ACL or security group.
type RuleList struct {
	// Project is the parent's.
	Project Named
	// Holder is set if the parent keeps its ID when it passes to somebody else, and then changes.
	Holder string

	client   *Client
	parentID string
	clash    func(a, b Rule) bool
	// read may answer from an earlier reply, if that holds all the expected IDs. Without any, it asks afresh.
	read func(ctx context.Context, expected []string) ([]Rule, error)
	// add returns the new rule's ID, if it has one, even after an error. isNew recognises it after a lost answer.
	add      func(ctx context.Context, rule Rule, isNew func(Rule) bool) (string, error)
	deletion func(rule Rule) request

	// stored, if set, rewrites a rule as the server would.
	stored func(Rule) Rule
	// locate, if set, fills in what takes a look-up.
	locate func(context.Context, Rule) (Rule, error)
	// displaces, if set, reports an unwanted rule that should go before a new one comes, although they do not clash.
	displaces func(want, old Rule) bool
	// edit, if set, changes a rule in place.
	edit func(ctx context.Context, rule Rule) error
	editing
	// advice, if set, is why the server is likely to refuse a new rule.
	advice string
}

// Rules reads the list. expected holds the IDs that the caller knows of.
func (l *RuleList) Rules(ctx context.Context, expected []string) ([]Rule, error) {
	rules, err := l.read(ctx, expected)
	for i := range rules {
		rules[i] = l.Stored(rules[i])
	}
	slices.SortStableFunc(rules, func(a, b Rule) int { return cmp.Compare(a.Number, b.Number) })
	return rules, err
}

// Stored returns a rule as the server would store it.
func (l *RuleList) Stored(rule Rule) Rule {
	if l.stored == nil {
		return rule
	}
	return l.stored(rule)
}

// Resolve is Stored that also looks up what a rule leaves open, such as a forward's guest address.
func (l *RuleList) Resolve(ctx context.Context, rule Rule) (Rule, error) {
	if l.locate == nil {
		return l.Stored(rule), nil
	}
	return l.locate(ctx, l.Stored(rule))
}

func (l *RuleList) remove(ctx context.Context, rule Rule) error {
	return l.client.remove(ctx, l.deletion(rule), func(ctx context.Context) error {
		rules, err := l.Rules(ctx, nil)
		if err == nil && !slices.ContainsFunc(rules, withID(rule.ID)) {
			return &NotFoundError{Kind: "rule", ID: rule.ID}
		}
		return err
	})
}

func withID(id string) func(Rule) bool {
	return func(r Rule) bool { return r.ID == id }
}

// ruleTable is a kind of rule that has a list command of its own.
type ruleTable struct {
	list        request
	parentField string
	creation    func(Rule) request
	deletion    func(id string) request
	clash       func(a, b Rule) bool
}

func (t ruleTable) open(c *Client, project Named, parentID string) *RuleList {
	scope := t.list.inProject(project.ID)
	ofParent := scope.with(t.parentField, parentID)
	return &RuleList{
		Project: project, client: c, parentID: parentID, clash: t.clash,
		deletion: func(rule Rule) request { return t.deletion(rule.ID) },
		read: func(ctx context.Context, expected []string) ([]Rule, error) {
			if len(expected) == 0 {
				rows, err := list[ruleRow](ctx, c, ofParent)
				return liveRules(rows), err
			}
			rows, err := children(ctx, c, scope, t.parentField, parentID, func(rows []*ruleRow) bool { return holdsAll(liveRules(rows), expected) })
			return liveRules(rows), err
		},
		add: func(ctx context.Context, rule Rule, isNew func(Rule) bool) (string, error) {
			creation, err := create(ctx, c, t.creation(rule).with(t.parentField, parentID), trace[ruleRow]{
				describe: "the rule " + rule.String(), candidates: ofParent, marked: true, unique: true,
				matches: func(row *ruleRow) bool { return isNew(row.rule()) },
			})
			if err != nil {
				return "", err
			}
			_, err = creation.Wait(ctx)
			return creation.ID, err
		},
	}
}

func holdsAll(rules []Rule, ids []string) bool {
	return !slices.ContainsFunc(ids, func(id string) bool { return !slices.ContainsFunc(rules, withID(id)) })
}

// withTraffic adds the parameters that the commands of firewalls, ACLs and security groups share.
func (r request) withTraffic(rule Rule) request {
	r = r.with("protocol", rule.Protocol).withOptional("cidrlist", strings.Join(rule.CIDRs, ","))
	if rule.Protocol == ICMP {
		return r.with("icmptype", strconv.Itoa(rule.ICMPType)).with("icmpcode", strconv.Itoa(rule.ICMPCode))
	}
	return r.withPorts("startport", "endport", rule.Ports)
}

func (r request) withPorts(first, last string, ports Ports) request {
	if !ports.Limited {
		return r
	}
	return r.with(first, strconv.Itoa(ports.First)).with(last, strconv.Itoa(ports.Last))
}

// ruleRow is any listed rule. The SDK's structs cannot tell an absent number from zero.
type ruleRow struct {
	ID, State, Protocol         string
	CIDRList, DestCIDRList      string
	StartPort, EndPort          looseInt
	ICMPType, ICMPCode          looseInt
	Number                      int
	Action, TrafficType, Reason string

	PublicPort, PublicEndPort              looseInt
	PrivatePort, PrivateEndPort            looseInt
	VirtualMachineID, VMGuestIP, NetworkID string
}

// looseInt is a number that some commands quote, and that may be absent.
type looseInt struct {
	value   int
	present bool
}

func (n *looseInt) UnmarshalJSON(raw []byte) (err error) {
	if text := strings.Trim(string(raw), `"`); text != "" && text != "null" {
		n.present = true
		n.value, err = strconv.Atoi(text)
	}
	return err
}

func (n looseInt) or(fallback int) int {
	if n.present {
		return n.value
	}
	return fallback
}

func (n looseInt) upTo(last looseInt) Ports {
	return Ports{First: n.value, Last: last.or(n.value), Limited: n.present}
}

func (row *ruleRow) rule() Rule {
	rule := Rule{ID: row.ID, Traffic: Traffic{Protocol: strings.ToLower(row.Protocol)}}
	if row.VirtualMachineID != "" {
		rule.Ports = row.PublicPort.upTo(row.PublicEndPort)
		rule.Target = Target{InstanceID: row.VirtualMachineID, Ports: row.PrivatePort.upTo(row.PrivateEndPort), GuestIP: row.VMGuestIP, NetworkID: row.NetworkID}
		return rule
	}
	rule.CIDRs, rule.Destinations = SplitCIDRs(row.CIDRList), SplitCIDRs(row.DestCIDRList)
	if rule.Protocol == ICMP {
		rule.ICMPType, rule.ICMPCode = row.ICMPType.or(AnyICMP), row.ICMPCode.or(AnyICMP)
	} else if HasPorts(rule.Protocol) {
		rule.Ports = row.StartPort.upTo(row.EndPort)
	}
	// Firewall rules have a traffic type too, but one list holds only one direction.
	if row.Action != "" {
		rule.Number, rule.Description = row.Number, row.Reason
		rule.Deny, rule.Egress = strings.EqualFold(row.Action, Deny), strings.EqualFold(row.TrafficType, Egress)
	}
	return rule
}

// liveRules leaves out the rules that the server is removing.
func liveRules(rows []*ruleRow) (rules []Rule) {
	for _, row := range rows {
		if row.State != "Deleting" && row.State != "Revoke" {
			rules = append(rules, row.rule())
		}
	}
	return rules
}
