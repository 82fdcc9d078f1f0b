// Package network holds the resources for networks, VPCs, addresses, NICs,
// load balancers, and the containers of rules: ACL lists and security groups.
package network

import (
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-cloudstack/internal/kit"
)

// Domain lists the package's types.
var Domain = kit.Domain{
	Resources: []func() resource.Resource{
		NewCertificate,
		NewIPAddress,
		NewLoadBalancer,
		NewLoadBalancerRule,
		NewNetwork,
		NewNetworkACL,
		NewNIC,
		NewPrivateGateway,
		NewSecondaryIPAddress,
		NewSecurityGroup,
		NewStaticNAT,
		NewStaticRoute,
		NewVPC,
	},
	Commands: commands,
	ListResources: []func() list.ListResource{
		NewACLList,
		NewIPAddressList,
		NewNetworkList,
		NewSecurityGroupList,
		NewVPCList,
	},
}
