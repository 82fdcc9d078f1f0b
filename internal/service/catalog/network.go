package catalog

import (
	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
)

var Balancers = api.Finder[cloudstack.LoadBalancerRule]{
	Kind: "load balancer rule",
	List: api.Read(api.SDK.LoadBalancer.ListLoadBalancerRules, &cloudstack.ListLoadBalancerRulesParams{}),
}

var Networks = api.Finder[cloudstack.Network]{
	Kind: "network",
	List: api.Read(api.SDK.Network.ListNetworks, &cloudstack.ListNetworksParams{}),
}

var NetworkACLs = api.Finder[cloudstack.NetworkACLList]{
	Kind: "network ACL",
	List: api.Read(api.SDK.NetworkACL.ListNetworkACLLists, &cloudstack.ListNetworkACLListsParams{}),
}

var Addresses = api.Finder[cloudstack.PublicIpAddress]{
	Kind: "public IP address",
	List: api.Read(api.SDK.Address.ListPublicIpAddresses, &cloudstack.ListPublicIpAddressesParams{}).With("allocatedonly", "true"),
	// A released address keeps its row and its ID.
	Gone: func(a *cloudstack.PublicIpAddress) bool { return a.State == "Free" },
}

var SecurityGroups = api.Finder[cloudstack.SecurityGroup]{
	Kind: "security group",
	List: api.Read(api.SDK.SecurityGroup.ListSecurityGroups, &cloudstack.ListSecurityGroupsParams{}),
}

var VPCs = api.Finder[cloudstack.VPC]{
	Kind: "VPC",
	List: api.Read(api.SDK.VPC.ListVPCs, &cloudstack.ListVPCsParams{}),
}
