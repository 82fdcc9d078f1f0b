package vpn_test

import (
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest/contract"
)

func TestTheSimulatorAnswersLikeTheServer(t *testing.T) {
	contract.Compare(t, "vpn", func(s *contract.Script) {
		vpc := s.VPC()
		compareTunnels(s, vpc)
		compareUsers(s)
		compareRemoteAccess(s, contract.One[cloudstack.PublicIpAddress](s.Site, "listPublicIpAddresses", "vpcid", vpc, "issourcenat", "true").Id)
	})
}

func compareCustomerGateways(s *contract.Script) (office, branch string) {
	first, _ := s.Twice("createVpnCustomerGateway", append(peer("192.168.0.1/24,"), "name", s.Name("office"))...)
	s.Note("cidrlist", contract.One[cloudstack.VpnCustomerGateway](s.Site, "listVpnCustomerGateways", "id", first.ID).Cidrlist)
	second := s.Send("createVpnCustomerGateway", append(peer("192.168.1.0/24"), "name", s.Name("branch"))...)
	s.Send("createVpnCustomerGateway", append(peer("2001:db8::/64"), "name", s.Name("six"))...)
	s.Order([]string{first.ID, second.ID}, "listVpnCustomerGateways")
	s.Twice("updateVpnCustomerGateway", append(peer("192.168.0.0/24"), "id", first.ID, "name", s.Name("office"), "dpd", "true")...)
	s.Send("listVpnCustomerGateways", "id", first.ID)
	return first.ID, second.ID
}

func compareTunnels(s *contract.Script, vpc string) {
	office, branch := compareCustomerGateways(s)
	near, _ := s.Twice("createVpnGateway", "vpcid", vpc)
	s.Send("listVpnGateways", "vpcid", vpc)
	active, _ := s.Twice("createVpnConnection", "s2svpngatewayid", near.ID, "s2scustomergatewayid", office, "passive", "false")
	passive := s.Send("createVpnConnection", "s2svpngatewayid", near.ID, "s2scustomergatewayid", branch, "passive", "true")
	s.Order([]string{active.ID, passive.ID}, "listVpnConnections", "vpcid", vpc)
	s.Send("listVpnConnections", "id", passive.ID)
	s.Send("updateVpnCustomerGateway", append(peer("192.168.2.0/24"), "id", office, "name", s.Name("office"))...)
	s.Send("deleteVpnGateway", "id", near.ID)
	s.Send("deleteVpnCustomerGateway", "id", office)
	s.Twice("resetVpnConnection", "id", passive.ID)
	s.Do("deleteVpnConnection", "id", passive.ID)
	s.Twice("deleteVpnConnection", "id", active.ID)
	s.Send("listVpnConnections", "id", active.ID)
	s.Twice("deleteVpnGateway", "id", near.ID)
	s.Send("listVpnGateways", "id", near.ID)
	s.Twice("deleteVpnCustomerGateway", "id", office)
	s.Send("listVpnCustomerGateways", "id", office)
}

// compareUsers runs while the account has no VPN.
func compareUsers(s *contract.Script) {
	first, _ := s.Twice("addVpnUser", "username", "ops", "password", "hunter22")
	second := s.Send("addVpnUser", "username", "dev", "password", "hunter22")
	s.Send("addVpnUser", "username", "weak", "password", "a b")
	s.Order([]string{first.ID, second.ID}, "listVpnUsers")
	s.Send("listVpnUsers", "username", "ops")
	s.Twice("removeVpnUser", "username", "ops")
	s.Send("listVpnUsers", "id", first.ID)
}

func compareRemoteAccess(s *contract.Script, address string) {
	s.Send("createRemoteAccessVpn", "publicipid", address, "iprange", "10.0.9.1-10.0.9.9", "openfirewall", "false")
	server, _ := s.Twice("createRemoteAccessVpn", "publicipid", address, "iprange", "10.9.0.1-10.9.0.9", "openfirewall", "false")
	s.Send("listRemoteAccessVpns", "publicipid", address)
	s.Twice("deleteRemoteAccessVpn", "publicipid", address)
	s.Send("listRemoteAccessVpns", "id", server.ID)
}
