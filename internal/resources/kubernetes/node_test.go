package kubernetes_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/kubernetes"
)

func TestNodeContract(t *testing.T) {
	needsNodes(t)
	contract.Run(t, "cloudstack_kubernetes_node", func(s *contract.Site) contract.Spec[kubernetes.Node] {
		network, template := s.Network(1), s.IDOf("listTemplates", s.OtherTemplate(), s.Scoped("templatefilter", "self")...)
		s.Do("updateTemplate", "id", template, "forcks", "true")
		place := s.Scoped("zoneid", s.ZoneID(), "serviceofferingid", s.Offered("listServiceOfferings", s.KubernetesOffering))
		candidate := func() (id, name string) {
			name = s.ParentName()
			id = s.Parent("deployVirtualMachine", "", slices.Concat(place, []string{"name", name, "templateid", template, "networkids", network})...)
			s.Finally("destroyVirtualMachine", "id", id, "expunge", "true")
			return id, name
		}
		first, firstName := candidate()
		second, secondName := candidate()
		cluster := s.Parent("createKubernetesCluster", "deleteKubernetesCluster", append(place, "name", s.ParentName(), "size", "1", "networkid", network,
			"kubernetesversionid", s.Offered("listKubernetesSupportedVersions", s.KubernetesVersion))...)
		return contract.Spec[kubernetes.Node]{
			Find: func() map[string]kubernetes.Node {
				found := map[string]kubernetes.Node{}
				held := contract.One[kubernetes.Cluster](s, "listKubernetesClusters", s.Scoped("id", cluster)...)
				for _, node := range held.ExternalNodes() {
					found[node.ID] = node
				}
				return found
			},
			Facts:  func(n kubernetes.Node) []string { return []string{n.Name} },
			Config: contract.Args("kubernetes_cluster_id", cluster),
			Create: contract.Stage{Config: contract.Args("virtual_machine_id", first), Facts: []string{firstName}},
			Edit:   contract.Stage{Config: contract.Args("virtual_machine_id", second), Plans: contract.Replace, Facts: []string{secondName}},
			Delete: func(n kubernetes.Node) { s.Do("removeNodesFromKubernetesCluster", "id", cluster, "nodeids", n.ID) },
			Samples: contract.Samples{
				"kubernetes_cluster_id": contract.Untried("an instance has one default network, and that has one cluster"),
				"virtual_machine_id":    contract.Texts(first, second),
				"manual_upgrade":        contract.Flag(),
				"mount_iso_on_router":   contract.Flag(),
			},
		}
	}, contract.Since("4.21.0.0"), contract.Without(contract.Drift, "no command edits a node"))
}

func (r trial) nodes() []kubernetes.Node {
	return acctest.One[kubernetes.Cluster](r.Cloud, "listKubernetesClusters", r.owner().Scope...).Nodes
}

func TestAClusterNeitherCountsNorErasesTheNodesThatJoinedIt(t *testing.T) {
	r := try(t, simulator.Options{Settings: simulator.On(simulator.UsersMayExpunge)})
	r.with("size", "2").Apply()
	own := func(template string) string {
		return acctest.Block("instance.own", `name = "own"`, "expunge = true", "network_id = "+address+".network_id",
			contract.Args("service_offering", simulator.KubernetesOffering), "template = "+template) +
			acctest.Block("template.cks", "for_cks = true", contract.Args("name", "cks", "format", "VHD", "hypervisor", simulator.Hypervisor,
				"os_type", simulator.OSType, "url", "http://images.example.com/cks.vhd")) +
			acctest.Block("kubernetes_node.own", "kubernetes_cluster_id = "+address+".id", "virtual_machine_id = cloudstack_instance.own.id")
	}
	r.w.Write("node.tf", own(fmt.Sprintf("%q", simulator.Template)))
	r.w.Fails("apply", "is not registered for Kubernetes, with `for_cks`")
	r.w.Write("node.tf", own("cloudstack_template.cks.id"))
	r.w.Apply()
	r.w.PlansEmpty()
	acctest.Equal(r.Cloud, "the server's size", r.cluster().Size, 3)

	r.edits("scale", "size", "4")
	acctest.Equal(r.Cloud, "nodes", len(r.nodes()), 6)
	r.edits("scale", "size", "1")
	acctest.Equal(r.Cloud, "nodes", len(r.nodes()), 3)

	r.w.Run("state", "rm", "cloudstack_kubernetes_node.own", "cloudstack_instance.own", "cloudstack_template.cks")
	r.w.Write("node.tf", "")
	r.w.Fails("destroy", `that would also expunge instance "own"`)
}

func TestTheChosenWorkersGoFirst(t *testing.T) {
	r := try(t, simulator.Options{})
	large := []string{"node_offerings", fmt.Sprintf("{ worker = %q }", simulator.LargeKubernetesOffering)}
	r.with(append(large, "size", "4")...).Apply()
	nodes := r.nodes()
	shrunk := func(first kubernetes.Node) []string {
		return append(large, "size", "2", "scale_down_node_ids", fmt.Sprintf("{ ids = [%q] }.ids", first.ID))
	}
	r.with(shrunk(nodes[0])...).Fails("plan", "is not one of the workers")
	r.Says(r.edits("scale", shrunk(nodes[1])...), nodes[1].Name, nodes[4].Name)
	acctest.Equal(r.Cloud, "nodes", kubernetes.NodeIDs(r.nodes()), []string{nodes[0].ID, nodes[2].ID, nodes[3].ID})
	acctest.Equal(r.Cloud, "a removed node is in state", strings.Contains(r.w.Object(address).Text("virtual_machine_ids"), nodes[1].ID), false)
}

func TestNodesAndArchitecturesAnswerLikeTheServer(t *testing.T) {
	contract.Compare(t, "nodes", func(s *contract.Script) {
		s.Offered("listKubernetesSupportedVersions", s.KubernetesVersion)
		s.Send("addNodesToKubernetesCluster", "id", unknownID, "nodeids", unknownID)
		s.Send("removeNodesFromKubernetesCluster", "id", unknownID, "nodeids", unknownID)
		version := []string{
			"name", s.Name("arm"), "semanticversion", "1.32.1", "url", strings.ReplaceAll(s.ISOURL, "slow", "quick"), "mincpunumber", "2", "minmemory", "2048",
		}
		s.Send("addKubernetesSupportedVersion", append(version, "directdownload", "true")...)
		if added := s.Send("addKubernetesSupportedVersion", append(version, "arch", "aarch64")...); added.OK {
			held := func() cloudstack.KubernetesSupportedVersion {
				return contract.One[cloudstack.KubernetesSupportedVersion](s.Site, "listKubernetesSupportedVersions", "id", added.ID)
			}
			s.Await("the ISO", func() bool { return held().Isostate == "Ready" })
			s.Note("architecture", held().Arch)
			s.Do("deleteKubernetesSupportedVersion", "id", added.ID)
		}
	}, contract.Since("4.21.0.0"))
}
