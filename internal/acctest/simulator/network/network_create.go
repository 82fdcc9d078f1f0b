package network

import (
	"cmp"
	"net/netip"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/offering"
)

func createNetwork(r *cloud.Request) (cloud.Body, error) {
	owner, err := r.Owner()
	if err != nil {
		return nil, err
	}
	n := &Network{
		Record: r.Described(), Offering: cloud.Arg[*offering.Network](r, "networkofferingid"), VPC: cloud.Arg[*VPC](r, "vpcid"),
		acl: cloud.Arg[*ACL](r, "aclid"), vlan: r.Text("vlan"), Domain: r.Text("networkdomain"), dns: resolvers{}.requested(r),
	}
	n.Owner, n.Zone = owner, cloud.Arg[*cloud.Zone](r, "zoneid")
	if err := cmp.Or(shareNetwork(r, n), checkNetworkOffering(r, n), checkSubnetSize(r, n), addressNetwork(r, n), checkNetworkDomain(n.Domain)); err != nil {
		return nil, err
	}
	if err := cmp.Or(checkTier(r, n), n.checkDNS(n.dns), linkNetwork(r, n)); err != nil {
		return nil, err
	}
	if err := n.connectUpstream(r); err != nil {
		return nil, err
	}
	n.setMTU(r)
	if AddNetwork(r.Cloud, n); n.associated != nil {
		Implement(r.Cloud, n.associated)
	}
	// The network stays, though the request fails, if its address cannot be had.
	if err := chooseSourceNAT(r, n.Row(), n, nil); err != nil {
		return nil, err
	}
	return cloud.Wrap("network", describeNetwork(r, n))
}

// shareNetwork gives a shared network to the whole domain, whatever owner was named, unless acltype keeps it.
func shareNetwork(r *cloud.Request, n *Network) error {
	aclType, shared := cloud.OneOf(r.Text("acltype"), "Account", "Domain"), n.Offering.GuestType == offering.Shared
	switch {
	case r.Has("acltype") && aclType == "":
		return cloud.Invalid("Incorrect aclType specified. Check the API documentation for supported types")
	case aclType == "Domain" && !shared:
		return cloud.Invalid("AclType should be Account for network of type %s", n.Offering.GuestType)
	case aclType == "Domain" && !r.Caller.AnyAdmin():
		return cloud.Denied("Only admin can create networks with aclType=Domain")
	case aclType == "" && shared && r.Caller.DomainAdmin:
		return cloud.Invalid("AclType must be specified for shared network created by domain admin")
	case aclType == "Domain", aclType == "" && shared && r.Caller.Admin:
		n.Owner, n.Public = nil, true
	}
	return nil
}

func checkNetworkOffering(r *cloud.Request, n *Network) error {
	o := n.Offering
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
	}
	return checkVLANFree(r, n.Zone, n.vlan)
}

func checkVLANFree(r *cloud.Request, zone *cloud.Zone, vlan string) error {
	switch number := cloud.Atoi(vlan); {
	case vlan == "" || r.Flag("bypassvlanoverlapcheck"):
		return nil
	case number >= firstDynamicVLAN && number <= lastDynamicVLAN:
		return cloud.Invalid("The VLAN tag %s is already being used for dynamic vlan allocation for the guest network in zone %s", vlan, zone.Name)
	case Networks.Any(r, func(other *Network) bool { return other.Zone == zone && other.vlan == vlan }):
		return cloud.Invalid("Network with vlan %s already exists or overlaps with other network vlans in zone %d", vlan, zone.Number)
	}
	return nil
}

// addressNetwork gives a new network its subnets.
func addressNetwork(r *cloud.Request, n *Network) error {
	switch {
	case r.Has("ip6cidr") && n.Offering.GuestType != offering.Shared:
		return cloud.Invalid("Can only support create IPv6 network with advance shared network!")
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
	case r.Has("cidrsize"):
		cidr, err := pickSubnet(r.Cloud, n, r.Integer("cidrsize"))
		if err != nil {
			return err
		}
		n.SetSubnet(cidr, cidr.Addr().Next())
	case n.Offering.SpecifiesRanges() || n.VPC != nil || !n.Zone.GuestCIDR.IsValid():
		return cloud.Invalid("gateway/netmask are required when create network of type %s", n.Offering.GuestType)
	default:
		n.SetSubnet(n.Zone.GuestCIDR, n.Zone.GuestCIDR.Addr().Next())
	}
	return cmp.Or(addressIPv6(r, n), limitRange(r, n))
}

func addressIPv6(r *cloud.Request, n *Network) (err error) {
	if r.Has("ip6cidr") {
		cidr, cidrErr := netip.ParsePrefix(r.Text("ip6cidr"))
		gateway, gatewayErr := netip.ParseAddr(r.Text("ip6gateway"))
		if cidrErr != nil || gatewayErr != nil || !cidr.Contains(gateway) || cidr.Bits() != 64 {
			return cloud.Invalid("ip6Gateway and ip6Cidr should be defined together, as a /64 subnet that holds the gateway")
		}
		n.IP6 = netip.PrefixFrom(gateway, cidr.Bits())
	}
	if n.Offering.GuestType == offering.Isolated && n.Offering.DualStack() {
		n.IP6, err = pickPrefix(r.Cloud, n.Zone)
	}
	return err
}

// limitRange takes the addresses to hand out, if the offering asks for them.
func limitRange(r *cloud.Request, n *Network) error {
	if !n.Offering.SpecifiesRanges() {
		return nil
	}
	lowest, _ := netip.ParseAddr(r.Text("startip"))
	highest, _ := netip.ParseAddr(cmp.Or(r.Text("endip"), r.Text("startip")))
	if !n.CIDR.Contains(lowest) || !n.CIDR.Contains(highest) || highest.Less(lowest) {
		return cloud.Invalid("Please specify a startip and endip that are in the same subnet as the gateway, the lower one first")
	}
	if n.CIDR.Bits() != 31 && !n.gateway.Less(lowest) && !highest.Less(n.gateway) {
		return cloud.Invalid("The gateway ip should not be the part of the ip range being added.")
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
	case !Within(n.CIDR, v.CIDR):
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
	if r.SettingOn(SettingTierPrefix) {
		n.Name = v.Name + r.Setting(SettingTierDelimiter) + n.Name
	}
	return nil
}

// AddDefault makes the network <stem>-network, for something that was given none.
func AddDefault(c *cloud.Cloud, stem string, owner *cloud.Account, in *cloud.Zone) (*Network, error) {
	if !in.GuestCIDR.IsValid() {
		return nil, cloud.Invalid("Can't create a network in zone %s, which has no guest CIDR", in.ID)
	}
	name := stem + "-network"
	n := &Network{
		Record:   cloud.Record{Name: name, DisplayText: name, Owner: owner, Zone: in},
		Offering: offering.NetworkOfferings.First(c, func(o *offering.Network) bool { return o.Required }),
	}
	n.SetSubnet(in.GuestCIDR, in.GuestCIDR.Addr().Next())
	return AddNetwork(c, n), nil
}
