package offering

import (
	"fmt"
	"maps"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
)

// ServiceCapability is a choice that an offering makes for one of its services.
type ServiceCapability struct{ Service, Type, Value string }

// withCapabilities goes around the SDK, which misencodes them.
func withCapabilities(req api.Request, capabilities []ServiceCapability) api.Request {
	for i, capability := range capabilities {
		entry := fmt.Sprintf("servicecapabilitylist[%d].", i)
		req = req.With(entry+"service", capability.Service).With(entry+"capabilitytype", capability.Type).With(entry+"capabilityvalue", capability.Value)
	}
	return req
}

// The choices that a network offering can make. Each is off unless it is sent.
var (
	RedundantRouter   = ServiceCapability{"SourceNat", "RedundantRouter", "true"}
	SharedSourceNAT   = ServiceCapability{"SourceNat", "SupportedSourceNatTypes", "perzone"}
	DedicatedLB       = ServiceCapability{"Lb", "SupportedLBIsolation", "dedicated"}
	InternalLB        = ServiceCapability{"Lb", "LbSchemes", "internal"}
	ElasticLB         = ServiceCapability{"Lb", "ElasticLb", "true"}
	InlineLB          = ServiceCapability{"Lb", "InlineMode", "true"}
	AutoScaling       = ServiceCapability{"Lb", "VmAutoScaling", "true"}
	ElasticIP         = ServiceCapability{"StaticNat", "ElasticIp", "true"}
	AssociatePublicIP = ServiceCapability{"StaticNat", "AssociatePublicIP", "true"}
	StretchedL2       = ServiceCapability{"Connectivity", "StretchedL2Subnet", "true"}
	PublicAccess      = ServiceCapability{"Connectivity", "PublicAccess", "true"}
)

// In reports that a reply shows the choice. None shows InternalLB before 4.20, or RedundantRouter for a routed offering.
func (c ServiceCapability) In(o *cloudstack.NetworkOffering) bool {
	switch c {
	case InternalLB:
		return o.Supportsinternallb
	case StretchedL2:
		return o.Supportsstrechedl2subnet
	case PublicAccess:
		return o.Supportspublicaccess
	}
	for _, offered := range o.Service {
		for _, held := range offered.Capability {
			if c == (ServiceCapability{offered.Name, held.Name, held.Value}) {
				return true
			}
		}
	}
	return false
}

// spelledOut returns the choices as a create takes them. A balancer's other choices need its isolation beside them,
// and a routed offering, which has no source NAT, chooses redundant routers for its gateway.
func spelledOut(chosen []ServiceCapability, routed bool) []ServiceCapability {
	sent := slices.Clone(chosen)
	if at := slices.Index(sent, RedundantRouter); at >= 0 && routed {
		sent[at].Service = "Gateway"
	}
	if !slices.Contains(sent, DedicatedLB) && slices.ContainsFunc(sent, func(c ServiceCapability) bool { return c.Service == DedicatedLB.Service }) {
		sent = append(sent, ServiceCapability{DedicatedLB.Service, DedicatedLB.Type, "shared"})
	}
	return sent
}

// NetworkDetails leaves out what the server keeps among an offering's details, and reports in fields of its own too.
func NetworkDetails(o *cloudstack.NetworkOffering) map[string]string {
	details := maps.Clone(o.Details)
	maps.DeleteFunc(details, func(key, _ string) bool { return key == "internetProtocol" || key == "domainid" || key == "zoneid" })
	return details
}
