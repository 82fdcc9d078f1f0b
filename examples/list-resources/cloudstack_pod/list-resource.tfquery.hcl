list "cloudstack_pod" "in_zone" {
  provider = cloudstack

  config {
    zone = "zone-1"
  }
}
