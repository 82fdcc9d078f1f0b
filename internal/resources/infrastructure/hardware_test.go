package infrastructure_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

// inMainZone is the arguments that place a host or a pool in the inventory's first pod.
func inMainZone(cloud *acctest.Cloud) string {
	return args("zone_id", cloud.IDOf("listZones", acctest.Zone), "pod_id", cloud.IDOf("listPods", simulator.Pod))
}

func host(cloud *acctest.Cloud, name string, more ...string) string {
	return block("host."+name, append(more, inMainZone(cloud), args("hypervisor", simulator.Hypervisor, "url", "http://sim/c0/"+name, "username", "root"))...)
}

func instanceOn(cloud *acctest.Cloud, params ...string) string {
	owner := acctest.Owner{Cloud: cloud}
	return owner.Instance("web", owner.Network("web", "10.1.1.1", "255.255.255.0"), params...)
}

func TestAHostIsEmptiedBeforeItGoes(t *testing.T) {
	cloud, w := withHardware(t)
	common := args("cluster_name", simulator.Cluster, "password", "secret")
	w.Configure(host(cloud, "a", common, "prevent_destroy = true") + host(cloud, "b", common, `allocation_state = "Disabled"`)).Apply()
	hostID := w.Object("cloudstack_host.a").Text("id")
	vmID := instanceOn(cloud, "hostid", hostID)
	w.Configure("").Fails("plan", "is protected")

	w.Configure(host(cloud, "a", common) + host(cloud, "b", common)).Applies("0 added, 2 changed, 0 destroyed")
	cloud.Says(w.Destroy(), `It runs instance "web"`, "2 destroyed")
	vm := acctest.One[cloudstack.VirtualMachine](cloud, "listVirtualMachines", "id", vmID)
	acctest.Equal(cloud, "the instance, and whether it has moved", fmt.Sprint(vm.State, vm.Hostid != hostID), "Runningtrue")
}

func TestForceRemovesAHostThatMissesMaintenance(t *testing.T) {
	cloud, w := withHardware(t)
	common := args("cluster_name", simulator.Cluster, "password", "secret")
	w.Configure(host(cloud, "a", common)).Apply()
	cloud.Ignore("prepareHostForMaintenance")
	w.Fails("destroy", "did not reach maintenance")
	w.Configure(host(cloud, "a", common, "force_destroy = true")).Apply()
	cloud.Says(w.Destroy(), "1 destroyed")
}

func TestAHostOutlivesEditsOfItsPasswordAndItsClustersName(t *testing.T) {
	cloud, w := withHardware(t)
	config := func(name, password string) string {
		return block("cluster.a", inMainZone(cloud), args("cluster_name", name, "cluster_type", "CloudManaged", "hypervisor", simulator.Hypervisor)) +
			host(cloud, "a", "cluster_name = cloudstack_cluster.a.cluster_name", password)
	}
	w.Configure(config("one", `password = "first"`)).Apply()
	cloud.Says(w.Configure(config("two", `password = "second"`)).Apply(), "`password` stays as it was at creation", "0 added, 2 changed, 0 destroyed")
	w.Configure(config("two", `password_wo = "first"`)).Applies("0 added, 1 changed, 0 destroyed")
	acctest.Equal(cloud, "password in state", strings.Contains(w.Read(acctest.StateFile), "first"), false)
}

func TestAMistypedClusterCostsNoHost(t *testing.T) {
	cloud, w := withHardware(t)
	config := func(cluster, ofHost string) string {
		return block("cluster.a", inMainZone(cloud), args("cluster_name", cluster, "cluster_type", "CloudManaged", "hypervisor", simulator.Hypervisor)) +
			host(cloud, "a", args("cluster_name", ofHost, "password", "secret"), "depends_on = [cloudstack_cluster.a]")
	}
	w.Configure(config("one", "one")).Apply()
	w.Configure(config("one", "oen")).Fails("plan", `no host cluster is named "oen"`)
	w.Configure(config("two", "two")).Applies("0 added, 2 changed, 0 destroyed")
}

func TestAHostThatTheCloudHasIsNotTriedAgain(t *testing.T) {
	acctest.SimulatorOnly(t, "the Simulator hypervisor makes a new host of any address")
	cloud, w := withHardware(t)
	common := args("cluster_name", simulator.Cluster, "password", "secret")
	w.Configure(host(cloud, "a", common, args("cluster_id", cloud.IDOf("listClusters", simulator.Cluster)))).Fails("plan", "and not both")
	w.Configure(host(cloud, "a", common)).Apply()
	cloud.Workspace().Configure(host(cloud, "a", common)).Fails("apply", "To manage it, import "+w.Object("cloudstack_host.a").Text("id"))
}

func TestAPoolThatHoldsVolumesIsLeftAsItIs(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	root := acctest.One[cloudstack.Volume](cloud, "listVolumes", "virtualmachineid", instanceOn(cloud))
	w.Configure(block("storage_pool.a", args("name", root.Storage, "zone_id", root.Zoneid))).Run("import", "cloudstack_storage_pool.a", root.Storageid)
	defer w.Run("state", "rm", "cloudstack_storage_pool.a")
	cloud.ResetCalls()
	w.Fails("destroy", "is in use, and will be removed", "migrate or expunge them first")
	acctest.Equal(cloud, "changes", cloud.Changes(), nil)
}

func TestAClustersPoolKeepsTheHypervisorThatTheServerDrops(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	w.Configure(block("storage_pool.a", inMainZone(cloud),
		args("name", "a", "url", "nfs://10.0.0.1/a", "cluster_id", cloud.IDOf("listClusters", simulator.Cluster), "hypervisor", simulator.Hypervisor)))
	w.Legacy().Apply()
	cloud.ResetCalls()
	cloud.Says(w.Apply(), "0 added", "0 destroyed")
	acctest.Equal(cloud, "changes", cloud.Changes(), nil)
	w.PlansEmpty()
}

func TestSystemVMsStayWhileTheZoneHasInstances(t *testing.T) {
	acctest.SimulatorOnly(t, "it builds up a zone of the inventory, which a real server has built already")
	cloud, w := acctest.Administered(t, simulator.Options{})
	zoneID := cloud.IDOf("listZones", acctest.Zone)
	cloud.Do("updateZone", "id", zoneID, "allocationstate", "Disabled")
	networkID := in(cloud).physicalNetwork(zoneID)
	for _, kind := range []string{"Management", "Public"} {
		cloud.Make("addTrafficType", "physicalnetworkid", networkID, "traffictype", kind)
	}
	cloud.Do("updateZone", "id", zoneID, "allocationstate", "Enabled")
	cloud.Make("addImageStore", "provider", "NFS", "url", "nfs://10.0.0.1/images", "zoneid", zoneID)
	w.Configure(block("vlan_ip_range.a", args("zone_id", zoneID, "gateway", "203.0.113.1", "netmask", "255.255.255.0", "start_ip", "203.0.113.9"))).Apply()
	instanceOn(cloud)
	acctest.One[cloudstack.SystemVm](cloud, "listSystemVms", "zoneid", zoneID)
	cloud.ResetCalls()
	w.Fails("destroy", "Ips are in use")
	acctest.Equal(cloud, "changes", cloud.Changes(), []string{"deleteVlanIpRange"})
}
