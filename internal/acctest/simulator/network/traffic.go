package network

import (
	"cmp"
	"net/netip"
	"strconv"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

// Protocols.
const (
	TCP          = "tcp"
	UDP          = "udp"
	ICMP         = "icmp"
	AllProtocols = "all"
)

const (
	MaxPort  = 65535
	Anywhere = "0.0.0.0/0"
)

// States of a rule or an ACL item.
const (
	RuleAdding   = "Add"
	RuleActive   = "Active"
	RuleDeleting = "Deleting"
)

const PortParams = " cidrlist:list startport:int endport:int icmptype:int icmpcode:int "

// Traffic is what a rule or an ACL item matches.
type Traffic struct {
	Protocol           string
	Start, End         *int
	ICMPType, ICMPCode *int
	CIDRs              []string
}

// RequestedTraffic reads protocol and the PortParams.
func RequestedTraffic(r *cloud.Request) Traffic {
	t := Traffic{
		Protocol: strings.ToLower(strings.TrimSpace(r.Text("protocol"))), CIDRs: r.List("cidrlist"),
		Start: r.Optional("startport"), End: cmp.Or(r.Optional("endport"), r.Optional("startport")),
		ICMPType: r.Optional("icmptype"), ICMPCode: r.Optional("icmpcode"),
	}
	if t.Protocol == ICMP {
		t.ICMPType, t.ICMPCode = cmp.Or(t.ICMPType, new(-1)), cmp.Or(t.ICMPCode, new(-1))
	}
	return t
}

func (t Traffic) Check() error {
	hasPorts := t.Start != nil || t.End != nil
	switch {
	case hasPorts && t.Protocol == ICMP:
		return cloud.Invalid("Can't specify start/end port when protocol is ICMP")
	case hasPorts && t.Protocol == AllProtocols:
		return cloud.Invalid("Don't pass ports if protocol = all")
	case t.Protocol != ICMP && (t.ICMPType != nil || t.ICMPCode != nil):
		return cloud.Invalid("Can specify icmpCode and icmpType for ICMP protocol only")
	case hasPorts && t.Start == nil:
		return cloud.Invalid("Both start and end ports must be either null or non-null")
	case hasPorts:
		return cmp.Or(CheckPorts(*t.Start, *t.End), CheckCIDRs(t.CIDRs))
	}
	return CheckCIDRs(t.CIDRs)
}

func CheckPorts(start, end int) error {
	if start < 1 || end > MaxPort {
		return cloud.Invalid("Port range is an invalid value: %d-%d", start, end)
	}
	if start > end {
		return cloud.Invalid("Start port can't be bigger than end port")
	}
	return nil
}

func (t Traffic) Overlaps(other Traffic) bool {
	return t.Start != nil && other.Start != nil && *t.Start <= *other.End && *other.Start <= *t.End
}

func CheckCIDRs(cidrs []string) error {
	for _, cidr := range cidrs {
		if _, err := netip.ParsePrefix(cidr); err != nil {
			return cloud.APIError(cloud.CodeInvalid, "Source cidrs formatting error %s", cidr)
		}
	}
	return nil
}

func IsProtocolNumber(protocol string) bool {
	_, err := strconv.ParseUint(protocol, 10, 8)
	return err == nil
}

func PortText(port *int) string {
	if port == nil {
		return ""
	}
	return strconv.Itoa(*port)
}
