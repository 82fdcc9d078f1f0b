package kubernetes_test

import (
	"strings"
	"testing"
	"time"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest/contract"
)

func TestTheSimulatorAnswersLikeTheServer(t *testing.T) {
	contract.Compare(t, "kubernetes", func(s *contract.Script) {
		version := s.Offered("listKubernetesSupportedVersions", s.KubernetesVersion)
		compareVersions(s, version)
		compareClusters(s, version)
		if s.AtLeast("4.21") {
			compareCNIConfigurations(s)
		}
	})
}

func compareVersions(s *contract.Script, stock string) {
	version := []string{
		"name", s.Name("next"), "url", strings.ReplaceAll(s.ISOURL, "slow", "quick"), "mincpunumber", "2", "minmemory", "2048", "zoneid", s.ZoneID(),
	}
	s.Send("addKubernetesSupportedVersion", append(version, "semanticversion", "next")...)
	first, second := s.Twice("addKubernetesSupportedVersion", append(version, "semanticversion", "1.32.1")...)
	if !first.OK {
		s.Send("updateKubernetesSupportedVersion", "id", stock, "state", "Enabled")
		s.Send("deleteKubernetesSupportedVersion", "id", unknownID)
		return
	}
	for _, id := range []string{first.ID, second.ID} {
		for contract.One[cloudstack.KubernetesSupportedVersion](s.Site, "listKubernetesSupportedVersions", "id", id).Isostate != "Ready" {
			time.Sleep(time.Second)
		}
	}
	s.Order([]string{stock, first.ID}, "listKubernetesSupportedVersions", "zoneid", s.ZoneID())
	s.Twice("updateKubernetesSupportedVersion", "id", first.ID, "state", "Disabled")
	s.Send("updateKubernetesSupportedVersion", "id", first.ID, "state", "Paused")
	s.Send("listKubernetesSupportedVersions", "id", first.ID)
	s.Do("deleteKubernetesSupportedVersion", "id", second.ID)
	s.Twice("deleteKubernetesSupportedVersion", "id", first.ID)
	s.Send("listKubernetesSupportedVersions", "id", first.ID)
}

const unknownID = "00000000-0000-4000-8000-000000000000"

// compareClusters has only refusals to compare, since the recorded servers cannot make nodes.
func compareClusters(s *contract.Script, version string) {
	s.Send("createKubernetesCluster", "name", "apps", "description", "apps", "zoneid", s.ZoneID(), "kubernetesversionid", version, "size", "1",
		"serviceofferingid", s.IDOf("listServiceOfferings", s.SmallOffering))
	s.Send("listKubernetesClusters", "name", "apps")
	s.Send("scaleKubernetesCluster", "id", unknownID, "size", "2")
	s.Send("upgradeKubernetesCluster", "id", unknownID, "kubernetesversionid", version)
	for _, command := range []string{"startKubernetesCluster", "stopKubernetesCluster", "getKubernetesClusterConfig", "deleteKubernetesCluster"} {
		s.Send(command, "id", unknownID)
	}
	s.Send("listKubernetesClusters", "id", unknownID)
}

func compareCNIConfigurations(s *contract.Script) {
	first, _ := s.Twice("registerCniConfiguration", "name", "calico", "cniconfig", "LSBjYWxpY28K")
	second := s.Send("registerCniConfiguration", "name", "cilium", "cniconfig", "LSBjaWxpdW0K", "params", "peer")
	s.Order([]string{first.ID, second.ID}, "listCniConfiguration")
	s.Send("listCniConfiguration", "id", second.ID)
	s.Twice("deleteCniConfiguration", "id", second.ID)
	s.Send("listCniConfiguration", "id", second.ID)
}
