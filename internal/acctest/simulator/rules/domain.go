// Package rules simulates what leads public traffic to instances: firewalls, static NAT, forwards and load balancers.
package rules

import "terraform-provider-cloudstack/internal/acctest/simulator/cloud"

// Parts lists the domain, in the order that its inventory is stocked.
func Parts() []cloud.Part {
	return []cloud.Part{
		rulePart(),
		firewallPart(),
		networkFirewallPart(),
		staticNATPart(),
		forwardPart(),
		balancerPart(),
		internalBalancerPart(),
		stickinessPart(),
		certificatePart(),
	}
}
