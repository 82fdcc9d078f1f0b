list "cloudstack_network_offering" "in_zone" {
  provider = cloudstack

  config {
    zone = "zone-1"
  }
}
