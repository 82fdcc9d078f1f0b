package offering

import (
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

const defaultNetworkRate = 200

// Network is a network offering.
type Network struct {
	cloud.Record
	GuestType, internetProtocol   string
	Services                      []string
	rate, maxConnections          int
	SpecifyVLAN, ForVPC, conserve bool
	builtIn, Required, Enabled    bool
}

func (o *Network) Provides(service string) bool { return slices.Contains(o.Services, service) }

func (o *Network) state() string {
	if o.Enabled {
		return "Enabled"
	}
	return "Disabled"
}

var (
	NetworkOfferings = cloud.NewTable[*Network](&cloud.Kind{Name: "networkoffering", Noun: "network offering", KeepsRow: true})
	VPCOfferings     = cloud.NewTable[*cloud.Record](&cloud.Kind{Name: "vpcoffering", Noun: "VPC offering"})
)

// NetworkOfferingUsers finds the networks that have an offering.
const NetworkOfferingUsers cloud.Query[*Network, *cloud.Record] = "users of a network offering"

func networkOfferingPart() cloud.Part {
	const listParams = cloud.PageParams + "name displaytext state isdefault:bool "
	return cloud.Part{
		Kinds: []*cloud.Kind{NetworkOfferings.Kind, VPCOfferings.Kind},
		Commands: []cloud.Command{
			{Name: "listVPCOfferings", Params: listParams + "id:vpcoffering zoneid:zone@4.13", Run: listVPCOfferings},
			{Name: "listNetworkOfferings", Run: listNetworkOfferings, Params: listParams + `id:networkoffering zoneid:zone guestiptype
			forvpc:bool specifyvlan:bool supportedservices:list`},
			{Name: "createNetworkOffering", Since: "3.0.0", Admin: true, Run: createNetworkOffering, Params: `name! displaytext guestiptype!
			traffictype! networkrate:int conservemode:bool enable:bool@4.16 forvpc:bool fornsx:bool@4.20.0 specifyvlan:bool
			specifyipranges:bool specifyasnumber:bool@4.20.0 internetprotocol@4.17.0 maxconnections:int supportedservices:list
			serviceproviderlist:map`},
			{Name: "deleteNetworkOffering", Since: "3.0.0", Admin: true, Params: "id:networkoffering!", Run: deleteNetworkOffering},
		},
		Replies: cloud.Replies{
			"listVPCOfferings":     reflect.TypeFor[vpcOfferingReply](),
			"listNetworkOfferings": reflect.TypeFor[networkOfferingReply](),
		},
		Stock: stockNetworkOfferings,
	}
}

type nameReply struct {
	Name string `json:"name"`
}

type ServiceReply struct {
	Name     string      `json:"name"`
	Provider []nameReply `json:"provider"`
}

func (o *Network) ServiceReplies() []ServiceReply {
	provider := "VirtualRouter"
	if o.ForVPC {
		provider = "VpcVirtualRouter"
	}
	return cloud.Each(o.Services, func(name string) ServiceReply { return ServiceReply{name, []nameReply{{provider}}} })
}

type networkOfferingReply struct {
	cloud.IdentityReply
	DisplayText      string         `json:"displaytext"`
	Created          string         `json:"created"`
	TrafficType      string         `json:"traffictype"`
	GuestIPType      string         `json:"guestiptype"`
	State            string         `json:"state"`
	Availability     string         `json:"availability"`
	Default          bool           `json:"isdefault"`
	SpecifyVLAN      bool           `json:"specifyvlan"`
	SpecifyIPRanges  bool           `json:"specifyipranges"`
	ConserveMode     bool           `json:"conservemode"`
	ForVPC           bool           `json:"forvpc"`
	NetworkRate      int            `json:"networkrate"`
	MaxConnections   int            `json:"maxconnections,omitempty"`
	InternetProtocol string         `json:"internetprotocol,omitempty"`
	Service          []ServiceReply `json:"service"`
}

func (o *Network) SpecifiesRanges() bool {
	return o.GuestType != Layer2 && !o.Provides(ServiceSourceNAT)
}

func (o *Network) reply() networkOfferingReply {
	availability := "Optional"
	if o.Required {
		availability = "Required"
	}
	return networkOfferingReply{
		o.Identity(), o.DisplayText, cloud.Stamp(o.Created), "Guest", o.GuestType, o.state(), availability, o.builtIn, o.SpecifyVLAN,
		o.SpecifiesRanges(), o.conserve, o.ForVPC, o.rate, o.maxConnections, o.internetProtocol, o.ServiceReplies(),
	}
}

func listNetworkOfferings(r *cloud.Request) (cloud.Body, error) {
	return cloud.Listing[*Network, networkOfferingReply]{
		Key: "networkoffering", Rows: NetworkOfferings.All(r), Reply: (*Network).reply,
		Keep: func(o *Network) bool {
			return cloud.ContainsFold(o.DisplayText, r.Text("displaytext")) &&
				len(cloud.Where(r.List("supportedservices"), o.Provides)) == len(r.List("supportedservices"))
		},
		Fields: cloud.Fields[*Network]{
			"state":       (*Network).state,
			"guestiptype": func(o *Network) string { return o.GuestType },
			"isdefault":   func(o *Network) string { return strconv.FormatBool(o.builtIn) },
			"forvpc":      func(o *Network) string { return strconv.FormatBool(o.ForVPC) },
			"specifyvlan": func(o *Network) string { return strconv.FormatBool(o.SpecifyVLAN) },
		},
	}.Answer(r)
}

func createNetworkOffering(r *cloud.Request) (cloud.Body, error) {
	o := &Network{
		Record: r.Described(), GuestType: cloud.OneOf(r.Text("guestiptype"), Isolated, Shared, Layer2),
		internetProtocol: cloud.OneOf(r.Text("internetprotocol"), "IPv4", "DualStack"), Services: r.List("supportedservices"),
		rate: r.IntegerOr("networkrate", defaultNetworkRate), maxConnections: r.Integer("maxconnections"),
		SpecifyVLAN: r.Flag("specifyvlan"), ForVPC: r.Flag("forvpc"), conserve: r.FlagOr("conservemode", true), Enabled: r.Flag("enable"),
	}
	if o.GuestType == "" {
		return nil, cloud.Invalid("Invalid \"type\" parameter is given; can have Shared and Isolated values")
	}
	if cloud.OneOf(r.Text("traffictype"), "Guest") == "" {
		return nil, cloud.Invalid("Only traffic type Guest is supported in the current release")
	}
	return cloud.Wrap("networkoffering", NetworkOfferings.Insert(r, o).reply())
}

func deleteNetworkOffering(r *cloud.Request) (cloud.Body, error) {
	o := cloud.Arg[*Network](r, "id")
	if o.builtIn {
		return nil, cloud.Invalid("Default network offering can't be deleted")
	}
	if users := NetworkOfferingUsers.Ask(r, o); len(users) > 0 {
		return nil, cloud.Invalid("Can't delete network offering %d as its used by %d networks. To make the network offering unavailable, disable it", o.Number, len(users))
	}
	NetworkOfferings.Remove(r, o)
	return cloud.Success()
}

type vpcOfferingReply struct {
	cloud.IdentityReply
	DisplayText string `json:"displaytext"`
	Created     string `json:"created"`
	State       string `json:"state"`
	Default     bool   `json:"isdefault"`
}

func listVPCOfferings(r *cloud.Request) (cloud.Body, error) {
	return cloud.Listing[*cloud.Record, vpcOfferingReply]{
		Key: "vpcoffering", Rows: VPCOfferings.All(r),
		Keep: func(o *cloud.Record) bool {
			return r.FlagOr("isdefault", true) && cloud.ContainsFold(o.DisplayText, r.Text("displaytext"))
		},
		Fields: cloud.Fields[*cloud.Record]{"state": func(*cloud.Record) string { return "Enabled" }},
		Reply: func(o *cloud.Record) vpcOfferingReply {
			return vpcOfferingReply{o.Identity(), o.DisplayText, cloud.Stamp(o.Created), "Enabled", true}
		},
	}.Answer(r)
}
