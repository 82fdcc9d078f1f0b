package offering

import (
	"cmp"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

const (
	internalBalancer = "InternalLbVm"
	isolation        = "SupportedLBIsolation"
	redundancy       = "RedundantRouter"
)

// reportedCapabilities are those that an offering's reply has for each service, with their defaults.
var reportedCapabilities = map[string][]capabilityReply{
	ServiceBalancer:  {{isolation, "shared"}, {"ElasticLb", "false"}, {"InlineMode", "false"}, {"VmAutoScaling", "false"}},
	ServiceSourceNAT: {{"SupportedSourceNatTypes", "peraccount"}, {redundancy, "false"}},
	ServiceStaticNAT: {{"ElasticIp", "false"}, {"AssociatePublicIP", "false"}},
}

// The one value that CloudStack's own providers take for each capability that the server asks them about. They lack those that are empty.
var (
	ofRouters = map[string]string{
		isolation: "dedicated", "LbSchemes": "public", "InlineMode": "", "VmAutoScaling": "true", "SupportedSourceNatTypes": "peraccount", redundancy: "true",
	}
	providedCapabilities = map[string]map[string]string{
		virtualRouter: ofRouters, vpcRouter: ofRouters,
		internalBalancer: {isolation: "dedicated", "LbSchemes": "internal", "InlineMode": "", "VmAutoScaling": ""},
	}
)

// chooseCapabilities goes after chooseServices. The choices for a routed offering's gateway are taken, and never reported.
func (o *Network) chooseCapabilities(r *cloud.Request) error {
	o.capabilities = map[string]string{}
	balances := false
	for _, entry := range r.Entries("servicecapabilitylist") {
		service, name, value := entry["service"], entry["capabilitytype"], entry["capabilityvalue"]
		provided, asked := providedCapabilities[o.providers[service]][name]
		switch {
		case name == "" || value == "":
			return cloud.Invalid("Invalid capability:%s capability value:%s", name, value)
		case service == "Gateway":
			continue
		case !o.Provides(service):
			return cloud.Invalid("Capabilities for %s service can be specified only when it is enabled for network offering.", service)
		case asked && provided != value:
			return cloud.APIError(cloud.CodeInternal, "Service %s doesn't support value %s for capability %s", service, value, name)
		}
		o.capabilities[name], balances = value, balances || service == ServiceBalancer
	}
	switch {
	case balances && o.capabilities[isolation] == "":
		return cloud.Invalid("Only SupportedLBIsolation and four other capabilities can be specified for LB service")
	case o.capabilities["AssociatePublicIP"] == "true" && o.capabilities["ElasticIp"] != "true":
		return cloud.Invalid("Capability AssociatePublicIP can only be set when capability ElasticIp is true")
	case balances:
		o.maxConnections = r.IntegerOr("maxconnections", defaultConnections)
	}
	o.BalancesInternally = o.capabilities["LbSchemes"] == "internal"
	return nil
}

// servicesInOffering adds the choices, which an offering's reply has.
func (o *Network) servicesInOffering() []ServiceReply {
	services := o.ServiceReplies()
	for i, service := range services {
		services[i].Capability = cloud.Each(reportedCapabilities[service.Name], func(usual capabilityReply) capabilityReply {
			return capabilityReply{usual.Name, cmp.Or(o.capabilities[usual.Name], usual.Value)}
		})
	}
	return services
}
