package simulator

import (
	"slices"
	"strconv"
)

// Guest types.
const (
	isolated = "Isolated"
	shared   = "Shared"
	layer2   = "L2"
)

// Network services that change what a network allows.
const (
	serviceUserData      = "UserData"
	serviceSourceNAT     = "SourceNat"
	serviceStaticNAT     = "StaticNat"
	serviceForwarding    = "PortForwarding"
	serviceFirewall      = "Firewall"
	serviceBalancer      = "Lb"
	serviceACL           = "NetworkACL"
	serviceSecurityGroup = "SecurityGroup"
)

const defaultNetworkRate = 200

type networkOffering struct {
	record
	guestType, internetProtocol   string
	services                      []string
	rate, maxConnections          int
	specifyVLAN, forVPC, conserve bool
	builtIn, required, enabled    bool
}

func (o *networkOffering) provides(service string) bool { return slices.Contains(o.services, service) }

func (o *networkOffering) state() string {
	if o.enabled {
		return "Enabled"
	}
	return "Disabled"
}

func networkOfferingCommands() []command {
	const listParams = pageParams + "name displaytext state isdefault:bool "
	return []command{
		{name: "listVPCOfferings", params: listParams + "id:vpcoffering zoneid:zone@4.13", run: listVPCOfferings},
		{name: "listNetworkOfferings", run: listNetworkOfferings, params: listParams + `id:networkoffering zoneid:zone guestiptype
			forvpc:bool specifyvlan:bool supportedservices:list`},
		{name: "createNetworkOffering", since: "3.0.0", admin: true, run: createNetworkOffering, params: `name! displaytext guestiptype!
			traffictype! networkrate:int conservemode:bool enable:bool@4.16 forvpc:bool fornsx:bool@4.20.0 specifyvlan:bool
			specifyipranges:bool specifyasnumber:bool@4.20.0 internetprotocol@4.17.0 maxconnections:int supportedservices:list
			serviceproviderlist:map`},
		{name: "deleteNetworkOffering", since: "3.0.0", admin: true, params: "id:networkoffering!", run: deleteNetworkOffering},
	}
}

type nameReply struct {
	Name string `json:"name"`
}

type serviceReply struct {
	Name     string      `json:"name"`
	Provider []nameReply `json:"provider"`
}

func (o *networkOffering) serviceReplies() []serviceReply {
	provider := "VirtualRouter"
	if o.forVPC {
		provider = "VpcVirtualRouter"
	}
	return each(o.services, func(name string) serviceReply { return serviceReply{name, []nameReply{{provider}}} })
}

type networkOfferingReply struct {
	identityReply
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
	Service          []serviceReply `json:"service"`
}

func (o *networkOffering) specifiesRanges() bool {
	return o.guestType != layer2 && !o.provides(serviceSourceNAT)
}

func (o *networkOffering) reply() networkOfferingReply {
	availability := "Optional"
	if o.required {
		availability = "Required"
	}
	return networkOfferingReply{
		o.identity(), o.displayText, stamp(o.created), "Guest", o.guestType, o.state(), availability, o.builtIn, o.specifyVLAN,
		o.specifiesRanges(), o.conserve, o.forVPC, o.rate, o.maxConnections, o.internetProtocol, o.serviceReplies(),
	}
}

func listNetworkOfferings(r *request) (body, error) {
	return listing[*networkOffering, networkOfferingReply]{
		key: "networkoffering", rows: r.networkOfferings, reply: (*networkOffering).reply,
		keep: func(o *networkOffering) bool {
			return containsFold(o.displayText, r.text("displaytext")) &&
				len(where(r.list("supportedservices"), o.provides)) == len(r.list("supportedservices"))
		},
		fields: fields[*networkOffering]{
			"state":       (*networkOffering).state,
			"guestiptype": func(o *networkOffering) string { return o.guestType },
			"isdefault":   func(o *networkOffering) string { return strconv.FormatBool(o.builtIn) },
			"forvpc":      func(o *networkOffering) string { return strconv.FormatBool(o.forVPC) },
			"specifyvlan": func(o *networkOffering) string { return strconv.FormatBool(o.specifyVLAN) },
		},
	}.answer(r)
}

func createNetworkOffering(r *request) (body, error) {
	o := &networkOffering{
		record: r.described(), guestType: oneOf(r.text("guestiptype"), isolated, shared, layer2),
		internetProtocol: oneOf(r.text("internetprotocol"), "IPv4", "DualStack"), services: r.list("supportedservices"),
		rate: r.integerOr("networkrate", defaultNetworkRate), maxConnections: r.integer("maxconnections"),
		specifyVLAN: r.flag("specifyvlan"), forVPC: r.flag("forvpc"), conserve: r.flagOr("conservemode", true), enabled: r.flag("enable"),
	}
	if o.guestType == "" {
		return nil, invalid("Invalid \"type\" parameter is given; can have Shared and Isolated values")
	}
	if oneOf(r.text("traffictype"), "Guest") == "" {
		return nil, invalid("Only traffic type Guest is supported in the current release")
	}
	return wrap("networkoffering", insert(r.cloud, &r.networkOfferings, "networkoffering", o).reply())
}

func deleteNetworkOffering(r *request) (body, error) {
	o := arg[*networkOffering](r, "id")
	if o.builtIn {
		return nil, invalid("Default network offering can't be deleted")
	}
	if users := where(r.networks, func(n *network) bool { return n.offering == o }); len(users) > 0 {
		return nil, invalid("Can't delete network offering %d as its used by %d networks. To make the network offering unavailable, disable it", o.number, len(users))
	}
	remove(r.cloud, &r.networkOfferings, o)
	return success()
}

type vpcOfferingReply struct {
	identityReply
	DisplayText string `json:"displaytext"`
	Created     string `json:"created"`
	State       string `json:"state"`
	Default     bool   `json:"isdefault"`
}

func listVPCOfferings(r *request) (body, error) {
	return listing[*record, vpcOfferingReply]{
		key: "vpcoffering", rows: r.vpcOfferings,
		keep: func(o *record) bool {
			return r.flagOr("isdefault", true) && containsFold(o.displayText, r.text("displaytext"))
		},
		fields: fields[*record]{"state": func(*record) string { return "Enabled" }},
		reply: func(o *record) vpcOfferingReply {
			return vpcOfferingReply{o.identity(), o.displayText, stamp(o.created), "Enabled", true}
		},
	}.answer(r)
}
