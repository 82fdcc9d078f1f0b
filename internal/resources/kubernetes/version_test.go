package kubernetes_test

import (
	"fmt"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

func TestAVersionIsReadyOnlyWhenEveryZoneHasIt(t *testing.T) {
	acctest.SimulatorOnly(t, "it makes a download fail")
	t.Parallel()
	// The second is ready in the first zone, which is all that the version itself reports.
	for _, iso := range []string{"missing", "partial"} {
		t.Run(iso, func(t *testing.T) {
			cloud := acctest.New(t, simulator.Options{})
			w := cloud.Workspace().Configure(acctest.Block("kubernetes_version.it",
				contract.Args("semantic_version", "1.32.0", "url", "http://images.example.com/"+iso+".iso", "min_cpu", "2", "min_memory", "2048")))
			w.Fails("apply", "the version's ISO is not ready: the download failed")
			cloud.Says(w.Destroy(), "1 destroyed")
		})
	}
}

func TestKVMHostsDownloadAVersionThemselves(t *testing.T) {
	cloud := acctest.New(t, simulator.Options{Hypervisor: simulator.KVM})
	w := cloud.Workspace().Configure(acctest.Block("kubernetes_version.it", contract.Args("name", "edge", "semantic_version", "1.32.0",
		"url", "http://images.example.com/edge.iso", "min_cpu", "2", "min_memory", "2048", "arch", "aarch64", "direct_download", "true")))
	w.Apply()
	w.PlansEmpty()
	held := acctest.One[cloudstack.KubernetesSupportedVersion](cloud, "listKubernetesSupportedVersions",
		"id", w.Object("cloudstack_kubernetes_version.it").Text("id"))
	acctest.Equal(cloud, "the version", fmt.Sprintf("%s %t", held.Arch, held.Directdownload), "aarch64 true")
	w.Destroy()
}
