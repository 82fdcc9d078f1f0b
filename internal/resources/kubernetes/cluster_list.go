package kubernetes

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/list"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/kubernetes"
)

type clusterList struct{ clusterResource }

var _ list.ListResourceWithConfigure = (*clusterList)(nil)

// NewClusterList returns the cloudstack_kubernetes_cluster list resource.
func NewClusterList() list.ListResource {
	return &clusterList{clusterResource{kit.ResourceWithUnreported{Resource: kit.Resource{Name: "kubernetes_cluster"}}}}
}

func (r *clusterList) ListResourceConfigSchema(_ context.Context, _ list.ListResourceSchemaRequest, resp *list.ListResourceSchemaResponse) {
	resp.Schema = kit.ListSchema("Lists the Kubernetes clusters that CloudStack manages.", kit.ByZone)
}

func (r *clusterList) List(ctx context.Context, req list.ListRequest, stream *list.ListResultsStream) {
	kit.Listing[kubernetes.Cluster, clusterModel]{
		Search:   r.Client.Kubernetes.SearchClusters,
		Skip:     func(k *kubernetes.Cluster, _ api.Search) bool { return k.Clustertype == "ExternalManaged" },
		Identify: func(k *kubernetes.Cluster) api.Named { return api.Named{ID: k.Id, Name: k.Name} },
		FromAPI:  r.load,
	}.Stream(ctx, &r.Resource, req, stream)
}
