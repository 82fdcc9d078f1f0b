package catalog

import (
	"sync"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
)

// Lists returns the list of each kind of object that other objects refer to by ID.
var Lists = sync.OnceValue(func() map[string]api.Request {
	return map[string]api.Request{
		"affinity group":     api.Read(api.SDK.AffinityGroup.ListAffinityGroups, &cloudstack.ListAffinityGroupsParams{}),
		"autoscale profile":  api.Read(api.SDK.AutoScale.ListAutoScaleVmProfiles, &cloudstack.ListAutoScaleVmProfilesParams{}),
		"cluster":            HostClusters.List,
		"CNI configuration":  api.Read(api.SDK.Configuration.ListCniConfiguration, &cloudstack.ListCniConfigurationParams{}),
		"counter":            api.Read(api.SDK.AutoScale.ListCounters, &cloudstack.ListCountersParams{}),
		"customer gateway":   api.Read(api.SDK.VPN.ListVpnCustomerGateways, &cloudstack.ListVpnCustomerGatewaysParams{}),
		"disk offering":      api.Read(api.SDK.DiskOffering.ListDiskOfferings, &cloudstack.ListDiskOfferingsParams{}),
		"domain":             api.Read(api.SDK.Domain.ListDomains, &cloudstack.ListDomainsParams{}),
		"GPU card":           api.Read(api.SDK.GPU.ListGpuCards, &cloudstack.ListGpuCardsParams{}),
		"vGPU profile":       api.Read(api.SDK.GPU.ListVgpuProfiles, &cloudstack.ListVgpuProfilesParams{}),
		"host":               api.Read(api.SDK.Host.ListHosts, &cloudstack.ListHostsParams{}),
		"instance":           Instances.List,
		"load balancer rule": Balancers.List,
		"network":            Networks.List,
		"network ACL":        NetworkACLs.List,
		"network offering":   api.Read(api.SDK.NetworkOffering.ListNetworkOfferings, &cloudstack.ListNetworkOfferingsParams{}),
		"VPC offering":       api.Read(api.SDK.VPC.ListVPCOfferings, &cloudstack.ListVPCOfferingsParams{}),
		"physical network":   api.Read(api.SDK.Network.ListPhysicalNetworks, &cloudstack.ListPhysicalNetworksParams{}),
		"pod":                api.Read(api.SDK.Pod.ListPods, &cloudstack.ListPodsParams{}),
		"private gateway":    api.Read(api.SDK.VPC.ListPrivateGateways, &cloudstack.ListPrivateGatewaysParams{}),
		"project":            ListProjects,
		"public IP address":  Addresses.List,
		"role":               api.Read(api.SDK.Role.ListRoles, &cloudstack.ListRolesParams{}),
		"security group":     SecurityGroups.List,
		"service offering":   api.Read(api.SDK.ServiceOffering.ListServiceOfferings, &cloudstack.ListServiceOfferingsParams{}),
		"snapshot":           api.Read(api.SDK.Snapshot.ListSnapshots, &cloudstack.ListSnapshotsParams{}),
		"user":               ListUsers,
		"user data":          api.Read(api.SDK.User.ListUserData, &cloudstack.ListUserDataParams{}),
		"volume":             Volumes.List,
		"VPC":                VPCs.List,
		"VPN gateway":        api.Read(api.SDK.VPN.ListVpnGateways, &cloudstack.ListVpnGatewaysParams{}),
		"zone":               api.Read(api.SDK.Zone.ListZones, &cloudstack.ListZonesParams{}),
	}
})
