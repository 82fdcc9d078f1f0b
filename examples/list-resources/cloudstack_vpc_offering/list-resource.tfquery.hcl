list "cloudstack_vpc_offering" "in_zone" {
  provider = cloudstack

  config {
    zone = "zone-1"
  }
}
