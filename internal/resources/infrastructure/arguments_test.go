package infrastructure_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

func TestAnEditKeepsAClustersArchitecture(t *testing.T) {
	r := newRack(t, simulator.Options{})
	defer r.clear()
	r.cloud.Needs("4.20")
	for _, state := range []string{"Enabled", "Disabled"} {
		r.ofCluster = args("arch", "AArch64", "allocation_state", state)
		r.with().Apply()
		acctest.Equal(r.cloud, "the architecture", acctest.One[cloudstack.Cluster](r.cloud, "listClusters", "id", r.id("cluster.a")).Arch, "aarch64")
	}
}

func TestNewerArgumentsNameTheirRelease(t *testing.T) {
	acctest.SimulatorOnly(t, "it needs 4.18")
	r := newRack(t, simulator.Options{Version: "4.18.2.5"})
	r.ofZone = `storage_access_groups = ["fast"]`
	r.with().Fails("plan", "`storage_access_groups` needs CloudStack 4.21")
	r.ofZone, r.ofCluster = "", args("arch", "aarch64")
	r.with().Fails("plan", "`arch` needs CloudStack 4.20")
}

func TestAnEdgeZoneHasPodsWithoutAddresses(t *testing.T) {
	r := newRack(t, simulator.Options{})
	defer r.clear()
	edge := block("zone.edge", args("name", r.prefix+"edge", "network_type", "Advanced", "dns1", "9.9.9.9", "internal_dns1", "9.9.9.9", "is_edge", "true")) +
		block("pod.edge", `name = "edge"`, "zone_id = cloudstack_zone.edge.id")
	r.with(edge).Apply()
	r.PlansEmpty()
	acctest.Equal(r.cloud, "the type", acctest.One[cloudstack.Zone](r.cloud, "listZones", "id", r.id("zone.edge")).Type, "Edge")
	r.with(edge, block("pod.bare", `name = "bare"`, zoneA)).Fails("plan", "`gateway` must be set, unless the pod is in an edge zone")
}

func TestAPoolAndItsHostsShareAccessGroups(t *testing.T) {
	r := newRack(t, simulator.Options{})
	defer r.clear()
	r.cloud.Needs("4.21")
	for _, step := range [][3]string{{`["fast"]`, "fast", "1000"}, {`["slow"]`, "slow", "2000"}, {"null", "", "2000"}} {
		access := "storage_access_groups = " + step[0]
		r.with(r.host(withPassword, access), block("storage_pool.a", zoneA, podA, clusterA, access, "depends_on = [cloudstack_host.a]",
			args("name", "a", "url", "nfs://192.0.2.5/"+r.prefix, "capacity_iops", step[2]))).Apply()
		pool := acctest.One[cloudstack.StoragePool](r.cloud, "listStoragePools", "id", r.id("storage_pool.a"))
		held := acctest.One[cloudstack.Host](r.cloud, "listHosts", "id", r.id("host.a"))
		acctest.Equal(r.cloud, "the groups and the IOPS", []string{held.Storageaccessgroups, pool.Storageaccessgroups, fmt.Sprint(pool.Capacityiops)},
			[]string{step[1], step[1], step[2]})
		r.PlansEmpty()
	}
}

func TestSecretDetailsAreSentAndShownNowhere(t *testing.T) {
	r := newRack(t, simulator.Options{})
	defer r.clear()
	store := func(more string) *acctest.Workspace {
		return r.with(block("secondary_storage.a", zoneA, more, args("storage_provider", "NFS", "url", "nfs://192.0.2.5/"+r.prefix)))
	}
	store(`details = { secretkey = "open" }`).Fails("plan", "move it to `details_wo`")
	r.cloud.Inject(simulator.Fault{Match: simulator.Command("addImageStore"), Times: 1, Code: 431, Text: "Cannot log in with swordfish"})
	failure := store(`details = { bucket = "images" }`+"\n"+`details_wo = { secretkey = "swordfish" }`).Fails("apply", "Cannot log in")
	r.cloud.ResetCalls()
	shown := failure + r.Apply() + r.Read(acctest.StateFile)
	acctest.Equal(r.cloud, "the secret is shown", strings.Contains(shown, "swordfish"), false)
	acctest.Equal(r.cloud, "the details", []string{r.sent("addImageStore", "details[0].value"), r.sent("addImageStore", "details[1].value")},
		[]string{"images", "swordfish"})
	r.PlansEmpty()
}

func TestOnlyAnotherDriverTakesAPoolsSize(t *testing.T) {
	acctest.SimulatorOnly(t, "any driver but the default needs its own hardware")
	r := newRack(t, simulator.Options{})
	pool := func(more string) []string {
		return []string{r.host(withPassword), block("storage_pool.a", zoneA, podA, clusterA, more, "depends_on = [cloudstack_host.a]",
			args("name", "a", "url", "nfs://192.0.2.5/a", "managed", "true", "capacity_bytes", "1073741824"))}
	}
	r.with(pool("")...).Fails("plan", "has no managed pools", "the hosts report the size")
	r.changes(pool(args("storage_provider", "SolidFire"))...)
	acctest.Equal(r.cloud, "what was sent", []string{r.sent("createStoragePool", "managed"), r.sent("createStoragePool", "capacitybytes")},
		[]string{"true", "1073741824"})
}
