list "cloudstack_snapshot_policy" "shop" {
  provider = cloudstack

  config {
    project = "shop"
  }
}
