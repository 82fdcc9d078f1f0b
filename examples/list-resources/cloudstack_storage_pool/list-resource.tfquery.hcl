list "cloudstack_storage_pool" "in_zone" {
  provider = cloudstack

  config {
    zone = "zone-1"
  }
}
