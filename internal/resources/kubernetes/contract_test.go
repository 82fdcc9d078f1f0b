package kubernetes_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
)

func TestVersionContract(t *testing.T) {
	type version = cloudstack.KubernetesSupportedVersion
	const forAll = "a version serves all accounts"
	contract.Run(t, "cloudstack_kubernetes_version", func(s *contract.Site) contract.Spec[version] {
		s.Offered("listKubernetesSupportedVersions", s.KubernetesVersion)
		return contract.Spec[version]{
			Find:   contract.Named[version](s, "listKubernetesSupportedVersions"),
			Facts:  func(v version) []string { return []string{v.State, v.Isostate} },
			Config: contract.Args("name", s.Name("next"), "semantic_version", "1.32.1", "min_cpu", "2", "min_memory", "2048", "zone", s.Zone),
			Create: contract.Stage{Config: contract.Args("url", s.ISOURL, "state", "Disabled"), Facts: []string{"Disabled", "Ready"}},
			// 0.6.0 does not wait for the ISO.
			Legacy:     contract.Stage{Config: contract.Args("url", strings.ReplaceAll(s.ISOURL, "slow", "quick")), Facts: []string{"Enabled", "Ready"}},
			Edit:       contract.Stage{Config: contract.Args("url", s.ISOURL, "state", "Enabled"), Facts: []string{"Enabled", "Ready"}},
			Drift:      func(v version) { s.Do("updateKubernetesSupportedVersion", "id", v.Id, "state", "Disabled") },
			Delete:     func(v version) { s.Do("deleteKubernetesSupportedVersion", "id", v.Id) },
			Unreported: []string{"url"},
			Samples:    versionSamples(s),
		}
	}, contract.Without(contract.Project, forAll), contract.Without(contract.OrdinaryUser, forAll), contract.Without(contract.DomainAdmin, forAll))
}

func TestCNIConfigurationContract(t *testing.T) {
	type configuration = cloudstack.UserData
	contract.Run(t, "cloudstack_cni_configuration", func(s *contract.Site) contract.Spec[configuration] {
		const calico, cilium = "LSBjYWxpY28K", "LSBjaWxpdW0K"
		return contract.Spec[configuration]{
			Find:    contract.Named[configuration](s, "listCniConfiguration"),
			Facts:   func(c configuration) []string { return []string{c.Userdata, c.Params} },
			Config:  s.ByProjectID() + contract.Args("name", s.Name("cni")),
			Create:  contract.Stage{Config: contract.Args("cni_config", calico), Facts: []string{calico, ""}, Alike: contract.Args("cni_config", "- calico\n")},
			Edit:    contract.Stage{Config: contract.Args("cni_config", cilium) + `params = ["peer"]`, Plans: contract.Replace, Facts: []string{cilium, "peer"}},
			Delete:  func(c configuration) { s.Do("deleteCniConfiguration", s.Scoped("id", c.Id)...) },
			Samples: cniSamples(s),
		}
	}, contract.Since("4.21.0.0"), contract.Without(contract.Drift, "no command edits one"),
		contract.Without(contract.TakeOverInProject, "0.6.0 reads it without its project"))
}

func TestClusterContract(t *testing.T) {
	type cluster = cloudstack.KubernetesCluster
	needsNodes(t)
	contract.Run(t, "cloudstack_kubernetes_cluster", func(s *contract.Site) contract.Spec[cluster] {
		s.Offered("listKubernetesSupportedVersions", s.KubernetesVersion)
		s.Offered("listServiceOfferings", s.KubernetesOffering)
		return contract.Spec[cluster]{
			Find:  contract.Named[cluster](s, "listKubernetesClusters"),
			Facts: func(k cluster) []string { return []string{k.State, fmt.Sprint(k.Size)} },
			Check: func(k cluster, state acctest.Object) {
				contract.Equal(s, "addresses", []string{state.Text("ip_address"), state.Text("endpoint")}, []string{k.Ipaddress, k.Endpoint})
				contract.Equal(s, "the address's ID", state.Text("ip_address_id"), k.Ipaddressid)
				for _, node := range k.Virtualmachines {
					contract.Equal(s, "node "+node.Name+" is in state", strings.Contains(state.Text("virtual_machine_ids"), node.Id), true)
				}
			},
			Config: s.InProject() + contract.Args("name", s.Name("apps"), "zone", s.Zone,
				"kubernetes_version", s.KubernetesVersion, "service_offering", s.KubernetesOffering),
			Create:     contract.Stage{Facts: []string{"Running", "1"}, State: map[string]string{"noderootdisksize": "8", "description": s.Name("apps")}},
			Edit:       contract.Stage{Config: contract.Args("size", "2", "state", "Stopped"), Facts: []string{"Stopped", "2"}},
			Drift:      func(k cluster) { s.Do("startKubernetesCluster", "id", k.Id) },
			Delete:     func(k cluster) { s.Do("deleteKubernetesCluster", "id", k.Id) },
			Unreported: []string{"noderootdisksize"},
			Samples:    clusterSamples(s),
		}
	})
}
