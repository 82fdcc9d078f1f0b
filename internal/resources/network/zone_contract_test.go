package network_test

import (
	"fmt"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest/contract"
)

const routingRelease = "4.20.0.0"

// emptyZone makes a zone of the trial's own, so that nobody else draws on what is added to it.
func emptyZone(s *contract.Site) string {
	return s.Parent("createZone", "deleteZone", "name", s.ParentName(), "networktype", "Advanced", "dns1", "9.9.9.9", "internaldns1", "9.9.9.9")
}

func otherZone(s *contract.Site, first string) contract.Sample {
	return contract.Another(first, func() string { return emptyZone(s) })
}

// withDedication adds the samples of a dedication, which unlike an owner may be a domain alone.
func withDedication(s *contract.Site, samples contract.Samples) contract.Samples {
	samples["account"] = contract.Lazy(func() contract.Sample {
		first := s.Tenant()
		return contract.Texts(first.Name, s.Tenant().Name).Beside(contract.Args("domain_id", first.Domainid))
	})
	samples["domain_id"] = contract.Two(func() string { return s.Parent("createDomain", "deleteDomain", "name", s.ParentName()) })
	return samples
}

func TestIPv6PrefixContract(t *testing.T) {
	type prefix = cloudstack.GuestNetworkIpv6Prefixe
	contract.Run(t, "cloudstack_ipv6_prefix", func(s *contract.Site) contract.Spec[prefix] {
		zone := emptyZone(s)
		return contract.Spec[prefix]{
			Find:    contract.Children[prefix](s, "listGuestNetworkIpv6Prefixes", "zoneid", zone),
			Facts:   func(p prefix) []string { return []string{p.Prefix} },
			Config:  contract.Args("zone_id", zone),
			Create:  contract.Stage{Config: `prefix = "2001:DB8:1:0::/56"`, Facts: []string{"2001:db8:1::/56"}, Alike: `prefix = "2001:db8:1::/56"`},
			Edit:    contract.Stage{Config: `prefix = "2001:db8:1::/52"`, Plans: contract.Replace, Facts: []string{"2001:db8:1::/52"}},
			Delete:  func(p prefix) { s.Do("deleteGuestNetworkIpv6Prefix", "id", p.Id) },
			Samples: contract.Samples{"zone_id": otherZone(s, zone), "prefix": contract.Texts("2001:db8:2::/56", "2001:db8:3::/64")},
		}
	}, contract.ForRootAdmins(), contract.Without(contract.Drift, "no command edits a prefix"))
}

func TestZoneSubnetContract(t *testing.T) {
	type subnet = cloudstack.Ipv4SubnetsForZone
	contract.Run(t, "cloudstack_zone_ipv4_subnet", func(s *contract.Site) contract.Spec[subnet] {
		zone, tenant := emptyZone(s), s.Tenant()
		return contract.Spec[subnet]{
			Find:   contract.Children[subnet](s, "listIpv4SubnetsForZone", "zoneid", zone),
			Facts:  func(z subnet) []string { return []string{z.Subnet, z.Account, z.Domainid} },
			Config: contract.Args("zone_id", zone),
			Create: contract.Stage{Config: `subnet = "10.200.0.1/20"`, Facts: []string{"10.200.0.0/20", "", ""}, Alike: `subnet = "10.200.0.0/20"`},
			Edit: contract.Stage{
				Config: contract.Args("subnet", "10.200.0.0/16", "account", tenant.Name, "domain_id", tenant.Domainid),
				Facts:  []string{"10.200.0.0/16", tenant.Name, tenant.Domainid},
			},
			Drift: func(z subnet) {
				s.Do("releaseIpv4SubnetForZone", "id", z.Id)
				s.Do("updateIpv4SubnetForZone", "id", z.Id, "subnet", "10.201.0.0/16")
			},
			Delete:  func(z subnet) { s.Do("deleteIpv4SubnetForZone", "id", z.Id) },
			Samples: withDedication(s, contract.Samples{"zone_id": otherZone(s, zone), "subnet": contract.Texts("10.202.0.0/16", "10.203.0.0/20")}),
		}
	}, contract.ForRootAdmins(), contract.Since(routingRelease))
}

