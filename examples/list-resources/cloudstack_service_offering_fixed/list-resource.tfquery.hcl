list "cloudstack_service_offering_fixed" "in_zone" {
  provider = cloudstack

  config {
    zone = "zone-1"
  }
}
