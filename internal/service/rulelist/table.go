package rulelist

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
)

// Table is a kind of rule that has a list command of its own.
type Table struct {
	List        api.Request
	ParentField string
	Creation    func(Rule) api.Request
	Deletion    func(id string) api.Request
	Claims      Claims
	// TakesTwins is set if the server would make the same rule twice, so that a lost request must not be sent again.
	TakesTwins bool
	// Directed is set if one list holds both directions.
	Directed bool
}

func (t Table) Open(c *api.Client, project api.Named, parentID string) *List {
	scope := t.List.InProject(project.ID)
	ofParent := scope.With(t.ParentField, parentID)
	return &List{
		Project: project, Client: c, ParentID: parentID, Claims: t.Claims,
		Deletion: func(rule Rule) api.Request { return t.Deletion(rule.ID) },
		ReadRules: func(ctx context.Context, expected []string) ([]Rule, error) {
			if len(expected) == 0 {
				rows, err := api.List[row](ctx, c, ofParent)
				return t.rulesOf(rows), err
			}
			rows, err := api.Children(ctx, c, scope, t.ParentField, parentID, func(rows []*row) bool { return HoldsAll(t.rulesOf(rows), expected) })
			return t.rulesOf(rows), err
		},
		Add: func(ctx context.Context, rule Rule, isNew func(Rule) bool, exclusive bool) (string, error) {
			creation, err := api.CreateBehindLock(ctx, c, t.Creation(rule).With(t.ParentField, parentID), api.Recovery[row]{
				Description: "the rule " + rule.String(), Candidates: ofParent, ImportID: parentID,
				OnlyNew: true, Marked: exclusive, Parent: parentID, Unique: !t.TakesTwins,
				Matches: func(listed *row) bool { return isNew(t.ruleOf(listed)) },
			})
			if err != nil {
				return "", err
			}
			_, err = creation.Wait(ctx)
			return creation.ID, err
		},
	}
}

// WithTraffic adds the parameters that the commands of firewalls, ACLs and security groups share.
func WithTraffic(r api.Request, rule Rule) api.Request {
	r = r.With("protocol", rule.Protocol).WithOptional("cidrlist", strings.Join(rule.CIDRs, ","))
	if rule.Protocol == ICMP {
		return r.With("icmptype", strconv.Itoa(rule.ICMPType)).With("icmpcode", strconv.Itoa(rule.ICMPCode))
	}
	return WithPorts(r, "startport", "endport", rule.Ports)
}

func WithPorts(r api.Request, first, last string, ports Ports) api.Request {
	if !ports.Limited {
		return r
	}
	return r.With(first, strconv.Itoa(ports.First)).With(last, strconv.Itoa(ports.Last))
}

// row is any listed rule. The SDK's structs cannot tell an absent number from zero.
type row struct {
	ID, State, Protocol         string
	CIDRList, DestCIDRList      string
	StartPort, EndPort          looseInt
	ICMPType, ICMPCode          looseInt
	Number                      int
	Action, TrafficType, Reason string
	Tags                        []cloudstack.Tags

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

func (listed *row) rule() Rule {
	rule := Rule{ID: listed.ID, Traffic: Traffic{Protocol: strings.ToLower(listed.Protocol)}, Tags: api.TagMap(listed.Tags)}
	rule.Leaving = listed.State == "Deleting" || listed.State == "Revoke"
	if listed.VirtualMachineID != "" {
		rule.Ports = listed.PublicPort.upTo(listed.PublicEndPort)
		private := listed.PrivatePort.upTo(listed.PrivateEndPort)
		rule.Target = Target{InstanceID: listed.VirtualMachineID, Ports: private, GuestIP: listed.VMGuestIP, NetworkID: listed.NetworkID}
		rule.Target.Sources = cmp.Or(JoinSources(SplitCIDRs(listed.CIDRList)), Anywhere)
		return rule
	}
	rule.CIDRs, rule.Destinations = SplitCIDRs(listed.CIDRList), SplitCIDRs(listed.DestCIDRList)
	if rule.Protocol == ICMP {
		rule.ICMPType, rule.ICMPCode = listed.ICMPType.or(AnyICMP), listed.ICMPCode.or(AnyICMP)
	} else if HasPorts(rule.Protocol) {
		rule.Ports = listed.StartPort.upTo(listed.EndPort)
	}
	if listed.Action != "" {
		rule.Number, rule.Description, rule.Deny = listed.Number, listed.Reason, strings.EqualFold(listed.Action, Deny)
	}
	return rule
}

func (t Table) ruleOf(listed *row) Rule {
	rule := listed.rule()
	rule.Egress = t.Directed && strings.EqualFold(listed.TrafficType, Egress)
	return rule
}

func (t Table) rulesOf(rows []*row) (rules []Rule) {
	for _, listed := range rows {
		rules = append(rules, t.ruleOf(listed))
	}
	return rules
}
