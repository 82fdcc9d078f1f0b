list "cloudstack_secondary_storage" "in_zone" {
  provider = cloudstack

  config {
    zone = "zone-1"
  }
}
