list "cloudstack_network_service_provider" "in_zone" {
  provider = cloudstack

  config {
    zone = "zone-1"
  }
}
