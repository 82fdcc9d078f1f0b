// Package rulelist pairs and reconciles lists of rules: those of firewalls, forwards,
// ACLs and security groups. Lists run to thousands, so rules are found by key, never by a scan.
package rulelist

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// The protocols that have names. ACLs and security groups also take numbers.
const (
	TCP          = "tcp"
	UDP          = "udp"
	ICMP         = "icmp"
	AllProtocols = "all"
)

const (
	// MaxPort is the highest port.
	MaxPort = 65535
	// MaxRuleNumber is the highest number of an ACL's rule.
	MaxRuleNumber = 65535
	// AnyICMP as a type or code matches all of them.
	AnyICMP = -1
)

// HasPorts reports whether a protocol has ports.
func HasPorts(protocol string) bool {
	return protocol == TCP || protocol == UDP
}

// ParseProtocol returns a protocol's name or number as the server stores it.
func ParseProtocol(text string) (string, error) {
	protocol := strings.ToLower(text)
	number, err := strconv.ParseUint(text, 10, 8)
	switch {
	case err == nil && number == 1:
		return ICMP, nil
	case err == nil:
		return strconv.FormatUint(number, 10), nil
	case HasPorts(protocol) || protocol == ICMP || protocol == AllProtocols:
		return protocol, nil
	}
	return protocol, fmt.Errorf("%q is not tcp, udp, icmp, all or a protocol number from 0 to 255", text)
}

// Ports is a range of ports. The zero value sets no limit.
type Ports struct {
	First, Last int
	Limited     bool
}

// PortRange returns the ports from first to last.
func PortRange(first, last int) Ports {
	return Ports{First: first, Last: last, Limited: true}
}

// EveryPort spells out a range without a limit.
var EveryPort = PortRange(1, MaxPort)

// ParsePorts reads "80" or "80-90".
func ParsePorts(text string) (Ports, error) {
	from, to, isRange := strings.Cut(text, "-")
	if !isRange {
		to = from
	}
	first, firstErr := strconv.ParseUint(from, 10, 16)
	last, lastErr := strconv.ParseUint(to, 10, 16)
	if firstErr != nil || lastErr != nil || first > last {
		return Ports{}, fmt.Errorf("%q is not a port up to %d or a rising range, such as 80 or 8000-8100", text, MaxPort)
	}
	return PortRange(int(first), int(last)), nil
}

func (p Ports) String() string {
	switch {
	case !p.Limited:
		return ""
	case p.First == p.Last:
		return strconv.Itoa(p.First)
	}
	return fmt.Sprintf("%d-%d", p.First, p.Last)
}

// Compare orders ranges by their first port, then their last.
func (p Ports) Compare(other Ports) int {
	return cmp.Or(cmp.Compare(p.First, other.First), cmp.Compare(p.Last, other.Last))
}

// Overlaps reports whether the ranges share a port.
func (p Ports) Overlaps(other Ports) bool {
	return !p.Limited || !other.Limited || p.First <= other.Last && other.First <= p.Last
}

// Rule is one rule of a firewall, an ACL, a security group or an address's
// forwards. What its kind lacks is zero.
type Rule struct {
	ID string
	Traffic
	// CIDRs are the sources, or the destinations of an ACL's or a security group's egress rule.
	CIDRs []string
	// Destinations belong to the egress firewall.
	Destinations []string
	// Peer is the name of a security group, in place of CIDRs.
	Peer string

	// Number is the place in an ACL. Zero asks for none in particular.
	Number      int
	Deny        bool
	Description string

	Target Target

	// Tags are those of a listed rule. They are no part of its content.
	Tags map[string]string

	// Leaving is set for a rule that the server lists as being deleted. The router may still
	// enforce it, and drops it whenever it next takes the list.
	Leaving bool
	// MadeFor describes the object for which the server seems to have made the rule by itself.
	MadeFor string
}

// IsTheServers reports a rule that stays even in an exclusive list, unless the caller has made it.
func (r Rule) IsTheServers() bool { return r.MadeFor != "" }

