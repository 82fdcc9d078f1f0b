package network_test

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-cloudstack/internal/acctest/contract"
)

// routedOffering makes an offering with dynamic routing, whose services a router of the given kind provides.
func routedOffering(s *contract.Site, kind, router string, services []string, more ...string) string {
	return s.ParentByRoot("create"+kind, "delete"+kind, routedOfferingParams(s.ParentName(), router, services, more...)...)
}

func routedOfferingParams(name, router string, services []string, more ...string) []string {
	params := append([]string{
		"name", name, "displaytext", name, "enable", "true", "networkmode", "ROUTED", "routingmode", "Dynamic", "supportedservices", strings.Join(services, ","),
	}, more...)
	for i, service := range services {
		entry := fmt.Sprintf("serviceproviderlist[%d].", i)
		params = append(params, entry+"service", service, entry+"provider", router)
	}
	return params
}

var (
	routedNetworkServices = []string{"Dhcp", "Dns", "Firewall"}
	routedVPCServices     = []string{"Dhcp", "Dns", "NetworkACL"}
	forIsolatedGuests     = []string{"guestiptype", "Isolated", "traffictype", "Guest"}
)

func dynamicNetworkOffering(s *contract.Site) string {
	return routedOffering(s, "NetworkOffering", "VirtualRouter", routedNetworkServices, forIsolatedGuests...)
}

func dynamicVPCOffering(s *contract.Site) string {
	return routedOffering(s, "VPCOffering", "VpcVirtualRouter", routedVPCServices)
}

func TestTheSimulatorAnswersLikeTheServerOnPrefixes(t *testing.T) {
	contract.Compare(t, "prefixes", func(s *contract.Script) {
		zone := emptyZone(s.Site)
		prefix, _ := s.Twice("createGuestNetworkIpv6Prefix", "zoneid", zone, "prefix", "2001:db8:1::/56")
		s.Send("createGuestNetworkIpv6Prefix", "zoneid", zone, "prefix", "2001:db8:2::/65")
		s.Send("listGuestNetworkIpv6Prefixes", "zoneid", zone)
		s.Twice("deleteGuestNetworkIpv6Prefix", "id", prefix.ID)
		s.Send("listGuestNetworkIpv6Prefixes", "id", prefix.ID)
	}, contract.ForRootAdmins())
}

func TestTheSimulatorAnswersLikeTheServerOnRouting(t *testing.T) {
	contract.Compare(t, "routing", func(s *contract.Script) {
		zone, own, tenant := s.ZoneID(), s.Account(), s.Tenant()
		mine, theirs := []string{"account", own.Name, "domainid", own.Domainid}, []string{"account", tenant.Name, "domainid", tenant.Domainid}
		subnet, _ := s.Twice("createIpv4SubnetForZone", append(mine, "zoneid", zone, "subnet", "10.210.0.1/20")...)
		s.Twice("updateIpv4SubnetForZone", "id", subnet.ID, "subnet", "10.210.0.0/16")
		aside, _ := s.Twice("createIpv4SubnetForGuestNetwork", "parentid", subnet.ID, "subnet", "10.210.9.0/26")
		s.Send("createIpv4SubnetForGuestNetwork", "parentid", subnet.ID, "subnet", "10.211.0.0/26")
		sized := s.Send("createIpv4SubnetForGuestNetwork", "parentid", subnet.ID, "cidrsize", "28")
		s.Twice("deleteIpv4SubnetForGuestNetwork", "id", sized.ID)
		s.Send("updateIpv4SubnetForZone", "id", subnet.ID, "subnet", "10.210.0.0/24")

		numbers, _ := s.Twice("createASNRange", "zoneid", zone, "startasn", "4200000100", "endasn", "4200000103")
		s.Browse("listASNRanges", "zoneid", zone)
		s.Send("listASNumbers", "zoneid", zone, "isallocated", "false", "keyword", "4200000103")
		peer := comparePeer(s, zone)
		network := s.Send("createNetwork", "name", s.Name("routed"), "zoneid", zone, "networkofferingid", dynamicNetworkOffering(s.Site),
			"cidrsize", "26", "bgppeerids", peer).ID
		s.Send("listASNumbers", "asnrangeid", numbers.ID, "isallocated", "true")
		routed := []string{"name", s.Name("routed"), "zoneid", zone, "vpcofferingid", dynamicVPCOffering(s.Site), "cidrsize", "24"}
		started := s.Send("createVPC", routed...).ID
		s.Send("listPublicIpAddresses", "vpcid", started, "issourcenat", "true")
		s.Do("deleteVPC", "id", started)
		// The Simulator hypervisor cannot give peers to a router that runs.
		vpc := s.Send("createVPC", append(routed, "start", "false")...).ID
		s.Send("listIpv4SubnetsForGuestNetwork", "id", aside.ID)
		s.Twice("changeBgpPeersForVpc", "vpcid", vpc, "bgppeerids", peer)
		s.Send("changeBgpPeersForNetwork", "networkid", s.Network(1), "bgppeerids", peer)

		// All of these are in use now.
		s.Send("dedicateIpv4SubnetForZone", append(theirs, "id", subnet.ID)...)
		s.Send("dedicateBgpPeer", append(theirs, "id", peer)...)
		s.Send("deleteIpv4SubnetForGuestNetwork", "id", aside.ID)
		s.Send("deleteIpv4SubnetForZone", "id", subnet.ID)
		s.Send("deleteASNRange", "id", numbers.ID)
		s.Send("deleteBgpPeer", "id", peer)

		s.Twice("changeBgpPeersForNetwork", "networkid", network)
		s.Do("deleteNetwork", "id", network)
		s.Do("deleteVPC", "id", vpc)
		s.Send("listIpv4SubnetsForGuestNetwork", "parentid", subnet.ID)
		s.Twice("releaseIpv4SubnetForZone", "id", subnet.ID)
		s.Send("dedicateIpv4SubnetForZone", "id", subnet.ID, "domainid", own.Domainid)
		s.Send("listIpv4SubnetsForZone", "id", subnet.ID)
		unused := s.Send("createIpv4SubnetForGuestNetwork", "parentid", subnet.ID, "cidrsize", "28")
		s.Twice("deleteIpv4SubnetForZone", "id", subnet.ID)
		s.Send("listIpv4SubnetsForZone", "id", subnet.ID)
		s.Send("listIpv4SubnetsForGuestNetwork", "id", unused.ID)
		s.Twice("deleteASNRange", "id", numbers.ID)
		s.Twice("deleteBgpPeer", "id", peer)
		s.Send("listBgpPeers", "id", peer)
	}, contract.ForRootAdmins(), contract.Since(routingRelease))
}

func comparePeer(s *contract.Script, zoneID string) string {
	s.Send("createBgpPeer", "zoneid", zoneID, "asnumber", "64500")
	peer, _ := s.Twice("createBgpPeer", "zoneid", zoneID, "asnumber", "64500", "ipaddress", "192.0.2.1", "password", "a-secret", "details[0].EBGP_MultiHop", "3")
	s.Twice("updateBgpPeer", "id", peer.ID, "ipaddress", "", "ip6address", "2001:db8::1", "password", "", "cleanupdetails", "true")
	s.Send("updateBgpPeer", "id", peer.ID, "ip6address", "")
	s.Twice("dedicateBgpPeer", "id", peer.ID, "projectid", projectOf(s.Site))
	s.Send("listBgpPeers", "id", peer.ID)
	s.Twice("releaseBgpPeer", "id", peer.ID)
	return peer.ID
}
