package kubernetes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"terraform-provider-cloudstack/internal/service/api"
)

// ClusterTarget is what an edit makes of a cluster.
type ClusterTarget struct {
	// State is ClusterRunning, ClusterStopped, or empty to leave it.
	State, VersionID string
	// Offerings holds the IDs that differ, by type of node.
	Offerings map[string]string
	// OfferingID is set if all nodes get that one.
	OfferingID string
	// Size counts the cluster's own workers, and is 0 to leave them. RemoveFirst holds the IDs of those that go first.
	Size        int64
	RemoveFirst []string
	Autoscaling Autoscaling
}

// Autoscaling holds the bounds of a cluster's autoscaler. Its zero value is off.
type Autoscaling struct{ Min, Max int64 }

// Autoscaling returns the cluster's bounds.
func (k *Cluster) Autoscaling() Autoscaling {
	if !k.Autoscalingenabled {
		return Autoscaling{}
	}
	return Autoscaling{k.Minsize, k.Maxsize}
}

// hasNodeOfferings reports offerings by type of node, which a call to scale undoes unless it names one.
func (k *Cluster) hasNodeOfferings() bool {
	return k.Workerofferingid+k.Controlofferingid+k.Etcdofferingid != ""
}

// ResizeNeedsStop says why a cluster cannot get other offerings while it runs, if it cannot. The server finds most
// of these only halfway, and leaves the cluster in Alert. So what cannot be read counts as a reason too.
func (c *Client) ResizeNeedsStop(ctx context.Context, k *Cluster, offerings map[string]string) (why string) {
	if len(offerings) == 0 || k.State != ClusterRunning {
		return ""
	}
	for _, nodeType := range slices.Sorted(maps.Keys(offerings)) {
		from, fromErr := c.Offerings.CachedServiceOffering(ctx, k.NodeOfferings()[nodeType].ID)
		to, err := c.Offerings.CachedServiceOffering(ctx, offerings[nodeType])
		switch {
		case cmp.Or(fromErr, err) != nil:
			return "its offerings cannot be compared"
		case to.Cpunumber < from.Cpunumber || to.Cpuspeed < from.Cpuspeed || to.Memory < from.Memory:
			return "running nodes cannot shrink"
		case to.Cpunumber == from.Cpunumber && to.Cpuspeed == from.Cpuspeed && to.Memory == from.Memory:
			return "running nodes can only move to a larger offering"
		case !to.Dynamicscalingenabled || !from.Dynamicscalingenabled:
			return "an offering does not allow dynamic scaling"
		}
	}
	for _, listed := range k.Nodes {
		switch node, err := c.Instances.Instance(ctx, k.Projectid, listed.ID); {
		case err != nil:
			return "its nodes cannot be read"
		case !slices.Contains([]string{"vmware", "xenserver", "simulator"}, strings.ToLower(node.Hypervisor)):
			return cmp.Or(node.Hypervisor, "its hypervisor") + " cannot resize running nodes"
		case !node.Isdynamicallyscalable:
			return "its nodes are not dynamically scalable"
		}
	}
	// Only a server from 4.21 says whether it scales running instances.
	if server, err := c.Capabilities(ctx); err != nil || !server.Dynamicscalingenabled {
		return "the cloud is not known to have dynamic scaling turned on"
	}
	return ""
}

// CheckNodeOffering reports an offering that a version cannot run on. What cannot be read is left for the server to refuse.
func (c *Client) CheckNodeOffering(ctx context.Context, versionID, offeringID string) error {
	v, versionErr := c.CachedKubernetesVersion(ctx, versionID)
	o, err := c.Offerings.CachedServiceOffering(ctx, offeringID)
	if cmp.Or(versionErr, err) == nil && (o.Iscustomized || o.Cpunumber < v.Mincpunumber || o.Memory < v.Minmemory) {
		return fmt.Errorf("offering %q does not suit Kubernetes %s, which needs a fixed size of at least %d CPUs and %d MiB",
			o.Name, v.Semanticversion, v.Mincpunumber, v.Minmemory)
	}
	return nil
}

// clusterEdit is one EditCluster at work. It holds the cluster as last read.
type clusterEdit struct {
	*Client
	k *Cluster
}

// EditCluster makes the changes in an order that the server accepts. After a failure it puts back the state that it found.
func (c *Client) EditCluster(ctx context.Context, k *Cluster, to ClusterTarget) error {
	e := &clusterEdit{c, k}
	err := e.change(ctx, to)
	if err == nil {
		return e.power(ctx, cmp.Or(to.State, k.State))
	}
	ctx, cancel := api.WithGracePeriod(ctx, api.InterruptGrace)
	defer cancel()
	if now, unseen := c.Cluster(ctx, k.Projectid, k.Id); unseen == nil && (now.State == ClusterRunning || now.State == ClusterStopped) {
		e.k = now
		return errors.Join(err, e.power(ctx, k.State))
	}
	return err
}

