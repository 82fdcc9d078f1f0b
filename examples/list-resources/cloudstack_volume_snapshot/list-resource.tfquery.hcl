list "cloudstack_volume_snapshot" "shop" {
  provider = cloudstack

  config {
    project = "shop"
  }
}
