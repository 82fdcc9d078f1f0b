package network

import (
	"cmp"
	"fmt"
	"net/netip"
	"reflect"
	"regexp"
	"strconv"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/offering"
)

const (
	settingCIDRLimit = "network.guest.cidr.limit"
	settingMaxTiers  = "vpc.max.networks"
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
	Offering           *offering.Network
	VPC                *VPC
	acl                *ACL
	IP6                netip.Prefix // the gateway, with the length of the subnet
	vlan               string
	Domain, dns1, dns2 string
	implemented        bool

	NICs      int
	HostNames map[string]bool // in lower case; the tiers of a VPC share theirs
	MACs      map[string]bool
}

func (n *Network) QueueID() string { return n.ID }

func (n *Network) state() string {
	switch {
	case n.implemented:
		return "Implemented"
	case n.vlan != "":
		return "Setup"
	}
	return allocated
}

var Networks = cloud.NewTable[*Network](&cloud.Kind{
	Name: "network", Noun: "network", InstanceType: "Network", TagType: "Network", KeepsRow: true, BlocksProject: true,
})

// Deleting is raised before a network gives up its addresses and goes.
const Deleting cloud.Event[*Network] = "deleting a network"

func networkPart() cloud.Part {
	const dnsParams = " displaytext networkdomain dns1@4.18.0 dns2@4.18.0 displaynetwork:bool "
	return cloud.Part{
		Kinds: []*cloud.Kind{Networks.Kind},
		Commands: []cloud.Command{
			{Name: "createNetwork", Run: createNetwork, Params: cloud.OwnerParams + dnsParams + `name! networkofferingid:networkoffering! zoneid:zone!
			gateway netmask startip endip ip6gateway ip6cidr startipv6 endipv6 vlan^ bypassvlanoverlapcheck:bool^ vpcid:vpc aclid:acl acltype
			subdomainaccess:bool routerip@4.16 routeripv6@4.16`},
			{
				Name: "updateNetwork", Class: "network.UpdateNetworkCmd", Subject: "id", Queue: "id", Run: updateNetwork,
				Params: dnsParams + "id:network! name networkofferingid:networkoffering guestvmcidr changecidr:bool forced:bool",
			},
			{Name: "deleteNetwork", Class: "network.DeleteNetworkCmd", Subject: "id", Queue: "id", Params: "id:network! forced:bool", Run: deleteNetwork},
			{Name: "restartNetwork", Class: "network.RestartNetworkCmd", Subject: "id", Queue: "id", Run: restartNetwork,
				Params: "id:network! cleanup:bool livepatch:bool@4.17.0 makeredundant:bool@4.11.1"},
			{Name: "listNetworks", Run: listNetworks, Params: cloud.TaggedParams + `id:network zoneid:zone vpcid:vpc type traffictype acltype forvpc:bool
			networkofferingid:networkoffering canusefordeploy:bool retrieveonlyresourcecount:bool`},
		},
		Replies:  cloud.Replies{"listNetworks": reflect.TypeFor[networkReply]()},
		Settings: map[string]string{settingCIDRLimit: "22", settingMaxTiers: "3"},
		Stock:    stockNetworks,
		Hooks:    []cloud.Hook{offering.NetworkOfferingUsers.AnsweredBy(networksOn)},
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
		return cloud.Invalid("Invalid network domain. Total length shouldn't exceed 190 chars. Each domain label must be between 1 and 63 characters long, can contain ASCII letters 'a' through 'z', the digits '0' through '9', and the hyphen ('-'); can't start or end with \"-\"")
	}
	return nil
}