func (e *clusterEdit) change(ctx context.Context, to ClusterTarget) error {
	// Offerings come first, since an upgrade may need larger nodes.
	if err := e.resize(ctx, to); err != nil {
		return err
	}
	var steps []func() error
	scales := to.Size != 0 && to.Size != e.k.OwnSize()
	autoscales := to.Autoscaling != e.k.Autoscaling()
	if autoscales && to.Autoscaling == (Autoscaling{}) {
		steps = append(steps, func() error { return e.autoscale(ctx, to.Autoscaling) })
	}
	if scales {
		steps = append(steps, func() error { return e.scale(ctx, to) })
	}
	if to.VersionID != "" && to.VersionID != e.k.Kubernetesversionid {
		steps = append(steps, func() error {
			req := api.Write(api.SDK.Kubernetes.UpgradeKubernetesCluster, api.SDK.Kubernetes.NewUpgradeKubernetesClusterParams(e.k.Id, to.VersionID))
			return e.send(ctx, req, func(k *Cluster) bool { return k.Kubernetesversionid == to.VersionID })
		})
	}
	if autoscales && to.Autoscaling != (Autoscaling{}) {
		steps = append(steps, func() error { return e.autoscale(ctx, to.Autoscaling) })
	}
	for _, step := range steps {
		if err := e.power(ctx, ClusterRunning); err != nil {
			return err
		}
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func (e *clusterEdit) resize(ctx context.Context, to ClusterTarget) error {
	if len(to.Offerings) == 0 {
		return nil
	}
	if to.State == ClusterStopped || e.ResizeNeedsStop(ctx, e.k, to.Offerings) != "" {
		if err := e.power(ctx, ClusterStopped); err != nil {
			return err
		}
	}
	req := api.Write(api.SDK.Kubernetes.ScaleKubernetesCluster, api.SDK.Kubernetes.NewScaleKubernetesClusterParams(e.k.Id))
	// Only this parameter moves the default offering too, which is what the server holds against a new version.
	if to.OfferingID != "" {
		req = req.With("serviceofferingid", to.OfferingID)
	} else {
		req = req.WithEntries("nodeofferings", "node", "offering", to.Offerings)
	}
	return e.send(ctx, req, func(k *Cluster) bool {
		return !slices.ContainsFunc(slices.Collect(maps.Keys(to.Offerings)), func(nodeType string) bool {
			return k.NodeOfferings()[nodeType].ID != to.Offerings[nodeType]
		})
	})
}

// scaling returns a call to scale that leaves the offerings as they are.
func (e *clusterEdit) scaling() api.Request {
	req := api.Write(api.SDK.Kubernetes.ScaleKubernetesCluster, api.SDK.Kubernetes.NewScaleKubernetesClusterParams(e.k.Id))
	if e.k.hasNodeOfferings() {
		return req.WithEntries("nodeofferings", "node", "offering", map[string]string{WorkerNode: e.k.NodeOfferings()[WorkerNode].ID})
	}
	return req
}

// scale names the workers to remove if any are preferred, or if there are external nodes, beside which the server miscounts them.
func (e *clusterEdit) scale(ctx context.Context, to ClusterTarget) error {
	external := int64(len(e.k.ExternalNodes()))
	req := e.scaling().With("size", fmt.Sprint(to.Size+external))
	if to.Size < e.k.OwnSize() && (external > 0 || len(to.RemoveFirst) > 0) {
		leaving, err := e.k.Leaving(to.Size, to.RemoveFirst)
		if err != nil {
			return err
		}
		p := api.SDK.Kubernetes.NewScaleKubernetesClusterParams(e.k.Id)
		p.SetNodeids(NodeIDs(leaving))
		// The server refuses the workers' offering beside their IDs, and any other keeps the offerings as they are too.
		if req = api.Write(api.SDK.Kubernetes.ScaleKubernetesCluster, p); e.k.hasNodeOfferings() {
			req = req.WithEntries("nodeofferings", "node", "offering", map[string]string{ControlNode: e.k.NodeOfferings()[ControlNode].ID})
		}
	}
	return e.send(ctx, req, func(k *Cluster) bool { return k.OwnSize() == to.Size })
}

func (e *clusterEdit) autoscale(ctx context.Context, to Autoscaling) error {
	req := e.scaling().With("autoscalingenabled", fmt.Sprint(to != Autoscaling{}))
	if to != (Autoscaling{}) {
		req = req.With("minsize", fmt.Sprint(to.Min)).With("maxsize", fmt.Sprint(to.Max))
	}
	return e.send(ctx, req, func(k *Cluster) bool { return k.Autoscaling() == to })
}

// power passes over any other state than the two that can be asked for.
func (e *clusterEdit) power(ctx context.Context, state string) error {
	reached := func(k *Cluster) bool { return k.State == state }
	switch {
	case reached(e.k):
	case state == ClusterStopped:
		return e.send(ctx, api.Write(api.SDK.Kubernetes.StopKubernetesCluster, api.SDK.Kubernetes.NewStopKubernetesClusterParams(e.k.Id)), reached)
	case state == ClusterRunning && e.k.State == "Alert":
		return fmt.Errorf("the cluster %q is in state Alert, in which the server only stops or deletes it."+
			" Wait for the server to recover it, or apply `state = \"Stopped\"` alone and then `\"Running\"`", e.k.Name)
	case state == ClusterRunning:
		return e.send(ctx, api.Write(api.SDK.Kubernetes.StartKubernetesCluster, api.SDK.Kubernetes.NewStartKubernetesClusterParams(e.k.Id)), reached)
	}
	return nil
}

// send waits for the cluster too, since a job ends at once if the like is under way.
func (e *clusterEdit) send(ctx context.Context, req api.Request, done func(*Cluster) bool) error {
	if _, err := clusters.Change(ctx, e.API, e.k.Projectid, e.k.Id, req, done); err != nil {
		return err
	}
	now, err := e.SettledCluster(ctx, e.k.Projectid, e.k.Id)
	if err == nil {
		e.k = now
	}
	return err
}
