package infrastructure

import (
	"context"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
)

// HostCluster reads a cluster of hosts.
func (c *Client) HostCluster(ctx context.Context, id string) (*cloudstack.Cluster, error) {
	return catalog.HostClusters.Find(ctx, c.API, "", id)
}

// SearchHostClusters lists clusters of hosts.
func (c *Client) SearchHostClusters(ctx context.Context, s api.Search) ([]*cloudstack.Cluster, error) {
	return api.Searcher[cloudstack.Cluster]{List: catalog.HostClusters.List}.Search(ctx, c.API, s)
}

// HostClusterKind is what a look-up by name calls a cluster of hosts.
const HostClusterKind = "host cluster"

// HostClusterID resolves a cluster's name or ID among those of a pod.
func (c *Client) HostClusterID(ctx context.Context, podID, reference string) (string, error) {
	return c.API.Resolve(ctx, api.Catalog{Kind: HostClusterKind, Lists: []api.Request{catalog.HostClusters.List.With("podid", podID)}}, reference)
}

func hostClustersNamed(podID, name string) api.Request {
	return catalog.HostClusters.List.With("podid", podID).With("name", name)
}

// PodHasCluster reports whether a pod has a cluster of a name.
func (c *Client) PodHasCluster(ctx context.Context, podID, name string) (bool, error) {
	return c.API.Any(ctx, hostClustersNamed(podID, name))
}

// AddHostCluster adds a cluster to a pod.
func (c *Client) AddHostCluster(ctx context.Context, p *cloudstack.AddClusterParams) (*api.Creation[cloudstack.Cluster], error) {
	name, _ := p.GetClustername()
	podID, _ := p.GetPodid()
	return api.Create(ctx, c.API, api.Write(api.SDK.Cluster.AddCluster, p), api.Recovery[cloudstack.Cluster]{
		Description: fmt.Sprintf("a cluster named %q", name),
		Candidates:  hostClustersNamed(podID, name),
		Unique:      true,
	})
}

// UpdateHostCluster changes a cluster of hosts.
func (c *Client) UpdateHostCluster(ctx context.Context, p *cloudstack.UpdateClusterParams) error {
	return c.API.Do(ctx, api.Idempotent(api.SDK.Cluster.UpdateCluster, p))
}

// DeleteHostCluster deletes a cluster that has no hosts or pools.
func (c *Client) DeleteHostCluster(ctx context.Context, id string) error {
	return catalog.HostClusters.Remove(ctx, c.API, "", id, api.Write(api.SDK.Cluster.DeleteCluster, api.SDK.Cluster.NewDeleteClusterParams(id)))
}

// ZoneHasCluster reports whether a zone has any cluster.
func (c *Client) ZoneHasCluster(ctx context.Context, zoneID string) (bool, error) {
	return c.API.Any(ctx, catalog.HostClusters.List.With("zoneid", zoneID))
}
