package datasources

import (
	"context"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/datasources/lookup"
	"terraform-provider-cloudstack/internal/service"
	"terraform-provider-cloudstack/internal/service/kubernetes"
)

type (
	cluster           = kubernetes.Cluster
	kubernetesVersion = cloudstack.KubernetesSupportedVersion
)

var clusters = &lookup.Kind[cluster]{
	Name:  "kubernetes_cluster",
	Finds: "Finds a Kubernetes cluster. `cloudstack_kubernetes_cluster_config` gives access to it.",
	Noun:  "Kubernetes cluster",
	Search: func(ctx context.Context, c *service.Client, q lookup.Query) ([]*cluster, error) {
		return c.Kubernetes.SearchClusters(ctx, q.Search)
	},
	Created: func(k *cluster) string { return k.Created },
	Fields: []lookup.Field[cluster]{
		lookup.String("id", "ID of the cluster.", func(k *cluster) string { return k.Id }),
		lookup.String("name", "Name of the cluster.", func(k *cluster) string { return k.Name }),
		lookup.String("description", "Description of the cluster.", func(k *cluster) string { return k.Description }),
		lookup.String("state", "The state, such as `Running`, `Stopped` or `Alert`.", func(k *cluster) string { return k.State }),
		lookup.String("kubernetes_version", "The name of its version.", func(k *cluster) string { return k.Kubernetesversionname }),
		lookup.String("kubernetes_version_id", "The ID of its version.", func(k *cluster) string { return k.Kubernetesversionid }),
		lookup.String("service_offering", "The name of the workers' offering.", func(k *cluster) string { return k.NodeOfferings()[kubernetes.WorkerNode].Name }),
		lookup.Int64("size", "The number of workers.", func(k *cluster) int64 { return k.Size }),
		lookup.Int64("control_nodes_size", "The number of control nodes.", func(k *cluster) int64 { return k.Controlnodes }),
		lookup.Bool("autoscaling_enabled", "Whether it sets the number of workers itself.", func(k *cluster) bool { return k.Autoscalingenabled }),
		lookup.Int64("min_size", "The fewest workers, with autoscaling.", func(k *cluster) int64 { return k.Autoscaling().Min }),
		lookup.Int64("max_size", "The most workers, with autoscaling.", func(k *cluster) int64 { return k.Autoscaling().Max }),
		lookup.String("keypair", "The name of the nodes' SSH key pair.", func(k *cluster) string { return k.Keypair }),
		lookup.String("network_id", "The ID of the nodes' network.", func(k *cluster) string { return k.Networkid }),
		lookup.String("ip_address", "The public address of that network.", func(k *cluster) string { return k.Ipaddress }),
		lookup.String("ip_address_id", "The ID of that address.", func(k *cluster) string { return k.Ipaddressid }),
		lookup.StringSet("virtual_machine_ids", "The IDs of the instances that are its nodes.", func(k *cluster) []string { return kubernetes.NodeIDs(k.Nodes) }),
		lookup.String("endpoint", "The URL of the Kubernetes API.", func(k *cluster) string { return k.Endpoint }),
		lookup.String("zone", "The name of the zone.", func(k *cluster) string { return k.Zonename }),
		lookup.String("zone_id", "The ID of the zone.", func(k *cluster) string { return k.Zoneid }),
		lookup.String("project", "The name of the owning project.", func(k *cluster) string { return k.Project }),
		lookup.String("project_id", "The ID of the owning project.", func(k *cluster) string { return k.Projectid }),
		lookup.String("account", "The owning account.", func(k *cluster) string { return k.Account }),
	},
}

var kubernetesVersions = &lookup.Kind[kubernetesVersion]{
	Name:  "kubernetes_version",
	Finds: "Finds a Kubernetes version that clusters can run.",
	Noun:  "Kubernetes version",
	Search: func(ctx context.Context, c *service.Client, q lookup.Query) ([]*kubernetesVersion, error) {
		return c.Kubernetes.SearchKubernetesVersions(ctx, q.Search)
	},
	Created: func(v *kubernetesVersion) string { return v.Created },
	Fields: []lookup.Field[kubernetesVersion]{
		lookup.String("id", "ID of the version.", func(v *kubernetesVersion) string { return v.Id }),
		lookup.String("name", "Name of the version.", func(v *kubernetesVersion) string { return v.Name }),
		lookup.String("semantic_version", "The number, such as `1.31.2`.", func(v *kubernetesVersion) string { return v.Semanticversion }),
		lookup.String("state", "`Enabled` or `Disabled`.", func(v *kubernetesVersion) string { return v.State }),
		lookup.String("iso_state", "`Ready` once its ISO is downloaded.", func(v *kubernetesVersion) string { return v.Isostate }),
		lookup.String("arch", "The processor architecture, from CloudStack 4.20.", func(v *kubernetesVersion) string { return v.Arch }),
		lookup.Bool("direct_download", "Whether hosts download its ISO themselves.", func(v *kubernetesVersion) bool { return v.Directdownload }),
		lookup.Int64("min_cpu", "The fewest CPUs that a node may have.", func(v *kubernetesVersion) int { return v.Mincpunumber }),
		lookup.Int64("min_memory", "The least memory that a node may have, in MiB.", func(v *kubernetesVersion) int { return v.Minmemory }),
		lookup.String("zone", "The name of its zone. It is empty for a version of all zones.", func(v *kubernetesVersion) string { return v.Zonename }),
	},
}
