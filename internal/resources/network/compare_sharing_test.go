package network_test

import (
	"strings"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest/contract"
)

func TestTheSimulatorAnswersLikeTheServerOnSharing(t *testing.T) {
	contract.Compare(t, "sharing", func(s *contract.Script) {
		comparePermissions(s)
		compareReservations(s)
	})
}

func comparePermissions(s *contract.Script) {
	other, project, own := neighbour(s.Site), projectOf(s.Site), s.Account()
	network := s.Network(1)
	s.Send("createNetworkPermissions", "networkid", network, "accountids", own.Id)
	s.Send("createNetworkPermissions", "networkid", network, "accounts", s.Name("nobody"))
	s.Send("listNetworkPermissions", "networkid", network)
	s.Send("listNetworks", "id", network, "account", s.Name("nobody"), "domainid", own.Domainid)
	s.Twice("createNetworkPermissions", "networkid", network, "accounts", other)
	s.Send("listNetworkPermissions", "networkid", network)
	s.Send("listNetworks", "id", network, "account", other, "domainid", own.Domainid)
	s.Twice("removeNetworkPermissions", "networkid", network, "accounts", other)

	s.Send("createNetworkPermissions", "networkid", network, "projectids", project)
	s.Send("listNetworkPermissions", "networkid", network)
	hidden := contract.One[cloudstack.NetworkPermission](s.Site, "listNetworkPermissions", "networkid", network).Accountid
	s.Send("removeNetworkPermissions", "networkid", network, "accountids", hidden)
	s.Send("listNetworkPermissions", "networkid", network)

	gone := s.Parent("createNetwork", "", "name", s.ParentName(), "displaytext", "Gone", "zoneid", s.ZoneID(), "projectid", project,
		"networkofferingid", s.IDOf("listNetworkOfferings", s.NetworkOffering))
	s.Send("createNetworkPermissions", "networkid", gone, "accounts", other)
	s.Do("deleteNetwork", "id", gone)
	s.Send("listNetworkPermissions", "networkid", gone)
}

func compareReservations(s *contract.Script) {
	first, second := spareAddresses(s.Site)
	s.Send("listPublicIpAddresses", "zoneid", s.ZoneID(), "state", "Free", "ipaddress", first.Ipaddress)
	s.Twice("reserveIpAddress", "id", first.Id)
	s.Send("listPublicIpAddresses", "state", "Reserved")
	s.Send("listPublicIpAddresses", "id", first.Id, "allocatedonly", "true")
	s.Twice("releaseIpAddress", "id", first.Id)
	s.Send("listPublicIpAddresses", "id", first.Id, "state", "Reserved")

	network := s.Network(2)
	s.Do("reserveIpAddress", "id", second.Id)
	reservedAt := contract.One[publicIP](s.Site, "listPublicIpAddresses", "state", "Reserved").Allocated
	s.Do("associateIpAddress", "networkid", network, "ipaddress", second.Ipaddress)
	s.Note("use keeps the time", contract.One[publicIP](s.Site, "listPublicIpAddresses", "id", second.Id).Allocated == reservedAt)
	s.Send("reserveIpAddress", "id", second.Id)
	s.Send("releaseIpAddress", "id", second.Id)
	s.Do("disassociateIpAddress", "id", second.Id)
	s.Send("listPublicIpAddresses", "state", "Reserved")
}

func TestTheSimulatorAnswersLikeTheServerOnSourceNAT(t *testing.T) {
	contract.Compare(t, "source_nat", func(s *contract.Script) {
		first, second := spareAddresses(s.Site)
		create := func(name string) contract.Reply {
			return s.Send("createNetwork", "name", s.Name(name), "zoneid", s.ZoneID(), "sourcenatipaddress", first.Ipaddress,
				"networkofferingid", s.IDOf("listNetworkOfferings", s.NetworkOffering))
		}
		network := create("first").ID
		create("second")
		left := s.Send("listNetworks", "keyword", s.Name("second")).ID
		switchTo := func(command, param, id string) {
			s.Send(command, "id", id, "sourcenatipaddress", second.Ipaddress)
			s.Note("an address that it lacks is taken", sourceNAT(s.Site, param, id).Id == second.Id)
			s.Do("associateIpAddress", strings.TrimPrefix(param, "associated"), id, "ipaddress", second.Ipaddress)
			s.Twice(command, "id", id, "sourcenatipaddress", second.Ipaddress)
			s.Note("its own address is taken", sourceNAT(s.Site, param, id).Id == second.Id)
			s.Send("listPublicIpAddresses", param, id, "issourcenat", "false")
		}
		switchTo("updateNetwork", "associatednetworkid", network)
		s.Do("deleteNetwork", "id", network)
		s.Send("deleteNetwork", "id", left)

		vpc, _ := s.Twice("createVPC", "name", s.Name("vpc"), "zoneid", s.ZoneID(), "cidr", "10.0.0.0/16", "sourcenatipaddress", first.Ipaddress,
			"vpcofferingid", s.IDOf("listVPCOfferings", s.VPCOffering))
		s.Send("listVPCs", "keyword", s.Name("vpc"))
		switchTo("updateVPC", "vpcid", vpc.ID)
		s.Send("createVpnGateway", "vpcid", vpc.ID, "ipaddressid", first.Id)
		s.Send("createVpnGateway", "vpcid", vpc.ID, "ipaddressid", second.Id)
		s.Do("deleteVPC", "id", vpc.ID)
	}, contract.Since("4.21.0.0"), contract.Without(contract.DomainAdmin, "these commands treat it as a user"))
}
