package resources_test

import (
	"strconv"
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

func TestQueryFindsClustersButNotTheirNodes(t *testing.T) {
	acctest.TerraformOnly(t, "query command")
	acctest.SimulatorOnly(t, "a cluster needs real nodes")
	cloud := acctest.Alone(t, simulator.Options{}).As(simulator.User)
	id := cloud.InProject().CreateInZone("createKubernetesCluster", "name", "apps", "size", "2", "serviceofferingid",
		cloud.IDOf("listServiceOfferings", simulator.KubernetesOffering),
		"kubernetesversionid", cloud.Offered("listKubernetesSupportedVersions", simulator.KubernetesVersion))
	const inProject = "project = \"terraform\"\n"
	w := cloud.Workspace().Configure("")
	found, _ := query(t, w, listBlock("kubernetes_cluster", "all", "", inProject)+listBlock("instance", "all", "", inProject)+
		listBlock("kubernetes_cluster", "elsewhere", "", inProject+"zone = "+strconv.Quote(simulator.BasicZone)), "-generate-config-out=generated.tf")
	acctest.Equal(cloud, "listed", found, map[string][]string{"kubernetes_cluster.all": {id}})
	adopts(t, cloud, w, 1)
}
