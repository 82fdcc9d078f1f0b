package offering

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strconv"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

// Guest types.
const (
	Isolated = "Isolated"
	Shared   = "Shared"
	Layer2   = "L2"
)

// Network services that change what a network allows.
const (
	ServiceUserData      = "UserData"
	ServiceSourceNAT     = "SourceNat"
	ServiceStaticNAT     = "StaticNat"
	ServiceForwarding    = "PortForwarding"
	ServiceFirewall      = "Firewall"
	ServiceBalancer      = "Lb"
	serviceACL           = "NetworkACL"
	ServiceSecurityGroup = "SecurityGroup"
)

const (
	defaultNetworkRate = 200
	defaultConnections = 4096
	unlimitedRate      = -1

	netScaler     = "Netscaler"
	virtualRouter = "VirtualRouter"
	vpcRouter     = "VpcVirtualRouter"
	groupProvider = "SecurityGroupProvider"
)

// Network is a network offering.
type Network struct {
	cloud.Record
	routing
	GuestType                     string
	Services                      []string
	providers                     map[string]string
	rate, maxConnections          int
	SpecifyVLAN, ForVPC, conserve bool
	builtIn, Required, Enabled    bool
	specifyRanges                 bool
	firstName                     string
	AllowsEgress, persistent      bool

	tags                  string
	capabilities, details map[string]string
	routerOffering        *Service

	offloadsTLS        bool
	BalancesInternally bool
}

func (o *Network) Provides(service string) bool { return slices.Contains(o.Services, service) }

// TerminatesTLS reports whether the balancer has the capability SslTermination.
func (o *Network) TerminatesTLS() bool { return o.offloadsTLS }

// routersOffloadTLS is the release that gave virtual routers that capability.
const routersOffloadTLS = "4.22"

// NetworkOfferingUsers finds the networks that have an offering.
const NetworkOfferingUsers cloud.Query[*Network, *cloud.Record] = "users of a network offering"

var NetworkOfferings = cloud.NewTable[*Network](&cloud.Kind{Name: "networkoffering", Noun: "network offering", KeepsRow: true})

const networkListParams = cloud.PageParams + "name displaytext state isdefault:bool "

func networkOfferingPart() cloud.Part {
	return cloud.Part{
		Kinds: []*cloud.Kind{NetworkOfferings.Kind},
		Commands: []cloud.Command{
			{Name: "listNetworkOfferings", Run: listNetworkOfferings, Params: networkListParams + `id:networkoffering zoneid:zone guestiptype
			forvpc:bool specifyvlan:bool supportedservices:list`},
			{Name: "createNetworkOffering", Since: "3.0.0", Admin: true, Run: createNetworkOffering, Params: createScope + routingParams +
				`name! displaytext!<4.19 guestiptype!
			traffictype! networkrate:int conservemode:bool enable:bool@4.16 forvpc:bool specifyvlan:bool
			specifyipranges:bool maxconnections:int supportedservices:list serviceproviderlist:map egressdefaultpolicy:bool ispersistent:bool
			servicecapabilitylist:map serviceofferingid:offering tags#4096 availability details:map@4.2.0`},
			{Name: "updateNetworkOffering", Admin: true, Run: updateNetworkOffering,
				Params: "id:networkoffering state maxconnections:int domainid zoneid@4.13#4096 tags#4096 availability" + updateText},
			{Name: "deleteNetworkOffering", Since: "3.0.0", Admin: true, Params: "id:networkoffering!", Run: deleteNetworkOffering},
		},
		Replies: cloud.Replies{"listNetworkOfferings": reflect.TypeFor[networkOfferingReply]()},
		Stock:   stockNetworkOfferings,
		Hooks:   []cloud.Hook{goesWithItsDomain(NetworkOfferings)},
	}
}

func (o *Network) router() string {
	if o.ForVPC {
		return vpcRouter
	}
	return virtualRouter
}

func (o *Network) ServiceReplies() []ServiceReply { return serviceReplies(o.Services, o.providers, "") }

func (o *Network) lacksProvider() bool {
	return slices.ContainsFunc(o.Services, func(service string) bool { return o.providers[service] == "" })
}

