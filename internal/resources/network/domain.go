// Package network holds the resources for networks, VPCs, addresses, NICs,
// load balancers, the containers of rules (ACL lists and security groups), and what a zone keeps for routed networks.
package network

import (
	"terraform-provider-cloudstack/internal/kit/lifecycle"
)

// Domain lists the package's types.
var Domain = lifecycle.Domain{Types: []lifecycle.Type{
	guestNetwork, vpc, networkACL, securityGroup, privateGateway, staticRoute,
	ipAddress, staticNAT, extraNIC, secondaryAddress,
	balancerRule, internalBalancer, sslCertificate,
	networkPermission, addressReservation, ipv6Prefix, zoneSubnet, guestSubnet, asnRange, bgpPeer,
}}
