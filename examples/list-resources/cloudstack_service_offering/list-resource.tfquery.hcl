list "cloudstack_service_offering" "in_zone" {
  provider = cloudstack

  config {
    zone = "zone-1"
  }
}