// chooseServices adds the firewall that a virtual router's forwarding needs, and no provider but that of security groups.
func (o *Network) chooseServices(r *cloud.Request) (err error) {
	if o.Services, o.providers, err = namedServices(r); err != nil {
		return err
	}
	o.ForVPC = r.Flag("forvpc") || o.Provides(serviceACL) || slices.Contains(slices.Collect(maps.Values(o.providers)), vpcRouter)
	if o.ForNSX {
		filter := ServiceFirewall
		if o.ForVPC {
			filter = serviceACL
		}
		o.Services, o.providers = nsxServices(o.routing, o.router(), filter)
		o.ForNSX = o.providers[filter] != ""
	}
	if o.Provides(ServiceSecurityGroup) {
		o.providers[ServiceSecurityGroup] = groupProvider
	}
	if o.providers[ServiceForwarding] == virtualRouter || o.providers[ServiceStaticNAT] == virtualRouter {
		if o.providers[ServiceFirewall] = virtualRouter; !o.Provides(ServiceFirewall) {
			o.Services = append(o.Services, ServiceFirewall)
		}
	}
	if o.providers[ServiceUserData] == virtualRouter && o.providers["Dhcp"] == "" {
		return cloud.Invalid("Without VR as dhcp provider, User data can't selected for VR. Please select VR as DHCP provider ")
	}
	return nil
}

// ServicesInNetwork adds the balancer's capabilities, which a network's reply has.
func (o *Network) ServicesInNetwork() []ServiceReply {
	services := o.ServiceReplies()
	if at := slices.Index(o.Services, ServiceBalancer); at >= 0 {
		services[at].Capability = []capabilityReply{{"SupportedLbAlgorithms", "roundrobin,leastconn,source"}}
		if o.offloadsTLS {
			services[at].Capability = append(services[at].Capability, capabilityReply{"SslTermination", "true"})
		}
	}
	return services
}

type networkOfferingReply struct {
	cloud.IdentityReply
	scopeFields
	routing
	DisplayText     string            `json:"displaytext"`
	Created         string            `json:"created"`
	TrafficType     string            `json:"traffictype"`
	GuestIPType     string            `json:"guestiptype"`
	State           string            `json:"state"`
	Availability    string            `json:"availability"`
	Default         bool              `json:"isdefault"`
	SpecifyVLAN     bool              `json:"specifyvlan"`
	SpecifyIPRanges bool              `json:"specifyipranges"`
	ConserveMode    bool              `json:"conservemode"`
	ForVPC          bool              `json:"forvpc"`
	AllowsEgress    bool              `json:"egressdefaultpolicy"`
	Persistent      bool              `json:"ispersistent"`
	NetworkRate     int               `json:"networkrate"`
	MaxConnections  int               `json:"maxconnections,omitempty"`
	Service         []ServiceReply    `json:"service"`
	Tags            string            `json:"tags,omitempty"`
	RouterOffering  string            `json:"serviceofferingid,omitempty"`
	InternalLB      *bool             `json:"supportsinternallb,omitempty"`
	Details         map[string]string `json:"details,omitempty"`
}

func (o *Network) SpecifiesRanges() bool { return o.specifyRanges }

func describeNetworkOffering(c *cloud.Cloud, o *Network) networkOfferingReply {
	availability := "Optional"
	if o.Required {
		availability = "Required"
	}
	routing := o.routing
	routing.InternetProtocol = cmp.Or(routing.InternetProtocol, "IPv4")
	return networkOfferingReply{
		o.Identity(), scopeOf(&o.Record), routing, o.DisplayText, cloud.Stamp(o.Created), "Guest", o.GuestType, stateOf(o.Enabled), availability,
		o.builtIn, o.SpecifyVLAN,
		o.SpecifiesRanges(), o.conserve, o.ForVPC, o.AllowsEgress, o.persistent, o.rate, o.maxConnections, o.servicesInOffering(),
		o.tags, o.routerOfferingID(c), cloud.Newer(c, "4.20", new(o.BalancesInternally)), o.detailsInReply(),
	}
}

// listNetworkOfferings has nothing for a basic zone. For another it fails on a match that has a service without a provider,
// where 4.18 only hides that one.
func listNetworkOfferings(r *cloud.Request) (cloud.Body, error) {
	rows, err := networkOfferingListing(r).Matches(r)
	switch zone := cloud.Arg[*cloud.Zone](r, "zoneid"); {
	case err != nil:
		return nil, err
	case zone != nil && zone.Basic:
		rows = nil
	case zone != nil && !r.Knows("4.19"):
		rows = cloud.Where(rows, func(o *Network) bool { return !o.lacksProvider() })
	case zone != nil && slices.ContainsFunc(rows, (*Network).lacksProvider):
		return nil, cloud.APIError(cloud.CodeInternal, "")
	}
	return cloud.Page(r, "networkoffering", rows, cloud.With(r.Cloud, describeNetworkOffering))
}

