list "cloudstack_kubernetes_node" "shop" {
  provider = cloudstack

  config {
    project = "shop"
  }
}
