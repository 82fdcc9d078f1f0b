list "cloudstack_backup_offering" "zone_1" {
  provider = cloudstack

  config {
    zone = "zone-1"
  }
}
