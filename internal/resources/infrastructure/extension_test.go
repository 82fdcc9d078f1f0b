package infrastructure_test

import (
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

// extension makes a disabled one, for which the server writes no file.
func (b builder) extension() string {
	return b.parent("createExtension", "deleteExtension", "name", b.name(), "type", "Orchestrator", "state", "Disabled")
}

func TestAClusterIsMadeWithItsExtension(t *testing.T) {
	r := newRack(t, simulator.Options{})
	r.cloud.Needs("4.21")
	defer r.clear()
	extension := func(name string) string {
		return block("extension."+name, args("name", r.prefix+name), "enabled = false")
	}
	both := extension("a") + extension("b")
	r.ofCluster = "extension_id = cloudstack_extension.a.id"
	r.with(both).Fails("plan", "only a cluster whose `hypervisor` is `External`")
	r.hypervisor = "External"
	r.with(both).Apply()
	held := func() string {
		return acctest.One[cloudstack.Cluster](r.cloud, "listClusters", "id", r.id("cluster.a")).Extensionid
	}
	acctest.Equal(r.cloud, "the extension", held(), r.id("extension.a"))
	r.PlansEmpty()

	r.ofCluster = args("extension_id", r.id("zone.a"))
	r.with(both).Fails("apply", "extension ... "+r.id("zone.a"))
	acctest.Equal(r.cloud, "the extension after a mistake", held(), r.id("extension.a"))
	r.ofCluster = ""
	r.with(both).Applies("0 added, 1 changed, 0 destroyed")
	acctest.Equal(r.cloud, "the extension after the removal", held(), "")
	r.ofCluster = "extension_id = cloudstack_extension.b.id"
	r.with(both).Apply()

	r.cloud.Do("updateCluster", "id", r.id("cluster.a"), "externaldetails[0].url", "https://driver.example.com")
	r.ofCluster = "extension_id = cloudstack_extension.a.id"
	r.with(both).Fails("apply", "would erase the details")
	acctest.Equal(r.cloud, "the extension that has details", held(), r.id("extension.b"))
	r.ofCluster = "extension_id = cloudstack_extension.b.id"
	r.with(both).Apply()
	r.cloud.Says(r.Destroy(), "5 destroyed")
}

func TestExternalClustersLikeTheServer(t *testing.T) {
	contract.Compare(t, "external", func(s *contract.Script) {
		zoneID := on(s.Site).zone()
		podID, extensionID := on(s.Site).pod(zoneID), on(s.Site).extension()
		cluster := []string{"zoneid", zoneID, "podid", podID, "clustertype", "CloudManaged", "clustername", s.Name("driven"), "extensionid", extensionID}
		s.Send("addCluster", append(cluster, "hypervisor", "KVM")...)
		driven := s.Parent("addCluster", "deleteCluster", append(cluster, "hypervisor", "External")...)
		s.Note("the list has the extension", contract.One[cloudstack.Cluster](s.Site, "listClusters", "id", driven).Extensionid == extensionID)
		s.Send("addHost", "zoneid", zoneID, "podid", podID, "clusterid", on(s.Site).clusterOf("External", zoneID, podID), "hypervisor", "External",
			"url", "node", "username", "root", "password", "secret")
		s.Send("createStoragePool", "zoneid", zoneID, "scope", "ZONE", "hypervisor", "External", "name", s.Name("pool"), "url", "nfs://10.20.0.5/external")
	}, forRoot, contract.Since("4.21.0.0"))
}