func TestGuestSubnetContract(t *testing.T) {
	type subnet = cloudstack.Ipv4SubnetsForGuestNetwork
	contract.Run(t, "cloudstack_guest_ipv4_subnet", func(s *contract.Site) contract.Spec[subnet] {
		inNewZone := func() string {
			return s.Parent("createIpv4SubnetForZone", "deleteIpv4SubnetForZone", "zoneid", emptyZone(s), "subnet", "10.204.0.0/16")
		}
		parent := inNewZone()
		return contract.Spec[subnet]{
			Find: func() map[string]subnet {
				// Children would take the state Free for that of a released address.
				found := map[string]subnet{}
				for _, g := range contract.List[subnet](s, "listIpv4SubnetsForGuestNetwork", "parentid", parent) {
					found[g.Id] = g
				}
				return found
			},
			Facts:  func(g subnet) []string { return []string{g.Subnet, g.State} },
			Config: contract.Args("parent_id", parent),
			Create: contract.Stage{Config: "cidr_size = 24", Facts: []string{"10.204.0.0/24", "Free"}, State: map[string]string{"subnet": "10.204.0.0/24"}},
			Edit:   contract.Stage{Config: `subnet = "10.204.8.0/26"`, Plans: contract.Replace, Facts: []string{"10.204.8.0/26", "Free"}},
			Delete: func(g subnet) { s.Do("deleteIpv4SubnetForGuestNetwork", "id", g.Id) },
			Samples: contract.Samples{
				"parent_id": contract.Another(parent, inNewZone),
				"subnet":    contract.Texts("10.204.1.0/25", "10.204.2.0/26").Beside("cidr_size = null"),
				"cidr_size": contract.Values("26", "27"),
			},
		}
	}, contract.ForRootAdmins(), contract.Since(routingRelease), contract.Without(contract.Drift, "no command edits a guest subnet"))
}

func TestASNRangeContract(t *testing.T) {
	type numbers = cloudstack.ASNRange
	contract.Run(t, "cloudstack_asn_range", func(s *contract.Site) contract.Spec[numbers] {
		zone := emptyZone(s)
		return contract.Spec[numbers]{
			Find:   contract.Children[numbers](s, "listASNRanges", "zoneid", zone),
			Facts:  func(r numbers) []string { return []string{fmt.Sprint(r.Startasn, r.Endasn)} },
			Config: contract.Args("zone_id", zone, "start_asn", "4200000010"),
			Create: contract.Stage{Config: "end_asn = 4200000019", Facts: []string{"4200000010 4200000019"}},
			Edit:   contract.Stage{Config: "end_asn = 4200000029", Plans: contract.Replace, Facts: []string{"4200000010 4200000029"}},
			Delete: func(r numbers) { s.Do("deleteASNRange", "id", r.Id) },
			Samples: contract.Samples{
				"zone_id":   otherZone(s, zone),
				"start_asn": contract.Values("4200000011", "4200000012"),
				"end_asn":   contract.Values("4200000015", "4200000016"),
			},
		}
	}, contract.ForRootAdmins(), contract.Since(routingRelease), contract.Without(contract.Drift, "no command edits a range"))
}

func TestBGPPeerContract(t *testing.T) {
	type peer = cloudstack.BgpPeer
	contract.Run(t, "cloudstack_bgp_peer", func(s *contract.Site) contract.Spec[peer] {
		zone, domain := emptyZone(s), s.Account().Domainid
		return contract.Spec[peer]{
			Find: contract.Children[peer](s, "listBgpPeers", "zoneid", zone),
			Facts: func(p peer) []string {
				return []string{fmt.Sprint(p.Asnumber), p.Ipaddress, p.Ip6address, p.Details["EBGP_MultiHop"], p.Domainid}
			},
			Config: contract.Args("zone_id", zone),
			Create: contract.Stage{
				Config: contract.Args("as_number", "64500", "ip_address", "192.0.2.1", "ebgp_multihop", "3", "password", "first-secret", "domain_id", domain),
				Facts:  []string{"64500", "192.0.2.1", "", "3", domain},
			},
			Edit: contract.Stage{
				Config: contract.Args("as_number", "64501", "ip6_address", "2001:db8::1"), Facts: []string{"64501", "", "2001:db8::1", "", ""},
				Alike: contract.Args("as_number", "64501", "ip6_address", "2001:DB8:0::1"),
			},
			Drift: func(p peer) {
				s.Do("updateBgpPeer", "id", p.Id, "ipaddress", "192.0.2.9", "details[0].EBGP_MultiHop", "9")
				s.Do("dedicateBgpPeer", "id", p.Id, "domainid", domain)
			},
			Delete: func(p peer) { s.Do("deleteBgpPeer", "id", p.Id) },
			Samples: withDedication(s, contract.Samples{
				"zone_id":       otherZone(s, zone),
				"as_number":     contract.Values("64502", "4200000000"),
				"ip_address":    contract.Texts("192.0.2.2", "192.0.2.3").Beside(`ip6_address = "2001:db8::4"`),
				"ip6_address":   contract.Texts("2001:db8::2", "2001:db8::3"),
				"ebgp_multihop": contract.Values("2", "255"),
				"password":      contract.Texts("plain-word-one", "plain-word-two"),
				"password_wo":   contract.Texts("hidden-word-one", "hidden-word-two"),
				"project_id":    contract.Two(func() string { return projectOf(s) }).Beside("domain_id = null"),
			}),
		}
	}, contract.ForRootAdmins(), contract.Since(routingRelease))
}
