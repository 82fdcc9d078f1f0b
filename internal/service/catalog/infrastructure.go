package catalog

import (
	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
)

var HostClusters = api.Finder[cloudstack.Cluster]{
	Kind: "cluster", Unowned: true, List: api.Read(api.SDK.Cluster.ListClusters, &cloudstack.ListClustersParams{}),
}

var Pools = api.Finder[cloudstack.StoragePool]{
	Kind: "storage pool", Unowned: true, List: api.Read(api.SDK.Pool.ListStoragePools, &cloudstack.ListStoragePoolsParams{}),
}

// VolumeDeleted is the state of a volume that can still be recovered.
const VolumeDeleted = "Destroy"
