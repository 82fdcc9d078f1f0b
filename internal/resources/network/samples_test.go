package network_test

import (
	"fmt"
	"maps"
	"strconv"

	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

// another is the sample of a parent, whose second is made only when it is needed.
func another(first string, makeSecond func() string) contract.Sample {
	return contract.Lazy(func() contract.Sample { return contract.Texts(first, makeSecond()) })
}

func forRoot(s *contract.Site, sample contract.Sample, privilege string) contract.Sample {
	if !s.RootAdmin() {
		return contract.Untried("only a root administrator may " + privilege)
	}
	return sample
}

// onOffering is a sample that needs a network offering which not every cloud has.
func onOffering(s *contract.Site, offering string, sample contract.Sample) contract.Sample {
	return contract.Lazy(func() contract.Sample {
		return sample.Beside(contract.Args("network_offering", s.Offered("listNetworkOfferings", offering)))
	})
}

// sized is the sample of cidr_size, which needs a routed offering.
func sized(s *contract.Site, argument, list, offering string) contract.Sample {
	if !s.AtLeast("4.20") {
		return contract.Untried("no offering is routed before 4.20")
	}
	return contract.Lazy(func() contract.Sample {
		return contract.Texts("26", "27").Beside("cidr = null\n" + contract.Args(argument, s.Offered(list, offering)))
	})
}

func networkSamples(s *contract.Site) contract.Samples {
	shared := func(a, b, beside string) contract.Sample {
		return onOffering(s, simulator.SelfServiceNetworkOffering, contract.Texts(a, b).Beside(beside))
	}
	const withIPv6 = `ip6cidr = "2001:db8:1::/64"` + "\n"
	const noMTU = "a stock server ignores it, since allow.end.users.to.specify.vr.mtu is off"
	asTier := contract.Args("network_offering", s.TierOffering, "cidr", "10.0.1.0/24")
	onVLAN := contract.Args("network_offering", simulator.SharedNetworkOffering)
	samples := contract.Samples{
		"name":           contract.Texts(s.Name("lan"), s.Name("lan2")),
		"display_text":   contract.Texts("LAN", "Office"),
		"network_domain": contract.Texts("a.example.com", "b.example.com"),
		"network_offering": contract.Lazy(func() contract.Sample {
			// The second has all the services of the first, so any role may move to it.
			return contract.Texts(s.OtherTierOffering, s.TierOffering).Beside(contract.Args("cidr", "10.0.1.0/24", "vpc_id", s.VPC()))
		}),
		"cidr":                      contract.Texts("10.1.2.0/24", "10.1.3.0/24"),
		"cidr_size":                 sized(s, "network_offering", "listNetworkOfferings", simulator.RoutedNetworkOffering),
		"gateway":                   contract.Texts("10.1.1.254", "10.1.1.253"),
		"startip":                   shared("10.1.1.10", "10.1.1.20", ""),
		"endip":                     shared("10.1.1.100", "10.1.1.200", ""),
		"routerip":                  shared("10.1.1.5", "10.1.1.6", ""),
		"ip6cidr":                   shared("2001:db8:1::/64", "2001:db8:2::/64", ""),
		"ip6gateway":                shared("2001:db8:1::a", "2001:db8:1::b", withIPv6+`startipv6 = "2001:db8:1::10"`),
		"startipv6":                 shared("2001:db8:1::10", "2001:db8:1::20", withIPv6),
		"endipv6":                   shared("2001:db8:1::100", "2001:db8:1::200", withIPv6),
		"routeripv6":                shared("2001:db8:1::5", "2001:db8:1::6", withIPv6),
		"dns1":                      contract.Texts("192.0.2.53", "192.0.2.54"),
		"dns2":                      contract.Texts("198.51.100.53", "198.51.100.54").Beside(`dns1 = "192.0.2.53"`),
		"ip6_dns1":                  shared("2001:db8::53", "2001:db8::54", withIPv6),
		"ip6_dns2":                  shared("2001:db8::55", "2001:db8::56", withIPv6+`ip6_dns1 = "2001:db8::53"`),
		"vlan":                      forRoot(s, contract.Texts("3011", "3012").Beside(onVLAN), "name a VLAN"),
		"bypass_vlan_overlap_check": forRoot(s, contract.Flag().Beside(onVLAN+"vlan = 3011"), "name a VLAN"),
		"vpc_id":                    contract.Lazy(func() contract.Sample { return contract.Texts(s.VPC(), s.VPC()).Beside(asTier) }),
		"acl_id": contract.Lazy(func() contract.Sample {
			vpcID := s.VPC()
			return contract.Texts(s.ACL(vpcID), s.ACL(vpcID)).Beside(asTier + fmt.Sprintf("vpc_id = %q", vpcID))
		}),
		// Once the server has given a network that address, it stays.
		"source_nat_ip": contract.Values("false", "true"),
		"public_mtu":    contract.Untried(noMTU),
		"private_mtu":   contract.Untried(noMTU),

		"source_nat_ip_address": sourceNATSample(s).Beside("source_nat_ip = true"),
		"bgp_peer_ids":          peerSample(s, "network_offering", dynamicNetworkOffering),
		"as_number":             contract.Untried(needsNSX),
	}
	maps.Copy(samples, linkSamples(s, onVLAN))
	return samples
}

const needsNSX = "only an offering for NSX lets a user name the AS number"

func sourceNATSample(s *contract.Site) contract.Sample {
	if !s.AtLeast("4.19") {
		return contract.Untried("the address can be chosen only from 4.19")
	}
	return spareAddressSample(s)
}

func peerSample(s *contract.Site, argument string, offering func(*contract.Site) string) contract.Sample {
	if !s.AtLeast("4.20") {
		return contract.Untried("no offering is routed before 4.20")
	}
	return forRoot(s, contract.Lazy(func() contract.Sample {
		first := 4200000000 + s.Number()*10
		s.Parent("createASNRange", "deleteASNRange", "zoneid", s.ZoneID(), "startasn", strconv.Itoa(first), "endasn", strconv.Itoa(first+3))
		peer := func(address string) string {
			return s.Parent("createBgpPeer", "deleteBgpPeer", "zoneid", s.ZoneID(), "asnumber", strconv.Itoa(s.Number()), "ipaddress", address)
		}
		routed := contract.Args(argument, offering(s), "cidr", fmt.Sprintf("10.220.%d.0/24", s.Number()%256))
		return contract.Lists(peer("192.0.2.1"), peer("192.0.2.2")).Beside(routed)
	}), "choose BGP peers")
}

func linkSamples(s *contract.Site, onVLAN string) contract.Samples {
	onVLAN += "vlan = 3011\n"
	domain := func() string { return s.Parent("createDomain", "deleteDomain", "name", s.ParentName()) }
	return contract.Samples{
		"physical_network_id": contract.Untried("a stock zone has one physical network for guests"),
		"associated_network_id": contract.Lazy(func() contract.Sample {
			offering := s.Offered("listNetworkOfferings", simulator.SelfServiceNetworkOffering)
			return contract.Texts(s.Network(5), s.Network(6)).Beside(contract.Args("network_offering", offering))
		}),
		"isolated_pvlan":        forRoot(s, contract.Values("3021", "3022").Beside(onVLAN), "name a VLAN"),
		"isolated_pvlan_type":   forRoot(s, contract.Texts("community", "isolated").Beside(onVLAN+"isolated_pvlan = 3021"), "name a VLAN"),
		"hide_ip_address_usage": forRoot(s, contract.Flag().Beside(onVLAN), "hide the usage"),
		"shared_domain_id":      forRoot(s, contract.Two(domain).Beside(onVLAN+"project = null"), "name a VLAN"),
		"subdomain_access": forRoot(s, contract.Lazy(func() contract.Sample {
			return contract.Flag().Beside(onVLAN + "project = null\n" + contract.Args("shared_domain_id", domain()))
		}), "name a VLAN"),
	}
}

func vpcSamples(s *contract.Site) contract.Samples {
	const noIPv6 = "it needs a VPC offering with IPv6, which a stock server lacks"
	return contract.Samples{
		"name":           contract.Texts(s.Name("main"), s.Name("main2")),
		"display_text":   contract.Texts("Main", "Spare"),
		"cidr":           contract.Texts("10.2.0.0/16", "10.3.0.0/16"),
		"cidr_size":      sized(s, "vpc_offering", "listVPCOfferings", simulator.RoutedVPCOffering),
		"vpc_offering":   contract.Texts(s.VPCOffering, "Redundant VPC offering"),
		"network_domain": contract.Texts("a.example.com", "b.example.com"),
		"public_mtu":     contract.Texts("1400", "1450"),
		"dns1":           contract.Texts("192.0.2.53", "192.0.2.54"),
		"dns2":           contract.Texts("198.51.100.53", "198.51.100.54").Beside(`dns1 = "192.0.2.53"`),
		"ip6_dns1":       contract.Untried(noIPv6),
		"ip6_dns2":       contract.Untried(noIPv6),
		"source_nat_ip":  sourceNATSample(s),
		"bgp_peer_ids":   peerSample(s, "vpc_offering", dynamicVPCOffering),
		"as_number":      contract.Untried(needsNSX),
	}
}
