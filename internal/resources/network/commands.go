package network

import "terraform-provider-cloudstack/internal/kit"

// Whether a balancer gains or loses a member, a certificate or a policy is not certain from an edit alone.
var commands = map[string]kit.Commands{
	"ipaddress": {Create: []string{"associateIpAddress", "listPublicIpAddresses"}},
	"loadbalancer": {
		Create: []string{"createLoadBalancer", "listLoadBalancers"}, Delete: []string{"deleteLoadBalancer"},
		With: map[string][]string{"assignToLoadBalancerRule": {"virtualmachineids"}},
	},
	"loadbalancer_rule": {
		Create: []string{"createLoadBalancerRule", "listLoadBalancerRules"}, Delete: []string{"deleteLoadBalancerRule"},
		With: map[string][]string{
			"assignToLoadBalancerRule": {"member_ids"}, "assignCertToLoadBalancer": {"certificate_id"}, "createLBStickinessPolicy": {"stickiness"},
		},
		Edit: map[string][]string{"updateLoadBalancerRule": {"name", "description", "algorithm", "protocol", "cidrlist"}},
	},
	"network": {
		Create: []string{"createNetwork", "listNetworks"}, Delete: []string{"deleteNetwork"},
		With: map[string][]string{"associateIpAddress": {"source_nat_ip"}},
		Edit: map[string][]string{
			"updateNetwork":         {"name", "display_text", "network_domain", "network_offering", "public_mtu", "private_mtu", "dns1", "dns2"},
			"replaceNetworkACLList": {"acl_id"},
		},
	},
	"network_acl": {
		Create: []string{"createNetworkACLList", "listNetworkACLLists"}, Delete: []string{"deleteNetworkACLList"},
		Edit: map[string][]string{"updateNetworkACLList": {"name", "description"}},
	},
	"nic": {Create: []string{"addNicToVirtualMachine", "listVirtualMachines"}, Delete: []string{"removeNicFromVirtualMachine"}},
	"private_gateway": {
		Create: []string{"createPrivateGateway", "listPrivateGateways"}, Delete: []string{"deletePrivateGateway"},
		Edit: map[string][]string{"replaceNetworkACLList": {"acl_id"}},
	},
	"secondary_ipaddress": {Create: []string{"addIpToNic", "listVirtualMachines"}, Delete: []string{"removeIpFromNic"}},
	// Users rename a group with -replace, which an error about updateSecurityGroup would stop. Its own plan warns instead.
	"security_group":  {Create: []string{"createSecurityGroup", "listSecurityGroups"}, Delete: []string{"deleteSecurityGroup"}},
	"ssl_certificate": {Create: []string{"uploadSslCert", "listSslCerts"}, Delete: []string{"deleteSslCert"}},
	"static_nat":      {Create: []string{"enableStaticNat", "listPublicIpAddresses"}, Delete: []string{"disableStaticNat"}},
	"static_route":    {Create: []string{"createStaticRoute", "listStaticRoutes"}, Delete: []string{"deleteStaticRoute"}},
	"vpc": {
		Create: []string{"createVPC", "listVPCs"}, Delete: []string{"deleteVPC"},
		Edit: map[string][]string{"updateVPC": {"name", "display_text", "public_mtu"}},
	},
}
