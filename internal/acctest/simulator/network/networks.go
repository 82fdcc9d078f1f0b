package network

import (
	"cmp"
	"fmt"
	"net/netip"
	"reflect"
	"regexp"
	"slices"
	"strconv"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/offering"
)

const (
	settingCIDRLimit = "network.guest.cidr.limit"
	settingMaxTiers  = "vpc.max.networks"
)

// The settings that put a VPC's name before that of each new tier.
const (
	SettingTierPrefix    = "vpc.tier.name.prepend"
	SettingTierDelimiter = "vpc.tier.name.prepend.delimiter"
)

// allocated is a state of networks and of addresses.
const allocated = "Allocated"

// The VLANs that the zone gives to networks by itself.
const firstDynamicVLAN, lastDynamicVLAN = 100, 200

var networkDomainSyntax = regexp.MustCompile(`^([a-zA-Z0-9]([a-zA-Z0-9-]{0,61}[a-zA-Z0-9])?\.?)+$`)

// Network is a guest network, or a tier of a VPC.
type Network struct {
	cloud.Record
	subnet
	upstream
	link
	Offering              *offering.Network
	VPC                   *VPC
	acl                   *ACL
	guestCIDR             netip.Prefix // what an IP reservation leaves to instances
	IP6                   netip.Prefix // the gateway, with the length of the subnet
	vlan                  string
	Domain                string
	dns                   resolvers
	publicMTU, privateMTU int // 0 until one is chosen
	implemented           bool

	RouterBroken bool

	NICs      int
	Guests    []Guest
	HostNames map[string]bool // in lower case; the tiers of a VPC share theirs
	MACs      map[string]bool
}

func (n *Network) QueueID() string { return n.ID }

// GuestCIDR is the part of the subnet that instances get their addresses from.
func (n *Network) GuestCIDR() netip.Prefix { return cmp.Or(n.guestCIDR, n.CIDR) }

func (n *Network) state() string {
	switch {
	case n.implemented:
		return "Implemented"
	case n.implementing():
		return "Implementing"
	case n.vlan != "", n.Offering.GuestType == offering.Shared:
		return "Setup"
	}
	return allocated
}

var Networks = cloud.NewTable[*Network](&cloud.Kind{
	Name: "network", Noun: "network", InstanceType: "Network", TagType: "Network", KeepsRow: true, BlocksProject: true,
})

// LostServices is the services of a network that its next offering lacks.
type LostServices struct {
	Network  *Network
	Services []string
}

// LosingServices is raised before a network moves to an offering with fewer services.
const LosingServices cloud.Event[LostServices] = "a network loses services"

// Deleting is raised before a network gives up its addresses and goes.
const Deleting cloud.Event[*Network] = "deleting a network"

func networkPart() cloud.Part {
	const settings = dnsParams + sourceNATParam + hideUsageParam +
		"displaytext networkdomain displaynetwork:bool publicmtu:int@4.18.0 privatemtu:int@4.18.0 "
	return cloud.Part{
		Kinds: []*cloud.Kind{Networks.Kind},
		Commands: []cloud.Command{
			{Name: "createNetwork", Run: createNetwork, Params: cloud.OwnerParams + settings + upstreamParams + linkParams +
				`name! networkofferingid:networkoffering! zoneid:zone!
			gateway netmask startip endip ip6gateway ip6cidr startipv6 endipv6 vlan^ bypassvlanoverlapcheck:bool^ vpcid:vpc aclid:acl acltype
			routerip@4.16 routeripv6@4.16 cidrsize:int@4.20.0`},
			{
				Name: "updateNetwork", Class: "network.UpdateNetworkCmd", Subject: "id", Queue: "id", Run: updateNetwork,
				Params: settings + "id:network! name networkofferingid:networkoffering guestvmcidr changecidr:bool forced:bool^",
			},
			{Name: "deleteNetwork", Class: "network.DeleteNetworkCmd", Subject: "id", Queue: "id", Params: "id:network! forced:bool", Run: deleteNetwork},
			{Name: "restartNetwork", Class: "network.RestartNetworkCmd", Subject: "id", Queue: "id", Run: restartNetwork,
				Params: "id:network! cleanup:bool livepatch:bool@4.17.0 makeredundant:bool@4.11.1"},
			{Name: "listNetworks", Run: listNetworks, Params: cloud.TaggedParams + `id:network zoneid:zone vpcid:vpc type traffictype acltype forvpc:bool
			networkofferingid:networkoffering canusefordeploy:bool retrieveonlyresourcecount:bool@4.19`},
		},
		Replies: cloud.Replies{"listNetworks": reflect.TypeFor[networkReply]()},
		Settings: map[string]string{
			settingCIDRLimit: "22", settingMaxTiers: "3", SettingUsersSetMTU: "false",
			SettingTierPrefix + "@4.21": "false", SettingTierDelimiter + "@4.21": " ",
		},
		Stock: stockNetworks,
		Hooks: []cloud.Hook{offering.NetworkOfferingUsers.AnsweredBy(networksOn)},
	}
}

