package infrastructure_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

// ownCluster is a cluster in the main zone with the one host a, which takes the instances of the offering that tagged makes.
func ownCluster(cloud *acctest.Cloud, more ...string) string {
	return block("cluster.a", inMainZone(cloud), args("cluster_name", "own", "cluster_type", "CloudManaged", "hypervisor", simulator.Hypervisor)) +
		host(cloud, "a", append(more, "cluster_id = cloudstack_cluster.a.id", `password = "secret"`)...)
}

func ownPool(cloud *acctest.Cloud, name string) string {
	return block("storage_pool."+name, inMainZone(cloud), args("name", name, "url", "nfs://10.0.0.1/"+name, "tags", name),
		"cluster_id = cloudstack_cluster.a.id", "depends_on = [cloudstack_host.a]")
}

// deploy starts an instance on host a, from a new offering.
func deploy(cloud *acctest.Cloud, w *acctest.Workspace, offering ...string) string {
	owner := acctest.Owner{Cloud: cloud}
	// This network has no router, which a real server might put on the test's pool.
	networkID := owner.CreateInZone("createNetwork", "name", "web", "displaytext", "web",
		"networkofferingid", cloud.IDOf("listNetworkOfferings", "DefaultL2NetworkOffering"))
	return owner.CreateInZone("deployVirtualMachine", "name", "web", "networkids", networkID,
		"hostid", w.Object("cloudstack_host.a").Text("id"),
		"templateid", cloud.IDOf("listTemplates", acctest.Template, "templatefilter", "featured", "showunique", "true"),
		"serviceofferingid", cloud.Make("createServiceOffering", append(offering,
			"name", "placed", "displaytext", "placed", "cpunumber", "1", "cpuspeed", "500", "memory", "512")...))
}

func hostState(cloud *acctest.Cloud, w *acctest.Workspace) string {
	return acctest.One[cloudstack.Host](cloud, "listHosts", "id", w.Object("cloudstack_host.a").Text("id")).Resourcestate
}

func TestAHostKeepsTheVolumesOnItsLocalStorage(t *testing.T) {
	cloud, w := withHardware(t)
	zoneID := cloud.IDOf("listZones", acctest.Zone)
	cloud.Do("updateZone", "id", zoneID, "localstorageenabled", "true")
	defer cloud.Do("updateZone", "id", zoneID, "localstorageenabled", "false")
	w.Configure(ownCluster(cloud, "force_destroy = true")).Apply()
	vmID := deploy(cloud, w, "storagetype", "local")
	cloud.Do("stopVirtualMachine", "id", vmID)
	root := acctest.One[cloudstack.Volume](cloud, "listVolumes", "virtualmachineid", vmID)

	cloud.ResetCalls()
	w.Fails("destroy", "has volumes on its local storage", root.Id, "which the server would erase")
	output, _ := w.Try("apply", "-auto-approve", "-replace=cloudstack_host.a")
	cloud.Says(output, "which the server would erase")
	acctest.Equal(cloud, "changes", cloud.Changes(), nil)

	cloud.Do("destroyVirtualMachine", "id", vmID, "expunge", "true")
	cloud.Says(w.Destroy(), "2 destroyed")
}

func TestTheLastHostOfAnInstanceIsNotRemoved(t *testing.T) {
	cloud, w := withHardware(t)
	w.Configure(ownCluster(cloud) + ownPool(cloud, "fast")).Apply()
	vmID := deploy(cloud, w, "tags", "fast")
	defer cloud.Do("destroyVirtualMachine", "id", vmID, "expunge", "true")
	for _, state := range []string{"Enabled", "Disabled"} {
		w.Configure(ownCluster(cloud, args("allocation_state", state)) + strings.ReplaceAll(ownPool(cloud, "fast"), "cloudstack_host.a", "")).Apply()
		output, _ := w.Try("destroy", "-auto-approve", "-target=cloudstack_host.a")
		cloud.Says(output, "no other enabled host", `would stop instance "web"`)
		acctest.Equal(cloud, "the host's state", hostState(cloud, w), state)
	}
	w.Configure(ownCluster(cloud, `allocation_state = "Enabled"`) + ownPool(cloud, "fast")).Apply()
}