func createNetwork(r *cloud.Request) (cloud.Body, error) {
	owner, err := r.Owner()
	if err != nil {
		return nil, err
	}
	n := &Network{
		Record: r.Described(), Offering: cloud.Arg[*offering.Network](r, "networkofferingid"), VPC: cloud.Arg[*VPC](r, "vpcid"), acl: cloud.Arg[*ACL](r, "aclid"),
		vlan: r.Text("vlan"), Domain: r.Text("networkdomain"), dns1: r.Text("dns1"), dns2: r.Text("dns2"),
	}
	n.Owner, n.Zone = owner, cloud.Arg[*cloud.Zone](r, "zoneid")
	if n.Offering.GuestType == offering.Shared && cloud.OneOf(r.Text("acltype"), "Account") == "" && !r.HasAny("account", "projectid") {
		n.Owner, n.Public = nil, true
	}
	if err := cmp.Or(checkNetworkOffering(r, n), addressNetwork(r, n), checkNetworkDomain(n.Domain)); err != nil {
		return nil, err
	}
	if err := checkTier(r, n); err != nil {
		return nil, err
	}
	return cloud.Wrap("network", AddNetwork(r.Cloud, n).reply())
}

func checkNetworkOffering(r *cloud.Request, n *Network) error {
	o, vlan := n.Offering, cloud.Atoi(n.vlan)
	switch {
	case !o.Enabled:
		return cloud.Invalid("Can't use specified network offering id as its state is not Enabled")
	case n.Zone.Basic, n.Zone.SecurityGroups && o.Provides(offering.ServiceSourceNAT):
		return cloud.Invalid("Service SourceNat is not allowed in security group enabled zone, and a Basic zone has one guest network")
	case o.GuestType != offering.Shared && r.HasAny("routerip", "routeripv6"):
		return cloud.Invalid("Router IP can be specified only for Shared networks")
	case o.SpecifyVLAN && !r.Caller.Admin:
		return cloud.Invalid("Only ROOT admin is allowed to specify vlanId or bypass vlan overlap check")
	case o.SpecifyVLAN && n.vlan == "":
		return cloud.Invalid("Vlan has to be specified; corresponding network offering says specifyVlan=true")
	case !o.SpecifyVLAN && n.vlan != "":
		return cloud.Invalid("Can't specify vlan; corresponding network offering says specifyVlan=false")
	case n.vlan == "" || r.Flag("bypassvlanoverlapcheck"):
		return nil
	case vlan >= firstDynamicVLAN && vlan <= lastDynamicVLAN:
		return cloud.Invalid("The VLAN tag %s is already being used for dynamic vlan allocation for the guest network in zone %s", n.vlan, n.Zone.Name)
	case Networks.Any(r, func(other *Network) bool { return other.Zone == n.Zone && other.vlan == n.vlan }):
		return cloud.Invalid("Network with vlan %s already exists or overlaps with other network vlans in zone %d", n.vlan, n.Zone.Number)
	}
	return nil
}

// addressNetwork gives a new network its subnets.
func addressNetwork(r *cloud.Request, n *Network) error {
	switch {
	case n.Offering.GuestType == offering.Layer2:
		return nil
	case r.Has("gateway") && r.Has("netmask"):
		cidr, gateway, err := parseSubnet(r.Text("gateway"), r.Text("netmask"))
		if err != nil {
			return err
		}
		if limit := r.SettingNumber(settingCIDRLimit); !r.Caller.Admin && cidr.Bits() < limit {
			return cloud.Invalid("Cidr size can't be less than %d", limit)
		}
		n.SetSubnet(cidr, gateway)
	case n.Offering.SpecifiesRanges() || n.VPC != nil || !n.Zone.GuestCIDR.IsValid():
		return cloud.Invalid("gateway/netmask are required when create network of type %s", n.Offering.GuestType)
	default:
		n.SetSubnet(n.Zone.GuestCIDR, n.Zone.GuestCIDR.Addr().Next())
	}
	if r.Has("ip6cidr") {
		cidr, cidrErr := netip.ParsePrefix(r.Text("ip6cidr"))
		gateway, gatewayErr := netip.ParseAddr(r.Text("ip6gateway"))
		if cidrErr != nil || gatewayErr != nil || !cidr.Contains(gateway) || cidr.Bits() != 64 {
			return cloud.Invalid("ip6Gateway and ip6Cidr should be defined together, as a /64 subnet that holds the gateway")
		}
		n.IP6 = netip.PrefixFrom(gateway, cidr.Bits())
	}
	if !n.Offering.SpecifiesRanges() {
		return nil
	}
	lowest, _ := netip.ParseAddr(r.Text("startip"))
	highest, _ := netip.ParseAddr(cmp.Or(r.Text("endip"), r.Text("startip")))
	if !n.CIDR.Contains(lowest) || !n.CIDR.Contains(highest) || highest.Less(lowest) {
		return cloud.Invalid("Please specify a startip and endip that are in the same subnet as the gateway, the lower one first")
	}
	n.lowest, n.highest = lowest, highest
	return nil
}

