list "cloudstack_kubernetes_version" "in_zone" {
  provider = cloudstack

  config {
    zone = "zone-1"
  }
}
