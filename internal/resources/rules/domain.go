// Package rules holds the resources that manage a list of rules: firewalls,
// port forwards, ACL rules and security group rules.
//
// A block of the configuration stands for one or more rules on the server. Each
// type says only how the two translate; planning, reading and applying are shared.
package rules

import (
	"terraform-provider-cloudstack/internal/kit/lifecycle"
)

// Domain lists the package's types.
var Domain = lifecycle.Domain{Types: []lifecycle.Type{
	define(newEgressFirewall), define(newFirewall), define(newIPv6Firewall), define(newNetworkACLRule),
	define(newNetworkACLRuleset), define(newPortForward), define(newRoutingFirewall), define(newSecurityGroupRule),
}}