func checkTier(r *cloud.Request, n *Network) error {
	v := n.VPC
	switch {
	case v == nil && n.Offering.ForVPC:
		return cloud.Invalid("Network offering can be used for VPC networks only")
	case v == nil:
		return nil
	case !n.Offering.ForVPC:
		return cloud.Invalid("Network offering can't be used for VPC networks")
	case n.Zone != v.Zone:
		return cloud.Invalid("New network doesn't belong to vpc zone")
	case !n.Owner.Controls(v.Owner):
		return n.Owner.ErrDenied(&v.Record)
	case n.acl != nil && n.acl.vpc != nil && n.acl.vpc != v:
		return cloud.Invalid("ACL: %d do not belong to the VPC", n.acl.Number)
	case !Within(n.CIDR, v.cidr):
		return cloud.Invalid("Network cidr %s is not within vpc %s cidr", n.CIDR, v.ID)
	case n.Domain != "" && n.Domain != v.domain:
		return cloud.Invalid("Network domain of the new network should match network domain of vpc %s", v.ID)
	}
	tiers := tiersOf(r.Cloud, v)
	if limit := r.SettingNumber(settingMaxTiers); len(tiers) >= limit {
		return cloud.Uncaught("Number of networks per VPC cannot surpass [%d] in this zone; increase it using the global setting vpc.max.networks", limit)
	}
	if other := cloud.First(tiers, func(tier *Network) bool { return tier.CIDR.Overlaps(n.CIDR) }); other != nil {
		return cloud.Invalid("Network cidr %s crosses other network cidr %s belonging to the same vpc %s", n.CIDR, other.CIDR, v.ID)
	}
	n.Domain = v.domain
	return nil
}