func TestAPoolsRemovalExpungesNoDeletedVolume(t *testing.T) {
	cloud, w := withHardware(t)
	w.Configure(ownCluster(cloud, "force_destroy = true") + ownPool(cloud, "fast") + ownPool(cloud, "slow")).Apply()
	vmID := deploy(cloud, w, "tags", "fast")
	deleted := map[string]string{}
	for _, pool := range []string{"fast", "slow"} {
		offering := cloud.Make("createDiskOffering", "name", pool, "displaytext", pool, "disksize", "1", "tags", pool)
		deleted[pool] = acctest.Owner{Cloud: cloud}.CreateInZone("createVolume", "name", pool, "diskofferingid", offering)
		cloud.Do("attachVolume", "id", deleted[pool], "virtualmachineid", vmID)
		cloud.Do("detachVolume", "id", deleted[pool])
		cloud.Do("destroyVolume", "id", deleted[pool])
	}
	cloud.Do("destroyVirtualMachine", "id", vmID, "expunge", "true")
	w.Configure(ownCluster(cloud, "force_destroy = true")+ownPool(cloud, "fast")).Fails("apply", `still holds deleted volume "slow"`)

	cloud.Do("destroyVolume", "id", deleted["slow"], "expunge", "true")
	cloud.ResetCalls()
	w.Applies("0 added, 0 changed, 1 destroyed")
	acctest.Equal(cloud, "a forced call", slices.ContainsFunc(cloud.Calls(), func(c simulator.Call) bool { return c.Params.Has("forced") }), false)
	acctest.Equal(cloud, "the other pool's volume", acctest.One[cloudstack.Volume](cloud, "listVolumes", "id", deleted["fast"], "state", "Destroy").State,
		"Destroy")

	// What a router leaves on a pool is listed nowhere, and only force removes it.
	w.Configure(ownCluster(cloud, "force_destroy = true") + ownPool(cloud, "fast") + ownPool(cloud, "spare")).Apply()
	cloud.Inject(simulator.Fault{
		Match: func(c simulator.Call) bool { return c.Command == "deleteStoragePool" && !c.Params.Has("forced") },
		Code:  530, Text: "Cannot delete pool spare as there are non-destroyed volumes associated to this pool.",
	})
	w.Configure(ownCluster(cloud, "force_destroy = true")+ownPool(cloud, "fast")).Fails("apply", `would also expunge deleted volume "fast"`)
	acctest.Equal(cloud, "the pool's state", acctest.One[cloudstack.StoragePool](cloud, "listStoragePools",
		"id", w.Object("cloudstack_storage_pool.spare").Text("id")).State, "Up")
	cloud.Do("destroyVolume", "id", deleted["fast"], "expunge", "true")
	w.Applies("0 added, 0 changed, 1 destroyed")
}

