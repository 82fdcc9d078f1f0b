data "cloudstack_kubernetes_nodes" "shop" {
  project = "shop"
}

output "names" {
  value = data.cloudstack_kubernetes_nodes.shop.kubernetes_nodes[*].name
}
