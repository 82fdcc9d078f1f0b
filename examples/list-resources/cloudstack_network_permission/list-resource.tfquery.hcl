list "cloudstack_network_permission" "fra1" {
  provider = cloudstack

  config {
    zone = "fra1"
  }
}
