package simulator

import (
	"cmp"
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
)

// The VLANs that the zone gives to networks by itself.
const firstDynamicVLAN, lastDynamicVLAN = 100, 200

var networkDomainSyntax = regexp.MustCompile(`^([a-zA-Z0-9]([a-zA-Z0-9-]{0,61}[a-zA-Z0-9])?\.?)+$`)

type network struct {
	record
	subnet
	offering           *networkOffering
	vpc                *vpc
	acl                *acl
	ip6                netip.Prefix // the gateway, with the length of the subnet
	vlan               string
	domain, dns1, dns2 string
	implemented        bool

	nics      int
	hostNames map[string]bool // in lower case; the tiers of a VPC share theirs
	macs      map[string]bool
}

func (n *network) queueID() string { return n.id }

func (n *network) state() string {
	switch {
	case n.implemented:
		return "Implemented"
	case n.vlan != "":
		return "Setup"
	}
	return allocated
}

func networkCommands() []command {
	const dnsParams = " displaytext networkdomain dns1@4.18.0 dns2@4.18.0 displaynetwork:bool "
	return []command{
		{name: "createNetwork", run: createNetwork, params: ownerParams + dnsParams + `name! networkofferingid:networkoffering! zoneid:zone!
			gateway netmask startip endip ip6gateway ip6cidr startipv6 endipv6 vlan^ bypassvlanoverlapcheck:bool^ vpcid:vpc aclid:acl acltype
			subdomainaccess:bool routerip@4.16 routeripv6@4.16`},
		{
			name: "updateNetwork", class: "network.UpdateNetworkCmd", subject: "id", queue: "id", run: updateNetwork,
			params: dnsParams + "id:network! name networkofferingid:networkoffering guestvmcidr changecidr:bool forced:bool",
		},
		{name: "deleteNetwork", class: "network.DeleteNetworkCmd", subject: "id", queue: "id", params: "id:network! forced:bool", run: deleteNetwork},
		{name: "restartNetwork", class: "network.RestartNetworkCmd", subject: "id", queue: "id", run: restartNetwork,
			params: "id:network! cleanup:bool livepatch:bool@4.17.0 makeredundant:bool@4.11.1"},
		{name: "listNetworks", run: listNetworks, params: taggedParams + `id:network zoneid:zone vpcid:vpc type traffictype acltype forvpc:bool
			networkofferingid:networkoffering canusefordeploy:bool retrieveonlyresourcecount:bool`},
	}
}

func (c *cloud) addNetwork(n *network) *network {
	n.hostNames, n.macs = map[string]bool{}, map[string]bool{}
	if n.vpc != nil {
		n.hostNames = n.vpc.hostNames
	}
	if n.domain == "" && n.offering.guestType != layer2 {
		n.domain = defaultNetworkDomain(n.owner)
	}
	return insert(c, &c.networks, "network", n)
}

func defaultNetworkDomain(owner *account) string {
	if owner == nil {
		return "cs1sandbox.simulator"
	}
	return fmt.Sprintf("cs%xsandbox.simulator", owner.number)
}

func checkNetworkDomain(domain string) error {
	if domain != "" && !networkDomainSyntax.MatchString(domain) {
		return invalid("Invalid network domain. Total length shouldn't exceed 190 chars. Each domain label must be between 1 and 63 characters long, can contain ASCII letters 'a' through 'z', the digits '0' through '9', and the hyphen ('-'); can't start or end with \"-\"")
	}
	return nil
}

func createNetwork(r *request) (body, error) {
	owner, err := r.owner()
	if err != nil {
		return nil, err
	}
	n := &network{
		record: r.described(), offering: arg[*networkOffering](r, "networkofferingid"), vpc: arg[*vpc](r, "vpcid"), acl: arg[*acl](r, "aclid"),
		vlan: r.text("vlan"), domain: r.text("networkdomain"), dns1: r.text("dns1"), dns2: r.text("dns2"),
	}
	n.owner, n.zone = owner, arg[*zone](r, "zoneid")
	if n.offering.guestType == shared && oneOf(r.text("acltype"), "Account") == "" && !r.hasAny("account", "projectid") {
		n.owner, n.public = nil, true
	}
	if err := cmp.Or(r.checkNetworkOffering(n), r.addressNetwork(n), checkNetworkDomain(n.domain)); err != nil {
		return nil, err
	}
	if err := r.checkTier(n); err != nil {
		return nil, err
	}
	return wrap("network", r.addNetwork(n).reply())
}

