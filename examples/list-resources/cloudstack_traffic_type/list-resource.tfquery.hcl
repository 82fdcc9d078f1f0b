list "cloudstack_traffic_type" "in_zone" {
  provider = cloudstack

  config {
    zone = "zone-1"
  }
}
