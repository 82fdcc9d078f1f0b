package network

import (
	"net/netip"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/infrastructure"
	"terraform-provider-cloudstack/internal/acctest/simulator/offering"
)

// The network, ACLs and addresses of the initial inventory.
const (
	SharedNetwork = "Shared network" // 10.20.0.0/16 and fd00:20::/64, with security groups

	AllowACL = "default_allow"
	DenyACL  = "default_deny"

	PublicAddresses = 2000 // in MainZone, from 192.168.2.2 on
)

func stockNetworks(c *cloud.Cloud) {
	addSharedNetwork(c, infrastructure.SecurityGroupZone, SharedNetwork, "10.20.0.0/16").IP6 = netip.MustParsePrefix("fd00:20::1/64")
	addSharedNetwork(c, infrastructure.BasicZone, "defaultGuestNetwork", "10.30.0.0/16")
}

func addSharedNetwork(c *cloud.Cloud, zoneName, name, cidr string) *Network {
	prefix := netip.MustParsePrefix(cidr)
	n := &Network{
		Record:   cloud.Record{Name: name, DisplayText: name, Zone: infrastructure.Zones.Named(c, nil, zoneName), Public: true},
		Offering: offering.NetworkOfferings.Named(c, nil, offering.SecurityGroupNetworkOffering), vlan: "untagged",
	}
	n.SetSubnet(prefix, prefix.Addr().Next())
	return AddNetwork(c, n)
}

func stockACLs(c *cloud.Cloud) {
	addDefaultACL(c, AllowACL, "Allow")
	addDefaultACL(c, DenyACL, "Deny")
}

func addDefaultACL(c *cloud.Cloud, name, action string) {
	list := ACLs.Insert(c, &ACL{Record: cloud.Record{Name: name, DisplayText: "Default Network ACL " + action + " All"}})
	for i, direction := range []string{"Ingress", "Egress"} {
		cloud.Insert(c, &list.items, aclItemKind, &aclItem{
			Traffic: Traffic{Protocol: AllProtocols, CIDRs: []string{Anywhere}},
			list:    list, position: i + 1, action: action, direction: direction, state: RuleActive,
		})
	}
}

func stockAddresses(c *cloud.Cloud) {
	main, ip := infrastructure.Zones.Named(c, nil, infrastructure.MainZone), netip.MustParseAddr("192.168.2.1")
	for range PublicAddresses {
		ip = ip.Next()
		Addresses.Insert(c, &Address{Record: cloud.Record{Name: ip.String(), Zone: main}})
	}
}

// stockIPv6Prefix and stockZoneSubnet add what a server has only once its operator has set up dual-stack and routed networks.
func stockIPv6Prefix(c *cloud.Cloud) {
	const prefix = "fd00:30::/48"
	main := infrastructure.Zones.Named(c, nil, infrastructure.MainZone)
	ipv6Prefixes.Insert(c, &ipv6Prefix{cloud.Record{Name: prefix, Zone: main}, netip.MustParsePrefix(prefix)})
}

func stockZoneSubnet(c *cloud.Cloud) {
	main := infrastructure.Zones.Named(c, nil, infrastructure.MainZone)
	zoneSubnets.Insert(c, &zoneSubnet{Record: cloud.Record{Zone: main}, cidr: netip.MustParsePrefix("172.30.0.0/16")})
}
