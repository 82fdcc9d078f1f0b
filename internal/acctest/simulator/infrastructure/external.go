package infrastructure

import (
	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

// external is the hypervisor of a cluster that an extension drives. The simulator has no hosts of it.
const external = "External"

// IsExternal reports a cluster that an extension can be registered with.
func (c *Cluster) IsExternal() bool { return c.hypervisor == external }

// AddExternalCluster lets addCluster take that hypervisor, from the release that has extensions.
func AddExternalCluster(r *cloud.Request, run cloud.Handler) (cloud.Body, error) {
	pod := cloud.Arg[*Pod](r, "podid")
	if !r.Knows("4.21") || cloud.OneOf(r.Text("hypervisor"), external) == "" ||
		pod.Zone.ID != r.Text("zoneid") || clusterNamed(r, pod, r.Text("clustername")) != nil {
		return run(r)
	}
	c := addCluster(r.Cloud, pod, r.Text("clustername"), external)
	c.enabled = wantsEnabled(r, "allocationstate", true)
	return cloud.Page(r, "cluster", []*Cluster{c}, (*Cluster).reply)
}
