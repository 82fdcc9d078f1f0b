list "cloudstack_host" "in_zone" {
  provider = cloudstack

  config {
    zone = "zone-1"
  }
}
