list "cloudstack_service_offering_constrained" "in_zone" {
  provider = cloudstack

  config {
    zone = "zone-1"
  }
}
