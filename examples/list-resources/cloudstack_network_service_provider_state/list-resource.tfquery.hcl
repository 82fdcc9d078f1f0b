list "cloudstack_network_service_provider_state" "in_zone" {
  provider = cloudstack

  config {
    zone = "zone-1"
  }
}
