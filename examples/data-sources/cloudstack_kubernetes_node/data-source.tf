data "cloudstack_kubernetes_node" "gpu" {
  name = "gpu-worker"
}

output "cluster_id" {
  value = data.cloudstack_kubernetes_node.gpu.kubernetes_cluster_id
}
