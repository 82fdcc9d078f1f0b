package kubernetes

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/core"
	"terraform-provider-cloudstack/internal/service/instance"
)

// Node is an instance in a cluster.
type Node struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// External is set for an instance that joined the cluster, and was not made by it.
	External bool `json:"isexternalnode"`
}

// ExternalNode is an instance that has joined a cluster.
type ExternalNode struct {
	Node
	ClusterID string
}

// The reply does not say which nodes are workers, so the names that the server gives them have to.
var workerName = regexp.MustCompile(`-node-[0-9a-f]+$`)

func (n Node) isOwnWorker() bool { return !n.External && workerName.MatchString(n.Name) }

// NodeIDs returns the IDs of the nodes' instances.
func NodeIDs(nodes []Node) (ids []string) {
	for _, node := range nodes {
		ids = append(ids, node.ID)
	}
	return ids
}

// DescribeNodes names nodes in a message.
func DescribeNodes(nodes []Node) string {
	var described []string
	for _, node := range nodes {
		described = append(described, fmt.Sprintf("instance %q (%s)", node.Name, node.ID))
	}
	return core.Enumerate(described)
}

func (k *Cluster) node(id string) *Node {
	if at := slices.IndexFunc(k.Nodes, func(n Node) bool { return n.ID == id }); at >= 0 {
		return &k.Nodes[at]
	}
	return nil
}

// ExternalNodes returns the instances that have joined the cluster.
func (k *Cluster) ExternalNodes() []Node {
	return slices.DeleteFunc(slices.Clone(k.Nodes), func(n Node) bool { return !n.External })
}

// OwnSize counts the workers that the cluster has made. The server's size counts external nodes too.
func (k *Cluster) OwnSize() int64 { return k.Size - int64(len(k.ExternalNodes())) }

// Leaving returns the workers that go when the cluster shrinks to a size: the preferred ones, and then the newest.
// A preferred ID that is not in the cluster may have gone in an earlier shrinking.
func (k *Cluster) Leaving(size int64, preferred []string) ([]Node, error) {
	var first, others []Node
	for _, node := range slices.Backward(k.Nodes) {
		switch named := slices.Contains(preferred, node.ID); {
		case named && !node.isOwnWorker():
			return nil, fmt.Errorf("%s is not one of the workers that the cluster has made", DescribeNodes([]Node{node}))
		case named:
			first = append(first, node)
		case node.isOwnWorker():
			others = append(others, node)
		}
	}
	all, fewer := append(first, others...), max(k.OwnSize()-size, 0)
	if int64(len(all)) < fewer {
		return nil, fmt.Errorf("the cluster is to lose %d workers, and only %d of its nodes have a worker's name", fewer, len(all))
	}
	return all[:fewer], nil
}

// ExternalNode reads an instance's place in a cluster. Without the cluster's ID, it searches them all.
func (c *Client) ExternalNode(ctx context.Context, clusterID, id string) (*ExternalNode, error) {
	gone := &api.NotFoundError{Kind: "Kubernetes node", ID: id}
	if clusterID == "" {
		for _, projectID := range []string{"", api.AnyProject} {
			found, err := c.SearchExternalNodes(ctx, api.Search{ID: id, ProjectID: projectID, AllAccounts: true})
			if err != nil {
				return nil, err
			} else if len(found) > 0 {
				return found[0], nil
			}
		}
		return nil, gone
	}
	k, err := c.Cluster(ctx, "", clusterID)
	if err != nil && !api.IsNotFound(err) {
		return nil, err
	}
	if err != nil || k.node(id) == nil || !k.node(id).External {
		return nil, gone
	}
	return &ExternalNode{*k.node(id), k.Id}, nil
}

// SearchExternalNodes lists the instances that have joined the clusters in a scope.
func (c *Client) SearchExternalNodes(ctx context.Context, s api.Search) (nodes []*ExternalNode, _ error) {
	id, name := s.ID, s.Name
	s.ID, s.Name = "", ""
	found, err := c.SearchClusters(ctx, s)
	for _, k := range found {
		for _, node := range k.ExternalNodes() {
			if (id == "" || node.ID == id) && (name == "" || strings.EqualFold(node.Name, name)) {
				nodes = append(nodes, &ExternalNode{node, k.Id})
			}
		}
	}
	return nodes, err
}

