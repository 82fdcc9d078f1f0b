package legacy

import (
	"strings"

	"terraform-provider-cloudstack/internal/service/api"
)

// effects declares the commands of the legacy types that may be sent again after a lost answer.
func effects() map[string]api.Effect {
	const reads = `
		listAccounts listAutoScalePolicies listAutoScaleVmGroups listAutoScaleVmProfiles listClusters listCniConfiguration
		listConditions listConfigurations listCounters listDiskOfferings listDomains listHosts listImageStores
		listInternalLoadBalancerElements listKubernetesClusters listKubernetesSupportedVersions listNetworkOfferings
		listNetworkServiceProviders listOsTypes listPhysicalNetworks listPods listPrivateGateways listProjects listResourceDetails
		listResourceLimits listRoles listServiceOfferings listStaticRoutes listStoragePools listTemplates listTrafficTypes listUsers
		listVPCOfferings listVirtualRouterElements listVlanIpRanges listVpnConnections listVpnCustomerGateways listVpnGateways
		listZones queryAsyncJobResult quotaIsEnabled quotaSummary quotaTariffList`
	const idempotent = `
		deleteAccount deleteAutoScalePolicy deleteAutoScaleVmGroup deleteAutoScaleVmProfile deleteCluster deleteCniConfiguration
		deleteCondition deleteCounter deleteDomain deleteHost deleteImageStore deleteKubernetesCluster
		deleteKubernetesSupportedVersion deleteNetworkOffering deleteNetworkServiceProvider deletePhysicalNetwork deletePod
		deletePrivateGateway deleteProject deleteRole deleteServiceOffering deleteStaticRoute deleteStoragePool deleteTags
		deleteTrafficType deleteUser deleteVlanIpRange deleteVpnConnection deleteVpnCustomerGateway deleteVpnGateway deleteZone
		disableAutoScaleVmGroup enableAutoScaleVmGroup enableStorageMaintenance quotaTariffDelete removeResourceDetail
		replaceNetworkACLList resetConfiguration startKubernetesCluster stopKubernetesCluster updateAutoScalePolicy
		updateAutoScaleVmGroup updateAutoScaleVmProfile updateCluster updateCondition updateConfiguration
		updateKubernetesSupportedVersion updateNetworkOffering updateNetworkServiceProvider updatePhysicalNetwork updatePod
		updateProject updateResourceLimit updateRole updateServiceOffering updateStoragePool updateTrafficType updateVlanIpRange
		updateVpnCustomerGateway updateZone`
	declared := map[string]api.Effect{}
	for effect, commands := range map[api.Effect]string{api.Reads: reads, api.WritesIdempotently: idempotent} {
		for command := range strings.FieldsSeq(commands) {
			declared[command] = effect
		}
	}
	return declared
}