// Implement starts a network's router, which needs a source NAT address.
func Implement(c *cloud.Cloud, n *Network) {
	if n.implemented || n.Offering.GuestType == offering.Shared {
		return
	}
	n.implemented = true
	if n.VPC == nil && n.Offering.Provides(offering.ServiceSourceNAT) {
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
	if err := cmp.Or(err, checkNetworkDomain(r.Text("networkdomain"))); err != nil {
		return nil, err
	}
	o := cmp.Or(cloud.Arg[*offering.Network](r, "networkofferingid"), n.Offering)
	switch {
	case r.HasAny("networkofferingid", "networkdomain") && n.Offering.GuestType != offering.Isolated:
		return nil, cloud.Invalid("NetworkOffering and domain suffix upgrade can be performed for Isolated networks only")
	case o.GuestType != n.Offering.GuestType || o.ForVPC != n.Offering.ForVPC || o.SpecifyVLAN != n.Offering.SpecifyVLAN || !o.Enabled:
		return nil, cloud.Invalid("Can't upgrade from network offering %s to %s; check logs for more information", n.Offering.ID, o.ID)
	}
	if r.Has("guestvmcidr") {
		// This only reserves part of the subnet, which the simulator checks but does not keep.
		reserved, err := netip.ParsePrefix(r.Text("guestvmcidr"))
		if err != nil || !n.implemented || !Within(reserved, n.CIDR) {
			return nil, cloud.Invalid("Invalid value of Guest VM CIDR. For IP Reservation, the network must be Implemented and Guest VM CIDR should be a subset of network CIDR : %s", n.CIDR)
		}
	}
	n.Offering = o
	r.SetText("name", &n.Name)
	r.SetText("displaytext", &n.DisplayText)
	r.SetText("networkdomain", &n.Domain)
	r.SetText("dns1", &n.dns1)
	r.SetText("dns2", &n.dns2)
	return cloud.Wrap("network", n.reply())
}

func deleteNetwork(r *cloud.Request) (cloud.Body, error) {
	n, err := ownNetwork(r)
	if err != nil {
		return nil, err
	}
	if n.NICs > 0 {
		return nil, cloud.APIError(cloud.CodeInternal, "Failed to delete network")
	}
	Deleting.Raise(r, n)
	for _, a := range Addresses.All(r) {
		if a.Network == n && a.VPC == nil {
			release(r.Cloud, a)
		} else if a.Network == n {
			a.Network = nil
		}
	}
	Networks.Remove(r, n)
	return cloud.Success()
}

func restartNetwork(r *cloud.Request) (cloud.Body, error) {
	n, err := ownNetwork(r)
	if err != nil {
		return nil, err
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
	IP6Gateway          string                  `json:"ip6gateway,omitempty"`
	IP6CIDR             string                  `json:"ip6cidr,omitempty"`
	VLAN                string                  `json:"vlan,omitempty"`
	DNS1                string                  `json:"dns1,omitempty"`
	DNS2                string                  `json:"dns2,omitempty"`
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
	Display             bool                    `json:"displaynetwork"`
	Service             []offering.ServiceReply `json:"service"`
	Tags                []cloud.TagReply        `json:"tags"`
}

func (n *Network) aclType() string {
	if n.Public {
		return "Domain"
	}
	return "Account"
}

func (n *Network) reply() networkReply {
	o := n.Offering
	reply := networkReply{
		IdentityReply: n.Identity(), OwnerFields: n.Owner.Fields(), ZoneFields: n.Zone.Fields(), DisplayText: n.DisplayText,
		Created: cloud.Stamp(n.Created), State: n.state(), Type: o.GuestType, TrafficType: "Guest", BroadcastDomainType: "Vlan", ACLType: n.aclType(),
		Gateway: n.GatewayText, Netmask: n.Netmask, CIDR: n.CIDRText, IP6Gateway: cloud.AddressText(n.IP6.Addr()), IP6CIDR: cloud.PrefixText(n.IP6),
		VLAN: n.vlan, DNS1: cmp.Or(n.dns1, n.Zone.DNS1), DNS2: n.dns2, NetworkDomain: n.Domain,
		OfferingID: o.ID, OfferingName: o.Name, OfferingDisplayText: o.DisplayText, Related: n.ID,
		SpecifyIPRanges: o.SpecifiesRanges(), CanUseForDeploy: true, Display: true, Service: o.ServiceReplies(), Tags: n.TagReplies(),
	}
	if n.implemented && n.vlan == "" {
		reply.VLAN = strconv.Itoa(firstDynamicVLAN + n.Number%(lastDynamicVLAN-firstDynamicVLAN))
	}
	if n.VPC != nil {
		reply.VPCID, reply.VPCName = n.VPC.ID, n.VPC.Name
	}
	if n.acl != nil {
		reply.ACLID, reply.ACLName = n.acl.ID, n.acl.Name
	}
	return reply
}

func listNetworks(r *cloud.Request) (cloud.Body, error) {
	return cloud.Listing[*Network, networkReply]{Key: "network", Rows: Networks.All(r), Reply: (*Network).reply, Scope: cloud.ByOwner, Fields: cloud.Fields[*Network]{
		"vpcid":             func(n *Network) string { return cloud.IDOf(n.VPC) },
		"forvpc":            func(n *Network) string { return strconv.FormatBool(n.VPC != nil) },
		"type":              func(n *Network) string { return n.Offering.GuestType },
		"networkofferingid": func(n *Network) string { return n.Offering.ID },
		"traffictype":       func(*Network) string { return "Guest" },
		"canusefordeploy":   func(*Network) string { return "true" },
		"acltype":           (*Network).aclType,
	}}.Answer(r)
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
