package datasources

import (
	"context"
	"strconv"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/datasources/lookup"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service"
	"terraform-provider-cloudstack/internal/service/infrastructure"
)

type (
	pod             = cloudstack.Pod
	podRange        = cloudstack.PodIpranges
	hostCluster     = cloudstack.Cluster
	physicalNetwork = cloudstack.PhysicalNetwork
	capacity        = cloudstack.PodCapacity
)

func firstOf(texts []string) string { return append(texts, "")[0] }

var pods = &lookup.Kind[pod]{
	Name:  "pod",
	Finds: "Finds a pod.",
	Noun:  "pod",
	Search: func(ctx context.Context, c *service.Client, q lookup.Query) ([]*pod, error) {
		return c.Infrastructure.SearchPods(ctx, q.Search)
	},
	Fields: []lookup.Field[pod]{
		lookup.String("id", "ID of the pod.", func(p *pod) string { return p.Id }),
		lookup.String("pod_id", "The same as `id`.", func(p *pod) string { return p.Id }),
		lookup.String("name", "Name of the pod.", func(p *pod) string { return p.Name }),
		lookup.String("zone", "The name of the zone.", func(p *pod) string { return p.Zonename }),
		lookup.String("zone_id", "The ID of the zone.", func(p *pod) string { return p.Zoneid }),
		lookup.String("zone_name", "The name of the zone.", func(p *pod) string { return p.Zonename }),
		lookup.String("allocation_state", "`Enabled` or `Disabled`.", func(p *pod) string { return p.Allocationstate }),
		lookup.String("gateway", "The gateway of the management subnet.", func(p *pod) string { return p.Gateway }),
		lookup.String("netmask", "The subnet's mask.", func(p *pod) string { return p.Netmask }),
		lookup.String("start_ip", "The start of the first range.", func(p *pod) string { return firstOf(p.Startip) }),
		lookup.String("end_ip", "The end of the first range.", func(p *pod) string { return firstOf(p.Endip) }),
		lookup.String("vlan_id", "The VLAN of the first range.", func(p *pod) string { return firstOf(p.Vlanid) }),
		lookup.Objects("ip_ranges", "The ranges of management addresses.", func(p *pod) []podRange { return p.Ipranges },
			lookup.String("start_ip", "The first address of the range.", func(r *podRange) string { return r.Startip }),
			lookup.String("end_ip", "The last address of the range.", func(r *podRange) string { return r.Endip }),
			lookup.String("gateway", "The gateway, if the server reports one for the range.", func(r *podRange) string { return r.Gateway }),
			lookup.String("for_system_vms", "`1` if the range is reserved for system VMs, or else `0`.", func(r *podRange) string { return r.Forsystemvms }),
			lookup.String("vlan_id", "The VLAN.", func(r *podRange) string { return r.Vlanid }),
		),
		accessGroups(func(p *pod) string { return p.Storageaccessgroups }),
		capacities(func(p *pod) []capacity { return p.Capacity }),
	},
}

var hostClusters = &lookup.Kind[hostCluster]{
	Name:  "cluster",
	Finds: "Finds a cluster of hosts.",
	Noun:  "cluster",
	Search: func(ctx context.Context, c *service.Client, q lookup.Query) ([]*hostCluster, error) {
		return c.Infrastructure.SearchHostClusters(ctx, q.Search)
	},
	Fields: append([]lookup.Field[hostCluster]{
		lookup.String("id", "ID of the cluster.", func(c *hostCluster) string { return c.Id }),
		lookup.String("name", "Name of the cluster.", func(c *hostCluster) string { return c.Name }),
		lookup.String("cluster_name", "The same as `name`.", func(c *hostCluster) string { return c.Name }),
		lookup.String("cluster_type", "`CloudManaged` or `ExternalManaged`.", func(c *hostCluster) string { return c.Clustertype }),
		lookup.String("hypervisor", "The hypervisor.", func(c *hostCluster) string { return c.Hypervisortype }),
		lookup.String("arch", "The hosts' architecture, from CloudStack 4.20.", func(c *hostCluster) string { return c.Arch }),
		lookup.String("allocation_state", "`Enabled` or `Disabled`.", func(c *hostCluster) string { return c.Allocationstate }),
		lookup.String("managed_state", "Whether the server manages the hosts, such as `Managed`.", func(c *hostCluster) string { return c.Managedstate }),
		lookup.String("pod_id", "The ID of the pod.", func(c *hostCluster) string { return c.Podid }),
		lookup.String("pod_name", "The name of the pod.", func(c *hostCluster) string { return c.Podname }),
		lookup.String("zone", "The name of the zone.", func(c *hostCluster) string { return c.Zonename }),
		lookup.String("zone_id", "The ID of the zone.", func(c *hostCluster) string { return c.Zoneid }),
		lookup.String("zone_name", "The name of the zone.", func(c *hostCluster) string { return c.Zonename }),
		lookup.String("cpu_overcommit_ratio", "How far CPUs are overcommitted.", func(c *hostCluster) string { return c.Cpuovercommitratio }),
		lookup.String("memory_overcommit_ratio", "How far memory is overcommitted.", func(c *hostCluster) string { return c.Memoryovercommitratio }),
		lookup.String("ovm3_vip", "The virtual address of an Oracle VM 3 pool.", func(c *hostCluster) string { return c.Ovm3vip }),
		lookup.String("ovm3vip", "The same as `ovm3_vip`.", func(c *hostCluster) string { return c.Ovm3vip }),
		lookup.Bool("ha_enabled", "Whether high availability works for its hosts.",
			func(c *hostCluster) bool { return infrastructure.HighAvailability.IsOn(c.Resourcedetails) }),
		lookup.Bool("out_of_band_enabled", "Whether out-of-band management works for its hosts.",
			func(c *hostCluster) bool { return infrastructure.OutOfBand.IsOn(c.Resourcedetails) }),
		accessGroups(func(c *hostCluster) string { return c.Storageaccessgroups }),
		capacities(func(c *hostCluster) []capacity {
			return lookup.Map(c.Capacity, func(each cloudstack.ClusterCapacity) capacity { return capacity(each) })
		}),
	}, unreportedOfClusters()...),
}

