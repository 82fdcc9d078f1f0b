package infrastructure_test

import (
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

func hostOf(cloud *acctest.Cloud, hypervisor, label, name string, more ...string) string {
	return block("host."+label, append(more, inMainZone(cloud),
		args("hypervisor", hypervisor, "cluster_name", simulator.Cluster, "url", "http://"+name, "username", "root", "password", "secret"))...)
}

func TestAXenServerHostIsFoundInItsPool(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{Hypervisor: simulator.XenServer})
	first := hostOf(cloud, simulator.XenServer, "a", "xen1.example.com")
	cloud.Says(w.Configure(first).Apply(), "which the server adds whole", `host "xen2.example.com"`)
	acctest.Equal(cloud, "the host in state", w.Object("cloudstack_host.a").Text("name"), "xen1.example.com")
	w.Configure(first+hostOf(cloud, simulator.XenServer, "b", "xen2.example.com")).Fails("apply", "import "+cloud.IDOf("listHosts", "xen2.example.com"))
}

func TestAKVMHostIsTriedAgainUnlessItsLoginFails(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{Hypervisor: simulator.KVM})
	refuseOnce := func(cause string) {
		cloud.Inject(simulator.Fault{Match: simulator.Command("addHost"), Times: 1, Code: 530, Text: "Could not add host at [http://gpu1] due to: [" +
			cause + "]."})
	}
	refuseOnce("Authentication error with host password")
	w.Configure(hostOf(cloud, simulator.KVM, "a", "gpu1", `host_tags = ["ssd"]`)).Fails("apply", "Authentication error")
	refuseOnce("can't setup agent, due to a refused connection")
	w.Applies("1 added, 0 changed, 0 destroyed")

	// Its agent has a tag of its own.
	acctest.Equal(cloud, "all tags", acctest.One[cloudstack.Host](cloud, "listHosts", "name", "gpu1").Hosttags, "ssd,gpu")
	w.PlansEmpty()
}

func TestAVMwareClusterNamesItsDatacenterAndItsHosts(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{Hypervisor: simulator.VMware})
	cluster := func(place string) string {
		return block("cluster.a", place, args("cluster_name", "vc", "cluster_type", "ExternalManaged", "hypervisor", "VMware", "url", "http://vcenter/dc/vc"))
	}
	zoneID := in(cloud).zone()
	w.Configure(cluster(args("zone_id", zoneID, "pod_id", in(cloud).pod(zoneID)))).Fails("apply", "with addVmwareDc first")
	w.Configure(cluster(inMainZone(cloud))).Apply()
	cloud.Says(w.Run("plan", "-destroy"), `host "esx1.vc"`, "import them, or remove them first")
}

func TestAZonesPoolAsksForItsHostOnOlderReleases(t *testing.T) {
	cloud, w := acctest.Administered(t, simulator.Options{Version: "4.18.2.5"})
	w.Configure(block("storage_pool.a", args("name", "a", "zone_id", in(cloud).zone(), "scope", "ZONE", "hypervisor", simulator.Hypervisor,
		"url", "nfs://10.0.0.1/a")))
	w.Fails("apply", "name it in the pool's `depends_on`")
}
