list "cloudstack_volume" "shop" {
  provider = cloudstack

  config {
    project = "shop"
  }
}
