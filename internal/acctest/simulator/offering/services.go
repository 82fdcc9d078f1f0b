package offering

import (
	"cmp"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

// serviceNames are in the server's spelling, which it takes in any letter case.
var serviceNames = []string{
	"Dhcp", "Dns", ServiceUserData, ServiceSourceNAT, ServiceStaticNAT, ServiceForwarding, ServiceFirewall, ServiceBalancer, serviceACL,
	ServiceSecurityGroup, "Vpn", "Connectivity",
}

// namedServices returns the services of a new offering, and the providers that the request names for them.
func namedServices(r *cloud.Request) (services []string, providers map[string]string, _ error) {
	for _, name := range r.List("supportedservices") {
		service := cloud.OneOf(name, serviceNames...)
		if service == "" {
			return nil, nil, cloud.Invalid("Invalid service %s", name)
		}
		services = append(services, service)
	}
	providers = map[string]string{}
	for _, entry := range r.Entries("serviceproviderlist") {
		service := cloud.OneOf(entry["service"], services...)
		if service == "" {
			return nil, nil, cloud.Invalid("Service %s is not enabled for the network offering, can't add a provider to it", entry["service"])
		}
		providers[service] = entry["provider"]
	}
	return services, providers, nil
}

type nameReply struct {
	Name string `json:"name"`
}

type ServiceReply struct {
	Name       string            `json:"name"`
	Provider   []nameReply       `json:"provider"`
	Capability []capabilityReply `json:"capability,omitempty"`
}

type capabilityReply struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

func serviceReplies(services []string, providers map[string]string, usual string) []ServiceReply {
	return cloud.Each(services, func(name string) ServiceReply {
		reply := ServiceReply{Name: name, Provider: []nameReply{}}
		if provider := cmp.Or(providers[name], usual); provider != "" {
			reply.Provider = []nameReply{{provider}}
		}
		return reply
	})
}

// routing is how the networks of an offering reach the outside.
type routing struct {
	InternetProtocol string `json:"internetprotocol,omitempty"`
	NetworkMode      string `json:"networkmode,omitempty"`
	RoutingMode      string `json:"routingmode,omitempty"`
	SpecifyASNumber  bool   `json:"specifyasnumber,omitempty"`
	ForNSX           bool   `json:"fornsx,omitempty"`
}

const (
	routedMode    = "ROUTED"
	routingParams = " internetprotocol@4.17.0 networkmode@4.20.0 routingmode@4.20.0 specifyasnumber:bool@4.20.0 fornsx:bool@4.20.0 provider@4.21.0 "
)

func routingOf(r *cloud.Request) routing {
	return routing{
		cloud.OneOf(r.Text("internetprotocol"), "IPv4", "DualStack"), cloud.OneOf(r.Text("networkmode"), "NATTED", routedMode),
		cloud.OneOf(r.Text("routingmode"), "Static", "Dynamic"), r.Flag("specifyasnumber"), forNSX(r),
	}
}

// forNSX goes by the parameter provider from 4.21, where fornsx does nothing.
func forNSX(r *cloud.Request) bool {
	if r.Knows("4.21") {
		return cloud.OneOf(r.Text("provider"), "NSX") != ""
	}
	return r.Flag("fornsx")
}

// nsxServices are what an offering for NSX gets in place of the services that the request names.
func nsxServices(in routing, router, filter string) (services []string, providers map[string]string) {
	services = []string{"Dhcp", "Dns", ServiceUserData, filter}
	providers = map[string]string{"Dhcp": router, "Dns": router, ServiceUserData: router}
	if in.NetworkMode == "NATTED" {
		services = append(services, ServiceSourceNAT, ServiceStaticNAT, ServiceForwarding)
	}
	for _, service := range services {
		if providers[service] == "" && (in.NetworkMode == "NATTED" || service == serviceACL) {
			providers[service] = "Nsx"
		}
	}
	return services, providers
}

// Routed reports an offering whose instances have the zone's routed addresses, and no NAT.
func (o routing) Routed() bool { return o.NetworkMode == routedMode }

func (o routing) DualStack() bool { return o.InternetProtocol == "DualStack" }
