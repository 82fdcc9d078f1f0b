// Package datasources holds the data sources. Those of a resource are derived from its definition, unless a
// file here describes the kind to package lookup, for what 0.6.0 reported or what the resource does not hold.
package datasources

import (
	"maps"

	"terraform-provider-cloudstack/internal/datasources/lookup"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
)

var described = []interface{ Sources() lookup.Sources }{
	accounts,
	affinityGroups,
	scalePolicies,
	scaleGroups,
	scaleProfiles,
	backups,
	backupOfferings,
	hostClusters,
	conditions,
	counters,
	diskOfferings,
	domains,
	instances,
	addresses,
	isos,
	clusters,
	kubernetesVersions,
	networks,
	networkOfferings,
	objectStores,
	osTypes,
	physicalNetworks,
	pods,
	projects,
	roles,
	routers,
	securityGroups,
	serviceOfferings,
	keyPairs,
	templates,
	users,
	userDataKind,
	volumes,
	volumeSnapshots,
	vpcs,
	vpcOfferings,
	vpnConnections,
	zones,
}

// reports are the data sources that are no search for objects.
var reports = lookup.Sources{
	"caller_identity":           NewCallerIdentity,
	"kubernetes_cluster_config": NewKubernetesClusterConfig,
	"limits":                    NewLimits,
	"quota":                     NewQuota,
	"quota_enabled":             NewQuotaEnabled,
	"quota_tariff":              NewQuotaTariff,
}

// All returns the data sources of a provider that has these resources.
func All(resources []lifecycle.Type) lookup.Sources {
	all := lookup.Sources{}
	for _, resource := range resources {
		maps.Copy(all, lookup.Derive(resource))
	}
	for _, kind := range described {
		maps.Copy(all, kind.Sources())
	}
	maps.Copy(all, reports)
	return all
}