func (r *request) checkNetworkOffering(n *network) error {
	o, vlan := n.offering, atoi(n.vlan)
	switch {
	case !o.enabled:
		return invalid("Can't use specified network offering id as its state is not Enabled")
	case n.zone.basic, n.zone.securityGroups && o.provides(serviceSourceNAT):
		return invalid("Service SourceNat is not allowed in security group enabled zone, and a Basic zone has one guest network")
	case o.guestType != shared && r.hasAny("routerip", "routeripv6"):
		return invalid("Router IP can be specified only for Shared networks")
	case o.specifyVLAN && !r.caller.admin:
		return invalid("Only ROOT admin is allowed to specify vlanId or bypass vlan overlap check")
	case o.specifyVLAN && n.vlan == "":
		return invalid("Vlan has to be specified; corresponding network offering says specifyVlan=true")
	case !o.specifyVLAN && n.vlan != "":
		return invalid("Can't specify vlan; corresponding network offering says specifyVlan=false")
	case n.vlan == "" || r.flag("bypassvlanoverlapcheck"):
		return nil
	case vlan >= firstDynamicVLAN && vlan <= lastDynamicVLAN:
		return invalid("The VLAN tag %s is already being used for dynamic vlan allocation for the guest network in zone %s", n.vlan, n.zone.name)
	case slices.ContainsFunc(r.networks, func(other *network) bool { return other.zone == n.zone && other.vlan == n.vlan }):
		return invalid("Network with vlan %s already exists or overlaps with other network vlans in zone %d", n.vlan, n.zone.number)
	}
	return nil
}

// addressNetwork gives a new network its subnets.
func (r *request) addressNetwork(n *network) error {
	switch {
	case n.offering.guestType == layer2:
		return nil
	case r.has("gateway") && r.has("netmask"):
		cidr, gateway, err := parseSubnet(r.text("gateway"), r.text("netmask"))
		if err != nil {
			return err
		}
		if limit := r.settingNumber(settingCIDRLimit); !r.caller.admin && cidr.Bits() < limit {
			return invalid("Cidr size can't be less than %d", limit)
		}
		n.setSubnet(cidr, gateway)
	case n.offering.specifiesRanges() || n.vpc != nil || !n.zone.guestCIDR.IsValid():
		return invalid("gateway/netmask are required when create network of type %s", n.offering.guestType)
	default:
		n.setSubnet(n.zone.guestCIDR, n.zone.guestCIDR.Addr().Next())
	}
	if r.has("ip6cidr") {
		cidr, cidrErr := netip.ParsePrefix(r.text("ip6cidr"))
		gateway, gatewayErr := netip.ParseAddr(r.text("ip6gateway"))
		if cidrErr != nil || gatewayErr != nil || !cidr.Contains(gateway) || cidr.Bits() != 64 {
			return invalid("ip6Gateway and ip6Cidr should be defined together, as a /64 subnet that holds the gateway")
		}
		n.ip6 = netip.PrefixFrom(gateway, cidr.Bits())
	}
	if !n.offering.specifiesRanges() {
		return nil
	}
	lowest, _ := netip.ParseAddr(r.text("startip"))
	highest, _ := netip.ParseAddr(cmp.Or(r.text("endip"), r.text("startip")))
	if !n.cidr.Contains(lowest) || !n.cidr.Contains(highest) || highest.Less(lowest) {
		return invalid("Please specify a startip and endip that are in the same subnet as the gateway, the lower one first")
	}
	n.lowest, n.highest = lowest, highest
	return nil
}

