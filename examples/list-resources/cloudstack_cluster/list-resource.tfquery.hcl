list "cloudstack_cluster" "in_zone" {
  provider = cloudstack

  config {
    zone = "zone-1"
  }
}