// unreportedOfClusters are attributes that 0.6.0 has, and that configurations may therefore name.
func unreportedOfClusters() (fields []lookup.Field[hostCluster]) {
	for name := range strings.FieldsSeq(`guest_vswitch_name guest_vswitch_type ovm3_cluster ovm3_pool password public_vswitch_name
		public_vswitch_type url username vsm_ip_address vsm_password vsm_username`) {
		field := lookup.String(name, "Always empty: the server does not report it.", func(*hostCluster) string { return "" })
		if strings.HasSuffix(name, "password") {
			field = field.Sensitive()
		}
		fields = append(fields, field)
	}
	return fields
}

func accessGroups[T any](get func(*T) string) lookup.Field[T] {
	return lookup.StringList("storage_access_groups", "Its own storage access groups, from CloudStack 4.21.",
		func(object *T) []string { return values.SplitList(get(object)) })
}

func capacities[T any](get func(*T) []capacity) lookup.Field[T] {
	return lookup.Objects("capacity", "Figures of use. They change at every read, so they are not asked for, and the list is empty.", get,
		lookup.String("name", "What is measured.", func(c *capacity) string { return c.Name }),
		lookup.String("type", "The number for that.", func(c *capacity) string { return strconv.Itoa(c.Type) }),
		lookup.Int64("capacity_total", "How much there is.", func(c *capacity) int64 { return c.Capacitytotal }),
		lookup.Int64("capacity_allocated", "How much is allocated.", func(c *capacity) int64 { return c.Capacityallocated }),
		lookup.Int64("capacity_used", "How much is used.", func(c *capacity) int64 { return c.Capacityused }),
		lookup.Int64("percent_used", "The same, in whole per cent.", func(c *capacity) int64 {
			percent, _ := strconv.ParseFloat(c.Percentused, 64)
			return int64(percent)
		}),
		lookup.String("cluster_id", "The ID of the cluster.", func(c *capacity) string { return c.Clusterid }),
		lookup.String("cluster_name", "The name of the cluster.", func(c *capacity) string { return c.Clustername }),
		lookup.String("pod_id", "The ID of the pod.", func(c *capacity) string { return c.Podid }),
		lookup.String("pod_name", "The name of the pod.", func(c *capacity) string { return c.Podname }),
		lookup.String("zone_id", "The ID of the zone.", func(c *capacity) string { return c.Zoneid }),
		lookup.String("zone_name", "The name of the zone.", func(c *capacity) string { return c.Zonename }),
	)
}

var physicalNetworks = &lookup.Kind[physicalNetwork]{
	Name:  "physical_network",
	Finds: "Finds a physical network.",
	Noun:  "physical network",
	Search: func(ctx context.Context, c *service.Client, q lookup.Query) ([]*physicalNetwork, error) {
		return c.Infrastructure.SearchPhysicalNetworks(ctx, q.Search)
	},
	// 0.6.0 took the last one listed.
	LastWins: true,
	Fields: []lookup.Field[physicalNetwork]{
		lookup.String("id", "ID of the physical network.", func(n *physicalNetwork) string { return n.Id }),
		lookup.String("name", "Name of the physical network.", func(n *physicalNetwork) string { return n.Name }),
		lookup.String("zone", "The name of the zone.", func(n *physicalNetwork) string { return n.Zonename }),
		lookup.String("zone_id", "The ID of the zone.", func(n *physicalNetwork) string { return n.Zoneid }),
		lookup.String("state", "`Enabled` or `Disabled`.", func(n *physicalNetwork) string { return n.State }),
		lookup.String("broadcast_domain_range", "`ZONE` or `POD`.", func(n *physicalNetwork) string { return n.Broadcastdomainrange }),
		lookup.StringList("isolation_methods", "How guest networks are kept apart.",
			func(n *physicalNetwork) []string { return values.SplitList(n.Isolationmethods) }),
		lookup.String("network_speed", "The speed.", func(n *physicalNetwork) string { return n.Networkspeed }),
		lookup.String("vlan", "The VLANs for guest networks.", func(n *physicalNetwork) string { return n.Vlan }),
	},
}
