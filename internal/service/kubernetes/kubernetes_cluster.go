package kubernetes

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/core"
	"terraform-provider-cloudstack/internal/service/instance"
)

// Cluster is a Kubernetes cluster.
type Cluster struct {
	cloudstack.KubernetesCluster
	// CSI is nil before 4.22.
	CSI *bool `json:"csienabled"`
	// Nodes takes the place of the SDK's field, which lacks what tells them apart.
	Nodes []Node `json:"virtualmachines"`
}

// The states that a cluster can be asked for.
const (
	ClusterRunning = "Running"
	ClusterStopped = "Stopped"
)

// The types of node.
const (
	WorkerNode  = "worker"
	ControlNode = "control"
	EtcdNode    = "etcd"
)

var clusters = api.Finder[Cluster]{
	Kind: "Kubernetes cluster", List: api.Read(api.SDK.Kubernetes.ListKubernetesClusters, &cloudstack.ListKubernetesClustersParams{}),
	Gone: func(k *Cluster) bool { return k.State == "Destroyed" },
}

// Offering returns the cluster's default offering.
func (k *Cluster) Offering() api.Named {
	return api.Named{ID: k.Serviceofferingid, Name: k.Serviceofferingname}
}

// NodeOfferings returns the offering of each type of node that the cluster has.
func (k *Cluster) NodeOfferings() map[string]api.Named {
	offerings := map[string]api.Named{
		WorkerNode:  cmp.Or(api.Named{ID: k.Workerofferingid, Name: k.Workerofferingname}, k.Offering()),
		ControlNode: cmp.Or(api.Named{ID: k.Controlofferingid, Name: k.Controlofferingname}, k.Offering()),
	}
	if k.Etcdnodes > 0 {
		offerings[EtcdNode] = cmp.Or(api.Named{ID: k.Etcdofferingid, Name: k.Etcdofferingname}, k.Offering())
	}
	return offerings
}

// Cluster reads a Kubernetes cluster.
func (c *Client) Cluster(ctx context.Context, project, id string) (*Cluster, error) {
	return clusters.Find(ctx, c.API, project, id)
}

var passingStates = []string{"Starting", "Stopping", "Scaling", "ScalingStoppedCluster", "Upgrading", "Recovering", "Importing", "RemovingNodes"}

// SettledCluster reads a cluster once no change of it is under way, such as one by its autoscaler.
func (c *Client) SettledCluster(ctx context.Context, project, id string) (k *Cluster, err error) {
	err = c.API.Poll(ctx, func(ctx context.Context) (_ bool, err error) {
		k, err = c.Cluster(ctx, project, id)
		return err == nil && !slices.Contains(passingStates, k.State), err
	})
	if err != nil && k != nil {
		return nil, fmt.Errorf("Kubernetes cluster %q is still %s: %w", k.Name, k.State, err) //nolint:staticcheck // A proper noun.
	}
	return k, err
}

// ClusterExtras are the parameters of a new cluster that the SDK lacks or misencodes. The first two hold IDs by type of node.
type ClusterExtras struct {
	Offerings, Templates, CNIVariables map[string]string
	CSI                                bool
}

// CreateCluster makes a cluster and starts it. One that fails stays, in state Error.
func (c *Client) CreateCluster(
	ctx context.Context, owner api.Owner, p *cloudstack.CreateKubernetesClusterParams, more ClusterExtras,
) (*api.Creation[Cluster], error) {
	req := api.Write(api.SDK.Kubernetes.CreateKubernetesCluster, p).OwnedBy(owner).WithMap("cniconfigdetails", more.CNIVariables).
		WithEntries("nodeofferings", "node", "offering", more.Offerings).WithEntries("nodetemplates", "node", "template", more.Templates)
	if more.CSI {
		req = req.With("enablecsi", "true")
	}
	name := req.Params.Get("name")
	creation, err := api.Create(ctx, c.API, req, api.Recovery[Cluster]{
		Description: fmt.Sprintf("a Kubernetes cluster named %q", name),
		Candidates:  clusters.List.InScopeOf(req).With("name", name),
		Matches:     func(k *Cluster) bool { return k.Name == name && k.Zoneid == req.Params.Get("zoneid") },
	})
	return creation, adviseOnEndpoint(err)
}

// adviseOnEndpoint explains the refusal that a server with stock settings gives every cluster. Newer ones hide the cause.
func adviseOnEndpoint(err error) error {
	if api.IsRefusal(err, "Contact your cloud admin") || api.IsRefusal(err, "endpoint.url") {
		return fmt.Errorf("%w\nThe global setting `endpoint.url` must be an address that the nodes can reach. On a stock server it is localhost", err)
	}
	return err
}

// DeleteCluster expunges a cluster's nodes, and deletes its network if the server made that for it.
func (c *Client) DeleteCluster(ctx context.Context, project, id string) error {
	k, err := c.Cluster(ctx, project, id)
	if err == nil && k.State == "Starting" {
		err = c.stopIfStuck(ctx, k)
	}
	if err == nil {
		k, err = c.SettledCluster(ctx, project, id)
	}
	if err != nil {
		return err
	}
	if joined := k.ExternalNodes(); len(joined) > 0 {
		return fmt.Errorf("it was not deleted, because that would also expunge %s, which it did not make. Take them out of the cluster first", DescribeNodes(joined))
	}
	err = clusters.Remove(ctx, c.API, project, id, api.Write(api.SDK.Kubernetes.DeleteKubernetesCluster, api.SDK.Kubernetes.NewDeleteKubernetesClusterParams(id)))
	if !api.IsDefinite(err) || k.Networkid == "" {
		return err
	}
	strangers := c.InstancesWhere(ctx, k.Projectid, "networkid", k.Networkid, func(vm *cloudstack.VirtualMachine) bool {
		isNode := k.node(vm.Id) != nil
		return !isNode && instance.NICOn(vm, k.Networkid) != nil
	})
	if len(strangers) > 0 {
		return fmt.Errorf("%w\n\nIf the server made the cluster's network, it first needs these gone from there: %s", err, core.Enumerate(strangers))
	}
	return err
}

// stopIfStuck stops a cluster that no job is starting any more. In that state the server takes no other command.
func (c *Client) stopIfStuck(ctx context.Context, k *Cluster) error {
	if err := c.API.AwaitJobsOn(ctx, k.Id); err != nil {
		return err
	}
	k, err := c.Cluster(ctx, k.Projectid, k.Id)
	if err != nil || k.State != "Starting" {
		return err
	}
	return (&clusterEdit{c, k}).power(ctx, ClusterStopped)
}

// SearchClusters lists clusters.
func (c *Client) SearchClusters(ctx context.Context, s api.Search) ([]*Cluster, error) {
	return api.Searcher[Cluster]{List: clusters.List, Lacks: []string{"zoneid"}, Gone: clusters.Gone}.Search(ctx, c.API, s)
}

func (c *Client) clustersWhere(ctx context.Context, uses func(*Cluster) bool) (described []string) {
	for _, projectID := range []string{"", api.AnyProject} {
		described = append(described, core.DescribeAll(ctx, c.Client, clusters.List.InProject(projectID), func(k *Cluster) string {
			if !uses(k) {
				return ""
			}
			return fmt.Sprintf("Kubernetes cluster %q (%s)", k.Name, k.Id)
		})...)
	}
	return slices.Compact(slices.Sorted(slices.Values(described)))
}