// AddNetwork stores a network that has been checked.
func AddNetwork(c *cloud.Cloud, n *Network) *Network {
	n.HostNames, n.MACs = map[string]bool{}, map[string]bool{}
	if n.VPC != nil {
		n.HostNames = n.VPC.hostNames
	}
	if n.Domain == "" && n.Offering.GuestType != offering.Layer2 {
		n.Domain = defaultNetworkDomain(n.Owner)
	}
	return Networks.Insert(c, n)
}

func defaultNetworkDomain(owner *cloud.Account) string {
	if owner == nil {
		return "cs1sandbox.simulator"
	}
	return fmt.Sprintf("cs%xsandbox.simulator", owner.Number)
}

func checkNetworkDomain(domain string) error {
	if domain != "" && !networkDomainSyntax.MatchString(domain) {
		return cloud.Invalid("Invalid network domain. Total length shouldn't exceed 190 chars." +
			" Each domain label must be between 1 and 63 characters long, can contain ASCII letters 'a' through 'z'," +
			" the digits '0' through '9', and the hyphen ('-'); can't start or end with \"-\"")
	}
	return nil
}

// Implement starts a network's router, which needs a source NAT address.
func Implement(c *cloud.Cloud, n *Network) {
	if n.implemented || n.Offering.GuestType == offering.Shared {
		return
	}
	n.implemented = true
	// The server marks the public address of a routed network's router as source NAT too.
	if n.VPC == nil && (n.Offering.Provides(offering.ServiceSourceNAT) || n.Offering.Routed()) {
		ensureSourceNAT(c, n.Owner, n.Zone, n, nil)
	}
}

// ownNetwork is the network in id, if the caller may change it.
func ownNetwork(r *cloud.Request) (*Network, error) {
	n := cloud.Arg[*Network](r, "id")
	return n, r.CheckControl(&n.Record)
}

func updateNetwork(r *cloud.Request) (cloud.Body, error) {
	n, err := ownNetwork(r)
	dns := n.dns.requested(r)
	if err := cmp.Or(err, checkNetworkDomain(r.Text("networkdomain")), n.checkDNS(dns)); err != nil {
		return nil, err
	}
	o := cmp.Or(cloud.Arg[*offering.Network](r, "networkofferingid"), n.Offering)
	switch {
	case r.HasAny("networkofferingid", "networkdomain") && n.Offering.GuestType != offering.Isolated:
		return nil, cloud.Invalid("NetworkOffering and domain suffix upgrade can be performed for Isolated networks only")
	case o.GuestType != n.Offering.GuestType || o.ForVPC != n.Offering.ForVPC || o.SpecifyVLAN != n.Offering.SpecifyVLAN || !o.Enabled:
		return nil, cloud.Invalid("Can't upgrade from network offering %s to %s; check logs for more information", n.Offering.ID, o.ID)
	}
	if lost := cloud.Where(n.Offering.Services, func(name string) bool { return name != "Gateway" && !o.Provides(name) }); len(lost) > 0 {
		if !r.Flag("forced") {
			return nil, cloud.Uncaught("The new offering %s will remove the services %v; set forced to true to update anyway", o.Name, lost)
		}
		LosingServices.Raise(r, LostServices{n, lost})
	}
	if r.Has("guestvmcidr") {
		reserved, err := netip.ParsePrefix(r.Text("guestvmcidr"))
		if err != nil || !n.implemented || !Within(reserved, n.CIDR) {
			return nil, cloud.Invalid("Invalid value of Guest VM CIDR. For IP Reservation, the network must be Implemented"+
				" and Guest VM CIDR should be a subset of network CIDR : %s", n.CIDR)
		}
		n.guestCIDR = reserved
		n.lowest, n.highest = hostsOf(reserved)
	}
	if restarts := o != n.Offering || dns != n.dns || r.Has("networkdomain"); n.HasRouter() && !restarts {
		n.setMTU(r)
	}
	n.Offering, n.dns = o, dns
	switchSourceNAT(r, n, nil)
	r.SetFlag("hideipaddressusage", &n.hideUsage)
	r.SetText("name", &n.Name)
	r.SetText("displaytext", &n.DisplayText)
	r.SetText("networkdomain", &n.Domain)
	return cloud.Wrap("network", describeNetwork(r, n))
}

