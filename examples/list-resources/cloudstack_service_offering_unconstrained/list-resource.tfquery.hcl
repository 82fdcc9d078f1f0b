list "cloudstack_service_offering_unconstrained" "in_zone" {
  provider = cloudstack

  config {
    zone = "zone-1"
  }
}
