// Package network holds the resources for networks, VPCs, addresses, NICs,
// load balancers, and the containers of rules: ACL lists and security groups.
package network

import (
	"terraform-provider-cloudstack/internal/kit/lifecycle"
)

// Domain lists the package's types.
var Domain = lifecycle.Domain{Types: []lifecycle.Type{
	guestNetwork, vpc, networkACL, securityGroup, privateGateway, staticRoute,
	ipAddress, staticNAT, extraNIC, secondaryAddress,
	balancerRule, internalBalancer, sslCertificate,
}}
