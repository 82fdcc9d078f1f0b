package infrastructure_test

import (
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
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
	return b.parent("addCluster", "deleteCluster", "clustername", b.name(), "zoneid", zoneID, "podid", podID, "clustertype", "CloudManaged",
		"hypervisor", simulator.Hypervisor)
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
	id := s.Parent("addHost", "", "zoneid", zoneID, "podid", podID, "clusterid", clusterID,
		"hypervisor", simulator.Hypervisor, "url", "http://sim/c0/"+s.ParentName(), "username", "root", "password", "secret")
	s.Finally("deleteHost", "id", id, "forced", "true")
	return clusterID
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
