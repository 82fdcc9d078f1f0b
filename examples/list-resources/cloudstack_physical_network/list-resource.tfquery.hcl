list "cloudstack_physical_network" "in_zone" {
  provider = cloudstack

  config {
    zone = "zone-1"
  }
}
