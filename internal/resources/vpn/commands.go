package vpn

import "terraform-provider-cloudstack/internal/kit"

var commands = map[string]kit.Commands{
	"vpn_gateway":    {Create: []string{"createVpnGateway", "listVpnGateways"}, Delete: []string{"deleteVpnGateway"}},
	"vpn_connection": {Create: []string{"createVpnConnection", "listVpnConnections", "listVpnGateways"}, Delete: []string{"deleteVpnConnection"}},
	"vpn_customer_gateway": {
		Create: []string{"createVpnCustomerGateway", "listVpnCustomerGateways"}, Delete: []string{"deleteVpnCustomerGateway"},
		Edit: map[string][]string{"updateVpnCustomerGateway": {
			"name", "gateway", "cidr", "ipsec_psk", "ipsec_psk_wo_version", "ike_policy", "esp_policy",
			"ike_lifetime", "esp_lifetime", "ike_version", "dpd", "force_encapsulation", "split_connections",
		}},
	},
	"remote_access_vpn": {
		Create: []string{"createRemoteAccessVpn", "listRemoteAccessVpns", "listPublicIpAddresses"}, Delete: []string{"deleteRemoteAccessVpn"},
	},
	"vpn_user": {Create: []string{"addVpnUser", "listVpnUsers"}, Delete: []string{"removeVpnUser"}},
}