func TestADedicatedRangeKeepsWhatItsOwnerHasAcquired(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	networkID := acctest.One[cloudstack.VirtualMachine](cloud, "listVirtualMachines", "id", instanceOn(cloud)).Nic[0].Networkid
	owner := acctest.One[cloudstack.Network](cloud, "listNetworks", "id", networkID)
	config := func(vlan, end string) string {
		return block("vlan_ip_range.a", args("zone_id", owner.Zoneid, "account", owner.Account, "domain_id", owner.Domainid, "for_virtual_network", "true",
			"vlan", vlan, "gateway", "203.0.113.1", "netmask", "255.255.255.0", "start_ip", "203.0.113.9", "end_ip", end))
	}
	w.Configure(config("71", "203.0.113.10")).Apply()
	w.Configure(config("71", "203.0.113.11")).Applies("0 added, 1 changed, 0 destroyed")
	addressID := cloud.Make("associateIpAddress", "networkid", networkID, "ipaddress", "203.0.113.10")

	w.Configure(config("72", "203.0.113.11")).Fails("apply", "is in use, and will be removed", "203.0.113.10", "which the server would release")
	open := strings.NewReplacer(args("account", owner.Account), "", args("domain_id", owner.Domainid), "").Replace(config("71", "203.0.113.11"))
	w.Configure(open).Fails("apply", "the range keeps its owner", "203.0.113.10")
	w.Configure(config("72", "203.0.113.11"))
	acctest.Equal(cloud, "the address", acctest.One[cloudstack.PublicIpAddress](cloud, "listPublicIpAddresses", "id", addressID).State, "Allocated")
	cloud.Do("disassociateIpAddress", "id", addressID)
	w.Applies("1 added, 0 changed, 1 destroyed")
}

func TestOneBoundOfADedicatedRangeMovesOnTheNewestRelease(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{Version: "4.22.1.0"})
	for _, end := range []string{"203.0.113.10", "203.0.113.11"} {
		w.Configure(block("vlan_ip_range.a", args("zone_id", cloud.IDOf("listZones", acctest.Zone), "project_id", cloud.IDOf("listProjects", acctest.Project),
			"for_virtual_network", "true", "vlan", "71", "gateway", "203.0.113.1", "netmask", "255.255.255.0",
			"start_ip", "203.0.113.9", "end_ip", end))).Apply()
	}
	held := acctest.One[cloudstack.VlanIpRange](cloud, "listVlanIpRanges", "id", w.Object("cloudstack_vlan_ip_range.a").Text("id"))
	acctest.Equal(cloud, "the last address", held.Endip, "203.0.113.11")
}

func TestGuestTrafficGoesWithItsPhysicalNetwork(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	acctest.Owner{Cloud: cloud}.Network("elsewhere", "10.1.1.1", "255.255.255.0")
	w.Configure(zone("Disabled") + physicalNetwork + traffic("Guest")).Apply()
	cloud.Says(w.Destroy(), "It goes with the physical network", "3 destroyed")
}

// wholeZone is one in which the server starts system VMs.
func wholeZone() string {
	const inZone, inPod = "zone_id = cloudstack_zone.west.id", "pod_id = cloudstack_pod.a.id"
	return zone("Enabled") + physicalNetwork + traffic("Management") + traffic("Public") +
		block("vlan_ip_range.a", inZone, "depends_on = [cloudstack_traffic_type.Public]", args("for_virtual_network", "true", "vlan", "73",
			"gateway", "203.0.113.1", "netmask", "255.255.255.0", "start_ip", "203.0.113.9", "end_ip", "203.0.113.19")) +
		block("pod.a", inZone, args("name", "a", "gateway", "10.20.0.1", "netmask", "255.255.255.0", "start_ip", "10.20.0.100")) +
		block("cluster.a", inZone, inPod, args("cluster_name", "a", "cluster_type", "CloudManaged", "hypervisor", simulator.Hypervisor)) +
		block("host.a", inZone, inPod, "cluster_id = cloudstack_cluster.a.id", "depends_on = [cloudstack_traffic_type.Management]",
			args("hypervisor", simulator.Hypervisor, "url", "http://sim/c0/a", "username", "root", "password", "secret")) +
		block("storage_pool.a", inZone, inPod, "cluster_id = cloudstack_cluster.a.id", "depends_on = [cloudstack_host.a]",
			args("name", "a", "url", "nfs://10.0.0.1/a")) +
		block("secondary_storage.a", inZone, "depends_on = [cloudstack_cluster.a]", args("storage_provider", "NFS", "url", "nfs://10.0.0.1/images"))
}

