data "cloudstack_kubernetes_clusters" "shop" {
  project = "shop"
}

output "names" {
  value = data.cloudstack_kubernetes_clusters.shop.kubernetes_clusters[*].name
}
