package kubernetes

import (
	"maps"
	"slices"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/instance"
)

func nodePart() cloud.Part {
	return cloud.Part{Commands: []cloud.Command{
		{
			Name: "addNodesToKubernetesCluster", Since: "4.21.0", Class: "kubernetes.cluster.AddNodesToKubernetesClusterCmd", Subject: "id",
			Params: "id:kubernetescluster!@4.21.0 nodeids:[]vm! manualupgrade:bool mountcksisoonvr:bool", Run: asServerError(addNodes),
		},
		{
			Name: "removeNodesFromKubernetesCluster", Since: "4.21.0", Class: "kubernetes.cluster.RemoveNodesFromKubernetesClusterCmd", Subject: "id",
			Params: "id:kubernetescluster! nodeids:[]vm!", Run: asServerError(removeNodes),
		},
	}}
}

// size counts the external nodes among the workers, as the server does.
func (k *cluster) size() int { return k.counts[worker] + len(k.joined()) }

func (k *cluster) joined() []*instance.VM {
	return cloud.Where(k.external, func(vm *instance.VM) bool { return !vm.Removed })
}

type nodeReply struct {
	cloud.IdentityReply
	External *bool `json:"isexternalnode,omitempty"`
}

func (k *cluster) nodeReplies(c *cloud.Cloud) []nodeReply {
	return cloud.Each(k.allNodes(), func(vm *instance.VM) nodeReply {
		return nodeReply{vm.Identity(), cloud.Newer(c, "4.21", new(slices.Contains(k.external, vm)))}
	})
}

// resize sets the number of workers. Those that are named go last among them, from where fitNodes removes.
func (k *cluster) resize(r *cloud.Request, namesWorkerOffering bool) error {
	leaving := cloud.Args[*instance.VM](r, "nodeids")
	staying := cloud.Where(k.nodes[worker], func(vm *instance.VM) bool { return !slices.Contains(leaving, vm) })
	switch size := r.Integer("size"); {
	case len(leaving) == 0 && size < k.size():
		// The server holds the new size against its own workers alone, so it removes too few beside external nodes.
		k.counts[worker] = min(k.counts[worker], size)
		return k.checkSize(r, size)
	case len(leaving) == 0:
		k.counts[worker] = size - len(k.joined())
		return k.checkSize(r, size)
	case r.HasAny("size", "serviceofferingid") || namesWorkerOffering:
		return cloud.Invalid("nodeids cannot come with a size or with the workers' offering")
	case len(staying)+len(leaving) != len(k.nodes[worker]):
		return cloud.Invalid("Invalid node ids")
	}
	k.nodes = maps.Clone(k.nodes)
	k.nodes[worker], k.counts[worker] = append(staying, leaving...), len(staying)
	return nil
}

func (k *cluster) checkRunning() error {
	if k.state != running && k.state != alert {
		return cloud.Uncaught("Kubernetes cluster %s is in state %s", k.Name, k.state)
	}
	return nil
}

func addNodes(r *cloud.Request) (cloud.Body, error) {
	k := cloud.Arg[*cluster](r, "id")
	valid := cloud.Where(cloud.Args[*instance.VM](r, "nodeids"), func(vm *instance.VM) bool {
		return vm.Template().ForKubernetes() && vm.DefaultNetwork() == k.network && !slices.Contains(k.allNodes(), vm)
	})
	if len(valid) == 0 {
		return nil, cloud.Uncaught("No valid nodes found to be added to the Kubernetes cluster")
	}
	if err := k.checkRunning(); err != nil {
		return nil, err
	}
	k.external = append(k.external, valid...)
	return k.result(r)
}

func removeNodes(r *cloud.Request) (cloud.Body, error) {
	k := cloud.Arg[*cluster](r, "id")
	if err := k.checkRunning(); err != nil {
		return nil, err
	}
	for _, vm := range cloud.Args[*instance.VM](r, "nodeids") {
		k.external = cloud.Without(k.external, vm)
	}
	return k.result(r)
}
