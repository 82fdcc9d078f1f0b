package service

import (
	"context"
	"fmt"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
)

var hostClusters = api.Finder[cloudstack.Cluster]{Kind: "cluster", Unowned: true, List: api.Read(sdk.Cluster.ListClusters, &cloudstack.ListClustersParams{})}

// HostCluster reads a cluster of hosts.
func (c *Client) HostCluster(ctx context.Context, id string) (*cloudstack.Cluster, error) {
	return hostClusters.Find(ctx, c.api, "", id)
}

// SearchHostClusters lists clusters of hosts.
func (c *Client) SearchHostClusters(ctx context.Context, s api.Search) ([]*cloudstack.Cluster, error) {
	return api.Searcher[cloudstack.Cluster]{List: hostClusters.List}.Search(ctx, c.api, s)
}

func hostClustersNamed(podID, name string) api.Request {
	return hostClusters.List.With("podid", podID).With("name", name)
}

// PodHasCluster reports whether a pod has a cluster of a name.
func (c *Client) PodHasCluster(ctx context.Context, podID, name string) (bool, error) {
	return c.api.Any(ctx, hostClustersNamed(podID, name))
}

// AddHostCluster adds a cluster to a pod.
func (c *Client) AddHostCluster(ctx context.Context, p *cloudstack.AddClusterParams) (*api.Creation[cloudstack.Cluster], error) {
	name, _ := p.GetClustername()
	podID, _ := p.GetPodid()
	return api.Create(ctx, c.api, api.Write(sdk.Cluster.AddCluster, p), api.Recovery[cloudstack.Cluster]{
		Description: fmt.Sprintf("a cluster named %q", name),
		Candidates:  hostClustersNamed(podID, name),
		Unique:      true,
	})
}

// UpdateHostCluster changes a cluster of hosts.
func (c *Client) UpdateHostCluster(ctx context.Context, p *cloudstack.UpdateClusterParams) error {
	return c.api.Do(ctx, api.Idempotent(sdk.Cluster.UpdateCluster, p))
}

// DeleteHostCluster deletes a cluster that has no hosts or pools.
func (c *Client) DeleteHostCluster(ctx context.Context, id string) error {
	return hostClusters.Remove(ctx, c.api, "", id, api.Write(sdk.Cluster.DeleteCluster, sdk.Cluster.NewDeleteClusterParams(id)))
}

// ZoneHasCluster reports whether a zone has any cluster.
func (c *Client) ZoneHasCluster(ctx context.Context, zoneID string) (bool, error) {
	return c.api.Any(ctx, hostClusters.List.With("zoneid", zoneID))
}
