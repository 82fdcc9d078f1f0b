package infrastructure_test

import (
	"cmp"
	"strings"
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/live"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

var (
	args  = contract.Args
	block = acctest.Block
)

// builder makes parents through the API: a contract's Site.Parent, or a cloud's Make.
type builder struct {
	parent func(create, remove string, params ...string) string
	name   func() string
}

func on(s *contract.Site) builder { return builder{s.Parent, s.ParentName} }

func in(cloud *acctest.Cloud) builder {
	return builder{func(create, _ string, params ...string) string { return cloud.Make(create, params...) }, func() string { return "parent" }}
}

func (b builder) domain() string { return b.parent("createDomain", "deleteDomain", "name", b.name()) }

func (b builder) zone() string {
	return b.parent("createZone", "deleteZone", "name", b.name(), "networktype", "Advanced", "dns1", "9.9.9.9", "internaldns1", "9.9.9.9")
}

func (b builder) pod(zoneID string) string { return b.podIn(zoneID, "10.20.0") }

// podIn takes the first three bytes of a subnet.
func (b builder) podIn(zoneID, subnet string) string {
	return b.parent("createPod", "deletePod", "name", b.name(), "zoneid", zoneID, "gateway", subnet+".1", "netmask", "255.255.255.0", "startip", subnet+".100")
}

func (b builder) cluster(zoneID, podID string) string {
	return b.clusterOf(simulator.Hypervisor, zoneID, podID)
}

func (b builder) clusterOf(hypervisor, zoneID, podID string) string {
	return b.parent("addCluster", "deleteCluster", "clustername", b.name(), "zoneid", zoneID, "podid", podID, "clustertype", "CloudManaged",
		"hypervisor", hypervisor)
}

func (b builder) physicalNetwork(zoneID string) string {
	return b.parent("createPhysicalNetwork", "deletePhysicalNetwork", "name", b.name(), "zoneid", zoneID)
}

// needsNoHardware skips a trial that adds hosts or storage, unless the cloud only pretends to reach them.
func needsNoHardware(s *contract.Site) {
	s.SkipUnless(!acctest.Live() || s.Hypervisor == simulator.Hypervisor, "simulated hardware")
}

// deletesHosts is false before 4.19, where the Simulator hypervisor fails that.
func deletesHosts(s interface{ AtLeast(string) bool }) bool { return s.AtLeast("4.19") }

const hostsStay = "a Simulator hypervisor that can delete a host, which that of 4.18 cannot"

// usableHost gives the zone a host while the trial lasts.
func usableHost(s *contract.Site, zoneID string) (podID, clusterID string) {
	s.SkipUnless(!acctest.Live() || deletesHosts(s), hostsStay)
	podID = on(s).pod(zoneID)
	return podID, usableCluster(s, zoneID, podID)
}

// usableCluster makes a cluster with one host.
func usableCluster(s *contract.Site, zoneID, podID string) string {
	clusterID := on(s).cluster(zoneID, podID)
	hostIn(s, zoneID, podID, clusterID)
	return clusterID
}

func hostIn(s *contract.Site, zoneID, podID, clusterID string) string {
	id := s.Parent("addHost", "", "zoneid", zoneID, "podid", podID, "clusterid", clusterID,
		"hypervisor", simulator.Hypervisor, "url", "http://sim/c0/"+s.ParentName(), "username", "root", "password", "secret")
	s.Finally("deleteHost", "id", id, "forced", "true")
	return id
}

// ownHosts makes a zone with a cluster, and returns what adds a host to that.
func ownHosts(s *contract.Site) func() string {
	needsNoHardware(s)
	s.SkipUnless(!acctest.Live() || deletesHosts(s), hostsStay)
	zoneID := on(s).zone()
	podID := on(s).pod(zoneID)
	clusterID := on(s).cluster(zoneID, podID)
	return func() string { return hostIn(s, zoneID, podID, clusterID) }
}

// vlanNetwork makes a physical network with the guest VLANs 100 to 199.
func (b builder) vlanNetwork(zoneID string) string {
	return b.parent("createPhysicalNetwork", "deletePhysicalNetwork", "name", b.name(), "zoneid", zoneID, "isolationmethods", "VLAN", "vlan", "100-199")
}

// withHardware is acctest.Administered for a test that adds hosts.
func withHardware(t *testing.T) (*acctest.Cloud, *acctest.Workspace) {
	t.Helper()
	cloud, w := acctest.Administered(t, simulator.Options{})
	if !deletesHosts(cloud) {
		t.Skip("needs " + hostsStay)
	}
	return cloud, w
}

// rack is a workspace whose configurations are added to a zone, a pod and a cluster, all called a.
type rack struct {
	*acctest.Workspace
	t     *testing.T
	cloud *acctest.Cloud
	// prefix makes names that no other test has.
	prefix string
	// ofZone and ofCluster are further arguments.
	ofZone, ofCluster, hypervisor string
}

const (
	zoneA    = "zone_id = cloudstack_zone.a.id"
	podA     = "pod_id = cloudstack_pod.a.id"
	hostA    = "host_id = cloudstack_host.a.id"
	clusterA = "cluster_id = cloudstack_cluster.a.id"
)

// newRack returns one that the test must clear, with defer.
func newRack(t *testing.T, options simulator.Options) *rack {
	t.Helper()
	cloud := acctest.New(t, options)
	cloud.ServeInProcess()
	return &rack{Workspace: cloud.Workspace(), t: t, cloud: cloud, prefix: live.NewPrefix(), hypervisor: cmp.Or(options.Hypervisor, simulator.Hypervisor)}
}

func (r *rack) clear() {
	if acctest.Live() {
		r.Configure("").Destroy()
	}
}

func (r *rack) with(blocks ...string) *acctest.Workspace {
	return r.Configure(strings.Join(blocks, "") +
		block("zone.a", r.ofZone, args("name", r.prefix+"zone", "network_type", "Advanced", "dns1", "9.9.9.9", "internal_dns1", "9.9.9.9")) +
		block("pod.a", zoneA, args("name", "a", "gateway", "10.20.0.1", "netmask", "255.255.255.0", "start_ip", "10.20.0.2", "end_ip", "10.20.0.9")) +
		block("cluster.a", zoneA, podA, r.ofCluster, args("cluster_name", "a", "cluster_type", "CloudManaged", "hypervisor", r.hypervisor)))
}

func (r *rack) host(more ...string) string {
	if acctest.Live() && !deletesHosts(r.cloud) {
		r.t.Skip("needs " + hostsStay)
	}
	return block("host.a", append(more, zoneA, podA, clusterA, args("hypervisor", r.hypervisor, "url", "http://sim/c0/"+r.prefix+"a", "username", "root"))...)
}

func (r *rack) domain(name string) string { return block("domain."+name, args("name", r.prefix+name)) }

func (r *rack) id(address string) string { return r.Object("cloudstack_" + address).Text("id") }

// changes applies the configuration, and returns the commands that changed something.
func (r *rack) changes(blocks ...string) []string {
	r.cloud.ResetCalls()
	r.with(blocks...).Apply()
	return r.cloud.Changes()
}

// sent returns a parameter of the first such command since the calls were reset.
func (r *rack) sent(command, param string) string {
	for _, call := range r.cloud.Calls() {
		if call.Command == command {
			return call.Params.Get(param)
		}
	}
	return "no " + command
}
