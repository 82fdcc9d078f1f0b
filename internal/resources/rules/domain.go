// Package rules holds the resources that manage a list of rules: firewalls,
// port forwards, ACL rules and security group rules.
//
// A block of the configuration stands for one or more rules on the server. Each
// type says only how the two translate; planning, reading and applying are shared.
package rules

import (
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/service/rules"
)

// Domain lists the package's types.
var Domain = kit.Domain{
	Resources: []func() resource.Resource{
		NewEgressFirewall,
		NewFirewall,
		NewNetworkACLRule,
		NewNetworkACLRuleset,
		NewPortForward,
		NewSecurityGroupRule,
	},
	Commands: commands,
	ListResources: []func() list.ListResource{
		queryOf(NewEgressFirewall, (*rules.Client).NetworksForRules, kit.ByZone),
		queryOf(NewFirewall, (*rules.Client).AddressesForRules, kit.ByZone),
		queryOf(NewNetworkACLRule, (*rules.Client).ACLsOfVPCs, kit.ByZone),
		queryOf(NewNetworkACLRuleset, (*rules.Client).ACLsOfVPCs, kit.ByZone),
		queryOf(NewPortForward, (*rules.Client).AddressesForRules, kit.ByZone),
		queryOf(NewSecurityGroupRule, (*rules.Client).SecurityGroupsForRules),
	},
}
