package infrastructure

import (
	"net/netip"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

// The zones, pods, clusters and hosts of the initial inventory.
const (
	MainZone          = "Sandbox-simulator"
	SecurityGroupZone = "Sandbox-security-groups" // advanced, with SharedNetwork
	BasicZone         = "Sandbox-basic"

	MainPod      = "POD0"
	MainCluster  = "C0" // FirstHost and SecondHost
	OtherCluster = "C1" // ThirdHost
	FirstHost    = "SimulatedAgent.C0.1"
	SecondHost   = "SimulatedAgent.C0.2"
	ThirdHost    = "SimulatedAgent.C1.1"
)

// The hypervisors that hosts can have.
const (
	Simulator = "Simulator"
	KVM       = "KVM"
	XenServer = "XenServer"
	VMware    = "VMware"
)

const zoneDNS = "10.147.28.6"

func stockZones(c *cloud.Cloud) {
	pod := stockPod(c, &cloud.Zone{Record: cloud.Record{Name: MainZone}, GuestCIDR: netip.MustParsePrefix("10.1.1.0/24")}, MainPod)
	stockCluster(c, pod, MainCluster, FirstHost, SecondHost)
	stockCluster(c, pod, OtherCluster, ThirdHost)
	stockCluster(c, stockPod(c, &cloud.Zone{Record: cloud.Record{Name: SecurityGroupZone}, SecurityGroups: true}, "POD1"), "C2", "SimulatedAgent.C2.1")
	stockCluster(c, stockPod(c, &cloud.Zone{Record: cloud.Record{Name: BasicZone}, Basic: true, SecurityGroups: true}, "POD2"), "C3", "SimulatedAgent.C3.1")
	for _, z := range Zones.All(c) {
		Pools.Insert(c, &Pool{Record: cloud.Record{Name: "Primary of " + z.Name, Zone: z}, provider: defaultPoolProvider, state: up})
	}
}

// stockPod adds a zone with one pod.
func stockPod(c *cloud.Cloud, in *cloud.Zone, name string) *Pod {
	in.DNS1, in.InternalDNS1, in.Enabled = zoneDNS, zoneDNS, true
	return Pods.Insert(c, &Pod{
		Record: cloud.Record{Name: name, Zone: addZone(c, in)}, enabled: true,
		subnet: addressRange{gateway: "172.16.15.1", netmask: "255.255.255.0"}, ranges: []podRange{{start: "172.16.15.2", end: "172.16.15.200", vlan: untagged}},
	})
}

func stockCluster(c *cloud.Cloud, pod *Pod, name string, hosts ...string) {
	cluster := addCluster(c, pod, name, c.Hypervisor)
	for _, host := range hosts {
		insertHost(c, cluster, host)
	}
}