func networkOfferingListing(r *cloud.Request) cloud.Listing[*Network, networkOfferingReply] {
	return cloud.Listing[*Network, networkOfferingReply]{
		Rows: NetworkOfferings.All(r),
		Keep: func(o *Network) bool {
			return cloud.ContainsFold(o.DisplayText, r.Text("displaytext")) && isOpenTo(r, &o.Record) &&
				len(cloud.Where(r.List("supportedservices"), o.Provides)) == len(r.List("supportedservices"))
		},
		Fields: cloud.Fields[*Network]{
			"state":       func(o *Network) string { return stateOf(o.Enabled) },
			"guestiptype": func(o *Network) string { return o.GuestType },
			"isdefault":   func(o *Network) string { return strconv.FormatBool(o.builtIn) },
			"forvpc":      func(o *Network) string { return strconv.FormatBool(o.ForVPC) },
			"specifyvlan": func(o *Network) string { return strconv.FormatBool(o.SpecifyVLAN) },
		},
	}
}

// createNetworkOffering reads maxconnections only beside a capability of the balancer.
func createNetworkOffering(r *cloud.Request) (cloud.Body, error) {
	o := &Network{
		Record: r.Described(), routing: routingOf(r), GuestType: cloud.OneOf(r.Text("guestiptype"), Isolated, Shared, Layer2),
		rate: r.IntegerOr("networkrate", defaultNetworkRate), firstName: r.Text("name"), specifyRanges: r.Flag("specifyipranges"),
		SpecifyVLAN: r.Flag("specifyvlan"), conserve: r.FlagOr("conservemode", true), Enabled: r.Flag("enable"),
		AllowsEgress: r.FlagOr("egressdefaultpolicy", true), persistent: r.Flag("ispersistent"),
	}
	if err := o.chooseServices(r); err != nil {
		return nil, err
	}
	if o.rate <= 0 {
		o.rate = unlimitedRate
	}
	o.offloadsTLS = o.providers[ServiceBalancer] == netScaler || r.Knows(routersOffloadTLS)
	switch {
	case o.GuestType == "":
		return nil, cloud.Invalid("Invalid \"type\" parameter is given; can have Shared and Isolated values")
	case cloud.OneOf(r.Text("traffictype"), "Guest") == "":
		return nil, cloud.Invalid("Only traffic type Guest is supported in the current release")
	case o.GuestType != Isolated && r.HasAny("internetprotocol", "networkmode"):
		return nil, cloud.Invalid("internetprotocol and networkmode are supported only for Isolated guest type")
	case o.GuestType != Shared && o.Provides(ServiceSecurityGroup):
		return nil, cloud.Invalid("Security group service is supported for network offerings with guest ip type Shared")
	case o.GuestType == Shared && !o.specifyRanges:
		return nil, cloud.Invalid("SpecifyIpRanges should be true if network offering's type is Shared")
	case o.GuestType == Isolated && o.specifyRanges && o.Provides(ServiceSourceNAT):
		return nil, cloud.Invalid("SpecifyIpRanges can only be true for Isolated network offerings with no SourceNat service")
	}
	required, unavailable := o.isRequired(r)
	taken := checkUniqueName(r, NetworkOfferings, func(o *Network) string { return o.firstName })
	if err := cmp.Or(setScope(r, &o.Record), o.chooseSettings(r), unavailable, o.chooseCapabilities(r), taken); err != nil {
		return nil, err
	}
	o.Required = required
	return cloud.Wrap("networkoffering", describeNetworkOffering(r.Cloud, NetworkOfferings.Insert(r, o)))
}

func updateNetworkOffering(r *cloud.Request) (cloud.Body, error) {
	o := cloud.Arg[*Network](r, "id")
	if o == nil {
		return nil, cloud.Invalid("Cannot find network offering with specified id")
	}
	if r.Has("maxconnections") && !o.Provides(ServiceBalancer) && !r.HasAny("name", "displaytext", "state", "tags", "availability") {
		return nil, cloud.APIError(cloud.CodeInternal, "Failed to update network offering")
	}
	required, err := o.isRequired(r)
	if err == nil {
		err = edit(r, &o.Record)
	}
	if err != nil {
		return nil, err
	}
	o.Required = required
	r.SetText("tags", &o.tags)
	setState(r, &o.Enabled)
	if o.Provides(ServiceBalancer) {
		o.maxConnections = r.IntegerOr("maxconnections", o.maxConnections)
	}
	return cloud.Wrap("networkoffering", describeNetworkOffering(r.Cloud, o))
}

func deleteNetworkOffering(r *cloud.Request) (cloud.Body, error) {
	o := cloud.Arg[*Network](r, "id")
	if o.builtIn {
		return nil, cloud.Invalid("Default network offering can't be deleted")
	}
	if users := NetworkOfferingUsers.Ask(r, o); len(users) > 0 {
		return nil, cloud.Invalid("Can't delete network offering %d as its used by %d networks. To make the network offering unavailable, disable it",
			o.Number, len(users))
	}
	NetworkOfferings.Remove(r, o)
	return cloud.Success()
}
