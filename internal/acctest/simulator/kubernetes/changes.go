package kubernetes

import (
	"cmp"
	"maps"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/infrastructure"
	"terraform-provider-cloudstack/internal/acctest/simulator/instance"
	"terraform-provider-cloudstack/internal/acctest/simulator/offering"
)

// change makes a command whose job leaves the cluster in Alert if it breaks off.
func change(run func(*cloud.Request, *cluster) (cloud.Body, error)) func(*cloud.Request) (cloud.Work, error) {
	return func(r *cloud.Request) (cloud.Work, error) {
		k := cloud.Arg[*cluster](r, "id")
		finish := asServerError(func(r *cloud.Request) (cloud.Body, error) { return run(r, k) })
		return cloud.Work{Abandon: func() { k.state = alert }, Finish: func() (cloud.Body, error) { return finish(r) }}, nil
	}
}

func (k *cluster) power(r *cloud.Request, state string) error {
	for _, vm := range k.allNodes() {
		if err := instance.Power(r, vm, state == running); err != nil {
			return err
		}
	}
	k.state = state
	return nil
}

func start(r *cloud.Request, k *cluster) (cloud.Body, error) {
	switch k.state {
	case running, starting:
	case stopped:
		if err := k.power(r, running); err != nil {
			return nil, err
		}
	default:
		return nil, cloud.APIError(cloud.CodeInternal, "Failed to start Kubernetes cluster ID: %d", k.Number)
	}
	return k.result(r)
}

func stop(r *cloud.Request, k *cluster) (cloud.Body, error) {
	if k.state == failed || k.power(r, stopped) != nil {
		return nil, cloud.APIError(cloud.CodeInternal, "Failed to stop Kubernetes cluster ID: %d", k.Number)
	}
	return cloud.Success()
}

func upgrade(r *cloud.Request, k *cluster) (cloud.Body, error) {
	to := cloud.Arg[*version](r, "kubernetesversionid")
	if k.state != running {
		return nil, cloud.Invalid("Kubernetes cluster : %s is not in running state", k.Name)
	}
	if err := cmp.Or(to.checkUsable(k.Zone), k.version.checkUpgrade(to), to.checkOffering(k.offering)); err != nil {
		return nil, err
	}
	k.version = to
	return k.result(r)
}

func scale(r *cloud.Request, k *cluster) (cloud.Body, error) {
	if k.state != running && k.state != stopped {
		return nil, cloud.Denied("Kubernetes cluster %s is in %s state and can not be scaled", k.Name, k.state)
	}
	given, err := nodeOfferings(r)
	if err != nil {
		return nil, err
	}
	next := *k
	next.counts, next.offerings = maps.Clone(k.counts), maps.Clone(k.offerings)
	// Without offerings by type, every node moves to the default one.
	if len(given) == 0 {
		next.moveAll(r, cmp.Or(cloud.Arg[*offering.Service](r, "serviceofferingid"), k.offering))
	}
	maps.Copy(next.offerings, given)
	switch {
	case !r.HasAny("autoscalingenabled", "size", "nodeids", "serviceofferingid", "nodeofferings"):
		err = cloud.Invalid("Kubernetes cluster %s cannot be scaled, either service offering or cluster size or nodeids to delete or autoscaling must be passed",
			k.Name)
	case r.Has("autoscalingenabled") && (len(given) == 0 || given[worker] != nil):
		err = next.autoscale(r)
	case r.IntegerOr("size", k.size()) == k.size() && !r.Has("nodeids"):
	case k.state == stopped:
		err = cloud.Denied("Kubernetes cluster : %s is in Stopped state", k.Name)
	default:
		err = next.resize(r, given[worker] != nil)
	}
	if err := cmp.Or(err, next.checkOfferings(k.version), k.checkResize(r, &next)); err != nil {
		return nil, err
	}
	if err := k.checkNodesScale(r, &next); err != nil {
		k.state = alert
		return nil, err
	}
	*k = next
	if err := k.fitNodes(r); err != nil {
		return nil, err
	}
	return k.result(r)
}

// moveAll records from 4.21 the offering of each type of node that moves. The default follows only if the workers do.
func (k *cluster) moveAll(r *cloud.Request, to *offering.Service) {
	workersMove := k.offeringOf(worker) != to
	for _, nodeType := range []string{control, etcd, worker} {
		if r.Knows("4.21") && k.offeringOf(nodeType) != to {
			k.offerings[nodeType] = to
		}
	}
	if workersMove {
		k.offering = to
	}
}

func (k *cluster) autoscale(r *cloud.Request) error {
	k.autoscaling, k.least, k.most = r.Flag("autoscalingenabled"), r.Integer("minsize"), r.Integer("maxsize")
	switch {
	case k.state != running:
		return cloud.APIError(cloud.CodeInternal, "Failed to scale Kubernetes cluster ID: %d", k.Number) // it is set up over SSH
	case !k.autoscaling:
		k.least, k.most = 0, 0
		return nil
	case r.Has("size") || r.Has("serviceofferingid") && !r.Knows("4.21"):
		return cloud.Invalid("Autoscaling can not be passed along with nodeids or clustersize or service offering")
	case k.least < 1 || k.most <= k.least:
		return cloud.Invalid("Autoscaling requires minsize to be at least 1, and maxsize to be greater than minsize")
	}
	return k.checkSize(r, k.most)
}

func (k *cluster) checkResize(r *cloud.Request, next *cluster) error {
	for nodeType, count := range k.counts {
		switch from, to := k.offeringOf(nodeType), next.offeringOf(nodeType); {
		case count == 0 || from == to || k.state != running:
		case to.CPUs*to.Speed < from.CPUs*from.Speed || to.Memory < from.Memory:
			return cloud.Uncaught("Kubernetes cluster cannot be scaled down for service offering. Service offering : %s offers lesser resources"+
				" as compared to service offering : %s", to.Name, from.Name)
		case r.Hypervisor == infrastructure.KVM:
			return cloud.Uncaught("Scaling Kubernetes cluster with running VMs on hypervisor KVM is not supported")
		}
	}
	return nil
}

// checkNodesScale finds what the server does only once the cluster is Scaling.
func (k *cluster) checkNodesScale(r *cloud.Request, next *cluster) error {
	for nodeType, nodes := range k.nodes {
		for _, vm := range nodes {
			if to := next.offeringOf(nodeType); k.state == running && to != vm.Offering {
				if err := instance.CheckLiveScale(r, vm, to); err != nil {
					return cloud.Uncaught("Scaling Kubernetes cluster : %s failed, unable to scale cluster VM : %s due to %v", k.Name, vm.Name, err)
				}
			}
		}
	}
	return nil
}