// Traffic is the kind of packets that a rule is about.
type Traffic struct {
	Protocol           string
	Ports              Ports
	ICMPType, ICMPCode int
	Egress             bool
}

// Target is where a forward leads.
type Target struct {
	InstanceID string
	Ports      Ports
	// GuestIP and NetworkID may be left to List.Resolve.
	GuestIP, NetworkID string
	// Sources holds the CIDRs that may connect, as JoinSources gives them. A wanted rule without any leaves the server's alone.
	Sources string
}

// Filter is the cidrlist of a forward, which is empty for one that is open to all.
func (t Target) Filter() string {
	if t.Sources == Anywhere {
		return ""
	}
	return t.Sources
}

// The words for a rule's action and direction.
const (
	Allow, Deny     = "allow", "deny"
	Ingress, Egress = "ingress", "egress"
)

// Action is Allow or Deny.
func (r Rule) Action() string {
	if r.Deny {
		return Deny
	}
	return Allow
}

// Direction is Ingress or Egress.
func (t Traffic) Direction() string {
	if t.Egress {
		return Egress
	}
	return Ingress
}

// Satisfies reports whether the rule is all that want asks for, however either is written.
func (r Rule) Satisfies(want Rule) bool {
	return !r.Leaving && r.Traffic == want.Traffic && r.Deny == want.Deny && r.Description == want.Description &&
		SameCIDRs(r.CIDRs, want.CIDRs) && SameCIDRs(r.Destinations, want.Destinations) && strings.EqualFold(r.Peer, want.Peer) &&
		r.Target.InstanceID == want.Target.InstanceID && r.Target.Ports == want.Target.Ports &&
		r.Number == cmp.Or(want.Number, r.Number) && r.Target.GuestIP == cmp.Or(want.Target.GuestIP, r.Target.GuestIP) &&
		r.Target.Sources == cmp.Or(want.Target.Sources, r.Target.Sources)
}

// Key is a comparable part of a rule. The fields that it leaves out are zero.
type Key struct {
	Traffic
	Target
	CIDRs, Destinations, Peer, Description string
	Number                                 int
	Deny                                   bool
}

// Content is all that Satisfies holds equal: not the ID, the number or what a look-up fills in.
func (r Rule) Content() Key {
	return Key{
		Traffic: r.Traffic, Target: Target{InstanceID: r.Target.InstanceID, Ports: r.Target.Ports},
		CIDRs: strings.Join(canonicalCIDRs(r.CIDRs), ","), Destinations: strings.Join(canonicalCIDRs(r.Destinations), ","),
		Peer: strings.ToLower(r.Peer), Description: r.Description, Deny: r.Deny,
	}
}

// ByID returns rules by their IDs.
func ByID(rules []Rule) map[string]Rule {
	byID := make(map[string]Rule, len(rules))
	for _, rule := range rules {
		byID[rule.ID] = rule
	}
	return byID
}

// String describes the rule for a person.
func (r Rule) String() string {
	var words []string
	say := func(needed bool, format string, value string) {
		if needed {
			words = append(words, fmt.Sprintf(format, value))
		}
	}
	say(r.Number != 0, "number %s:", strconv.Itoa(r.Number))
	say(r.Deny, "%s", Deny)
	say(true, "%s", r.Protocol)
	say(r.Ports.Limited, "%s", r.Ports.String())
	say(r.Protocol == ICMP, "%s", fmt.Sprintf("type %d code %d", r.ICMPType, r.ICMPCode))
	remote := cmp.Or(r.Peer, strings.Join(r.CIDRs, ", "))
	say(remote != "" && !r.Egress, "from %s", remote)
	say(remote != "" && r.Egress, "to %s", remote)
	say(len(r.Destinations) > 0, "to %s", strings.Join(r.Destinations, ", "))
	say(r.Target.Filter() != "", "from %s", r.Target.Filter())
	say(r.Target.InstanceID != "", "to %s", r.Target.Ports.String()+" of instance "+r.Target.InstanceID)
	return "[" + strings.Join(words, " ") + "]"
}