func deleteNetwork(r *cloud.Request) (cloud.Body, error) {
	n, err := ownNetwork(r)
	if err != nil {
		return nil, err
	}
	lent := Networks.Any(r, func(other *Network) bool { return other.associated == n })
	if n.NICs > 0 || lent || privateGateways.Any(r, func(g *PrivateGateway) bool { return g.associated == n }) {
		return nil, cloud.APIError(cloud.CodeInternal, "Failed to delete network")
	}
	Remove(r.Cloud, n)
	return cloud.Success()
}

// Remove deletes a network that nothing is plugged into.
func Remove(c *cloud.Cloud, n *Network) {
	Deleting.Raise(c, n)
	for _, a := range Addresses.All(c) {
		if a.Network == n && a.VPC == nil {
			release(c, a)
		} else if a.Network == n {
			a.Network = nil
		}
	}
	Networks.Remove(c, n)
}

func restartNetwork(r *cloud.Request) (cloud.Body, error) {
	n, err := ownNetwork(r)
	if err != nil {
		return nil, err
	}
	if n.VPC != nil && r.Flag("cleanup") {
		return nil, cloud.Invalid("Cannot restart a VPC tier with cleanup, please restart the whole VPC.")
	}
	if n.state() == allocated {
		return nil, cloud.Invalid("Network is not in the right state to be restarted. Correct states are: Implemented, Setup")
	}
	return cloud.Success()
}

type networkReply struct {
	cloud.IdentityReply
	cloud.OwnerFields
	cloud.ZoneFields
	resolvers
	upstreamFields
	linkFields
	DisplayText         string                  `json:"displaytext"`
	Created             string                  `json:"created"`
	State               string                  `json:"state"`
	Type                string                  `json:"type"`
	TrafficType         string                  `json:"traffictype"`
	BroadcastDomainType string                  `json:"broadcastdomaintype"`
	ACLType             string                  `json:"acltype"`
	Gateway             string                  `json:"gateway,omitempty"`
	Netmask             string                  `json:"netmask,omitempty"`
	CIDR                string                  `json:"cidr,omitempty"`
	NetworkCIDR         string                  `json:"networkcidr,omitempty"`
	IP6Gateway          string                  `json:"ip6gateway,omitempty"`
	IP6CIDR             string                  `json:"ip6cidr,omitempty"`
	VLAN                string                  `json:"vlan,omitempty"`
	PublicMTU           int                     `json:"publicmtu"`
	PrivateMTU          int                     `json:"privatemtu"`
	NetworkDomain       string                  `json:"networkdomain,omitempty"`
	OfferingID          string                  `json:"networkofferingid"`
	OfferingName        string                  `json:"networkofferingname"`
	OfferingDisplayText string                  `json:"networkofferingdisplaytext"`
	VPCID               string                  `json:"vpcid,omitempty"`
	VPCName             string                  `json:"vpcname,omitempty"`
	ACLID               string                  `json:"aclid,omitempty"`
	ACLName             string                  `json:"aclname,omitempty"`
	Related             string                  `json:"related"`
	SpecifyIPRanges     bool                    `json:"specifyipranges"`
	CanUseForDeploy     bool                    `json:"canusefordeploy"`
	RestartRequired     bool                    `json:"restartrequired"`
	AllowsEgress        bool                    `json:"egressdefaultpolicy,omitempty"`
	Display             bool                    `json:"displaynetwork"`
	Service             []offering.ServiceReply `json:"service"`
	Tags                []cloud.TagReply        `json:"tags"`
}

func (n *Network) borrowedVLAN() string {
	return strconv.Itoa(firstDynamicVLAN + n.Number%(lastDynamicVLAN-firstDynamicVLAN))
}

func (n *Network) aclType() string {
	if n.Public {
		return "Domain"
	}
	return "Account"
}

