package kubernetes

import "terraform-provider-cloudstack/internal/kit"

var commands = map[string]kit.Commands{
	"kubernetes_cluster": {
		Create: []string{"createKubernetesCluster", "listKubernetesClusters"}, Delete: []string{"deleteKubernetesCluster"},
		With: map[string][]string{"scaleKubernetesCluster": {"autoscaling_enabled"}},
		Edit: map[string][]string{
			"scaleKubernetesCluster":   {"service_offering", "node_offerings", "size", "autoscaling_enabled"},
			"upgradeKubernetesCluster": {"kubernetes_version"},
		},
	},
	"kubernetes_version": {
		Create: []string{"addKubernetesSupportedVersion", "listKubernetesSupportedVersions"}, Delete: []string{"deleteKubernetesSupportedVersion"},
		Edit: map[string][]string{"updateKubernetesSupportedVersion": {"state"}},
	},
	"cni_configuration": {Create: []string{"registerCniConfiguration", "listCniConfiguration"}, Delete: []string{"deleteCniConfiguration"}},
}
