// Package network simulates guest networks, VPCs, ACLs and public addresses.
package network

import "terraform-provider-cloudstack/internal/acctest/simulator/cloud"

// Parts lists the domain, in the order that its inventory is stocked.
func Parts() []cloud.Part {
	return []cloud.Part{
		networkPart(),
		vpcPart(),
		aclPart(),
		addressPart(),
		privateGatewayPart(),
		staticRoutePart(),
		permissionPart(),
		reservationPart(),
		ipv6PrefixPart(),
		zoneSubnetPart(),
		guestSubnetPart(),
		asnRangePart(),
		bgpPeerPart(),
	}
}