func (r *request) checkTier(n *network) error {
	v := n.vpc
	switch {
	case v == nil && n.offering.forVPC:
		return invalid("Network offering can be used for VPC networks only")
	case v == nil:
		return nil
	case !n.offering.forVPC:
		return invalid("Network offering can't be used for VPC networks")
	case n.zone != v.zone:
		return invalid("New network doesn't belong to vpc zone")
	case !n.owner.controls(v.owner):
		return n.owner.errDenied(&v.record)
	case n.acl != nil && n.acl.vpc != nil && n.acl.vpc != v:
		return invalid("ACL: %d do not belong to the VPC", n.acl.number)
	case !within(n.cidr, v.cidr):
		return invalid("Network cidr %s is not within vpc %s cidr", n.cidr, v.id)
	case n.domain != "" && n.domain != v.domain:
		return invalid("Network domain of the new network should match network domain of vpc %s", v.id)
	}
	tiers := r.tiers(v)
	if limit := r.settingNumber(settingMaxTiers); len(tiers) >= limit {
		return uncaught("Number of networks per VPC cannot surpass [%d] in this zone; increase it using the global setting vpc.max.networks", limit)
	}
	if other := first(tiers, func(tier *network) bool { return tier.cidr.Overlaps(n.cidr) }); other != nil {
		return invalid("Network cidr %s crosses other network cidr %s belonging to the same vpc %s", n.cidr, other.cidr, v.id)
	}
	n.domain = v.domain
	return nil
}

// implement starts a network's router, which needs a source NAT address.
func (c *cloud) implement(n *network) {
	if n.implemented || n.offering.guestType == shared {
		return
	}
	n.implemented = true
	if n.vpc == nil && n.offering.provides(serviceSourceNAT) {
		c.ensureSourceNAT(n.owner, n.zone, n, nil)
	}
}

// ownNetwork is the network in id, if the caller may change it.
func (r *request) ownNetwork() (*network, error) {
	n := arg[*network](r, "id")
	return n, r.checkControl(&n.record)
}

func updateNetwork(r *request) (body, error) {
	n, err := r.ownNetwork()
	if err := cmp.Or(err, checkNetworkDomain(r.text("networkdomain"))); err != nil {
		return nil, err
	}
	o := cmp.Or(arg[*networkOffering](r, "networkofferingid"), n.offering)
	switch {
	case r.hasAny("networkofferingid", "networkdomain") && n.offering.guestType != isolated:
		return nil, invalid("NetworkOffering and domain suffix upgrade can be performed for Isolated networks only")
	case o.guestType != n.offering.guestType || o.forVPC != n.offering.forVPC || o.specifyVLAN != n.offering.specifyVLAN || !o.enabled:
		return nil, invalid("Can't upgrade from network offering %s to %s; check logs for more information", n.offering.id, o.id)
	}
	if r.has("guestvmcidr") {
		// This only reserves part of the subnet, which the simulator checks but does not keep.
		reserved, err := netip.ParsePrefix(r.text("guestvmcidr"))
		if err != nil || !n.implemented || !within(reserved, n.cidr) {
			return nil, invalid("Invalid value of Guest VM CIDR. For IP Reservation, the network must be Implemented and Guest VM CIDR should be a subset of network CIDR : %s", n.cidr)
		}
	}
	n.offering = o
	r.setText("name", &n.name)
	r.setText("displaytext", &n.displayText)
	r.setText("networkdomain", &n.domain)
	r.setText("dns1", &n.dns1)
	r.setText("dns2", &n.dns2)
	return wrap("network", n.reply())
}

func deleteNetwork(r *request) (body, error) {
	n, err := r.ownNetwork()
	if err != nil {
		return nil, err
	}
	if n.nics > 0 {
		return nil, apiError(codeInternal, "Failed to delete network")
	}
	r.dropRules(func(rule *rule) bool { return rule.network == n })
	for _, a := range r.addresses {
		if a.network == n && a.vpc == nil {
			r.release(a)
		} else if a.network == n {
			a.network = nil
		}
	}
	remove(r.cloud, &r.networks, n)
	return success()
}

func restartNetwork(r *request) (body, error) {
	n, err := r.ownNetwork()
	if err != nil {
		return nil, err
	}
	if n.state() == allocated {
		return nil, invalid("Network is not in the right state to be restarted. Correct states are: Implemented, Setup")
	}
	return success()
}

