list "cloudstack_backup_policy" "shop" {
  provider = cloudstack

  config {
    project = "shop"
  }
}
