list "cloudstack_storage_network_ip_range" "in_zone" {
  provider = cloudstack

  config {
    zone = "zone-1"
  }
}