type networkReply struct {
	identityReply
	ownerFields
	zoneFields
	DisplayText         string         `json:"displaytext"`
	Created             string         `json:"created"`
	State               string         `json:"state"`
	Type                string         `json:"type"`
	TrafficType         string         `json:"traffictype"`
	BroadcastDomainType string         `json:"broadcastdomaintype"`
	ACLType             string         `json:"acltype"`
	Gateway             string         `json:"gateway,omitempty"`
	Netmask             string         `json:"netmask,omitempty"`
	CIDR                string         `json:"cidr,omitempty"`
	IP6Gateway          string         `json:"ip6gateway,omitempty"`
	IP6CIDR             string         `json:"ip6cidr,omitempty"`
	VLAN                string         `json:"vlan,omitempty"`
	DNS1                string         `json:"dns1,omitempty"`
	DNS2                string         `json:"dns2,omitempty"`
	NetworkDomain       string         `json:"networkdomain,omitempty"`
	OfferingID          string         `json:"networkofferingid"`
	OfferingName        string         `json:"networkofferingname"`
	OfferingDisplayText string         `json:"networkofferingdisplaytext"`
	VPCID               string         `json:"vpcid,omitempty"`
	VPCName             string         `json:"vpcname,omitempty"`
	ACLID               string         `json:"aclid,omitempty"`
	ACLName             string         `json:"aclname,omitempty"`
	Related             string         `json:"related"`
	SpecifyIPRanges     bool           `json:"specifyipranges"`
	CanUseForDeploy     bool           `json:"canusefordeploy"`
	Display             bool           `json:"displaynetwork"`
	Service             []serviceReply `json:"service"`
	Tags                []tagReply     `json:"tags"`
}

func (n *network) aclType() string {
	if n.public {
		return "Domain"
	}
	return "Account"
}

func (n *network) reply() networkReply {
	o := n.offering
	reply := networkReply{
		identityReply: n.identity(), ownerFields: n.owner.fields(), zoneFields: n.zone.fields(), DisplayText: n.displayText,
		Created: stamp(n.created), State: n.state(), Type: o.guestType, TrafficType: "Guest", BroadcastDomainType: "Vlan", ACLType: n.aclType(),
		Gateway: n.gatewayText, Netmask: n.netmask, CIDR: n.cidrText, IP6Gateway: addressText(n.ip6.Addr()), IP6CIDR: prefixText(n.ip6),
		VLAN: n.vlan, DNS1: cmp.Or(n.dns1, n.zone.dns1), DNS2: n.dns2, NetworkDomain: n.domain,
		OfferingID: o.id, OfferingName: o.name, OfferingDisplayText: o.displayText, Related: n.id,
		SpecifyIPRanges: o.specifiesRanges(), CanUseForDeploy: true, Display: true, Service: o.serviceReplies(), Tags: n.tagReplies(),
	}
	if n.implemented && n.vlan == "" {
		reply.VLAN = strconv.Itoa(firstDynamicVLAN + n.number%(lastDynamicVLAN-firstDynamicVLAN))
	}
	if n.vpc != nil {
		reply.VPCID, reply.VPCName = n.vpc.id, n.vpc.name
	}
	if n.acl != nil {
		reply.ACLID, reply.ACLName = n.acl.id, n.acl.name
	}
	return reply
}

func listNetworks(r *request) (body, error) {
	return listing[*network, networkReply]{key: "network", rows: r.networks, reply: (*network).reply, scope: byOwner, fields: fields[*network]{
		"vpcid":             func(n *network) string { return idOf(n.vpc) },
		"forvpc":            func(n *network) string { return strconv.FormatBool(n.vpc != nil) },
		"type":              func(n *network) string { return n.offering.guestType },
		"networkofferingid": func(n *network) string { return n.offering.id },
		"traffictype":       func(*network) string { return "Guest" },
		"canusefordeploy":   func(*network) string { return "true" },
		"acltype":           (*network).aclType,
	}}.answer(r)
}