func TestSystemVMsAreEvictedBeforeTheirPoolEntersMaintenance(t *testing.T) {
	cloud, w := withHardware(t)
	output := w.Configure(wholeZone()).Apply()
	acctest.Equal(cloud, "a warning of no cluster", strings.Contains(output, "has no cluster yet"), false)
	cloud.Await("a system VM on the pool", func() bool {
		return len(acctest.List[cloudstack.SystemVm](cloud, "listSystemVms", "storageid", w.Object("cloudstack_storage_pool.a").Text("id"))) > 0
	})
	cloud.ResetCalls()
	cloud.Says(w.Run("destroy", "-auto-approve", "-target=cloudstack_storage_pool.a"), "its system VMs destroyed")
	acctest.Equal(cloud, "changes", slices.Compact(cloud.Changes()), []string{"updateZone", "destroySystemVm", "enableStorageMaintenance", "deleteStoragePool"})
	dropCopies(cloud, w.Object("cloudstack_zone.west").Text("id"))
	cloud.Says(w.Destroy(), "9 destroyed")
}

func TestAStoreNamesTheImagesThatHoldIt(t *testing.T) {
	cloud, w := withHardware(t)
	isoID := acctest.List[cloudstack.Iso](cloud, "registerIso", "name", "everywhere", "displaytext", "ISO", "url", "http://images.example.com/a.iso",
		"zoneid", "-1", "bootable", "false", "ispublic", "true")[0].Id
	w.Configure(wholeZone()).Apply()
	zoneID := w.Object("cloudstack_zone.west").Text("id")
	cloud.Await("the ISO's copy", func() bool {
		return len(acctest.List[cloudstack.SystemVm](cloud, "listSystemVms", "zoneid", zoneID)) > 0 &&
			slices.ContainsFunc(acctest.List[cloudstack.Iso](cloud, "listIsos", "isofilter", "all", "id", isoID, "zoneid", zoneID),
				func(iso cloudstack.Iso) bool { return iso.Isready })
	})
	output, _ := w.Try("destroy", "-auto-approve", "-target=cloudstack_secondary_storage.a")
	cloud.Says(output, fmt.Sprintf("ISO %q (%s)", "everywhere", isoID), "`zoneid="+zoneID+"`")
	dropCopies(cloud, zoneID)
	cloud.Says(w.Destroy(), "10 destroyed")
}

// dropCopies follows the advice for a store that holds ISOs for all zones.
func dropCopies(cloud *acctest.Cloud, zoneID string) {
	for _, iso := range acctest.List[cloudstack.Iso](cloud, "listIsos", "isofilter", "all", "listall", "true", "zoneid", zoneID) {
		if iso.Zoneid == zoneID && iso.Url != "" {
			cloud.Do("deleteIso", "id", iso.Id, "zoneid", zoneID)
		}
	}
}

func TestAStoreBeforeAnyClusterIsPointedOut(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{})
	w.Configure(zone("Disabled") + block("secondary_storage.a", "zone_id = cloudstack_zone.west.id",
		args("storage_provider", "NFS", "url", "nfs://10.0.0.1/images")))
	cloud.Says(w.Apply(), "has no cluster yet")
}

func TestAZoneIsEnabledAgainAfterItsPublicRangeIsReplaced(t *testing.T) {
	cloud, w := withHardware(t)
	w.Configure(wholeZone()).Apply()
	zoneID := w.Object("cloudstack_zone.west").Text("id")
	cloud.Await("a system VM", func() bool {
		return len(acctest.List[cloudstack.SystemVm](cloud, "listSystemVms", "zoneid", zoneID)) > 0
	})
	w.Configure(strings.Replace(wholeZone(), `"73"`, `"74"`, 1)).Applies("1 added, 0 changed, 1 destroyed")
	acctest.Equal(cloud, "the zone's state", stateOfWest(cloud), "Enabled")
	w.PlansEmpty()
	dropCopies(cloud, zoneID)
}