func describeNetwork(r *cloud.Request, n *Network) networkReply {
	o := n.Offering
	reply := networkReply{
		IdentityReply: n.Identity(), OwnerFields: n.Owner.Fields(), ZoneFields: n.Zone.Fields(), DisplayText: n.DisplayText,
		Created: cloud.Stamp(n.Created), State: n.state(), Type: o.GuestType, TrafficType: "Guest", BroadcastDomainType: "Vlan", ACLType: n.aclType(),
		Gateway: n.GatewayText, Netmask: n.Netmask, CIDR: n.CIDRText, IP6Gateway: cloud.AddressText(n.IP6.Addr()), IP6CIDR: cloud.PrefixText(n.IP6),
		VLAN: n.vlan, resolvers: n.effectiveDNS(), NetworkDomain: n.Domain,
		OfferingID: o.ID, OfferingName: o.Name, OfferingDisplayText: o.DisplayText, Related: n.ID,
		AllowsEgress:    o.AllowsEgress,
		SpecifyIPRanges: o.SpecifiesRanges(), CanUseForDeploy: true, Display: true, Service: o.ServicesInNetwork(), Tags: n.TagReplies(),
	}
	reply.PublicMTU, reply.PrivateMTU = n.mtus()
	reply.upstreamFields, reply.linkFields = n.describe(r, n.routingMode(), n), n.linkFields(r)
	if n.sharedWith != nil {
		reply.DomainID, reply.Domain = n.sharedWith.ID, n.sharedWith.Name
	}
	if n.privateVLAN {
		reply.VLAN, reply.BroadcastDomainType = "N/A", "Pvlan"
	}
	if n.implemented && n.vlan == "" {
		reply.VLAN = n.borrowedVLAN()
	}
	if n.guestCIDR.IsValid() {
		reply.CIDR, reply.NetworkCIDR = n.guestCIDR.String(), n.CIDRText
	}
	if n.VPC != nil {
		reply.VPCID, reply.VPCName, reply.ASNumber = n.VPC.ID, n.VPC.Name, n.VPC.asNumber
	}
	if n.acl != nil {
		reply.ACLID, reply.ACLName = n.acl.ID, n.acl.Name
	}
	return reply
}

func listNetworks(r *cloud.Request) (cloud.Body, error) {
	inScope, err := r.Scope(cloud.ByOwner)
	if err != nil {
		return nil, err
	}
	// A network is listed for those who have a permission on it too.
	keep := func(n *Network) bool {
		return inScope(n.Row()) || slices.ContainsFunc(n.Grantees, func(a *cloud.Account) bool { return inScope(&cloud.Record{Owner: a}) })
	}
	// Unlike other lists, this one shows an admin the whole domain unasked.
	if r.Caller.AnyAdmin() && !r.HasAny("id", "account", "projectid") {
		keep = func(n *Network) bool { return n.Owner == nil || n.Owner.Project == nil }
	}
	fields := cloud.Fields[*Network]{
		"vpcid":             func(n *Network) string { return cloud.IDOf(n.VPC) },
		"forvpc":            func(n *Network) string { return strconv.FormatBool(n.VPC != nil) },
		"type":              func(n *Network) string { return n.Offering.GuestType },
		"networkofferingid": func(n *Network) string { return n.Offering.ID },
		"traffictype":       func(*Network) string { return "Guest" },
		"canusefordeploy":   func(*Network) string { return "true" },
		"acltype":           (*Network).aclType,
	}
	return cloud.Listing[*Network, networkReply]{
		Key: "network", Rows: cloud.NewestFirst(Networks.All(r)), Reply: cloud.With(r, describeNetwork), Keep: keep, Fields: fields,
	}.Answer(r)
}

func networksOn(c *cloud.Cloud, o *offering.Network) []*cloud.Record {
	return cloud.Each(Networks.Where(c, func(n *Network) bool { return n.Offering == o }), (*Network).Row)
}

// IsolatedNetworks returns an owner's networks in a zone that have source NAT and no VPC.
func IsolatedNetworks(c *cloud.Cloud, owner *cloud.Account, in *cloud.Zone) []*Network {
	return Networks.Where(c, func(n *Network) bool {
		return n.Owner == owner && n.Zone == in && n.VPC == nil && n.Offering.Provides(offering.ServiceSourceNAT)
	})
}
