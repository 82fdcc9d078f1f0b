list "cloudstack_backup_repository" "zone_1" {
  provider = cloudstack

  config {
    zone = "zone-1"
  }
}
