package infrastructure

import (
	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

// HasHypervisor reports whether a zone has a cluster of a hypervisor, with or without hosts.
func HasHypervisor(in cloud.Holder, z *cloud.Zone, hypervisor string) bool {
	return Clusters.Any(in, func(c *Cluster) bool { return c.Zone == z && c.hypervisor == hypervisor })
}
