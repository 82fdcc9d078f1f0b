list "cloudstack_disk_offering" "in_zone" {
  provider = cloudstack

  config {
    zone = "zone-1"
  }
}
