list "cloudstack_host_ha" "in_zone" {
  provider = cloudstack

  config {
    zone = "zone-1"
  }
}
