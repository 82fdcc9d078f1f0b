package infrastructure

import (
	"reflect"
	"strings"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

// provider is a network service provider of one physical network.
type provider struct {
	cloud.Record
	network, destination *physicalNetwork
	services             []string
	enabled              bool
}

// element must be enabled before the provider that has it.
type element struct {
	cloud.Record
	provider *provider
	enabled  bool
}

var (
	providers = cloud.NewTable[*provider](&cloud.Kind{Name: "provider", Noun: "network service provider", KeepsRow: true})
	elements  = cloud.NewTable[*element](&cloud.Kind{Name: "element", Noun: "provider element"})
)

const (
	internalBalancer = "InternalLbVm"
	securityGroups   = "SecurityGroupProvider"
)

// servicesOf holds what each provider gives unless it is told otherwise.
var servicesOf = map[string][]string{
	"VirtualRouter":    {"Vpn", "Dhcp", "Dns", "Gateway", "Firewall", "Lb", "SourceNat", "StaticNat", "PortForwarding", "UserData"},
	"VpcVirtualRouter": {"Vpn", "Dhcp", "Dns", "Gateway", "Lb", "SourceNat", "StaticNat", "PortForwarding", "UserData"},
	internalBalancer:   {"Lb"}, securityGroups: {"SecurityGroup"}, "ConfigDrive": {"UserData"},
	"Netscaler": {"Lb", "StaticNat"},
}

func providerPart() cloud.Part {
	const elementParams = cloud.PageParams + "nspid:provider"
	return cloud.Part{
		Kinds: []*cloud.Kind{providers.Kind, elements.Kind},
		Commands: []cloud.Command{
			{Name: "listNetworkServiceProviders", Since: "3.0.0", Admin: true, Params: cloud.PageParams + "name physicalnetworkid:physicalnetwork",
				Run: func(r *cloud.Request) (cloud.Body, error) {
					return cloud.Listing[*provider, providerReply]{
						Key: "networkserviceprovider", Rows: providers.All(r), Reply: (*provider).reply,
						Fields: cloud.Fields[*provider]{"physicalnetworkid": func(p *provider) string { return p.network.ID }},
					}.Answer(r)
				}},
			{Name: "addNetworkServiceProvider", Since: "3.0.0", Admin: true, Class: "network.AddNetworkServiceProviderCmd", Begin: addProvider,
				Params: "name! physicalnetworkid:physicalnetwork! destinationphysicalnetworkid:physicalnetwork servicelist:list"},
			{Name: "updateNetworkServiceProvider", Since: "3.0.0", Admin: true, Class: "network.UpdateNetworkServiceProviderCmd",
				Params: "id:provider! servicelist:list state", Run: updateProvider},
			{Name: "deleteNetworkServiceProvider", Since: "3.0.0", Admin: true, Class: "network.DeleteNetworkServiceProviderCmd", Params: "id:provider!",
				Run: func(r *cloud.Request) (cloud.Body, error) {
					providers.Remove(r, cloud.Arg[*provider](r, "id"))
					return cloud.Success()
				}},
			{Name: "listVirtualRouterElements", AnyAdmin: true, Params: elementParams, Run: listElements("virtualrouterelement", false)},
			{Name: "listInternalLoadBalancerElements", Since: "4.2.0", AnyAdmin: true, Params: elementParams,
				Run: listElements("internalloadbalancerelement", true)},
			{Name: "configureVirtualRouterElement", AnyAdmin: true, Class: "router.ConfigureVirtualRouterElementCmd", Params: "id:element! enabled:bool!",
				Run: configureElement("virtualrouterelement")},
			{Name: "configureInternalLoadBalancerElement", Since: "4.2.0", AnyAdmin: true, Class: "internallb.ConfigureInternalLoadBalancerElementCmd",
				Params: "id:element! enabled:bool!", Run: configureElement("internalloadbalancerelement")},
		},
		Replies: cloud.Replies{"listNetworkServiceProviders": reflect.TypeFor[providerReply](), "listVirtualRouterElements": reflect.TypeFor[elementReply]()},
	}
}

type providerReply struct {
	cloud.IdentityReply
	NetworkID     string   `json:"physicalnetworkid"`
	DestinationID string   `json:"destinationphysicalnetworkid,omitempty"`
	Services      []string `json:"servicelist"`
	State         string   `json:"state"`
}

// reply leaves out NetworkACL, though the provider has it.
func (p *provider) reply() providerReply {
	return providerReply{p.Identity(), p.network.ID, cloud.IDOf(p.destination), cloud.Without(p.services, "NetworkACL"), stateOf(p.enabled)}
}

func addBuiltInProviders(c *cloud.Cloud, n *physicalNetwork) {
	for _, name := range []string{"VirtualRouter", "VpcVirtualRouter", internalBalancer, securityGroups, "ConfigDrive"} {
		p := providers.Insert(c, &provider{Record: cloud.Record{Name: name}, network: n, services: servicesOf[name]})
		if name == internalBalancer || strings.HasSuffix(name, "Router") {
			elements.Insert(c, &element{provider: p})
		}
	}
	// The server enables this one on a network that it picks at random, in any zone.
	if !n.Zone.Basic {
		providers.First(c, func(p *provider) bool { return p.Name == "ConfigDrive" }).enabled = true
	}
}

func addProvider(r *cloud.Request) (cloud.Work, error) {
	p := &provider{
		Record: cloud.Record{Name: r.Text("name")}, services: servicesOf[r.Text("name")],
		network: cloud.Arg[*physicalNetwork](r, "physicalnetworkid"), destination: cloud.Arg[*physicalNetwork](r, "destinationphysicalnetworkid"),
	}
	switch {
	case p.services == nil:
		return cloud.Work{}, cloud.Invalid("Invalid Network Service Provider=%s", p.Name)
	case providers.Any(r, func(other *provider) bool { return other.network == p.network && other.Name == p.Name }):
		return cloud.Work{}, cloud.Uncaught("The '%s' provider already exists on physical network : %d", p.Name, p.network.Number)
	case r.Has("servicelist"):
		p.services = r.List("servicelist")
	}
	return cloud.Work{Created: providers.Insert(r, p), Finish: func() (cloud.Body, error) { return cloud.Wrap("networkserviceprovider", p.reply()) }}, nil
}

func updateProvider(r *cloud.Request) (cloud.Body, error) {
	p := cloud.Arg[*provider](r, "id")
	switch {
	case wantsEnabled(r, "state", false) && elements.Any(r, func(e *element) bool { return e.provider == p && !e.enabled }):
		return nil, cloud.Uncaught("Provider is not ready, cannot Enable the provider, please configure the provider first")
	case r.Has("servicelist") && p.Name == securityGroups:
		return nil, cloud.Invalid("Cannot update set of Services for this Service Provider '%s'", p.Name)
	case r.Has("servicelist"):
		p.services = r.List("servicelist")
	}
	p.enabled = wantsEnabled(r, "state", p.enabled)
	return cloud.Wrap("networkserviceprovider", p.reply())
}

type elementReply struct {
	ID         string `json:"id"`
	ProviderID string `json:"nspid"`
	Enabled    bool   `json:"enabled"`
}

func (e *element) reply() elementReply { return elementReply{e.ID, e.provider.ID, e.enabled} }

func listElements(key string, balancers bool) cloud.Handler {
	return func(r *cloud.Request) (cloud.Body, error) {
		return cloud.Listing[*element, elementReply]{
			Key: key, Rows: elements.All(r), Reply: (*element).reply, Fields: cloud.Fields[*element]{"nspid": func(e *element) string { return e.provider.ID }},
			Keep: func(e *element) bool { return (e.provider.Name == internalBalancer) == balancers },
		}.Answer(r)
	}
}

func configureElement(key string) cloud.Handler {
	return func(r *cloud.Request) (cloud.Body, error) {
		e := cloud.Arg[*element](r, "id")
		e.enabled = r.Flag("enabled")
		return cloud.Wrap(key, e.reply())
	}
}