// CheckJoinable gives the reasons for which the server would say no more than that it found no valid node.
func (c *Client) CheckJoinable(ctx context.Context, k *Cluster, id string) error {
	vm, err := c.Instances.Instance(ctx, k.Projectid, id)
	if err != nil {
		return err
	}
	if nic := instance.DefaultNIC(vm); nic == nil || nic.Networkid != k.Networkid {
		return fmt.Errorf("the default network of instance %q is not that of the cluster, %s", vm.Name, k.Networkid)
	}
	template, err := c.Instances.Images.CachedTemplate(ctx, vm.Projectid, vm.Templateid)
	if template != nil && !template.Forcks {
		return fmt.Errorf("the template %q of instance %q is not registered for Kubernetes, with `for_cks`", template.Name, vm.Name)
	}
	return err
}

// Joining says how an instance joins a cluster.
type Joining struct {
	ClusterID, InstanceID      string
	ManualUpgrade, ISOOnRouter bool
}

// AddNode has an instance join a cluster, which gives it the cluster's user data and reboots it.
func (c *Client) AddNode(ctx context.Context, j Joining) (*api.Creation[ExternalNode], error) {
	k, err := c.Cluster(ctx, "", j.ClusterID)
	if err != nil {
		return nil, err
	}
	if node := k.node(j.InstanceID); node != nil {
		return nil, fmt.Errorf("%s is in the cluster already. If it joined as an external node, import it", DescribeNodes([]Node{*node}))
	}
	if err := c.CheckJoinable(ctx, k, j.InstanceID); err != nil {
		return nil, err
	}
	p := api.SDK.Kubernetes.NewAddNodesToKubernetesClusterParams(k.Id, []string{j.InstanceID})
	p.SetManualupgrade(j.ManualUpgrade)
	p.SetMountcksisoonvr(j.ISOOnRouter)
	req := api.Write(api.SDK.Kubernetes.AddNodesToKubernetesCluster, p)
	return api.Begun(j.InstanceID, func(ctx context.Context) (*ExternalNode, error) {
		if err := c.changeNodes(ctx, k.Id, req, func(now *Cluster) bool { return now.node(j.InstanceID) != nil }); err != nil {
			return nil, err
		}
		return c.ExternalNode(ctx, k.Id, j.InstanceID)
	}), nil
}

// RemoveNode drains an external node and takes it out of its cluster. The instance stays.
func (c *Client) RemoveNode(ctx context.Context, clusterID, id string) error {
	req := api.Write(api.SDK.Kubernetes.RemoveNodesFromKubernetesCluster, api.SDK.Kubernetes.NewRemoveNodesFromKubernetesClusterParams(clusterID, []string{id}))
	if err := c.changeNodes(ctx, clusterID, req, func(now *Cluster) bool { return now.node(id) == nil }); !api.IsNotFound(err) {
		return err
	}
	return nil
}

// changeNodes takes turns, since a cluster takes one change at a time. It checks the outcome, since a job may succeed without it.
func (c *Client) changeNodes(ctx context.Context, clusterID string, req api.Request, done func(*Cluster) bool) error {
	return c.API.InTurn(ctx, "nodes of "+clusterID, func(ctx context.Context) error {
		k, err := c.SettledCluster(ctx, "", clusterID)
		if err != nil || done(k) {
			return err
		}
		if k.State == ClusterStopped {
			return fmt.Errorf("the cluster %q is stopped, and nodes join and leave only a running one", k.Name)
		}
		e := &clusterEdit{c, k}
		if err := e.send(ctx, req, done); err != nil || done(e.k) {
			return err
		}
		return fmt.Errorf("%s reported success, and the nodes of cluster %q are as they were. Its events may say why", req.Command, k.Name)
	})
}
